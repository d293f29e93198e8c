"""The two indexes of a vector space, which nearest_samples in schema/sql reads."""

import numpy as np
from scipy import sparse

from glossbase.store import wire
from glossbase.store.creation import Pending
from glossbase.store.wire import Array
from glossbase.train.transforms import Matrix

CELLS_FROM = 10_000  # samples; a smaller space is searched exactly even if asked otherwise
# A translated context resembles no large cluster, so recall needs cells far smaller than IVFFlat's.
_CELL_SAMPLES = 30
_PROBES = 2.5  # times the root of the number of cells
_ROUNDS = 5
_BATCH = 4096


def store_postings(pending: Pending, vectors: Matrix, candidates: Array, sentences: Array) -> None:
    """For each feature, the samples that have it. Only those can add to an inner product."""
    columns = vectors.tocsc().astype(np.float32)
    columns.eliminate_zeros()
    samples = (sentences.astype(np.int64) << 20) + candidates
    pending.copy(
        "space_posting",
        {"dimension": "int4", "samples": "bytea", "entries": "bytea"},
        zip(
            range(columns.shape[1]),
            wire.arrays(samples[columns.indices], columns.indptr, ">i8"),
            wire.arrays(columns.data, columns.indptr, ">f4"),
            strict=True,
        ),
    )
    pending.summary["postings"] = columns.nnz


def store_cells(pending: Pending, vectors: Array, seed: int) -> Array:
    """Cluster unit vectors by spherical k-means, and store the centres. Returns each vector's cell."""
    centres = np.random.default_rng(seed).choice(vectors, len(vectors) // _CELL_SAMPLES, replace=False)
    for _ in range(_ROUNDS):
        nearest = [(vectors[at : at + _BATCH] @ centres.T).argmax(axis=1) for at in range(0, len(vectors), _BATCH)]
        _, cells = np.unique(np.concatenate(nearest), return_inverse=True)  # empty cells go
        sums = sparse.csr_matrix((np.ones(len(cells), np.float32), (cells, np.arange(len(cells))))) @ vectors
        centres = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    pending.copy("space_cell", {"id": "int4", "centre": "bytea"}, enumerate(wire.vectors(centres, ">f2")))
    pending.summary["probes"] = round(_PROBES * len(centres) ** 0.5)
    return cells
