"""Fitting the weights that Glossbase ships: the ranker's, on several gold sets at once, and those for terms.

`make bench PARTS=weights` hands this module the sets, and it writes the package's two files of weights.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from glossbase.evaluate.fitting import Examples
from glossbase.evaluate.runs import Answer
from glossbase.query.terms import term_ranking
from glossbase.schema import methods
from glossbase.store.wire import Array
from glossbase.train.logit import doubting, fit

FOLDS = 5
DOUBT = 0.15  # chosen on the set that calibrates
_GIVEN = {"marked": -0.7}  # not fitted: the sets have too few obsolete and regional words to tell
_MEMORY = ("memory", "memory_dice", "memory_context")
# In a corpus too small for vectors, so little context is known that a like spelling would drown it.
_VECTORS = ("vectors", "nearest_word", "entry_word", "sense_vectors", "resemblance")
_TABLE = ("table_word", "table_context")
_ENCODER = ("encoder_alone", "encoder_sentence")
# The features that each set of weights goes without.
VARIANTS = {
    "plain": (*_MEMORY, *_TABLE, *_ENCODER),
    "counts": (*_VECTORS, *_MEMORY, *_TABLE, *_ENCODER),
    "memory, counts": (*_VECTORS, *_TABLE, *_ENCODER),
    "table": (*_MEMORY, *_ENCODER),
    "memory": (*_TABLE, *_ENCODER),
    "memory, table": _ENCODER,
    "encoder": _MEMORY,
    "encoder, memory": (),
}


@dataclass(frozen=True)
class GoldSet:
    examples: Examples
    share: float  # its part in the fitting
    calibrates: bool = False  # the scores' temperature is fitted on it

    def without(self, features: Collection[str]) -> "GoldSet":
        """Without the memory's features, the candidates that it alone proposed go too."""
        own = self.examples
        if "memory" not in features:
            return self
        keep = np.array([one.origin != "memory" for answer in own.answers for one in answer.candidates])
        answers = [replace(a, candidates=[one for one in a.candidates if one.origin != "memory"]) for a in own.answers]
        instance = np.unique(own.instance[keep], return_inverse=True)[1]
        answered = [answer for answer in answers if answer.candidates]
        return replace(self, examples=Examples(answered, own.names, own.features[keep], own.credit[keep], instance))


def _joint_weights(sets: Sequence[GoldSet], without: Collection[str], leave_out: int | None = None) -> Array:
    """One set of weights for all the sets, perhaps without one fold's words."""
    used, parts, start = sets[0].examples.used((*without, *_GIVEN)), [], 0
    weights = np.array([_GIVEN.get(name, 0.0) for name in sets[0].examples.names])
    for gold in sets:
        own = gold.examples
        keep = ~np.isnan(own.credit) & (own.folds(FOLDS) != leave_out)
        instance, features = own.instance[keep], own.features[keep]
        credit = own.credit[keep] / np.maximum(np.bincount(instance, own.credit[keep]), 1)[instance]
        parts.append((features[:, used], credit * gold.share / credit.sum(), instance + start, features @ weights))
        start += len(own.answers)
    weights[used] = fit(*map(np.concatenate, zip(*parts, strict=True)))
    return weights


def _temperature(sets: Sequence[GoldSet], weights: Array, leave_out: int | None = None) -> float:
    """The factor under which the first score best predicts that the first answer is right."""
    own = next(gold.examples for gold in sets if gold.calibrates)
    logits, starts = own.features @ weights, np.flatnonzero(np.diff(own.instance, prepend=-1))
    right = own.credit[np.lexsort((-logits, own.instance))[starts]] > 0
    keep = (own.folds(FOLDS) != leave_out)[starts]

    def error(factor: float) -> float:
        first = np.maximum.reduceat(doubting(factor * logits, starts, own.instance, DOUBT), starts)
        return float(np.mean((first - right)[keep] ** 2))

    return float(min(np.arange(0.6, 2.5, 0.05).tolist(), key=error))


def cross_validated(sets: Sequence[GoldSet], variant: str) -> list[list[Answer]]:
    """Each set's answers, under weights and a temperature that were fitted without their words."""
    sets = [gold.without(VARIANTS[variant]) for gold in sets]
    logits = [np.zeros(len(gold.examples.features)) for gold in sets]
    for fold in range(FOLDS):
        weights = _joint_weights(sets, VARIANTS[variant], fold)
        weights *= _temperature(sets, weights, fold)
        for gold, own in zip(sets, logits, strict=True):
            rows = gold.examples.folds(FOLDS) == fold
            own[rows] = gold.examples.features[rows] @ weights
    return [gold.examples.ranked(own, DOUBT) for gold, own in zip(sets, logits, strict=True)]


def write_ranker_weights(
    plain: Sequence[GoldSet], encoded: Sequence[GoldSet], with_lm: Examples, given: Examples
) -> None:
    """`encoded` have the encoder's features, `with_lm` an n-gram model's, and `given` a gold's candidates."""
    lm, fitted = with_lm.names.index("lm"), {}
    for variant, without in VARIANTS.items():
        sets = [gold.without(without) for gold in (plain if "table_word" in without else encoded)]
        weights = _joint_weights(sets, without)
        # An n-gram model is optional, so its weight is fitted with the rest fixed.
        [weights[lm]] = fit(with_lm.features[:, [lm]], with_lm.credit, with_lm.instance, with_lm.features @ weights)
        fitted[variant] = with_lm.named(weights * _temperature(sets, weights), 2) | {"doubt": DOUBT}
    default = {variant: weights for variant, weights in fitted.items() if "encoder" not in variant}
    default["gold"] = given.named(given.weights([name for name in given.names if "/" in name]), 2)
    shipped = {"default": default, "encoder": {"plain": fitted["encoder"], "memory": fitted["encoder, memory"]}}
    methods.WEIGHTS_FILE.write_text(json.dumps(shipped, indent=1) + "\n")


def term_weights(features: Sequence[Mapping[str, float]], are_terms: Sequence[bool]) -> dict[str, float]:
    """A logistic regression over the candidates of documents whose terms are known."""
    from scipy.optimize import minimize

    names, right = sorted({name for row in features for name in row}), np.array(are_terms)
    values = np.array([[row.get(name, 0) for name in names] for row in features])

    def loss(weights: Array) -> tuple[float, Array]:
        logits = values @ weights
        slope = values.T @ (1 / (1 + np.exp(-logits)) - right) + 4 * weights
        return np.logaddexp(0, logits).sum() - logits @ right + 2 * weights @ weights, slope

    return dict(
        zip(names, minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x.round(3).tolist(), strict=True)
    )


def write_term_weights(features: Sequence[Mapping[str, float]], are_terms: Sequence[bool]) -> None:
    term_ranking.WEIGHTS_FILE.write_text(json.dumps(term_weights(features, are_terms), indent=1) + "\n")
