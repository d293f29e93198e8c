"""Evidence from how terms are written: cognates, compounds and word-for-word phrases."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist
from scipy import sparse

from glossbase.lang import language
from glossbase.store.wire import Array
from glossbase.train.lexicon.terms import Side

# Letters that stand for the same sounds in Latin and Greek loans across European languages.
_LOANS = (("ph", "f"), ("th", "t"), ("y", "i"), ("[kzq]", "c"), ("w", "v"), (r"(.)\1", r"\1"))
_PART_LETTERS = 3


def skeleton(key: str) -> str:
    text = "".join(letter for letter in unicodedata.normalize("NFD", key) if letter.isalnum())
    for pattern, replacement in _LOANS:
        text = re.sub(pattern, replacement, text)
    return text


def similarity(sources: Sequence[str], targets: Sequence[str]) -> Array:
    """From 0 to 1: the longest common subsequence over the mean length."""
    left, right = [skeleton(key) for key in sources], [skeleton(key) for key in targets]
    return np.asarray(cdist(left, right, scorer=Indel.normalized_similarity, dtype=np.float32))


def _split(key: str, side: Side) -> tuple[int, ...]:
    """A compound's two features: of all splits, the one whose rarer part is the most frequent."""
    index, rules = side.feature_index, language(side.corpus.settings["lang"])
    splits = [
        (index[stem], index[key[cut:]])
        for cut in range(_PART_LETTERS, len(key) - _PART_LETTERS + 1)
        if key[cut:] in index
        for stem in rules.stems(key[:cut])
        if stem in index and len(stem) >= _PART_LETTERS
    ]
    return min(splits, key=max, default=())


def parts(side: Side) -> Any:
    """Term x feature: the words of a phrase, or the halves of a compound. Each row sums to 1, or is empty."""
    found = [term.features if len(term.features) > 1 else _split(term.key, side) for term in side.terms]
    cells = [(row, feature, 1 / len(own)) for row, own in enumerate(found) for feature in own]
    rows, columns, values = zip(*cells, strict=True) if cells else ((), (), ())
    return sparse.csr_matrix((values, (rows, columns)), (len(side.terms), len(side.features)), dtype=np.float32)


def composition(source_parts: Any, seed: Any, target_parts: Any) -> Array:
    """How far two terms' parts translate each other: the lesser of the shares covered on each side."""
    linked = (seed >= 0.02).astype(np.float32)
    forward = source_parts @ (linked @ target_parts.T).sign()
    backward = (source_parts @ linked).sign() @ target_parts.T
    return np.asarray(forward.minimum(backward).toarray())
