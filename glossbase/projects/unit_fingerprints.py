"""A byte for each token of a memory's units, so that all of them can be compared with a text in milliseconds.

Different tokens may share a byte, which only makes two texts seem more alike. So a scan misses no unit, and what it
finds must be checked. That is also why the fingerprint of a unit that has been removed or corrected may stay.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from rapidfuzz.distance import Levenshtein

from glossbase.lang.text import fold
from glossbase.store import bulk
from glossbase.store.connection import Store
from glossbase.store.objects import Object

if TYPE_CHECKING:
    from glossbase.store.tokens import Sentences

_COLUMNS = {"memory_id": "int4", "lang": "text", "size": "int4", "ids": "bytea", "tokens": "bytea"}
_READ = "SELECT size, ids, tokens FROM unit_fingerprint WHERE memory_id = %s AND lang = %s AND size BETWEEN %s AND %s"


def fingerprint(tokens: Iterable[str]) -> bytes:
    return bytes(hashlib.sha256(fold(token).encode()).digest()[0] for token in tokens)


def write_fingerprints(
    store: Store, memory: Object, lang: str, forms: Iterable[str], batches: Iterable["Sentences"], after: int
) -> None:
    """Of sentences whose tokens index `forms`, and whose ids count on from `after`."""
    import numpy as np

    codes = np.frombuffer(fingerprint(forms), np.uint8)

    def rows() -> Iterator[tuple[object, ...]]:
        for batch in batches:
            starts = np.cumsum(batch.lengths) - batch.lengths
            for size in np.unique(batch.lengths).tolist():
                own = batch.lengths == size
                tokens = codes[batch.tokens[starts[own, None] + np.arange(size)]]
                yield memory.id, lang, size, (batch.ids[own] + after).astype(">i8").tobytes(), tokens.tobytes()

    bulk.copy(store, "unit_fingerprint", _COLUMNS, rows())


def match_percent(distance: int, longer: int) -> int:
    """Of two texts that are so many edits apart, and of which the longer has so many tokens."""
    return 100 * (longer - distance) // longer


def units_like(store: Store, memory: Object, lang: str, tokens: Sequence[str], least: int) -> list[tuple[int, int]]:
    """All the units that may match by `least` per cent or more, as (the most that it may, id). The highest first."""
    ours, found = fingerprint(tokens), []
    is_ours = bytes(code in ours for code in range(256))
    for row in store.rows(_READ, [memory.id, lang, len(ours) * least // 100, 100 * len(ours) // least], binary=True):
        size, ids, theirs = row["size"], row["ids"], row["tokens"]
        longer = max(size, len(ours))
        edits = longer * (100 - least) // 100
        # Each token that the two do not share costs an edit.
        for place in _with_enough(theirs.translate(is_ours), size, longer - edits):
            if (distance := Levenshtein.distance(ours, theirs[place * size : (place + 1) * size])) <= edits:
                found.append((match_percent(distance, longer), int.from_bytes(ids[place * 8 : (place + 1) * 8])))
    return sorted(found, reverse=True)


def _with_enough(marks: bytes, size: int, least: int) -> Iterable[int]:
    """Which runs of `size` marks, each 0 or 1, sum to `least` or more.

    All are summed at once, as the bytes of one long number: importing NumPy would take longer than the search.
    """
    runs = range(len(marks) // size)
    if size > 255:
        return runs
    sums = sum(int.from_bytes(marks[column::size]) for column in range(size)).to_bytes(len(runs))
    return map(re.Match.start, re.finditer(b"\1", sums.translate(bytes(min(least, 256)).ljust(256, b"\1"))))
