"""Word links in the `i-j` format."""

import re
from collections.abc import Iterator

from glossbase.formats.sources import Source


def parse_links(source: Source, number: int, text: str) -> list[int]:
    """`0-0 1-2` as [0, 0, 1, 2]."""
    links = []
    for link in text.split():
        if not (match := re.fullmatch(r"([0-9]{1,4})-([0-9]{1,4})", link)):
            raise source.error(number, f"expected links such as 0-0 1-2, found {link[:20]!r}")
        links += [int(match[1]), int(match[2])]
    return links


def link_lines(source: Source) -> Iterator[tuple[int, list[int]]]:
    """Links stand alone on their line, or in its last column."""
    for number, line in source.lines(aligned=True):
        yield number, parse_links(source, number, line.rstrip(" ").rpartition("\t")[2])
