"""How n-grams are stored: sorted by key, in blocks of a few dozen.

A row per n-gram would spend most of its bytes, and most of the loading time, on row headers and index entries.
"""

from typing import Any

import numpy as np

from glossbase.store import wire
from glossbase.store.wire import Array

PAD, UNKNOWN, BEGIN, END = range(4)
MARKERS = {"<unk>": UNKNOWN, "<s>": BEGIN, "</s>": END}

Block = tuple[Any, ...]
WORD_COLUMNS = {"id": "int4", "text": "text"}
NGRAM_COLUMNS = {"n": "int2", **dict.fromkeys(("first", "keys", "counts", "logps"), "bytea")}
BACKOFF_COLUMNS = {"n": "int2", **dict.fromkeys(("first", "keys", "weights"), "bytea")}


def block_size(n: int, value_bytes: int) -> int:
    """As many as keep a row under the 2 kB at which PostgreSQL compresses it, five rows to a page."""
    return (1500 - 4 * n) // (4 * n + 4 + value_bytes)


def _blocks(grams: Array, *columns: tuple[Array, str]) -> list[Block]:
    n = grams.shape[1]
    keys = np.ascontiguousarray(grams, ">i4").view(f"V{4 * n}").ravel()
    size = block_size(n, sum(np.dtype(dtype).itemsize for _, dtype in columns))
    bounds = np.append(np.arange(0, len(keys), size), len(keys))
    arrays = [wire.arrays(values, bounds, dtype) for values, dtype in ((keys, f"V{4 * n}"), *columns)]
    return [(n, *row) for row in zip(keys[::size].tolist(), *arrays, strict=True)]


def ngram_blocks(grams: Array, counts: Array, logps: Array) -> list[Block]:
    return _blocks(grams, (counts, ">i8"), (logps, ">f4"))


def backoff_blocks(histories: Array, weights: Array) -> list[Block]:
    return _blocks(histories, (weights, ">f4"))
