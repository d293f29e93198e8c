"""Parallel text: the table of bilingual formats, line-aligned files, and choosing the two wanted languages."""

import html
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, zip_longest
from typing import IO, NamedTuple

from glossbase.errors import BadInput, choose
from glossbase.formats.archives import expand
from glossbase.formats.po import read_po
from glossbase.formats.records import CorpusRecord, Metadata, Text, Unit
from glossbase.formats.sources import STDIN, Lines, Skips, Source, peek
from glossbase.formats.tmx import read_tmx, write_tmx
from glossbase.formats.variants import Wanted, wanted_pair
from glossbase.formats.xliff import read_xliff, write_xliff
from glossbase.formats.xmlfile import root_name
from glossbase.lang import known_languages
from glossbase.lang.codes import language_pair, primary_language
from glossbase.progress import note


class Bilingual(NamedTuple):
    read: Callable[[Source], Iterator[Unit]]
    suffixes: tuple[str, ...]
    write: Callable[[IO[bytes], Sequence[str], Iterable[Unit]], None] | None = None


FORMATS = {
    "tmx": Bilingual(read_tmx, (".tmx",), write_tmx),
    "xliff": Bilingual(read_xliff, (".xlf", ".xliff", ".sdlxliff", ".mxliff", ".mqxliff", ".txlf"), write_xliff),
    "po": Bilingual(read_po, (".po", ".pot")),
}
UNTRANSLATED = "untranslated"
LINE_FORMATS = ("sentences", "tokenized")
_MOSES = re.compile(r"&(?:apos|quot|amp|lt|gt|#124|#91|#93);")
_TELLING_UNITS = 50
_COPIED_WORDS = 3  # a target that equals its source may be a name or a code, if it has fewer lower-case words


class Segment(NamedTuple):
    """A pair in the wanted direction. `unusable` says why it is no translation."""

    file: Source
    line: int | None
    source: str
    target: str
    metadata: Metadata
    unusable: str | None = None
    partner: Source | None = None  # the target's file, if it has its own
    codes: tuple[str | None, ...] = (None, None)  # as in Unit
    unit: Unit | None = None


def _format_of(source: Source, input_format: str | None) -> str | None:
    if input_format in FORMATS:
        return input_format
    name = next((name for name, found in FORMATS.items() if source.suffix in found.suffixes), None)
    if name is None and str(source.path) != STDIN and (source.member or source.path.is_file()):
        with source.open() as stream:
            start = stream.read(60).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \r\n")
        if start.startswith((b"<?xml", b"<tmx", b"<xliff")) and (name := root_name(source)) not in FORMATS:
            raise source.error(None, f"is XML with the root <{name}>, and neither TMX nor XLIFF")
    return name


def named_language(source: Source, langs: Collection[str]) -> str | None:
    """The last of these languages that stands by itself in the file's name: de for news.en-de.de.txt."""
    parts = re.split(r"[._]", source.path.name.lower())
    return next((part for part in reversed(parts) if part in langs), None)


def read_segments(
    inputs: Sequence[Source], tags: tuple[str, str], input_format: str | None = None
) -> Iterator[Segment]:
    """Bilingual files, and line-aligned ones: source, then target; or, in a folder or an archive, paired by name."""
    choose("input format", input_format or "sentences", dict.fromkeys((*LINE_FORMATS, *FORMATS)))
    langs, named = language_pair(*tags), {source.path for source in inputs}
    suffixes = {suffix for found in FORMATS.values() for suffix in found.suffixes}
    waiting: dict[str, Source] = {}

    def wanted(file: Source) -> bool:
        return file.suffix in suffixes or (file.suffix[1:] in (*langs, "txt") and bool(named_language(file, langs)))

    for file in expand(inputs, wanted):
        if name := _format_of(file, input_format):
            yield from _chosen(file, FORMATS[name].read(file), tags)
            continue
        lang = named_language(file, langs)
        stem = "" if file.path in named else "*".join(str(file.path).lower().rsplit(lang or "", 1))
        if (first := waiting.pop(stem, None)) is None:
            waiting[stem] = file
            continue
        backwards = (named_language(first, langs), lang) == langs[::-1]
        if backwards and not stem:
            raise first.error(None, f"is named as '{langs[1]}', but each pair's '{langs[0]}' file comes first")
        yield from read_aligned(file, first) if backwards else read_aligned(first, file)
    for file in waiting.values():
        raise file.error(None, "has no partner; line-aligned files come in pairs: source, then target")


def _chosen(file: Source, units: Iterable[Unit], tags: tuple[str, str]) -> Iterator[Segment]:
    wanted = wanted_pair(file, tags)
    for unit in units:
        texts = unit.texts
        if len(texts) == 2 and not (texts[0][0] and texts[1][0]):  # an untagged side is the other language
            backwards = (
                primary_language(texts[1][0] or "") == wanted[0].lang
                or primary_language(texts[0][0] or "") == wanted[1].lang
            )
            assumed = [want.tag for want in wanted[:: -1 if backwards else 1]]
            texts = [(tag or other, text) for (tag, text), other in zip(texts, assumed, strict=True)]
        # Of a variant and the plain language, the one that was asked for.
        found = [
            sorted((tag != want.tag, n, text) for n, (tag, text) in enumerate(texts) if want.fits(tag))
            for want in wanted
        ]
        left, right = (choices[0][2] if choices else "" for choices in found)
        unusable = next(
            (f"no {want.tag} side" for want, choices in zip(wanted, found, strict=True) if not choices), None
        )
        copied = left == right and sum(word.islower() for word in left.split()) >= _COPIED_WORDS
        if not unusable and (unit.pending or copied or bool(left) != bool(right)):
            unusable = UNTRANSLATED
        codes = tuple(unit.seg(choices[0][1]) if choices else None for choices in found)
        yield Segment(file, unit.line, left, right, unit.metadata, unusable, None, codes, unit)
    for want in wanted:
        want.check()
    if not wanted[0].seen:
        raise file.error(None, "holds no translation units")


def _unescaped(source: Source) -> Lines:
    """Moses's tokeniser escapes a few characters, and leaves no bare ampersand."""
    sample, lines = peek(source.lines(aligned=True), 2000)
    text = "\n".join(sample)
    if not re.search("&(apos|quot|amp);", text) or re.search(r"&(?!#?\w+;)", text):
        return lines
    note(f"{source}: decoded &apos;, &quot; and the like.")
    return ((number, _MOSES.sub(lambda entity: html.unescape(entity[0]), line)) for number, line in lines)


def read_aligned(source: Source, target: Source) -> Iterator[Segment]:
    counts = [0, 0]
    filled = 0  # the last line with text in either file: blank lines at the very end pair with nothing
    for left, right in zip_longest(_unescaped(source), _unescaped(target)):
        for side, line in enumerate((left, right)):
            if line:
                counts[side] = line[0]
                filled = line[0] if line[1].strip() else filled
        if left and right:
            yield Segment(source, left[0], left[1], right[1], {}, None, target)
    if filled > min(counts):
        raise BadInput(
            f"{source} has {counts[0]:,} lines and {target} has {counts[1]:,}; parallel files must be equally long"
        )


def read_side(name: str, source: Source, _lines: Lines) -> Iterator[CorpusRecord]:
    """One language of a bilingual file, as a corpus."""
    wanted = Wanted(source, source.lang, "lang")
    for unit in FORMATS[name].read(source):
        sides = [side for side, (tag, _) in enumerate(unit.texts) if wanted.fits(tag)]
        if not sides and unit.texts and not unit.texts[0][0]:
            sides, wanted.found = [0], True
        if sides and sides[0] and unit.pending:
            source.skip(unit.line, UNTRANSLATED)
        elif sides:
            yield Text(unit.texts[sides[0]][1], "paragraph", unit.metadata or None)
    wanted.check()


def languages_in(inputs: Sequence[Source]) -> list[str | None]:
    """The languages that the first files say they have: by their first units, or in their names.

    The source comes first, and is None if they do not say.
    """
    if any(str(source.path) == STDIN for source in inputs):
        return [None]
    suffixes = {suffix for found in FORMATS.values() for suffix in found.suffixes}
    for file in expand([replace(source, skips=Skips()) for source in inputs[:1]], lambda file: file.suffix in suffixes):
        if not (name := _format_of(file, None)):
            return [named_language(source, known_languages()) for source in inputs[:2]]
        units = islice(FORMATS[name].read(file), _TELLING_UNITS)
        return list(dict.fromkeys(tag and primary_language(tag) for unit in units for tag, _ in unit.texts)) or [None]
    return [None]
