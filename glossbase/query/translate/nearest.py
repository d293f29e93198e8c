"""Prediction with a vector space (report, 7.2.2): transform the translated context, then ask SQL for its neighbours."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from glossbase.query.translate.marked_word import MarkedWord
from glossbase.query.translate.ranker import MARKED_WORD, RESOURCES, Ranker
from glossbase.store import wire
from glossbase.store.connection import Row, Store
from glossbase.store.objects import Object
from glossbase.train import spaces, transforms
from glossbase.train.space_settings import space_of

_ALL_TRANSLATIONS = 1000  # the report keeps every translation of a context word


def rank_in_spaces(ranker: Ranker, passages: Sequence[MarkedWord], connections: int) -> Iterator[list[Row]]:
    return ranker.by_word(partial(_rank_word, ranker), [(passage, None) for passage in passages], connections)


def translated_context(ranker: Ranker, store: Store, passage: MarkedWord) -> list[Row]:
    return store.rows(
        "SELECT form, ids, CASE WHEN place < %(first)s THEN -distance ELSE distance END AS distance"
        f" FROM unnest(context_words({RESOURCES}, {MARKED_WORD}, {_ALL_TRANSLATIONS}))",
        ranker.params(passage),
    )


def _rank_word(ranker: Ranker, store: Store, group: list[tuple[MarkedWord, None]]) -> list[list[Row]]:
    passages, settings = [passage for passage, _ in group], ranker.settings
    candidates = {
        row["key"]: row | {"score": 0.0, "evidence": []}
        for passage in (passages if settings.generate else passages[:1])
        for row in ranker.candidates(store, passage)
    }
    if not candidates:
        return [[] for _ in passages]
    space = spaces.space_for(store, ranker.corpus, passages[0].word, list(candidates), settings.method, settings.space)
    contexts = [translated_context(ranker, store, passage) for passage in passages]
    results = []
    for context, vector in zip(contexts, context_vectors(ranker, store, space, contexts), strict=True):
        ranked, found = {}, _neighbours(ranker, store, space, vector) if vector else []
        votes = sum(row["votes"] for row in found)
        for row in found:
            key, sample = space.settings["candidates"][row["candidate"] - 1], set(row["lemmas"] or ())
            ranked[key] = candidates[key] | {
                "score": row["votes"] / votes if settings.neighbours != 1 else -row["distance"],
                "evidence": [word["form"] for word in context if not sample.isdisjoint(word["ids"])],
                "sentence_id": row["sentence_id"],
            }
        # The prior orders what no sample speaks for, and everything if the context is empty.
        rows: list[Row] = [*ranked.values(), *(row for key, row in candidates.items() if key not in ranked)]
        results.append(sorted(rows, key=lambda row: (row["origin"] != "glossary", -row["status"])))
    return results


def _neighbours(ranker: Ranker, store: Store, space: Object, vector: str) -> list[Row]:
    return store.rows(
        "SELECT k.*, (SELECT lemmas FROM sentence WHERE corpus_id = %s AND id = k.sentence_id) AS lemmas"
        " FROM knn(%s, %s::sparsevec, %s) k",
        [ranker.corpus.id, space.id, vector, ranker.settings.neighbours],
    )


def context_vectors(ranker: Ranker, store: Store, space: Object, contexts: list[list[Row]]) -> list[str | None]:
    """Each context in the space, as a sparsevec literal; None if none of its words is a feature."""
    method, settings = ranker.settings.method, ranker.settings.space
    cells = np.array(
        [
            (row, lemma, word["distance"])
            for row, words in enumerate(contexts)
            for word in words
            for lemma in word["ids"]
        ],
        np.int64,
    ).reshape(-1, 3)
    if not space.summary["features"]:
        return [None] * len(contexts)
    features = store.rows(
        "SELECT 3 * lemma_id::bigint + slot + 1 AS code, dimension, weight, vector_send(projection) AS projection"
        f" FROM space_feature_{space.id} WHERE lemma_id = ANY (%s::int[]) ORDER BY code",
        [np.unique(cells[:, 1]).tolist()],
        binary=True,
    )
    if not features:
        return [None] * len(contexts)
    known, dimensions, weights = (np.array([row[name] for row in features]) for name in ("code", "dimension", "weight"))
    codes, index = spaces.feature_codes(cells[:, 1], cells[:, 2], method, settings.window)
    hit = np.isin(codes, known)
    counts = sparse.csr_matrix(
        (np.ones(hit.sum()), (cells[index[hit], 0], np.searchsorted(known, codes[hit]))), (len(contexts), len(known))
    )
    projection = None
    if features[0]["projection"]:
        projection = np.array([np.frombuffer(row["projection"], ">f4", offset=4) for row in features])
    # Under overlap, the samples carry the weights, and a context only says which features it has.
    vectors: Any = counts.sign() if space_of(method).expert else counts
    if projection is not None or settings.measure != "overlap":
        vectors = transforms.apply(vectors, weights, projection, method, settings)
    vectors = sparse.csr_matrix(transforms.normalised(vectors, settings.measure)[0])
    if projection is None:
        shape = len(contexts), space.summary["features"]
        vectors = sparse.csr_matrix((vectors.data, dimensions[vectors.indices], vectors.indptr), shape)
    return [wire.sparse_literal(row) if row.count_nonzero() else None for row in vectors]
