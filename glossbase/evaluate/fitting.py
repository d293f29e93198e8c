"""Fitting the ranker's weights to credited answers: a conditional logit, cross-validated by word."""

import zlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from glossbase.errors import BadInput
from glossbase.evaluate.runs import Answer
from glossbase.query.translate.suggestions import Suggestion
from glossbase.schema.methods import fixed_logit
from glossbase.store.connection import Store
from glossbase.store.wire import Array, offsets
from glossbase.train.logit import doubting, fit

CLASSES = ("VERB", "ADJ")  # those that get weights of their own, on top of the others'


def fitted_features(store: Store) -> list[str]:
    rows = store.rows("SELECT name, by_pos FROM feature WHERE fitted")
    return [row["name"] for row in rows] + [f"{row['name']}/{pos}" for row in rows if row["by_pos"] for pos in CLASSES]


@dataclass(frozen=True)
class Examples:
    """All instances' candidates end to end. A credit of NaN keeps a candidate out of the fitting."""

    answers: list[Answer]
    names: list[str]
    features: Array
    credit: Array
    instance: Array

    @classmethod
    def of(
        cls, answers: Sequence[Answer], names: list[str], credit: Callable[[Answer, Suggestion], float]
    ) -> "Examples":
        answered = [found for found in answers if found.candidates]
        rows = [(found, row) for found in answered for row in found.candidates]
        credits = np.array([credit(*pair) for pair in rows], float)
        if not (credits > 0).any():
            raise BadInput("no candidate is in the gold; does it belong to this task and language?")
        plain = list(dict.fromkeys(name.partition("/")[0] for name in names))
        values = np.array([[row.features.get(name, 0) for name in plain] for _, row in rows], np.float32)
        classes = np.array([found.pos or "" for found, _ in rows])
        columns = [
            values[:, plain.index(name)] * (classes == pos if pos else 1)
            for name, _, pos in (name.partition("/") for name in names)
        ]
        instance = np.repeat(np.arange(len(answered)), [len(found.candidates) for found in answered])
        return cls(answered, names, np.stack(columns, axis=1).astype(np.float32), credits, instance)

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

    def ranked(self, logits: Array, doubt: float = 0) -> list[Answer]:
        """The answers in the order and with the scores that the SQL function rank_candidates gives these sums."""
        rows = [row for found in self.answers for row in found.candidates]
        starts = offsets(np.bincount(self.instance))[:-1]
        logits = logits + np.array([fixed_logit(row.features) for row in rows])
        listed = np.maximum.reduceat(np.where([row.origin == "dictionary" for row in rows], logits, -np.inf), starts)
        cap = np.where(np.isfinite(listed), listed - 0.01, np.inf)[self.instance]
        capped = np.where([row.loose for row in rows], np.minimum(logits, cap), logits)
        scores, order = (
            doubting(capped, starts, self.instance, doubt).tolist(),
            np.lexsort((-logits, -capped, self.instance)),
        )
        return [
            Answer(found.item, found.instance, [replace(rows[i], score=scores[i]) for i in own.tolist()], found.pos)
            for found, own in zip(self.answers, np.split(order, starts[1:]), strict=True)
        ]


def cross_validate(examples: Examples, folds: int, without: Collection[str] = ()) -> list[Answer]:
    """Every instance ranked with weights that were fitted on other words only."""
    fold, logits = examples.folds(folds), np.zeros(len(examples.features))
    for number in np.unique(fold):
        logits[fold == number] = examples.features[fold == number] @ examples.weights(without, fold != number)
    return examples.ranked(logits)
