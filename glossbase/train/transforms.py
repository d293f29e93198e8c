"""The transformations of a vector space (report, 7.2.2, 8.2 and 8.3): a weighting, then perhaps a projection.

Fitting yields one weight and one projection row for each feature. That is all that is stored, and `apply`
needs only the rows of the features at hand.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from glossbase.store.wire import Array
from glossbase.train.space_settings import SpaceSettings, space_of

Matrix = Any  # SciPy CSR, one row a sample

_ABC_SHARES = (0.2, 0.8)  # of all occurrences: class A ends at the first, class B at the second
_SOM_FEATURES = 300
_LDA_SAMPLES = 20_000  # fewer samples are gone through several times


def _stream(matrix: Matrix) -> Any:
    from gensim.matutils import Sparse2Corpus

    return Sparse2Corpus(matrix, documents_columns=False)


def _vocabulary(size: int) -> dict[int, str]:
    return {feature: str(feature) for feature in range(size)}


def _idf(counts: Matrix, _labels: Array) -> Array:
    from gensim.corpora import Dictionary
    from gensim.models import TfidfModel

    dictionary = Dictionary()
    dictionary.num_docs, dictionary.dfs = counts.shape[0], dict(enumerate(counts.getnnz(axis=0).tolist()))
    dictionary.token2id = {str(feature): feature for feature in dictionary.dfs}
    idfs = TfidfModel(dictionary=dictionary).idfs
    return np.array([idfs[feature] for feature in range(counts.shape[1])])


def _marginal(counts: Matrix, _labels: Array) -> Array:
    return np.asarray(counts.sum(axis=0) / counts.sum()).ravel()


def _entropy(counts: Array) -> Array:
    """In bits, of each column."""
    shares = counts / np.maximum(counts.sum(axis=0), 1)
    return np.asarray(-(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=0))


def information_gain(counts: Matrix, labels: Array) -> Array:
    """H(candidate) - H(candidate | the feature is present or absent)."""
    members = sparse.csr_matrix((np.ones(len(labels)), (labels, np.arange(len(labels)))))
    present, sizes = (members @ counts.sign()).toarray(), np.bincount(labels)[:, None]
    share = present.sum(axis=0) / len(labels)
    gain = _entropy(sizes) - share * _entropy(present) - (1 - share) * _entropy(sizes - present)
    return np.asarray(np.maximum(gain, 0))


def gain_ratio(counts: Matrix, labels: Array) -> Array:
    present = counts.getnnz(axis=0)
    split = _entropy(np.array([present, len(labels) - present]))
    return np.asarray(information_gain(counts, labels) / np.maximum(split, 1e-12))


WEIGHTS: dict[str | None, Callable[[Matrix, Array], Array]] = {
    "count": lambda counts, _labels: np.ones(counts.shape[1]),
    "tfidf": _idf,
    "pmi": _marginal,
    "ttest": _marginal,
    "infogain": information_gain,
    "gainratio": gain_ratio,
}


def _unit_rows(matrix: Matrix, order: int = 2) -> Matrix:
    norms = np.asarray(abs(matrix).power(order).sum(axis=1)).ravel() ** (1 / order)
    return sparse.diags(1 / np.maximum(norms, 1e-30)) @ matrix


def weigh(counts: Matrix, weights: Array, weighting: str | None) -> Matrix:
    if weighting in ("pmi", "ttest"):
        # P(feature | sample) against P(feature); only positive associations are kept.
        result = _unit_rows(counts, 1).tocsr()
        expected = weights[result.indices]
        found = np.log(result.data / expected) if weighting == "pmi" else (result.data - expected) / np.sqrt(expected)
        result.data = np.maximum(found, 0)
        return result
    result = counts @ sparse.diags(weights)
    return _unit_rows(result) if weighting == "tfidf" else result


def _random_projection(matrix: Matrix, dimensions: int, seed: int) -> Array:
    from gensim.models import RpModel

    state = np.random.get_state()  # RpModel draws from NumPy's global generator
    np.random.seed(seed)
    try:
        model = RpModel([], id2word=_vocabulary(matrix.shape[1]), num_topics=dimensions)
    finally:
        np.random.set_state(state)
    return np.asarray(model.projection.T / np.sqrt(dimensions))


def _lsi(matrix: Matrix, dimensions: int, seed: int) -> Array:
    # LsiModel would drop the seed for a matrix; this is the decomposition that it calls, with its defaults.
    from gensim.models.lsimodel import P2_EXTRA_DIMS, P2_EXTRA_ITERS, stochastic_svd

    basis, _ = stochastic_svd(
        matrix.T.tocsc().astype(np.float32),
        dimensions,
        matrix.shape[1],
        extra_dims=P2_EXTRA_DIMS,
        power_iters=P2_EXTRA_ITERS,
        dtype=np.float32,
        random_seed=seed,
    )
    return np.asarray(basis)


def _lda_model(features: int, topics: int, seed: int, corpus: Any = None) -> Any:
    from gensim.models import LdaModel

    passes = min(max(_LDA_SAMPLES // len(corpus), 1), 50) if corpus else 1
    return LdaModel(corpus, topics, _vocabulary(features), passes=passes, random_state=seed, eval_every=None)


def _lda(matrix: Matrix, dimensions: int, seed: int) -> Array:
    shuffled = matrix[np.random.default_rng(seed).permutation(matrix.shape[0])]  # it learns online
    return np.asarray(_lda_model(matrix.shape[1], dimensions, seed, _stream(shuffled)).expElogbeta.T)


def _word_map(matrix: Matrix, dimensions: int, seed: int) -> Array:
    """Each word's node in a self-organising map.

    Class A words, the most frequent, describe every word by co-occurrence; classes A and B train the map.
    """
    from minisom import MiniSom

    present = matrix.sign()
    frequency = present.getnnz(axis=0)
    order = np.argsort(-frequency, kind="stable")
    end_a, end_b = np.searchsorted(np.cumsum(frequency[order]) / frequency.sum(), _ABC_SHARES) + 1
    described = np.sqrt((present.T @ present[:, order[: min(max(end_a, 20), _SOM_FEATURES)]]).toarray())
    described /= np.maximum(np.linalg.norm(described, axis=1, keepdims=True), 1e-9)
    side = max(2, int(dimensions**0.5))
    som = MiniSom(side, side, described.shape[1], sigma=side / 6, random_seed=seed)
    som.random_weights_init(described[order[:end_b]])
    som.train(described[order[:end_b]], 20 * side * side, random_order=True)
    nodes = som.get_weights().reshape(side * side, -1)
    winners = np.argmax(described @ nodes.T - (nodes**2).sum(axis=1) / 2, axis=1)
    return np.asarray(np.eye(side * side, dtype=np.float32)[winners])


PROJECTIONS: dict[str, Callable[[Matrix, int, int], Array]] = {
    "rp": _random_projection,
    "lsi": _lsi,
    "lda": _lda,
    "som": _word_map,
}


def apply(counts: Matrix, weights: Array, projection: Array | None, method: str, settings: SpaceSettings) -> Any:
    """Transformed rows: sparse, or dense if projected. A row without features stays zero."""
    matrix = weigh(counts, weights, settings.weighting).astype(np.float32)
    if projection is None:
        return matrix
    if space_of(method).projection != "lda":  # the one projection that is not linear
        return matrix @ projection.astype(np.float32)
    model = _lda_model(len(projection), projection.shape[1], settings.seed)
    model.expElogbeta = np.ascontiguousarray(projection.T, np.float32)
    topics, _ = model.inference(list(_stream(matrix)))
    return np.maximum(topics - model.alpha, 0) * (matrix.getnnz(axis=1) > 0)[:, None]


def normalised(vectors: Any, measure: str | None) -> tuple[Any, Array]:
    """Rows as their measure wants them, and their L1 norms. Length would swamp every measure but overlap."""
    order = {"cosine": 2, "euclidean": 2, "overlap": 0}.get(measure or "", 1)
    if order and sparse.issparse(vectors):
        vectors = _unit_rows(vectors, order)
    elif order:
        vectors = vectors / np.maximum(np.linalg.norm(vectors, order, axis=1, keepdims=True), 1e-30)
    return vectors, np.asarray(abs(vectors).sum(axis=1)).ravel()
