"""Evidence from outside the two corpora: the word vectors of general corpora, a memory, and an encoder."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from glossbase.lang.compounds import splits, words_head_last
from glossbase.lang.encoder import embed, unit
from glossbase.store import objects, tokens
from glossbase.store.connection import Store
from glossbase.store.objects import Object
from glossbase.store.wire import Array, strongest
from glossbase.train.lexicon.terms import Side
from glossbase.train.vectors import vectors_for

Pairs = Sequence[tuple[str, str, float]]

_ANCHORS = 200  # the fewest pairs of the seed that two spaces are joined by
_LEAST_DICE = 0.1
_VECTORS = """
SELECT l.key, halfvec_send(v.embedding) FROM word_vector v JOIN lemma l ON l.corpus_id = %s AND l.id = v.lemma_id
WHERE v.vectors_id = %s ORDER BY l.count DESC, l.id
"""


def _term_vectors(side: Side, index: dict[str, int], vectors: Array) -> Array:
    """A term's own vector and its parts', the head counting most; zeros if it has none."""
    result = np.zeros((len(side.terms), vectors.shape[1]), np.float32)
    for number, term in enumerate(side.terms):
        if term.key in index:
            result[number] = vectors[index[term.key]]
            continue
        words = words_head_last(term.key, side.lang)
        words = words if words[1:] else next(iter(splits(term.key, side.lang, index.__contains__)), [])
        for place, word in enumerate(words, 1):
            if word in index:
                result[number] += vectors[index[word]] * (1.3 if place == len(words) else 1)
    return unit(side.variants @ result).astype(np.float32)


def mapped_vectors(store: Store, corpora: Sequence[Object], sides: Sequence[Side], seed: Pairs) -> list[Array] | None:
    """Both sides' terms in one space: that in which the seed's pairs of general vectors agree best (CCA)."""
    indexes, spaces = [], []
    for corpus in corpora:
        keys, rows = zip(*store.stream(_VECTORS, [corpus.id, vectors_for(store, corpus).id]), strict=True)
        indexes.append({key: number for number, key in enumerate(keys)})
        spaces.append(
            np.frombuffer(b"".join(rows), ">f2").reshape(len(rows), -1)[:, 2:].astype(np.float32)
        )  # after a header
    cells = [(indexes[0][s], indexes[1][t], w) for s, t, w in seed if s in indexes[0] and t in indexes[1]]
    if len(cells) < _ANCHORS:
        return None
    left, right, weights = map(np.array, zip(*cells, strict=True))
    # A rare word's vector is noisy, and a word with many translations says less with each.
    weights = weights / np.bincount(left, weights)[left] / (1 + np.maximum(left, right) / 10_000)
    anchors = [space[ids] * np.sqrt(weights)[:, None] for space, ids in zip(spaces, (left, right), strict=True)]
    whitening = []
    for own in anchors:
        values, axes = np.linalg.eigh(own.T @ own)
        whitening.append(axes / np.sqrt(values + 0.05 * values.mean()))
    u, agreement, vt = np.linalg.svd((anchors[0] @ whitening[0]).T @ (anchors[1] @ whitening[1]), full_matrices=False)
    maps = whitening[0] @ u * agreement**0.75, whitening[1] @ vt.T * agreement**0.75
    return [
        _term_vectors(side, index, unit(space @ mapping).astype(np.float32))
        for side, index, space, mapping in zip(sides, indexes, spaces, maps, strict=True)
    ]


def encoded_vectors(model: str, sides: Sequence[Side]) -> list[Array]:
    found = (embed(model, [term.text for term in side.terms]) for side in sides)
    return [unit(vectors - vectors.mean(axis=0)) for vectors in found]


def memory_pairs(store: Store, memory: Object, sides: Sequence[Side]) -> Iterator[tuple[str, str, float]]:
    """The sides' words that the memory's pairs associate, by Dice's coefficient."""
    met = []
    for side in sides:
        corpus = objects.find(store, "corpus", f"{memory.name}.{side.lang}")
        text = tokens.joined(list(tokens.read(store, corpus.id, "lemmas")))
        feature = np.full(int(text.tokens.max()) + 1, -1)
        for number, key in store.stream(
            "SELECT id, key FROM lemma WHERE corpus_id = %s AND id < %s", [corpus.id, len(feature)]
        ):
            feature[number] = side.feature_index.get(key, -1)
        own = feature[text.tokens]
        cells = text.ids[text.rows[own >= 0]], own[own >= 0]
        shape = int(text.ids.max()) + 1, len(side.features)
        met.append(sparse.csr_matrix((np.ones(len(cells[0]), np.float32), cells), shape).sign())
    together = (met[0].T @ met[1]).tocoo()
    totals = [np.asarray(own.sum(axis=0)).ravel() for own in met]
    together.data = 2 * together.data / (totals[0][together.row] + totals[1][together.col] + 2)
    best = strongest(together.tocsr(), 2).tocoo()
    for row, column, dice in zip(best.row.tolist(), best.col.tolist(), best.data.tolist(), strict=True):
        if dice >= _LEAST_DICE:
            yield sides[0].features[row], sides[1].features[column], 4 * dice**2
