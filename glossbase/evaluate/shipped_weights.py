"""Fitting the weights that Glossbase ships: the ranker's, on several gold sets at once, and those for terms.

`make bench PARTS=weights` hands this module the sets, and it writes the package's two files of weights.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from glossbase.evaluate.fitting import Examples
from glossbase.evaluate.runs import Answer
from glossbase.query.terms import term_ranking
from glossbase.query.translate.drafting import own_draft
from glossbase.query.translate.marked_word import MarkedWord
from glossbase.query.translate.ranker import MARKED_WORD, RESOURCES, Ranker
from glossbase.schema import methods
from glossbase.store.wire import Array
from glossbase.train.logit import fit, fit_any

FOLDS = 5
_BELIEF = (
    "belief",
    "belief:total",
    "belief:no_entry",
    "belief:draft_has",
    "belief:draft_only",
    "belief:engine_has",
    "belief:engine_only",
    "belief:engine_votes",
    "belief:forward",
    "belief:backward",
    "belief:rare_entry",
    "belief:from_ending",
    "belief:multiword",
    "belief:parts",
)
_STRANGERS = 12  # every so many words are also shown another sentence's draft
_WORD = f"(SELECT {RESOURCES} AS r, {MARKED_WORD} AS p OFFSET 0) word"
_ATTENDED = f"SELECT number, share FROM {_WORD}, attended_words(r, p, draft_words(r, p))"
_CLUES = f"SELECT number, clues FROM {_WORD}, alignment_clues(r, p, draft_words(r, p))"

Lesson = list[tuple[Mapping[str, float], float]]  # each draft word's clues, and its chance by the attention


@dataclass(frozen=True)
class GoldSet:
    examples: Examples
    share: float  # its part in the fitting of the weights
    spread: float  # see fit_any
    calibration: Array  # each instance's part in that of the scores


def for_any_corpus(ranker: Ranker, examples: Examples) -> Examples:
    """With the features as the shipped weights see them; see the SQL function scarcity."""
    names = ranker.store.column("SELECT name FROM feature WHERE function = 'context_features'")
    factor = ranker.store.value(f"SELECT scarcity(({RESOURCES}).tokens)", {"r": ranker.resources.literal})
    return replace(examples, features=examples.features * np.where(examples.used(names), 1, factor).astype(np.float32))


def _joint_weights(sets: Sequence[GoldSet], leave_out: int | None = None) -> Array:
    """One set of weights for all the sets, perhaps without one fold's words."""
    matrices, parts, start = [], [], 0
    for gold in sets:
        own = gold.examples
        has_credit = np.add.reduceat(own.credit > 0, own.starts)[own.instance] > 0
        keep = has_credit & ~np.isnan(own.credit) & (own.folds(FOLDS) != leave_out)
        each = np.ones(len(np.unique(own.instance[keep])))
        matrices.append(sparse.csr_matrix(own.features[keep], dtype=float))
        parts.append(
            (
                own.credit[keep],
                own.instance[keep] + start,
                own.fixed[keep],
                each * gold.share / len(each),
                each * gold.spread,
            )
        )
        start += len(own.answers)
    return fit_any(sparse.vstack(matrices).tocsr(), *map(np.concatenate, zip(*parts, strict=True)))


def _calibrated(
    sets: Sequence[GoldSet], weights: Array, leave_out: int | None = None
) -> tuple[Array, dict[str, float]]:
    """The weights sharpened, and the belief, so that the first score best predicts that the first answer is right."""
    parts = []
    for gold in (gold for gold in sets if gold.calibration.any()):
        own = gold.examples
        logits, order = own.capped(own.features @ weights)
        counted = gold.calibration * (own.folds(FOLDS) != leave_out)[own.starts]
        parts.append((own, logits - own.fixed, order[own.starts], counted))

    def error(tried: Array) -> float:
        belief = dict(zip(_BELIEF, tried[1:], strict=True))
        return 1e-4 * float(tried[2:] @ tried[2:]) + sum(
            float(
                counted @ (own.scores(tried[0] * sums + own.fixed, first, belief)[first] - (own.credit[first] > 0)) ** 2
            )
            for own, sums, first, counted in parts
        )

    found = minimize(error, [2, *np.zeros(len(_BELIEF))], method="L-BFGS-B", options={"maxiter": 80}).x
    return found[0] * weights, dict(zip(_BELIEF, found[1:].round(3).tolist(), strict=True))


def cross_validated(sets: Sequence[GoldSet]) -> list[list[Answer]]:
    """Each set's answers, under weights and a belief that were fitted without their words."""
    results: list[list[Answer]] = [[] for _ in sets]
    for fold in range(FOLDS):
        weights, belief = _calibrated(sets, _joint_weights(sets, fold), fold)
        for gold, answers in zip(sets, results, strict=True):
            own = gold.examples.part(gold.examples.folds(FOLDS) == fold)
            answers += own.ranked(own.features @ weights, belief)
    return results


def _write(part: str, weights: Mapping[str, float]) -> None:
    fitted = json.loads(methods.WEIGHTS_FILE.read_text()) | {part: weights}
    methods.WEIGHTS_FILE.write_text(json.dumps(fitted, indent=1) + "\n")


def write_ranker_weights(sets: Sequence[GoldSet], with_lm: Examples) -> None:
    """An n-gram model is optional, so its weight is fitted on `with_lm`, with the rest fixed."""
    weights, lm = _joint_weights(sets), with_lm.names.index("lm")
    [weights[lm]] = fit(with_lm.features[:, [lm]], with_lm.credit, with_lm.instance, with_lm.features @ weights)
    weights, belief = _calibrated(sets, weights)
    _write("ranker", with_lm.named(weights, 2) | belief | {"scarcity": 1})


def alignment_lessons(ranker: Ranker, words: Sequence[MarkedWord]) -> list[Lesson]:
    """From words whose drafts have an engine's attention, which teaches how to align without it. No gold is needed."""

    def clues(word: MarkedWord, text: str) -> list[tuple[int, Mapping[str, float]]]:
        params = ranker.params(replace(word, draft=own_draft(ranker, word.passage.text, text)))
        return [(row["number"], row["clues"]) for row in ranker.store.rows(_CLUES, params)]

    drafted, lessons = (
        [(word, word.draft.text) for word in words if word.draft and not word.draft.analysis["start"]],
        [],
    )
    for number, (word, text) in enumerate(drafted):
        attended = {row["number"]: row["share"] for row in ranker.store.rows(_ATTENDED, ranker.params(word))}
        lessons.append([(own, attended[place]) for place, own in clues(word, text)])
        if not number % _STRANGERS:
            lessons.append([(own, 0.0) for _, own in clues(word, drafted[number - len(drafted) // 2][1])])
    return lessons


def write_alignment_weights(lessons: Sequence[Lesson]) -> dict[str, float]:
    lessons = [[*words, ({"none": 1}, max(1 - sum(chance for _, chance in words), 0))] for words in lessons]
    names = sorted({name for words in lessons for clues, _ in words for name in clues})
    features = np.array([[clues.get(name, 0) for name in names] for words in lessons for clues, _ in words], float)
    instance = np.repeat(np.arange(len(lessons)), list(map(len, lessons)))
    credit = np.array([chance for words in lessons for _, chance in words]) ** 2  # attention is vaguer than it is wrong
    weights = fit(features, credit / np.bincount(instance, credit)[instance], instance)
    _write("alignment", named := dict(zip(names, weights.round(2).tolist(), strict=True)))
    return named


def term_weights(features: Sequence[Mapping[str, float]], are_terms: Sequence[bool]) -> dict[str, float]:
    """A logistic regression over the candidates of documents whose terms are known."""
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
