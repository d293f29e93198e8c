"""The table of corpus formats, and telling them apart."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from glossbase.errors import choose
from glossbase.formats import plain
from glossbase.formats.conllu import read_conllu
from glossbase.formats.records import CorpusRecord
from glossbase.formats.sources import Lines, PathLike, Source, peek, sources
from glossbase.formats.vertical import STRUCTURE, read_vertical

FORMATS: dict[str, Callable[[Source, Lines], Iterator[CorpusRecord]]] = {
    "text": plain.read_text,
    "wrapped": plain.read_wrapped,
    "sentences": plain.read_sentences,
    "tokenized": plain.read_tokenized,
    "vertical": read_vertical,
    "conllu": read_conllu,
    "leipzig": plain.read_leipzig,
    "jsonl": plain.read_jsonl,
    "docx": plain.read_docx,
}
_SUFFIXES = {".conllu": "conllu", ".vrt": "vertical", ".vert": "vertical", ".jsonl": "jsonl", ".docx": "docx"}
_NOT_TEXT = (".pdf", ".doc", ".odt", ".rtf", ".xlsx", ".zip", ".tmx", ".xlf", ".xliff", ".tbx")


def read_corpus(source: Source, input_format: str | None = None, columns: str | None = None) -> Iterator[CorpusRecord]:
    name = input_format or ("vertical" if columns else _SUFFIXES.get(source.suffix))
    lines = source.lines(aligned=name in ("tokenized", "sentences"))
    if name is None:
        if source.suffix in _NOT_TEXT:
            raise source.error(None, f"{source.suffix} is no corpus format; save it as plain text or .docx")
        sample, lines = peek(lines, 200)
        name = _recognise(source, [line for line in sample if line.strip()])
    reader = choose("input format", name, FORMATS)
    return read_vertical(source, lines, columns) if name == "vertical" else reader(source, lines)


def _recognise(source: Source, lines: Sequence[str]) -> str:
    def mostly(pattern: str, among: Sequence[str]) -> bool:
        return sum(bool(re.fullmatch(pattern, line)) for line in among) > 0.6 * len(among)

    if mostly(r"\d[\d.-]*(\t[^\t]*){9}\s*", [line for line in lines if not line.startswith("#")]):
        return "conllu"
    if mostly(r"\d+\t[^\t]+\s*", lines):
        return "leipzig"
    if mostly(r'\s*\{\s*".*\}\s*', lines):
        return "jsonl"
    if mostly(r"\S+(\t\S*)+ *", [line for line in lines if len(line) > 5000 or not STRUCTURE.fullmatch(line.strip())]):
        return "vertical"
    if mostly(r"""\s*"?[^\s;,]+"?[;,\s]"?[A-Z$][A-Z$.(,]*"?[;,\s]"?[^\s;,]+\s*""", lines) and len(lines) > 2:
        raise source.error(
            None, "looks like vertical text, whose columns need tabs between them; else name its --input-format"
        )
    # Wrapped lines are short, and many stop in mid-sentence, with the next going on in lower case.
    broken = sum(a.rstrip()[-1].isalnum() and b.lstrip()[0].islower() for a, b in pairwise(lines))
    prose = any(re.search(r"\w[.!?] +[A-ZÄÖÜ]", line) for line in lines)
    return "wrapped" if prose and max(map(len, lines)) <= 100 and broken > 0.25 * len(lines) else "text"


def read_lines(file: PathLike, encoding: str = "utf-8") -> Lines:
    """A file's numbered lines, without the empty ones."""
    [source] = sources(file, encoding)
    return ((number, line) for number, line in source.lines() if line.strip())
