"""The default method: contexts, general vectors, spelling, frequency and parts, weighed by what the seed itself shows.

Contexts are positive PMI vectors, translated through all of a feature's translations, and compared by cosine
in both languages, with CSLS against hubs. Confident new pairs join the seed for another round. No gold is used.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import logsumexp

from glossbase.errors import BadInput
from glossbase.lang.frequencies import per_million
from glossbase.lang.morphology import is_word
from glossbase.lang.text import fold
from glossbase.store.wire import Array, strongest
from glossbase.train import logit
from glossbase.train.lexicon import spelling
from glossbase.train.lexicon.composition import Matches, Parts
from glossbase.train.lexicon.general import Pairs
from glossbase.train.lexicon.terms import Side

WINDOWS = (2, 12)  # content words: the near view finds words of a kind, the wide one words of a subject
ROUNDS = 2
SHORTLIST = 100
CSLS_NEIGHBOURS = 10
CONFIDENT = 0.5
_FEATURES_KEPT = 1500
_SMOOTHING = 0.75
_ENOUGH_EXAMPLES = 100
_SEED_BONUS = 4.0
_ABSENT = 0.25  # the share of terms whose translation is taken not to be in the target text

FEATURES = (
    *("context", "reverse", "spelling", "cognate", "frequency_gap", "target_frequency", "phrase", "general", "encoder"),
    *("general_gap", "general_frequency", "length", "foreign"),
    *Matches._fields[:4],
)
_PART_WEIGHTS = (4.0, 1.5, 1.5, 0.0)
# For a seed that links too few frequent terms to fit on; rounded from an English-German fit.
_DEFAULTS = np.array([15.0, 15.0, 2.0, 10.0, -0.5, 0.5, -2.0, 4.0, 4.0, -0.2, 0.2, 0.0, -2.0, *_PART_WEIGHTS])


@dataclass(frozen=True)
class Shortlist:
    """For each source term, the target terms worth ranking; and what SQL needs to score them."""

    source_vectors: Any
    target_vectors: Any
    source_hubness: Array
    target_hubness: Array
    targets: Array  # source term x SHORTLIST
    logits: Array  # likewise
    bonus: Array  # likewise: the logit apart from the context feature
    nothing: Array  # by source term: the logit of the case that its translation is not in the text
    reason: Callable[[int, int], str | None]  # by source term and place on its shortlist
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
        counts = side.variants @ side.contexts(window, decay=True)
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
    left, right = left[:, used], right[:, used]
    if right.nnz > 0.03 * right.shape[0] * right.shape[1]:
        right = right.toarray()
    return np.vstack([(right @ left[start : start + 500].T.toarray("C")).T for start in range(0, left.shape[0], 500)])


def _hubness(cosines: Array) -> Array:
    nearest = min(CSLS_NEIGHBOURS, cosines.shape[1])
    blocks = (np.ascontiguousarray(cosines[start : start + 500]) for start in range(0, len(cosines), 500))
    return np.concatenate([np.partition(block, -nearest, axis=1)[:, -nearest:].mean(axis=1) for block in blocks])


def _csls(cosines: Array) -> tuple[Array, Array]:
    """Turns cosines into CSLS in place, since the matrix is large. Returns the rows' hubness and the columns'."""
    rows, columns = _hubness(cosines), _hubness(cosines.T)
    cosines *= 2
    cosines -= rows[:, None]
    cosines -= columns
    return rows, columns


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


def _matrix(cells: Mapping[tuple[int, int], float], shape: tuple[int, int]) -> Any:
    places = tuple(np.array(list(cells), int).reshape(-1, 2).T)
    return sparse.csr_matrix((np.fromiter(cells.values(), np.float32, len(cells)), places), shape)


def _seed_matrix(rows: Mapping[str, int], columns: Mapping[str, int], pairs: Pairs, shape: tuple[int, int]) -> Any:
    cells: Counter[tuple[int, int]] = Counter()
    for source, target, weight in pairs:
        if source in rows and target in columns:
            cells[rows[source], columns[target]] += weight  # type: ignore[assignment]
    return _scaled(_matrix(cells, shape), 1)


def _similarities(vectors: Sequence[Array] | None, shape: tuple[int, int]) -> Array:
    """CSLS, with 0 for a term that has no vector."""
    if vectors is None:
        return np.broadcast_to(np.float32(0), shape)
    found: Array = vectors[0] @ vectors[1].T
    _csls(found)
    found -= found.mean()
    found[~vectors[0].any(axis=1)] = 0
    found[:, ~vectors[1].any(axis=1)] = 0
    return found


def shortlist(
    source: Side, target: Side, seed: Pairs, general: Sequence[Array] | None, encoded: Sequence[Array] | None
) -> Shortlist:
    """`general` and `encoded` are both sides' terms in one space, if there is such a space."""
    shape = len(source.terms), len(target.terms)
    given = _seed_matrix(source.feature_index, target.feature_index, seed, (len(source.features), len(target.features)))
    if not given.nnz:
        raise BadInput("the seed translates no word of the source corpus into one of the target corpus")
    known = _scaled(source.variants @ _seed_matrix(source.term_index, target.term_index, seed, shape), 1)
    vocabulary = {word for term in source.terms for word in (*term.key.split(), *fold(term.text).split())}
    matches = Parts(seed, (source.lang, target.lang), vocabulary).matches(source, target)
    own = [matrix.tocsr() for matrix in matches[:4]]
    parts = [
        one.maximum(sparse.diags(1.0 * (one.getnnz(axis=1) == 0)) @ source.variants @ one).minimum(1) for one in own
    ]
    views, words = (_views(source), _views(target)), (_single_words(source), _single_words(target))
    spelt = spelling.similarity([term.key for term in source.terms], [term.key for term in target.terms])
    outside = [_similarities(vectors, shape) for vectors in (general, encoded)]
    shares = [np.log([t.frequency / side.corpus.summary["tokens"] for t in side.terms]) for side in (source, target)]
    phrases = [np.array([len(term.features) > 1 for term in side.terms]) for side in (source, target)]
    composite = phrases[0] | (parts[0].getnnz(axis=1) > 0)
    usual = [np.log([0.1 + per_million(term.key, side.lang) for term in side.terms]) for side in (source, target)]
    length = np.log([len(term.key) for term in target.terms])
    foreign = np.array(
        [
            any(is_word(w.lower(), source.lang) and not is_word(w, target.lang) for w in t.text.split())
            for t in target.terms
        ]
    )
    composed = (2 * parts[0] + 0.3 * (parts[1] + parts[2] + parts[3])).tocsr()

    def select(rows: slice) -> tuple[Array, Array, Array]:
        """These terms' shortlists, the seed's opinion of each pair, and whether its evidence alone put it there."""
        rough = context[rows] + reverse[rows] + np.maximum(spelt[rows] - 0.5, 0) + outside[0][rows] + outside[1][rows]
        rough += composed[rows].toarray() + 0.05 * shares[1]
        in_seed, size = known[rows].toarray(), min(SHORTLIST, shape[1])
        best = np.sort(np.argpartition(-(rough + 10 * (in_seed > 0.05)), size - 1, axis=1)[:, :size], axis=1)
        in_seed, rough = (np.take_along_axis(values, best, 1) for values in (in_seed, rough))
        return best, in_seed, rough >= np.where(in_seed > 0.05, np.inf, rough).min(axis=1, keepdims=True)

    current = fixed = given + _same_spelling(source, target, given)
    for _ in range(ROUNDS):
        vectors = _in_one_space(*views, current)
        context = _cosines(*vectors)
        hubness = _csls(context)
        reverse = _cosines(*_in_one_space(views[1], views[0], current.T)).T
        _csls(reverse)
        chosen, listed, earned = map(
            np.vstack, zip(*(select(slice(n, n + 500)) for n in range(0, shape[0], 500)), strict=True)
        )
        at = np.arange(len(chosen))[:, None], chosen
        features = np.stack(
            [
                *(context[at], reverse[at], spelt[at], np.maximum(spelt[at] - 0.6, 0)),
                *(np.abs(shares[0][:, None] - shares[1][chosen]), shares[1][chosen], phrases[1][chosen]),
                *(found[at] for found in outside),
                *(np.abs(usual[0][:, None] - usual[1][chosen]), usual[1][chosen], length[chosen], foreign[chosen]),
                *(part.tocsr()[at].toarray() for part in parts),
            ],
            axis=-1,
        )
        single = _fit(features[~composite], listed[~composite], earned[~composite])
        weights = np.where(composite[:, None], _for_composites(single), single)
        logits = np.einsum("tcf,tf->tc", features, weights)
        nothing = np.zeros(len(logits))
        for kind in (composite, ~composite):
            nothing[kind] = _doubt(logits[kind], (listed * earned)[kind])
        current = fixed + words[0].T @ _confident(logits, nothing, chosen, shape[1]) @ words[1]
    logits += _SEED_BONUS * np.sqrt(listed)

    def reason(row: int, place: int) -> str | None:
        pieces = matches.pieces.get((row, int(chosen[row, place])), ())
        said = {
            "in the seed": listed[row, place],
            f"parts: {' + '.join(pieces)}": pieces,
            "spelling": features[row, place, 2] >= 0.7,
            "general corpora": features[row, place, 7] >= 0.5,
        }
        return ", ".join(text for text, holds in said.items() if holds) or None

    named = {name: round(weight, 3) for name, weight in zip(FEATURES, single.tolist(), strict=True)}
    return Shortlist(*vectors, *hubness, chosen, logits, logits - single[0] * features[..., 0], nothing, reason, named)


def _fit(features: Array, known: Array, earned: Array) -> Array:
    """The weights that best find the seed's own translations among the shortlisted terms."""
    # Pairs that are on the list only because the seed has them would teach it that poor evidence is good.
    credit = np.where(earned & (known >= 0.1), known, 0)
    examples = credit.max(axis=1, initial=0) >= 0.2
    if examples.sum() < _ENOUGH_EXAMPLES:
        return _DEFAULTS
    used = earned & examples[:, None] & ((known == 0) | (credit > 0))
    return logit.fit(features[used], credit[used], np.nonzero(used)[0])


def _for_composites(single: Array) -> Array:
    """A seed has too few of a subject's phrases and compounds to fit their parts' weights on."""
    weights = single * [
        name not in ("spelling", "phrase", "general_gap", "general_frequency", "length") for name in FEATURES
    ]
    weights[-len(_PART_WEIGHTS) :] = _PART_WEIGHTS
    weights[FEATURES.index("target_frequency")] += 0.4  # of several possible compounds, the usual one
    weights[FEATURES.index("phrase")] = -1
    return np.asarray(weights)


def _doubt(logits: Array, known: Array) -> float:
    """The logit of "none of these": it best tells the seed's terms from the same without their translations."""
    if not len(logits):
        return 0.0
    examples = known.max(axis=1) >= 0.25
    whole = logsumexp(logits, axis=1)
    if examples.sum() < 10 or logits.shape[1] < 10:
        return float(np.quantile(whole, 0.25))
    without = logsumexp(np.where(known[examples] > 0, -1e9, logits[examples]), axis=1)
    tried = np.linspace(whole.min() - 2, whole.max(), 200)[:, None]
    loss = (1 - _ABSENT) * np.logaddexp(0, tried - whole[examples]) + _ABSENT * np.logaddexp(0, without - tried)
    return float(tried[loss.sum(axis=1).argmin(), 0])


def _confident(logits: Array, nothing: Array, chosen: Array, targets: int) -> Any:
    """Source term x target term: first choices that are probable, and that no other source term wants more."""
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    rows, best, probability = (
        np.arange(len(chosen)),
        logits.argmax(axis=1),
        1 / (odds.sum(axis=1) + np.exp(np.minimum(nothing - logits.max(axis=1), 50))),
    )
    strongest = np.full(targets, -np.inf)
    np.maximum.at(strongest, chosen[rows, best], logits[rows, best])
    keep = (probability >= CONFIDENT) & (logits[rows, best] == strongest[chosen[rows, best]])
    return sparse.csr_matrix((probability[keep], (rows[keep], chosen[rows, best][keep])), (len(chosen), targets))
