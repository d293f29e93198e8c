"""FreeDict: its TEI sources, and the dictd files of Debian's dict-freedict-* packages."""

import re
from collections.abc import Iterator
from dataclasses import replace

from glossbase.formats import xmlfile
from glossbase.formats.ding import headwords, marked_pos
from glossbase.formats.records import Entry
from glossbase.formats.sources import Lines, Source
from glossbase.lang.codes import LANGUAGES
from glossbase.lang.tags import word_class

_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_PRONUNCIATION = re.compile(r" /[^/ ][^/]*/")
_SENSE_NUMBER = re.compile(r"\s*\d+\.\s+")
_NO_TRANSLATION = re.compile(r'\s\s|\s*(see|Synonyms?|Note):|\s*"')


def _direction(source: Source, langs: tuple[str, str]) -> tuple[str, str]:
    """FreeDict names its files after their direction, as in eng-deu."""
    for first, second in re.findall(r"(?=\b([a-z]{3})-([a-z]{3})\b)", source.name):
        if first in LANGUAGES and second in LANGUAGES:
            if {LANGUAGES[first], LANGUAGES[second]} != set(langs):
                raise source.error(None, f"holds {first}-{second}, not {'-'.join(langs)}")
            return LANGUAGES[first], LANGUAGES[second]
    return langs


def _oriented(heads: tuple[str, ...], translations: tuple[str, ...], pos: str | None, forward: bool) -> Entry:
    return Entry(heads, translations, pos) if forward else Entry(translations, heads, pos)


def read_tei(source: Source, _lines: Lines, langs: tuple[str, str]) -> Iterator[Entry]:
    forward = _direction(source, langs) == langs
    for entry in xmlfile.elements(source, "entry"):
        heads = tuple(xmlfile.text_of(source, orth) for orth in entry.iterfind("{*}form/{*}orth"))
        pos = word_class(xmlfile.text_of(source, entry.find(".//{*}pos")))
        for sense in entry.iterfind(".//{*}sense"):
            quotes = (
                xmlfile.text_of(source, quote)
                for citation in sense.iterfind("{*}cit")
                if citation.get("type") in ("trans", "translation", "translationEquivalent")
                for quote in citation.iterfind("{*}quote")
            )
            yield _oriented(heads, tuple(dict.fromkeys(quotes)), pos, forward)


def _offset(digits: str) -> int:
    value = 0
    for digit in digits:
        value = value * 64 + _DIGITS.index(digit)
    return value


def read_dictd(source: Source, _lines: Lines, langs: tuple[str, str]) -> Iterator[Entry]:
    """Either file may be named, the .index or the .dict.dz; the other must lie beside it."""
    stem = re.sub(r"\.(index|dict(\.dz)?)$", "", source.path.name)
    index = replace(source, path=source.path.with_name(f"{stem}.index"))
    body = source.path.with_name(f"{stem}.dict.dz")
    data = replace(source, path=body if body.exists() else body.with_suffix("")).read()
    left, right = _direction(source, langs)
    spans = set()
    for number, line in index.lines():
        if line.strip() and not line.startswith(("00database", "00-database")):
            try:
                spans.add((_offset(line.split("\t")[1]), _offset(line.split("\t")[2])))
            except (IndexError, ValueError):
                raise index.error(number, "expected a headword, an offset and a length") from None
    for start, length in sorted(spans):
        text = source.clean(None, data[start : start + length].decode(source.encoding, "surrogateescape"))
        first, *rest = text.split("\n")
        heads = headwords(_PRONUNCIATION.split(first)[0], left, None)
        for line in rest:
            if line.strip() and not _NO_TRANSLATION.match(line):
                translations = headwords(_PRONUNCIATION.sub("", _SENSE_NUMBER.sub("", line, count=1)), right, ",")
                yield _oriented(heads, translations, marked_pos(first) or marked_pos(line), left == langs[0])
