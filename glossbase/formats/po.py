"""gettext's PO files."""

import re
from collections.abc import Iterator
from dataclasses import replace

from glossbase.formats.codes import text_seg
from glossbase.formats.inline import without_tags
from glossbase.formats.records import Unit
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
    for entry in catalogue:
        if entry.obsolete:
            continue
        said = {
            "id": entry.msgctxt,
            "date": header.get("PO-Revision-Date"),
            "author": header.get("Last-Translator"),
            "note": entry.tcomment or entry.comment,
        }
        plurals = [text for _, text in sorted(entry.msgstr_plural.items())] or [""]
        pairs = [(entry.msgid, entry.msgstr or plurals[0])]
        pairs += [(entry.msgid_plural, plurals[min(1, len(plurals) - 1)])] if entry.msgid_plural else []
        for pair in pairs:
            texts = list(zip(langs, map(without_tags, pair), strict=True))
            codes = [text_seg(raw) if raw != text else None for raw, (_, text) in zip(pair, texts, strict=True)]
            yield Unit(texts, entry.linenum, {key: value for key, value in said.items() if value}, entry.fuzzy, codes)
