"""Evidence from how terms are written: cognates."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from glossbase.store.wire import Array

# Letters that stand for the same sounds in Latin and Greek loans across European languages.
_LOANS = (("ph", "f"), ("th", "t"), ("y", "i"), ("[kzq]", "c"), ("w", "v"), (r"(.)\1", r"\1"))
_START = 5  # letters


def skeleton(key: str) -> str:
    text = "".join(letter for letter in unicodedata.normalize("NFD", key) if letter.isalnum())
    for pattern, replacement in _LOANS:
        text = re.sub(pattern, replacement, text)
    return text


def similarity(sources: Sequence[str], targets: Sequence[str]) -> Array:
    """From 0 to 1: the longest common subsequence over the mean length; of the first letters, if that is less.

    So a shared ending makes no cognate: station, Isolation.
    """
    left, right = [skeleton(key) for key in sources], [skeleton(key) for key in targets]
    whole, start = (
        cdist([a[:end] for a in left], [b[:end] for b in right], scorer=Indel.normalized_similarity, dtype=np.float32)
        for end in (None, _START)
    )
    return np.asarray(np.minimum(whole, start, out=whole))
