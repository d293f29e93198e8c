"""The table of dictionary formats, and telling them apart."""

from collections.abc import Callable, Iterator

from glossbase.errors import choose
from glossbase.formats import ding, freedict, tbx, wordlist
from glossbase.formats.records import Entry
from glossbase.formats.sources import Lines, PathLike, Source, peek, sources
from glossbase.lang.text import fold

FORMATS: dict[str, Callable[[Source, Lines, tuple[str, str]], Iterator[Entry]]] = {
    "ding": ding.read_ding,
    "dictcc": ding.read_dictcc,
    "wordlist": wordlist.read_wordlist,
    "xlsx": wordlist.read_xlsx,
    "tei": freedict.read_tei,
    "dictd": freedict.read_dictd,
    "tbx": tbx.read_tbx,
}
_SUFFIXES = {".xlsx": "xlsx", ".tei": "tei", ".index": "dictd", ".dict": "dictd", ".tbx": "tbx"}


def read_dictionary(source: Source, langs: tuple[str, str], input_format: str | None = None) -> Iterator[Entry]:
    lines = source.lines()
    name = input_format or _SUFFIXES.get(source.suffix)
    if name is None:
        sample, lines = peek(lines, 100)
        entries = [line for line in sample if line.strip() and not line.startswith("#")]
        if entries and entries[0].lstrip().startswith(("<?xml", "<TEI", "<tbx", "<martif")):
            name = "tei" if any("<TEI" in line for line in sample) else "tbx"
        elif any(line.startswith("#") and ("dict.cc" in line or "vocabulary database" in line) for line in sample):
            name = "dictcc"
        else:
            name = "ding" if entries and sum("::" in line for line in entries) * 2 >= len(entries) else "wordlist"
    return choose("dictionary format", name, FORMATS)(source, lines, langs)


def read_pairs(file: PathLike, langs: tuple[str, str], encoding: str = "utf-8") -> list[tuple[str, str]]:
    """The folded pairs of a word list."""
    [source] = sources(file, encoding)
    pairs = [
        (fold(s), fold(t)) for entry in read_dictionary(source, langs) for s in entry.sources for t in entry.targets
    ]
    if not pairs:
        raise source.error(None, "holds no pairs")
    return pairs
