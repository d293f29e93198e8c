"""Fitting the ranker's weights to credited answers: a conditional logit, cross-validated by word."""

import zlib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from glossbase.errors import BadInput
from glossbase.evaluate.runs import Answer
from glossbase.query.translate.ranker import Ranker
from glossbase.query.translate.suggestions import Suggestion
from glossbase.schema.methods import FIXED_WEIGHTS, fixed_logit
from glossbase.store.connection import Store
from glossbase.store.wire import Array, offsets
from glossbase.train.logit import fit, softmax

CLASSES = ("VERB", "ADJ")  # those that get weights of their own, on top of the others'
_OWN = ("dictionary", "inflected", "parts", "draft")  # nothing loose ranks above all of these
_ENTRIES = ("glossary", "lexicon", "dictionary", "phrase", "inflected", "ending")  # no guess ranks above these


def fitted_features(store: Store) -> list[str]:
    rows = store.rows("SELECT name, by_pos FROM feature WHERE fitted")
    return [row["name"] for row in rows] + [f"{row['name']}/{pos}" for row in rows if row["by_pos"] for pos in CLASSES]


def describing(ranker: Ranker) -> Ranker:
    """Has the ranker compute every feature, whatever it weighs now."""
    ranker.weights = dict.fromkeys(fitted_features(ranker.store), 0.0) | ranker.weights | FIXED_WEIGHTS
    return ranker


@dataclass(frozen=True)
class Examples:
    """All instances' candidates end to end. A credit of NaN keeps a candidate out of the fitting."""

    answers: list[Answer]
    names: list[str]
    features: Array
    fixed: Array  # what the fixed weights add
    credit: Array
    instance: Array

    @classmethod
    def of(cls, store: Store, answers: Sequence[Answer], credit: Callable[[Answer, Suggestion], float]) -> "Examples":
        answered, names = [found for found in answers if found.candidates], fitted_features(store)
        rows = [(found, row) for found in answered for row in found.candidates]
        credits = np.array([credit(*pair) for pair in rows], float)
        if not (credits > 0).any():
            raise BadInput("no candidate is in the gold; does it belong to this task and language?")
        plain = list(dict.fromkeys(name.partition("/")[0] for name in names))
        values = np.array([[row.features.get(name, 0) for name in plain] for _, row in rows], np.float32)
        damped = np.isin(plain, store.column("SELECT name FROM damped_feature"))
        values[np.ix_(np.array([found.has_draft for found, _ in rows]), damped)] *= FIXED_WEIGHTS["damping"]
        classes = np.array([found.pos or "" for found, _ in rows])
        columns = [
            values[:, plain.index(name)] * (classes == pos if pos else 1)
            for name, _, pos in (name.partition("/") for name in names)
        ]
        instance = np.repeat(np.arange(len(answered)), [len(found.candidates) for found in answered])
        fixed = np.array([fixed_logit(row.features) for _, row in rows])
        return cls(answered, names, np.stack(columns, axis=1).astype(np.float32), fixed, credits, instance)

    @cached_property
    def starts(self) -> Array:
        return offsets(np.bincount(self.instance))[:-1]

    def part(self, rows: Array) -> "Examples":
        """Of whole instances."""
        numbers, instance = np.unique(self.instance[rows], return_inverse=True)
        answers = [self.answers[number] for number in numbers]
        return Examples(answers, self.names, self.features[rows], self.fixed[rows], self.credit[rows], instance)

    def used(self, without: Collection[str]) -> Array:
        return np.array([name not in without and name.partition("/")[0] not in without for name in self.names])

    def folds(self, count: int) -> Array:
        """Each candidate's fold, by its word: the same in any set that has many words."""
        words, index = np.unique([found.item for found in self.answers], return_inverse=True)
        if len(words) < 2:
            raise BadInput("cross-validation by word needs a gold with two words or more")
        numbers = [zlib.crc32(word.encode()) for word in words] if len(words) > 8 * count else range(len(words))
        return np.asarray((np.array(numbers) % count)[index][self.instance])

    def weights(self, without: Collection[str] = (), rows: Array | None = None) -> Array:
        keep = ~np.isnan(self.credit) if rows is None else rows & ~np.isnan(self.credit)
        used, weights = self.used(without), np.zeros(len(self.names))
        weights[used] = fit(self.features[keep][:, used], self.credit[keep], self.instance[keep])
        return weights

    def named(self, weights: Array, digits: int = 4) -> dict[str, float]:
        return {
            name: round(w, digits) for name, w in zip(self.names, weights.tolist(), strict=True) if round(w, digits)
        }

    def plain_belief(self) -> dict[str, float]:
        """By the share of the instances that have a right candidate at all."""
        right = int((np.add.reduceat(self.credit > 0, self.starts) > 0).sum())
        return {"belief": round(float(np.log((right + 1) / (len(self.answers) - right + 1))), 4)}

    @cached_property
    def _kinds(self) -> Array:
        """Whether each is loose, a guess, a ceiling for the loose ones, and one for the guesses."""
        rows = (row for found in self.answers for row in found.candidates)
        kinds = [
            (row.loose, row.guess, row.origin in _OWN and not (row.guess or row.loose), row.origin in _ENTRIES)
            for row in rows
        ]
        return np.array(kinds, bool).T

    def capped(self, sums: Array) -> tuple[Array, Array]:
        """The logits that the SQL function rank_candidates makes of the fitted weights' sums; and their order."""
        totals, (loose, guess, own, entry) = sums + self.fixed, self._kinds
        best = np.maximum.reduceat(np.where(own, totals, -np.inf), self.starts)[self.instance]
        firm = np.where(loose & np.isfinite(best), np.minimum(totals, best - 1.5), totals)
        least = np.minimum.reduceat(np.where(entry | own, firm, np.inf), self.starts)[self.instance]
        logits = np.where(guess, np.minimum(firm, least - 0.01), firm)
        return logits, np.lexsort((-totals, -logits, self.instance))

    def scores(self, logits: Array, first: Array, belief: Mapping[str, float]) -> Array:
        """As in rank_candidates. `first` is each instance's best row."""
        clues = {"total": logits[first]} | dict(zip(self.names, self.features[first].T, strict=True))
        odds = np.zeros(len(first))
        for name, weight in belief.items():
            odds += weight * clues.get(name.removeprefix("belief:"), 1)
        believed = 1 / (1 + np.exp(-odds.clip(-30, 30))) if belief else odds + 1
        return np.asarray(believed[self.instance] * softmax(logits, self.starts, self.instance))

    def ranked(self, sums: Array, belief: Mapping[str, float] | None = None) -> list[Answer]:
        rows, (logits, order) = [row for found in self.answers for row in found.candidates], self.capped(sums)
        scores = self.scores(logits, order[self.starts], belief or {}).tolist()
        return [
            replace(found, candidates=[replace(rows[i], score=scores[i]) for i in own.tolist()])
            for found, own in zip(self.answers, np.split(order, self.starts[1:]), strict=True)
        ]


def cross_validate(examples: Examples, folds: int, without: Collection[str] = ()) -> list[Answer]:
    """Every instance ranked with weights that were fitted on other words only."""
    fold, logits = examples.folds(folds), np.zeros(len(examples.features))
    for number in np.unique(fold):
        logits[fold == number] = examples.features[fold == number] @ examples.weights(without, fold != number)
    return examples.ranked(logits, examples.plain_belief())
