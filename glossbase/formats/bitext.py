"""Parallel text: line-aligned files, TMX and XLIFF; and word links in the `i-j` format."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Literal

from glossbase.errors import BadInput
from glossbase.formats import xmlfile
from glossbase.formats.plain import sentence
from glossbase.formats.records import Text
from glossbase.formats.sources import Source
from glossbase.lang.codes import primary_language

Pair = tuple[Text, Text]
Kind = Literal["sentence", "tokens"]

_CODES = ("bpt", "ept", "it", "ph", "ut")  # inline elements that hold the original file's markup


def read_aligned(source: Source, target: Source, kind: Kind) -> Iterator[Pair]:
    counts = [0, 0]
    filled = 0  # the last line with text in either file: blank lines at the very end pair with nothing
    for left, right in zip_longest(source.lines(aligned=True), target.lines(aligned=True)):
        for side, line in enumerate((left, right)):
            if line:
                counts[side] = line[0]
                filled = line[0] if line[1].strip() else filled
        if left and right:
            yield sentence(source, left[0], left[1], kind), sentence(target, right[0], right[1], kind)
    if filled > min(counts):
        raise BadInput(
            f"{source} has {counts[0]:,} lines and {target} has {counts[1]:,}; parallel files must be equally long"
        )


def read_tmx(source: Source, langs: tuple[str, str], kind: Kind) -> Iterator[Pair]:
    seen: set[str] = set()
    for unit in xmlfile.elements(source, "tu"):
        segments: dict[str, str] = {}
        for variant in unit.iterfind("{*}tuv"):
            segments.setdefault(xmlfile.language_of(variant), xmlfile.text_of(source, variant.find("{*}seg"), _CODES))
        seen.update(segments)
        left, right = (sentence(source, unit.sourceline, segments.get(lang, ""), kind) for lang in langs)
        if segments.keys() >= set(langs):
            yield left, right
    if not seen >= set(langs):
        raise source.error(None, f"has no {'-'.join(langs)} pairs; its languages: {', '.join(sorted(seen)) or 'none'}")


def read_xliff(source: Source, langs: tuple[str, str], kind: Kind) -> Iterator[Pair]:
    """XLIFF 1.2's trans-unit, by its marked segments where it has them, and XLIFF 2's segment."""
    for unit in xmlfile.elements(source, "trans-unit", "segment"):
        declared = [
            primary_language(next((v for node in unit.iterancestors() for n in names if (v := node.get(n))), ""))
            for names in (("source-language", "srcLang"), ("target-language", "trgLang"))
        ]
        if any(lang and lang not in langs for lang in declared):
            raise source.error(unit.sourceline, f"holds {'-'.join(declared)}, not {'-'.join(langs)}")
        pairs = [(unit.find("{*}source"), unit.find("{*}target"))]
        segments, translated = (
            {mark.get("mid"): mark for mark in unit.iterfind(f"{{*}}{name}//{{*}}mrk[@mtype='seg']")}
            for name in ("seg-source", "target")
        )
        if segments and translated:
            pairs = [(mark, translated.get(identifier)) for identifier, mark in segments.items()]
        for pair in pairs:
            left, right = (
                sentence(source, unit.sourceline, xmlfile.text_of(source, side, _CODES), kind) for side in pair
            )
            yield (right, left) if declared[0] == langs[1] else (left, right)


XML_FORMATS = {"tmx": read_tmx, "xliff": read_xliff}
XML_SUFFIXES = {".tmx": "tmx", ".xlf": "xliff", ".xliff": "xliff", ".sdlxliff": "xliff", ".mxliff": "xliff"}


def parse_links(source: Source, number: int, text: str) -> list[int]:
    """`0-0 1-2` as [0, 0, 1, 2]."""
    links = []
    for link in text.split():
        if not (match := re.fullmatch(r"([0-9]{1,4})-([0-9]{1,4})", link)):
            raise source.error(number, f"expected links such as 0-0 1-2, found {link[:20]!r}")
        links += [int(match[1]), int(match[2])]
    return links
