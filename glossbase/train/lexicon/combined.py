"""The default method: context, spelling, frequency and composition, weighed by what the seed itself shows.

Contexts are positive PMI vectors, translated through all of a feature's translations, and compared by cosine
in both languages, with CSLS against hubs. Confident new pairs join the seed for another round. No gold is used.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from glossbase.store.wire import Array, strongest
from glossbase.train import logit
from glossbase.train.lexicon import spelling
from glossbase.train.lexicon.terms import Side

WINDOWS = (2, 12)  # content words: the near view finds words of a kind, the wide one words of a subject
ROUNDS = 3
SHORTLIST = 100
CSLS_NEIGHBOURS = 10
CONFIDENT = 0.5
_FEATURES_KEPT = 1500
_SMOOTHING = 0.75
_ENOUGH_EXAMPLES = 100
_SEED_BONUS = 4.0

FEATURES = ("context", "reverse", "spelling", "cognate", "frequency_gap", "target_frequency", "phrase", "composition")
# For a seed that links too few frequent terms to fit on; rounded from an English-German fit.
_FALLBACK = np.array([15.0, 15.0, 2.0, 10.0, -0.5, 0.5, -2.0, 4.0])


@dataclass(frozen=True)
class Shortlist:
    """For each source term, the target terms worth ranking; and what SQL needs to score them."""

    source_vectors: Any
    target_vectors: Any
    source_hubness: Array
    target_hubness: Array
    targets: Array  # source term x SHORTLIST
    bonus: Array  # likewise: the logit apart from the context feature
    weights: dict[str, float]


def _scaled(matrix: Any, order: int) -> Any:
    norms = np.asarray(matrix.power(order).sum(axis=1)).ravel() ** (1 / order)
    return (sparse.diags(1 / np.maximum(norms, 1e-12)) @ matrix).astype(np.float32).tocsr()


def ppmi(counts: Any, frequencies: Array) -> Any:
    """max(0, log P(feature | term) / P(feature)), with rare features damped, and each row's strongest kept."""
    background = frequencies**_SMOOTHING
    result = _scaled(counts, 1)
    seen = counts.tocsr().sorted_indices().data
    result.sort_indices()
    result.data = (
        np.maximum(np.log(result.data * background.sum() / background[result.indices]), 0) * seen / (seen + 1)
    ).astype(np.float32)
    return strongest(result, _FEATURES_KEPT)


def _views(side: Side) -> list[Any]:
    frequencies = np.bincount(side.text.tokens[side.text.tokens >= 0], minlength=len(side.features)) + 1.0
    # A term's own words would give its seed translation away, and teach the fit to trust contexts too much.
    rows, columns = zip(*((row, f) for row, term in enumerate(side.terms) for f in term.features), strict=True)
    own = sparse.csr_matrix((np.ones(len(rows)), (rows, columns)), (len(side.terms), len(side.features))).sign()
    views = []
    for window in WINDOWS:
        counts = side.contexts(window, decay=True)
        counts = counts - counts.multiply(own)
        counts.eliminate_zeros()
        views.append(ppmi(counts, frequencies))
    return views


def _in_one_space(moving: list[Any], staying: list[Any], seed: Any) -> tuple[Any, Any]:
    """Both sides' views end to end over the staying side's features, at unit length."""
    spread = _scaled(seed, 1)
    reachable = sparse.diags(np.minimum(np.asarray(spread.sum(axis=0)).ravel(), 1) ** 0.5)
    left = sparse.hstack([_scaled(view @ spread, 2) for view in moving])
    right = sparse.hstack([_scaled(view @ reachable, 2) for view in staying])
    return _scaled(left, 2), _scaled(right, 2)


def _cosines(left: Any, right: Any) -> Array:
    used = np.intersect1d(left.indices, right.indices)
    left, right = left[:, used], right[:, used].toarray()
    return np.vstack([left[start : start + 1000].toarray() @ right.T for start in range(0, left.shape[0], 1000)])


def _hubness(cosines: Array) -> Array:
    nearest = min(CSLS_NEIGHBOURS, cosines.shape[1])
    return np.asarray(np.partition(cosines, -nearest, axis=1)[:, -nearest:].mean(axis=1))


def _csls(cosines: Array) -> Array:
    return np.asarray(2 * cosines - _hubness(cosines)[:, None] - _hubness(cosines.T))


def _single_words(side: Side) -> Any:
    """Term x feature: a one-word term's own feature."""
    rows = [row for row, term in enumerate(side.terms) if len(term.features) == 1]
    cells = rows, [side.terms[row].features[0] for row in rows]
    return sparse.csr_matrix((np.ones(len(rows), np.float32), cells), (len(side.terms), len(side.features)))


def _same_spelling(source: Side, target: Side, seed: Any) -> Any:
    """Feature x feature: words that the seed lacks and both languages write alike, such as names and loans."""
    index = {spelling.skeleton(key): number for number, key in reversed(list(enumerate(target.features)))}
    unlisted = np.flatnonzero(seed.getnnz(axis=1) == 0).tolist()
    cells = [
        (row, index[s]) for row in unlisted if len(s := spelling.skeleton(source.features[row])) > 3 and s in index
    ]
    return sparse.csr_matrix((np.ones(len(cells)), tuple(np.array(cells, int).reshape(-1, 2).T)), seed.shape)


def shortlist(source: Side, target: Side, seed: Any) -> Shortlist:
    """`seed` holds weights, source feature x target feature."""
    views = _views(source), _views(target)
    words = _single_words(source), _single_words(target)
    parts = spelling.parts(source), spelling.parts(target)
    spelt = spelling.similarity([term.key for term in source.terms], [term.key for term in target.terms])
    shares = [
        np.log([term.frequency / side.corpus.summary["tokens"] for term in side.terms]) for side in (source, target)
    ]
    is_phrase = np.array([len(term.features) > 1 for term in target.terms])
    given = _scaled(seed, 1)
    known = (words[0] @ given @ words[1].T).toarray()
    current = fixed = given + _same_spelling(source, target, seed)
    for _ in range(ROUNDS):
        vectors = _in_one_space(*views, current)
        cosines = _cosines(*vectors)
        context, reverse = _csls(cosines), _csls(_cosines(*_in_one_space(views[1], views[0], current.T))).T
        composed = spelling.composition(parts[0], current, parts[1])
        rough = context + reverse + np.maximum(spelt - 0.5, 0) + composed + known
        chosen = np.argsort(-rough, axis=1, kind="stable")[:, :SHORTLIST]
        at = np.arange(len(chosen))[:, None], chosen
        features = np.stack(
            [
                *(context[at], reverse[at], spelt[at], np.maximum(spelt[at] - 0.6, 0)),
                *(np.abs(shares[0][:, None] - shares[1][chosen]), shares[1][chosen], is_phrase[chosen], composed[at]),
            ],
            axis=-1,
        )
        weights = _fit(features, known[at])
        logits = features @ weights
        current = fixed + words[0].T @ _confident(logits, chosen, len(target.terms)) @ words[1]
    bonus = logits - weights[0] * features[..., 0] + _SEED_BONUS * np.sqrt(known[at])
    named = {name: round(weight, 3) for name, weight in zip(FEATURES, weights.tolist(), strict=True)}
    return Shortlist(*vectors, _hubness(cosines), _hubness(cosines.T), chosen, bonus, named)


def _fit(features: Array, known: Array) -> Array:
    """The weights that best find the seed's own translations among the shortlisted terms."""
    examples = np.flatnonzero(known.max(axis=1) >= 0.4)
    if len(examples) < _ENOUGH_EXAMPLES:
        return _FALLBACK
    credit = np.where(known[examples] >= 0.2, known[examples], 0)
    weights = logit.fit(
        features[examples].reshape(-1, len(FEATURES)), credit.ravel(), np.repeat(examples, known.shape[1])
    )
    weights[-1] = _FALLBACK[-1]  # a seed of single words has too few phrases and compounds to fit this one
    return weights


def _confident(logits: Array, chosen: Array, targets: int) -> Any:
    """Source term x target term: first choices that are probable, and that no other source term wants more."""
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    rows, best, probability = np.arange(len(chosen)), logits.argmax(axis=1), 1 / odds.sum(axis=1)
    strongest = np.full(targets, -np.inf)
    np.maximum.at(strongest, chosen[rows, best], logits[rows, best])
    keep = (probability >= CONFIDENT) & (logits[rows, best] == strongest[chosen[rows, best]])
    return sparse.csr_matrix((probability[keep], (rows[keep], chosen[rows, best][keep])), (len(chosen), targets))
