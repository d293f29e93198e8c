"""The table of corpus formats, and telling them apart."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from glossbase.errors import choose
from glossbase.formats import bitext, markup, office, plain
from glossbase.formats.archives import expand
from glossbase.formats.conllu import read_conllu
from glossbase.formats.pdf import NoText, read_pdf
from glossbase.formats.records import CorpusRecord, Document
from glossbase.formats.sources import Lines, Source, peek
from glossbase.formats.subtitles import read_subtitles
from glossbase.formats.vertical import STRUCTURE, read_vertical
from glossbase.lang.codes import primary_language
from glossbase.progress import note


class Format(NamedTuple):
    read: Callable[[Source, Lines], Iterator[CorpusRecord]]
    suffixes: tuple[str, ...] = ()
    aligned: bool = False  # only LF ends a line


FORMATS = {
    "text": Format(plain.read_text),
    "wrapped": Format(plain.read_wrapped),
    "sentences": Format(plain.read_sentences, aligned=True),
    "tokenized": Format(plain.read_tokenized, aligned=True),
    "vertical": Format(read_vertical, (".vrt", ".vert")),
    "conllu": Format(read_conllu, (".conllu",)),
    "leipzig": Format(plain.read_leipzig),
    "jsonl": Format(plain.read_jsonl, (".jsonl",)),
    "docx": Format(office.read_docx, (".docx", ".docm", ".dotx")),
    "odt": Format(office.read_odt, (".odt", ".odp")),
    "pptx": Format(office.read_pptx, (".pptx",)),
    "pdf": Format(read_pdf, (".pdf",)),
    "html": Format(markup.read_html, (".html", ".htm", ".xhtml")),
    "markdown": Format(markup.read_markdown, (".md", ".markdown")),
    "subtitles": Format(read_subtitles, (".srt", ".vtt")),
    **{name: Format(partial(bitext.read_side, name), found.suffixes) for name, found in bitext.FORMATS.items()},
}
SUFFIXES = {suffix: name for name, found in FORMATS.items() for suffix in found.suffixes}
NOT_TEXT = (".doc", ".ppt", ".rtf", ".xls", ".xlsx", ".ods", ".tbx", ".epub", ".7z", ".rar", ".pages", ".png", ".jpg")
_LEIPZIG_LIST = re.compile(r"[a-z]{3}[-_].*-(words\w*|sources|meta|co_[ns]|inv_(w|so)|sentences_tagged|sim_w_co)\.txt")


def is_corpus_file(source: Source) -> bool:
    """Whether a file in a folder or an archive is text. OPUS and Europarl end a name with its language."""
    plain_text = source.suffix in (".txt", ".text", f".{primary_language(source.lang)}")
    return source.suffix in SUFFIXES or (plain_text and not _LEIPZIG_LIST.fullmatch(source.path.name))


def read_corpus(source: Source, input_format: str | None = None) -> Iterator[CorpusRecord]:
    name = input_format or ("vertical" if source.columns else SUFFIXES.get(source.suffix))
    if name:
        chosen = choose("input format", name, FORMATS)
        return chosen.read(source, source.lines(aligned=chosen.aligned))
    if source.suffix in NOT_TEXT:
        raise source.error(None, f"{source.suffix} is no corpus format; save it as plain text, .docx or PDF")
    sample, lines = peek(source.lines(), 200)
    return FORMATS[_recognise(source, [line for line in sample if line.strip()])].read(source, lines)


def read_files(inputs: Sequence[Source], input_format: str | None, names: list[str]) -> Iterator[CorpusRecord]:
    """Files, folders and archives. Each document gets its file's name, which is also added to `names`."""
    named = {source.path for source in inputs}
    for source in expand(inputs, is_corpus_file, names):
        origin = {"file": source.name}
        yield Document(origin)
        try:
            for record in read_corpus(source, input_format):
                yield Document(origin | record.metadata) if isinstance(record, Document) else record
        except NoText:
            if source.path in named:
                raise
            source.skip(None, "no text, perhaps a scan")
        else:
            names.append(source.name)
    inputs[0].skips.tell()


def _recognise(source: Source, lines: Sequence[str]) -> str:
    def mostly(pattern: str, among: Sequence[str]) -> bool:
        return sum(bool(re.fullmatch(pattern, line)) for line in among) > 0.6 * len(among)

    if mostly(r"\d[\d.-]*(\t[^\t]*){9}\s*", [line for line in lines if not line.startswith("#")]):
        return "conllu"
    if mostly(r"\d+\t[^\t]+\s*", lines):
        # Leipzig's numbers rise from 1 or so. Years, amounts and the like are text.
        numbers = [int(found[0]) for line in lines if (found := re.match(r"\d{1,12}(?=\t)", line))]
        counting = all(a < b for a, b in pairwise(numbers)) and not all(1000 <= n <= 2200 for n in numbers)
        if not counting and "-sentences." not in source.name:
            return "text"
        note(f"{source}: read as Leipzig's format, without its numbers. Plain text keeps them.", "input_format=text")
        return "leipzig"
    if (
        lines
        and re.match(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)\b", " ".join(lines[:3]), re.IGNORECASE)
        and source.size
    ):
        return "html"
    if lines[1:] and (lines[0].startswith("WEBVTT") or re.match(r"[\d:,]+ --> ", lines[1])):
        return "subtitles"
    if lines and re.match(
        r"%PDF-|\{\\rtf|(<\?xml[^>]*>\s*)?<(tmx|xliff|html|!doctype)\b", " ".join(lines[:3]), re.IGNORECASE
    ):
        raise source.error(None, "is no plain text; give it its usual suffix, or name its format", "input_format")
    if mostly(r'\s*\{\s*".*\}\s*', lines):
        return "jsonl"
    if mostly(r"\S+(\t\S*)+ *", [line for line in lines if len(line) > 5000 or not STRUCTURE.fullmatch(line.strip())]):
        return "vertical"
    if mostly(r"""\s*"?[^\s;,]+"?[;,\s]"?[A-Z$][A-Z$.(,]*"?[;,\s]"?[^\s;,]+\s*""", lines) and len(lines) > 2:
        raise source.error(
            None, "looks like vertical text, whose columns need tabs between them; else name its format", "input_format"
        )
    # Wrapped lines are short, and many stop in mid-sentence, with the next going on in lower case.
    broken = sum(
        (a.rstrip()[-1].isalnum() or a.rstrip()[-1] in "-\u00ad") and b.lstrip()[0].islower()
        for a, b in pairwise(lines)
    )
    prose = any(re.search(r"\w[.!?] +[A-ZÄÖÜ]", line) for line in lines)
    return "wrapped" if prose and max(map(len, lines)) <= 100 and broken > 0.25 * len(lines) else "text"
