"""PDF: the text layer, without running heads and page numbers, in paragraphs again."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from glossbase.errors import BadInput
from glossbase.formats.plain import rejoined
from glossbase.formats.records import CorpusRecord, Text
from glossbase.formats.sandbox import parse_apart
from glossbase.formats.sources import Lines, Source

_BULLET = re.compile(r"[•▪◦■●\uf0b7\uf0a7] *")


class NoText(BadInput):
    """A document holds pictures only."""


def _pages(data: bytes) -> list[str]:
    import pypdfium2

    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data)]


def _body_lines(pages: list[list[str]]) -> Iterator[str]:
    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line)

    margins = Counter(found for page in pages for found in {*map(shape, page[:2] + page[-2:])})
    for page in pages:
        for number, line in enumerate(page):
            # Most pages have the same words there, and no sentence.
            repeated = margins[shape(line)] >= max(3, len(pages) / 3) and not line.endswith(".")
            numbering = number in (0, len(page) - 1) and len(page) > 1 and re.fullmatch(r"\W*\d{1,4}\W*", line)
            if not (numbering or (repeated and not 2 <= number < len(page) - 2)):
                yield line


def read_pdf(source: Source, _lines: Lines) -> Iterator[CorpusRecord]:
    # PDFium joins two lines at a hyphen, and leaves a mark in its place.
    pages = [
        [
            line.strip()
            for line in re.sub(
                r"[\0-\x08\x0e-\x1f\ud800-\udfff]", "", re.sub("[\x02\ufffe]\\s*", "-\n", page)
            ).splitlines()
            if line.strip()
        ]
        for page in parse_apart(source, "PDF file", _pages, source.read())
    ]
    lines = [source.clean(None, line) for line in _body_lines(pages)]
    if not any(map(str.isalpha, "".join(lines))):
        raise NoText(f"{source}: has no text. If it is a scan, run it through OCR first")
    for number, page in enumerate(pages, 1):
        if not page:
            source.skips.add("a page with no text, perhaps a scan", f"{source.name}, page {number}")
    full = sorted(map(len, lines))[int(0.8 * len(lines))]
    paragraph: list[str] = []
    for line, following in pairwise([*lines, "•"]):
        paragraph.append(_BULLET.sub("", line, 1) if _BULLET.match(line) else line)
        # The next word would have fitted on this line, and does not go on with its sentence.
        ended = len(line) + len(following.split()[0]) < 0.8 * full and not following[0].islower() and line[-1] != "-"
        if ended or _BULLET.match(following):
            yield Text(rejoined(paragraph, source.lang), "paragraph")
            paragraph = []
