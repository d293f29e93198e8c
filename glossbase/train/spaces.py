"""Building a word's vector space from its candidates' samples (report, 7.1.1 and 7.2.1)."""

import hashlib
import json
import threading
from collections.abc import Sequence
from dataclasses import asdict
from itertools import repeat
from typing import Any

import numpy as np
from scipy import sparse

from glossbase.store import creation, objects, tokens, wire
from glossbase.store.connection import Store
from glossbase.store.creation import Pending
from glossbase.store.objects import Object
from glossbase.store.wire import Array
from glossbase.train import space_index, transforms
from glossbase.train.space_settings import SpaceSettings, space_of

LOCAL_WINDOW = 2  # a word expert's local features: content words this close, by side
# One fit at a time: BLAS uses every core already, and random projection seeds NumPy's global generator.
_FITTING = threading.Lock()
_FEATURE_COLUMNS = {"dimension": "int4", "lemma_id": "int4", "slot": "int2", "weight": "float4", "projection": "bytea"}
_SAMPLE_COLUMNS = {"candidate": "int4", "sentence_id": "int8", "mass": "float4", "cell": "int4"}


def feature_codes(lemmas: Array, distances: Array, method: str, window: int | None) -> tuple[Array, Array]:
    """Each feature as 3 x lemma + slot + 1, and the index of the token that gives it. Distances are signed."""
    index = np.flatnonzero(np.abs(distances) <= window) if window else np.arange(len(lemmas))
    slots = np.zeros(len(index), np.int64)
    if space_of(method).expert:
        local = np.flatnonzero((distances != 0) & (np.abs(distances) <= LOCAL_WINDOW))
        index, slots = np.append(index, local), np.append(slots, np.sign(distances[local]))
    return 3 * lemmas[index].astype(np.int64) + slots + 1, index


def space_for(
    store: Store, corpus: Object, word: str, candidates: Sequence[str], method: str, settings: SpaceSettings
) -> Object:
    """The space for these candidates and settings, which is built on first use."""
    recorded = asdict(settings) | {
        "method": method,
        "word": word,
        "corpus": corpus.name,
        "candidates": sorted(candidates),
    }
    name = "space-" + hashlib.sha256(json.dumps([corpus.id, recorded]).encode()).hexdigest()[:16]
    if not objects.lookup(store, "space", name):
        with store.transaction():
            objects.claim(store, "space", name, wait=True)
            if not objects.lookup(store, "space", name):
                with creation.creating(store, "space", name, recorded, inputs=[corpus]) as pending:
                    _fill(
                        pending, *sample_matrix(store, corpus, sorted(candidates), method, settings), method, settings
                    )
    return objects.find(store, "space", name)


def fetch_samples(store: Store, corpus: Object, key: str, settings: SpaceSettings) -> tuple[tokens.Sentences, Array]:
    """A candidate's samples, and each token's signed distance from it."""
    query = "SELECT sentence_id AS id, start || lemmas AS tokens FROM samples(%s, %s, %s, %s, %s)"
    found = tokens.fetch(store, query, [corpus.id, key, settings.samples, settings.seed, settings.by == "form"])
    first = wire.offsets(found.lengths)[:-1][found.rows]
    position = np.arange(len(first)) - first  # 0 is the start that the query put in front
    before = position - found.tokens[first]
    distances = np.where(before < 0, before, np.maximum(before - key.count(" "), 0))
    # As in the report, the candidate is one of its sample's words; but it would give a class-directed weight away.
    keep = (position > 0) & ((distances != 0) | (settings.weighting not in ("infogain", "gainratio")))
    return found.only_tokens(keep), distances[keep]


def sample_matrix(
    store: Store, corpus: Object, candidates: Sequence[str], method: str, settings: SpaceSettings
) -> tuple[Any, Array, Array, Array]:
    """Counts of content lemmas by sample, each column's feature code, and each row's candidate and sentence."""
    parts = [fetch_samples(store, corpus, key, settings) for key in candidates]
    samples = tokens.joined([found for found, _ in parts])
    labels = np.repeat(np.arange(len(parts)), [len(found.ids) for found, _ in parts])
    minimum = settings.min_count or min(10, 1 + len(labels) // 1000)
    frequent = np.flatnonzero(np.bincount(samples.tokens) >= minimum).tolist()
    query = "SELECT id FROM lemma WHERE corpus_id = %s AND content AND id = ANY (%s::int[])"
    content = np.isin(samples.tokens, store.column(query, [corpus.id, frequent]))
    distances = np.concatenate([found for _, found in parts])[content]
    codes, index = feature_codes(samples.tokens[content], distances, method, settings.window)
    codes, columns = np.unique(codes, return_inverse=True)
    counts = sparse.csr_matrix(
        (np.ones(len(index), np.float32), (samples.rows[content][index], columns)), (len(labels), len(codes))
    )
    common = counts.getnnz(axis=0) > max(settings.max_share * len(labels), 10)
    keep = (np.bincount(columns, minlength=len(codes)) >= minimum) & ~common
    return counts[:, keep], codes[keep], labels, samples.ids


def _fill(
    pending: Pending, counts: Any, codes: Array, labels: Array, ids: Array, method: str, settings: SpaceSettings
) -> None:
    cells = counts.shape[0] * counts.shape[1]
    pending.summary = {
        "samples": len(labels),
        "features": len(codes),
        "density": 100 * counts.nnz / max(cells, 1),
        "candidates": 0,
    }
    if not cells:
        return
    counts = counts.sign() if space_of(method).expert else counts
    weights = transforms.WEIGHTS[settings.weighting](counts, labels)
    weighted, projection = transforms.weigh(counts, weights, settings.weighting), None
    if (kind := space_of(method).projection) and settings.dimensions and weighted.count_nonzero():
        with _FITTING:
            projection = transforms.PROJECTIONS[kind](weighted, settings.dimensions, settings.seed)
    vectors, mass = transforms.normalised(
        transforms.apply(counts, weights, projection, method, settings), settings.measure
    )
    sentences: Array = ids
    if settings.centroids:
        means = transforms.normalised(
            sparse.csr_matrix((np.ones(len(labels)), (labels, np.arange(len(labels))))), "dice"
        )[0]
        vectors, mass = transforms.normalised(
            means @ vectors if projection is not None else wire.strongest(means @ vectors), settings.measure
        )
        labels, sentences = np.arange(len(mass)), np.full(len(mass), None)
    rows = zip(
        range(len(codes)),
        (codes // 3).tolist(),
        (codes % 3 - 1).tolist(),
        weights.tolist(),
        repeat(None) if projection is None else wire.vectors(projection),
        strict=False,
    )
    pending.copy("space_feature", _FEATURE_COLUMNS, rows)
    kept = mass > 0  # the cosine with a zero vector is undefined
    _store_samples(pending, vectors[kept], labels[kept], sentences[kept], mass[kept], settings)


def _store_samples(
    pending: Pending, vectors: Any, labels: Array, sentences: Array, mass: Array, settings: SpaceSettings
) -> None:
    pending.summary["candidates"] = len(np.unique(labels))
    order, cells = np.arange(len(labels)), np.full(len(labels), None)
    if sparse.issparse(vectors):
        column, encoded = "sparse", wire.sparse_vectors(vectors)
        if settings.measure in ("cosine", "overlap") and not settings.centroids:
            space_index.store_postings(pending, vectors, labels + 1, sentences)
    else:
        pending.summary["dimensions"] = vectors.shape[1]
        if settings.approximate and len(labels) >= space_index.CELLS_FROM:
            cells = space_index.store_cells(pending, vectors, settings.seed)
            order = np.argsort(cells, kind="stable")  # a cell's rows then share their pages
        column, encoded = "dense", wire.vectors(vectors[order], ">f2")
    values = [array[order].tolist() for array in (labels + 1, sentences, mass, cells)]
    pending.copy("space_sample", _SAMPLE_COLUMNS | {column: "bytea"}, zip(*values, encoded, strict=True))
