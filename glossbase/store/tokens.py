"""Reading stored sentences and vocabularies back as NumPy arrays, for training."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from glossbase.store import wire
from glossbase.store.connection import Store
from glossbase.store.wire import Array

CHUNK_SENTENCES = 50_000


@dataclass(frozen=True)
class Sentences:
    """Sentences end to end: their ids, their tokens' ids, and how many tokens each has."""

    ids: Array
    tokens: Array
    lengths: Array

    @property
    def rows(self) -> Array:
        """For each token, the index of its sentence."""
        return np.repeat(np.arange(len(self.lengths), dtype=np.int32), self.lengths)

    def only_tokens(self, keep: Array) -> "Sentences":
        lengths = np.bincount(self.rows[keep], minlength=len(self.lengths))
        return Sentences(self.ids, self.tokens[keep], lengths)

    def only_sentences(self, keep: Array) -> "Sentences":
        return Sentences(self.ids[keep], self.tokens[np.repeat(keep, self.lengths)], self.lengths[keep])

    def mapped(self, table: Array) -> "Sentences":
        return Sentences(self.ids, table[self.tokens], self.lengths)

    def hashes(self) -> Array:
        """64 bits for each sentence, from its tokens in their order."""
        bounds = wire.offsets(self.lengths)
        positions = (np.arange(len(self.tokens)) - bounds[self.rows] + 1).astype(np.uint64)
        mixed = self.tokens.astype(np.uint64) + positions * np.uint64(0x9E3779B97F4A7C15)
        for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):  # SplitMix64's finaliser
            mixed = (mixed ^ (mixed >> np.uint64(29))) * np.uint64(factor)
        sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(mixed ^ (mixed >> np.uint64(32)))])
        return np.diff(sums[bounds])

    def split(self) -> list[Array]:
        return np.split(self.tokens, np.cumsum(self.lengths)[:-1]) if len(self.lengths) else []


def first_occurrences(values: Array) -> Array:
    first = np.zeros(len(values), bool)
    first[np.unique(values, return_index=True)[1]] = True
    return first


def joined(chunks: Sequence[Sentences]) -> Sentences:
    parts = ([getattr(chunk, name) for chunk in chunks] for name in ("ids", "tokens", "lengths"))
    return Sentences(*(np.concatenate(part) if part else np.zeros(0, np.int32) for part in parts))


def fetch(store: Store, query: str, params: Sequence[object]) -> Sentences:
    """Sentences from a query with the columns `id` and `tokens`, in the order of their ids."""
    [row] = store.rows(
        f"SELECT string_agg(int8send(id), ''::bytea ORDER BY id) AS ids, {wire.packed('tokens', 'id')} AS tokens"
        f" FROM ({query} ORDER BY 1) chosen",
        params,
        binary=True,
    )
    return Sentences(np.frombuffer(row["ids"] or b"", ">i8").astype(np.int64), *wire.unpack(row["tokens"]))


def read(store: Store, corpus_id: int, column: str = "words") -> Iterator[Sentences]:
    """A corpus in chunks, as ids of `words` or of `lemmas`."""
    [ids] = store.rows("SELECT min(id), max(id) FROM sentence WHERE corpus_id = %s", [corpus_id])
    query = f"SELECT id, {column} AS tokens FROM sentence WHERE corpus_id = %s AND id > %s AND id <= %s"
    for start in range(ids["min"] - 1, ids["max"], CHUNK_SENTENCES):
        chunk = fetch(store, query, [corpus_id, start, start + CHUNK_SENTENCES])
        if len(chunk.ids):
            yield chunk


def attribute(store: Store, table: str, corpus_id: int, expression: str) -> Array:
    """An integer expression over `word` or `lemma`, as an array to index with that table's ids."""
    [row] = store.rows(
        f"SELECT string_agg(int8send(id) || int8send(({expression})::bigint), ''::bytea) AS data"
        f" FROM {table} WHERE corpus_id = %s",
        [corpus_id],
        binary=True,
    )
    ids, values = np.frombuffer(row["data"], ">i8").reshape(-1, 2).T
    result = np.zeros(ids.max() + 1, np.int64)
    result[ids] = values
    return result
