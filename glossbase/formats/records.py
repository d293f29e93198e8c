"""What readers yield."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from glossbase import limits
from glossbase.formats.sources import Source
from glossbase.lang.tags import Word

Metadata = dict[str, str]


@dataclass(frozen=True, slots=True)
class Document:
    """The start of a document."""

    metadata: Metadata


@dataclass(frozen=True, slots=True)
class Text:
    """A paragraph to split into sentences, one sentence to tokenise, or one sentence of ready tokens."""

    text: str
    kind: Literal["paragraph", "sentence", "tokens"]
    metadata: Metadata | None = None


@dataclass(frozen=True, slots=True)
class Tagged:
    """A sentence of words. `glued` lists those, from 0, with no space after them."""

    words: list[Word]
    glued: list[int]
    metadata: Metadata | None = None


CorpusRecord = Document | Text | Tagged


@dataclass(frozen=True, slots=True)
class Entry:
    """Synonyms in one language and their translations, the preferred ones first."""

    sources: tuple[str, ...]
    targets: tuple[str, ...]
    pos: str | None = None
    weight: float = 1.0
    headword: bool = True  # false for the inflections and examples that follow a headword


def check_sentence(source: Source, line: int | None, tokens: int) -> None:
    if tokens > limits.SENTENCE_TOKENS:
        raise source.error(line, f"a sentence is longer than the limit of {limits.SENTENCE_TOKENS:,} tokens")


def check_token(source: Source, line: int | None, *fields: str | None) -> None:
    if any(field and len(field) > limits.TOKEN_CHARS for field in fields):
        raise source.error(line, f"a token is longer than the limit of {limits.TOKEN_CHARS} characters")


TaggedRecords = Iterable[Document | Tagged]
