"""Prediction with a vector space (report, 7.2.2): transform the translated context, then ask SQL for its neighbours."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from glossbase.query.translate.marked_word import MarkedWord
from glossbase.query.translate.ranker import MARKED_WORD, RESOURCES, Answer, Ranker
from glossbase.schema.methods import fixed_logit
from glossbase.store import wire
from glossbase.store.connection import Row, Store
from glossbase.store.objects import Object
from glossbase.train import spaces, transforms
from glossbase.train.space_settings import space_of

_ALL_TRANSLATIONS = 1000  # the report keeps every translation of a context word


def translated_context(ranker: Ranker, store: Store, passage: MarkedWord) -> list[Row]:
    return store.rows(
        "SELECT form, ids, CASE WHEN place < %(first)s THEN -distance ELSE distance END AS distance"
        f" FROM unnest(context_words({RESOURCES}, {MARKED_WORD}, {_ALL_TRANSLATIONS}))",
        ranker.params(passage),
    )


def rank_word_in_space(ranker: Ranker, store: Store, words: list[MarkedWord]) -> list[Answer]:
    """For one word in several contexts."""
    settings = ranker.settings
    by_prior = [
        ranker.by_prior(store, word)
        for word in (words if settings.generate or any(w.terms for w in words) else words[:1])
    ]
    candidates = {one.key: replace(one, score=0.0, evidence=[]) for ranked in by_prior for one in ranked}
    if not candidates:
        return [Answer(word, []) for word in words]
    space = spaces.space_for(store, ranker.corpus, words[0].word, list(candidates), settings.method, settings.space)
    contexts = [translated_context(ranker, store, word) for word in words]
    results = []
    for context, vector in zip(contexts, context_vectors(ranker, store, space, contexts), strict=True):
        ranked, neighbours = {}, _neighbours(ranker, store, space, vector) if vector else []
        votes = sum(row["votes"] for row in neighbours)
        for row in neighbours:
            key, sample = space.settings["candidates"][row["candidate"] - 1], set(row["lemmas"] or ())
            ranked[key] = replace(
                candidates[key],
                score=row["votes"] / votes if settings.neighbours != 1 else -row["distance"],
                evidence=[word["form"] for word in context if not sample.isdisjoint(word["ids"])],
                sentence_id=row["sentence_id"],
            )
        # The prior orders what no sample speaks for, and everything if the context is empty.
        ordered = [*ranked.values(), *(one for key, one in candidates.items() if key not in ranked)]
        results.append(sorted(ordered, key=lambda one: -fixed_logit(one.features)))
    return list(map(Answer, words, results))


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
