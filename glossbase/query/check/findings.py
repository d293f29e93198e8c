"""What a check is given, and what it gives."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from glossbase.formats.records import Plural
from glossbase.lang.tokenizer import token_spans, tokenize

Mark = tuple[int, int]  # the first character, and the one after the last


@dataclass
class Side:
    text: str
    tag: str  # the language's, perhaps with a region
    coded: str  # the text with its markup and its inline codes

    @cached_property
    def lang(self) -> str:
        return self.tag.partition("-")[0]

    @cached_property
    def tokens(self) -> list[str]:
        return tokenize(self.text, self.lang)

    @cached_property
    def _spans(self) -> list[Mark]:
        return token_spans(self.text, self.lang, self.tokens)

    def marks(self, places: Iterable[int]) -> list[Mark]:
        """Where these tokens stand. Neighbours get one mark."""
        marks, last = list[Mark](), None
        for place in sorted(set(places)):
            start, end = self._spans[place]
            marks.append((marks.pop()[0] if last == place - 1 else start, end))
            last = place
        return marks


@dataclass(eq=False)
class Pair:
    """A translated segment."""

    index: int  # among the job's
    source: Side
    target: Side
    plural: Plural | None
    file: str
    number: int  # from 1 in its file, where the untranslated count too
    line: int | None
    name: tuple[str | None, str | None]  # as in Unit
    branch: str | None = None  # of an ICU message, where the others are blanked out


class Finding(NamedTuple):
    pair: int  # its index
    problem: str
    term: str | None  # what it is about in the source: a term, a number or a placeholder
    note: str  # what is wrong, in words
    expected: Sequence[str] = ()
    found: str | None = None
    source_marks: Sequence[Mark] = ()
    target_marks: Sequence[Mark] = ()
    in_coded: bool = False  # the marks are in the sides' coded texts
