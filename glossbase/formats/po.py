"""gettext's PO files."""

import gettext
import re
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import replace
from typing import Any

from glossbase.formats.codes import text_seg
from glossbase.formats.inline import without_tags
from glossbase.formats.records import Plural, Unit
from glossbase.formats.sources import Source
from glossbase.lang.codes import language_tag


def read_po(source: Source) -> Iterator[Unit]:
    """The header names the target language. Fuzzy entries count as untranslated, and obsolete ones are left out."""
    import polib

    data = source.read()
    if source.encoding == "utf-8" and (declared := re.search(rb'"Content-Type:[^"]*charset=(?!CHARSET)([\w-]+)', data)):
        source = replace(source, encoding=declared[1].decode())
    try:
        # polib splits at every kind of line separator, and takes text without a line end for a file's name.
        catalogue = polib.pofile(re.sub("[\x0b\x0c\x1c-\x1e\x85\u2028\u2029]", " ", source.text(data)) + "\n")
    except (OSError, ValueError, LookupError) as error:
        raise source.error(None, f"is not a readable PO file ({error})") from None
    header = catalogue.metadata
    langs = [language_tag(header.get(key, "")) or None for key in ("X-Source-Language", "Language")]
    rare = _rare_forms(header.get("Plural-Forms", ""))
    for entry in catalogue:
        if entry.obsolete:
            continue
        said = {
            "id": entry.msgctxt,
            "date": header.get("PO-Revision-Date"),
            "author": header.get("Last-Translator"),
            "note": entry.tcomment or entry.comment,
        }
        metadata = {key: value for key, value in said.items() if value}
        for *pair, plural in _forms(entry, rare):
            texts = list(zip(langs, map(without_tags, pair), strict=True))
            codes = [text_seg(raw) if raw != text else None for raw, (_, text) in zip(pair, texts, strict=True)]
            name = entry.msgctxt or entry.msgid, str(plural.form) if plural else None
            yield Unit(texts, entry.linenum, metadata, entry.fuzzy, codes, name=name, plural=plural)


def _forms(entry: Any, rare: Container[int]) -> Iterator[tuple[str, str, Plural | None]]:
    """The first form goes with the singular, and each other with the plural. A language's only form goes with both."""
    forms = sorted(entry.msgstr_plural.items()) or [(0, entry.msgstr)]
    if not entry.msgid_plural:
        yield entry.msgid, entry.msgstr or forms[0][1], None
        return
    yield entry.msgid, forms[0][1], Plural(0, entry.msgid_plural, 0 in rare)
    for number, text in forms[1:] or forms:
        yield entry.msgid_plural, text, Plural(number, entry.msgid, number in rare)


def _rare_forms(declared: str) -> set[int]:
    """Those that fewer than five numbers take, which is where msgfmt lets the number be left out."""
    try:
        form_of = gettext.c2py(re.sub(r".*\bplural\s*=|;.*", "", declared.rstrip("; ")))
        return {form for form, count in Counter(map(form_of, range(200))).items() if count < 5}
    except (ValueError, SyntaxError, ArithmeticError):
        return {0}
