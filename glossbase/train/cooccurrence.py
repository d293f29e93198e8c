"""Counting which words stand near which."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from glossbase.store.tokens import Sentences
from glossbase.store.wire import Array


@dataclass(frozen=True)
class Spans:
    """Occurrences of terms: each one's term, and its first and last token."""

    terms: Array
    first: Array
    last: Array

    @classmethod
    def of_words(cls, terms: Array) -> "Spans":
        """From each token's term, or -1."""
        at = np.flatnonzero(terms >= 0)
        return cls(terms[at], at, at)


def cooccurrences(text: Sentences, spans: Spans, shape: tuple[int, int], window: int, *, decay: bool = False) -> Any:
    """Counts by term of the tokens within `window` of it, inside its sentence. Tokens of -1 are not counted.

    With `decay`, a token d places away counts 1/sqrt(d).
    """
    total = sparse.csr_matrix(shape, dtype=np.float32)
    sentence = np.pad(text.rows, (0, window), constant_values=-1)  # index -1 wraps round into the padding too
    tokens = np.pad(text.tokens, (0, window))
    for distance in range(1, window + 1):
        for at in (spans.first - distance, spans.last + distance):
            keep = (sentence[at] == sentence[spans.first]) & (tokens[at] >= 0)
            weights = np.full(keep.sum(), distance**-0.5 if decay else 1, np.float32)
            total += sparse.csr_matrix((weights, (spans.terms[keep], tokens[at[keep]])), shape)
    return total


def index_map(ids: Iterable[int], size: int) -> Array:
    """The array that maps each of these ids to its place among them, and all others to -1."""
    chosen = np.fromiter(ids, np.int64)
    result = np.full(size, -1, np.int32)
    result[chosen] = np.arange(len(chosen))
    return result
