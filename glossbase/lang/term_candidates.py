"""Which runs of words may be terms, in a document or in a corpus."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from glossbase.lang import language
from glossbase.lang.network import Numbers

OTHER, LINK, MODIFIER, NOUN = range(4)  # a word's role in a term. A noun may be a modifier too


class Phrases(NamedTuple):
    """All runs of one shape."""

    size: int
    head: int  # from the start
    starts: Numbers


def term_role(key: str, pos: str | None, tag: str | None, lang: str) -> int:
    """A word of no known part of speech may be a noun."""
    rules = language(lang)
    if key in rules.of_words:
        return LINK
    if pos in ("NOUN", "PROPN", "X", None):
        return NOUN
    return MODIFIER if pos == "ADJ" or tag in rules.modifier_tags else OTHER


def phrases(roles: Numbers, sentences: Numbers, lang: str, longest: int) -> Iterator[Phrases]:
    """A noun with modifiers on the language's side, and "noun of noun". Each token has a role and a sentence."""
    noun, modifier, head_last = roles == NOUN, roles >= MODIFIER, language(lang).head_last
    runs = ([modifier] * (size - 1) + [noun] for size in range(2, longest + 1))
    shapes = [(run, len(run) - 1) if head_last else (run[::-1], 0) for run in runs]
    for shape, head in [*shapes, ([noun, roles == LINK, noun], 0)]:
        places = max(len(roles) - len(shape) + 1, 0)
        fits = sentences[:places] == sentences[len(shape) - 1 :]
        for offset, test in enumerate(shape):
            fits &= test[offset : offset + places]
        yield Phrases(len(shape), head, np.flatnonzero(fits))
