"""What readers yield."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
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


def check_sentence(source: Source, line: int | None, tokens: int) -> None:
    if tokens > limits.SENTENCE_TOKENS:
        raise source.error(line, f"a sentence is longer than the limit of {limits.SENTENCE_TOKENS:,} tokens")


def check_token(source: Source, line: int | None, *fields: str | None) -> None:
    if any(field and len(field) > limits.TOKEN_CHARS for field in fields):
        raise source.error(line, f"a token is longer than the limit of {limits.TOKEN_CHARS} characters")


TaggedRecords = Iterable[Document | Tagged]


@dataclass(frozen=True, slots=True)
class Plural:
    """Of a unit that is one of a message's plural forms."""

    form: int
    other_source: str  # the plural beside the singular, and the reverse
    is_rare: bool  # it serves a few numbers only, which it need not name


@dataclass(frozen=True, slots=True)
class Unit:
    """A segment of a bilingual file: texts with their language tags, the source first. A tag may be unknown."""

    texts: Sequence[tuple[str | None, str]]
    line: int | None = None
    metadata: Metadata = field(default_factory=dict)
    pending: bool = False  # the file says that it is yet to be translated
    codes: Sequence[str | None] = ()  # each text as a <seg> of TMX, where the file has more than that text
    tmx: str | None = None  # the whole <tu>
    header: str | None = None  # and its file's <header>
    name: tuple[str | None, str | None] = (None, None)  # the file's own id for it, and that of the segment in it
    plural: Plural | None = None

    def seg(self, side: int) -> str | None:
        return self.codes[side] if self.codes else None
