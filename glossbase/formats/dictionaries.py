"""The table of dictionary formats, and telling them apart."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import IO, NamedTuple

from glossbase.errors import choose
from glossbase.formats.archives import expand
from glossbase.formats.dictd import read_dictd
from glossbase.formats.ding import read_dictcc, read_ding
from glossbase.formats.entries import Entry, Term
from glossbase.formats.own_table import entry_rows
from glossbase.formats.sources import Lines, PathLike, Source, peek, sources
from glossbase.formats.tables import TABLE_WRITERS
from glossbase.formats.tbx import read_tbx, write_tbx
from glossbase.formats.tei import read_tei
from glossbase.formats.wordlist import read_sheets, read_wordlist
from glossbase.formats.xmlfile import root_name
from glossbase.lang.codes import language_pair
from glossbase.lang.text import fold
from glossbase.progress import note, notes, progress

_SAMPLES = 3


class DictionaryFormat(NamedTuple):
    read: Callable[[Source, Lines, tuple[str, str]], Iterator[Entry]]
    suffixes: tuple[str, ...] = ()


FORMATS = {
    "ding": DictionaryFormat(read_ding),
    "dictcc": DictionaryFormat(read_dictcc),
    "wordlist": DictionaryFormat(read_wordlist),
    "xlsx": DictionaryFormat(read_sheets, (".xlsx", ".xlsm", ".xls")),
    "ods": DictionaryFormat(read_sheets, (".ods",)),
    "tei": DictionaryFormat(read_tei, (".tei",)),
    "dictd": DictionaryFormat(read_dictd, (".index", ".dict")),
    "tbx": DictionaryFormat(read_tbx, (".tbx",)),
}
_SUFFIXES = {suffix: name for name, found in FORMATS.items() for suffix in found.suffixes}
_ROOTS = {"TEI": "tei", "TEI.2": "tei", "tbx": "tbx", "martif": "tbx", "mtf": "tbx"}
_LISTS = (".csv", ".tsv", ".tab", ".txt", ".xml", ".utf8")
_NO_DICTIONARY = (".tmx", ".xlf", ".xliff", ".po", ".pdf", ".docx", ".doc", ".odt", ".html", ".json", ".sdltb")


def _recognise(source: Source, lines: Lines) -> tuple[str, Lines]:
    if source.suffix in _NO_DICTIONARY:
        raise source.error(None, f"{source.suffix} is no dictionary format; save it as .xlsx, .csv or .tbx")
    sample, lines = (["<?xml"], lines) if source.suffix == ".xml" else peek(lines, 100)
    entries = [line for line in sample if line.strip() and not line.startswith("#")]
    if entries and entries[0].lstrip().startswith(("<?xml", "<TEI", "<tbx", "<martif", "<mtf")):
        if (root := root_name(source)) not in _ROOTS:
            raise source.error(None, f"is XML with the root <{root}>, and not TBX, TEI or MultiTerm's")
        return _ROOTS[root], lines
    if any(line.startswith("#") and ("dict.cc" in line or "vocabulary database" in line) for line in sample):
        return "dictcc", lines
    return "ding" if entries and sum("::" in line for line in entries) * 2 >= len(entries) else "wordlist", lines


def read_dictionary(source: Source, tags: tuple[str, str], input_format: str | None = None) -> Iterator[Entry]:
    name, lines = input_format or _SUFFIXES.get(source.suffix), source.lines()
    if name is None:
        name, lines = _recognise(source, lines)
    return choose("dictionary format", name, FORMATS).read(source, lines, tags)


def dictionary_files(inputs: Sequence[Source]) -> list[Source]:
    """The dictionaries among files, folders and archives. Beside a dictionary format, text files are its papers."""
    named, found = {source.path for source in inputs}, list(expand(inputs, lambda _: True))
    special = any(file.suffix in _SUFFIXES for file in found)
    chosen = []
    for file in found:
        paper = re.match("(?i)readme|licen[cs]e|copying|install|changelog|news|authors", file.path.name)
        listed = file.suffix in _LISTS and not paper and not (special and file.suffix in (".txt", ".xml"))
        if file.path in named or listed or (file.suffix in _SUFFIXES and file.suffix != ".dict"):
            chosen.append(replace(file, siblings=found))
        elif file.suffix != ".dict":
            file.skips.add("no file of the kind wanted", file.name)
    return chosen


def read_entries(source: Source, tags: tuple[str, str], input_format: str | None) -> Iterator[Entry]:
    """All the entries of a file, a folder or an archive. Notes show the first ones, and say what was passed over."""
    langs, shown, any_pair = language_pair(*tags), 0, False
    with progress("Reading", source.size or None) as advance:
        for file in dictionary_files([replace(source, advance=advance)]):
            for entry in read_dictionary(file, tags, input_format):
                any_pair = any_pair or bool(entry.sources and entry.targets)
                if shown < _SAMPLES and entry.kind == "headword" and entry.sources and entry.targets:
                    shown += 1
                    note(f"  {langs[0]}: {_listed(entry.sources)}  →  {langs[1]}: {_listed(entry.targets)}")
                yield entry
    source.skips.tell()
    if not any_pair:
        raise source.error(None, f"holds no {'-'.join(langs)} entries")


def _listed(terms: Iterable[Term]) -> str:
    return "; ".join(term.text + (f" ({term.status})" if term.status else "") for term in terms)[:70]


def read_pairs(file: PathLike, langs: tuple[str, str], encoding: str = "utf-8") -> list[tuple[str, str]]:
    """The folded pairs of a word list."""
    [source] = sources(file, encoding)
    with notes(silent=True):
        entries = list(read_dictionary(source, langs))
    pairs = [
        (fold(left.text), fold(right.text))
        for entry in entries
        for left, right in product(entry.sources, entry.targets)
        if right.status != "forbidden"
    ]
    if not pairs:
        raise source.error(None, "holds no pairs")
    source.skips.tell()
    return pairs


DICTIONARY_WRITERS: dict[str, Callable[[IO[bytes], Sequence[str], Iterable[Entry]], None]] = {
    "tbx": write_tbx,
    **{
        name: partial(lambda write, out, langs, entries: write(out, entry_rows(langs, entries)), write)
        for name, write in TABLE_WRITERS.items()
    },
}
