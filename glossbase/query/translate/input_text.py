"""The text that `translate --file` and `gloss --file` work through, and finding a word's sentence in a text."""

import re
from collections.abc import Sequence

from glossbase.errors import BadInput
from glossbase.formats.records import Text
from glossbase.formats.sources import STDIN, Lines, PathLike, sources
from glossbase.query.translate.settings import Settings, source_language
from glossbase.store.connection import Store


def read_lines(store: Store, file: PathLike, settings: Settings | None = None, encoding: str = "utf-8") -> Lines:
    """A text file's lines with their numbers, without the empty ones; or a document's sentences, counted from 1."""
    [source] = sources(file, encoding, folders=True)
    if str(source.path) != STDIN and (source.suffix not in (".txt", "") or source.path.is_dir()):
        from glossbase.ingest.documents import document_sentences, is_document

        if is_document(source):
            return enumerate(
                document_sentences(file, (settings and settings.source) or source_language(store, settings), encoding),
                1,
            )
    return ((number, line) for number, line in source.lines() if line.strip())


def sentence_at(text: str, start: int, end: int, lang: str) -> tuple[str, list[str]]:
    """Of a text in NFC, the sentence with the characters from start to end in brackets, and those beside it."""
    from glossbase.ingest.documents import split_sentences

    text = text.translate(str.maketrans("[]", "()"))
    lines = [Text(line, "paragraph") for line in re.split(r"\n\s*\n", text) if line.strip()]
    places, seen, bounds = [at for at, character in enumerate(text) if not character.isspace()], 0, []
    for sentence in split_sentences(lines, lang):
        bounds.append(places[min(seen, len(places) - 1)])
        seen += len("".join(sentence.split()))
    before, after = (
        [0, 0, *(at for at in bounds if at <= start)],
        [*(at for at in bounds if at >= end), len(text), len(text)],
    )
    own = f"{text[before[-1] : start]}[{text[start:end]}]{text[end : after[0]]}"
    return own.strip(), [text[before[-2] : before[-1]], text[after[0] : after[1]]]


def read_drafts(file: PathLike, numbers: Sequence[int], encoding: str = "utf-8") -> dict[int, str]:
    """A draft a line, by the numbers that `read_lines` gives its sentences. An empty line is a sentence without one."""
    [source] = sources(file, encoding)
    lines = dict(source.lines())
    drafts = {number: line for number, line in lines.items() if line.strip()}
    if len(drafts) == len(numbers):
        return dict(zip(numbers, drafts.values(), strict=True))
    if len(lines) < max(numbers, default=0) or drafts.keys() - set(numbers):
        raise BadInput(
            f"{source} has {len(drafts):,} drafts for {len(numbers):,} sentences; give each sentence's draft"
            " on the line of the same number, and leave that empty where there is none"
        )
    return drafts
