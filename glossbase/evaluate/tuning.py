"""Fitting the ranker's weights to a gold: a conditional logit, cross-validated by word."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from glossbase.errors import BadInput, choose
from glossbase.evaluate import runs
from glossbase.evaluate.runs import Answer
from glossbase.query.translate.settings import Settings
from glossbase.schema.methods import GLOSSARY_WEIGHT, METHODS
from glossbase.store import objects
from glossbase.store.connection import Store
from glossbase.store.objects import Object
from glossbase.store.wire import Array, offsets
from glossbase.train.logit import fit, softmax


def fitted_features(store: Store) -> list[str]:
    return store.column("SELECT name FROM feature WHERE fitted")


@dataclass(frozen=True)
class Examples:
    """All instances' candidates end to end, with each one's share of its instance's votes."""

    answers: list[Answer]
    names: list[str]
    features: Array
    credit: Array
    instance: Array

    @classmethod
    def of(cls, store: Store, answers: Sequence[Answer], gold: Object) -> "Examples":
        shares = {
            (row["item"], row["instance"], row["key"]): row["share"]
            for row in store.rows(
                "SELECT item, instance, key, greatest(votes, 1) / greatest(sum(votes) OVER (PARTITION BY item,"
                " instance), 1)::float8"
                " AS share FROM gold WHERE gold_id = %s",
                [gold.id],
            )
        }
        answered = [found for found in answers if found.candidates]
        rows = [(found, row) for found in answered for row in found.candidates]
        names = fitted_features(store)
        features = np.array([[row["features"].get(name, 0) for name in names] for _, row in rows], float)
        credit = np.array([shares.get((found.item, found.instance, row["key"]), 0) for found, row in rows])
        if not credit.any():
            raise BadInput(f"no candidate is in {gold}; does it belong to this task and language?")
        return cls(
            answered,
            names,
            features,
            credit,
            np.repeat(np.arange(len(answered)), [len(a.candidates) for a in answered]),
        )


def cross_validate(examples: Examples, folds: int, without: Collection[str] = ()) -> list[Answer]:
    """Every instance ranked with weights that were fitted on other words only."""
    items, word = np.unique([found.item for found in examples.answers], return_inverse=True)
    if len(items) < 2:
        raise BadInput("cross-validation by word needs a gold with two words or more")
    fold = (word % folds)[examples.instance]
    features = examples.features * [name not in without for name in examples.names]
    logits = np.zeros(len(features))
    for number in np.unique(fold):
        train = fold != number
        logits[~train] = features[~train] @ fit(features[train], examples.credit[train], examples.instance[train])
    starts = offsets(np.bincount(examples.instance))[:-1]
    scores = np.split(softmax(logits, starts, examples.instance), starts[1:])
    ranked = []
    for found, own in zip(examples.answers, scores, strict=True):
        rows = [row | {"score": score} for row, score in zip(found.candidates, own.tolist(), strict=True)]
        rows.sort(key=lambda row: (-row["features"]["glossary"], -row["score"], row["key"]))
        ranked.append(Answer(found.item, found.instance, rows))
    return ranked


def tune(
    store: Store,
    name: str,
    *,
    task: str,
    gold: str,
    settings: Settings | None = None,
    folds: int = 20,
    without: Collection[str] = (),
    run: str | None = None,
    connections: int | None = None,
    replace: bool = False,
) -> Object:
    """Fit weights for `--ranker NAME`. With `run`, also store cross-validated answers: the fair ones to score."""
    settings = settings or Settings()
    choose("method to tune", settings.method, {name: how for name, how in METHODS.items() if how.fitted})
    features = fitted_features(store)
    for feature in without:
        choose("feature", feature, dict.fromkeys(features))
    with store.transaction():
        found, ranker = runs.prepare(store, task, settings)
        labels = objects.find(store, "gold", gold)
        if run:
            objects.check_free(store, "run", run, replace)
        recorded = runs.run_settings(ranker, found) | {"fitted_on": gold, "without": list(without)}
        inputs = [found, labels, *ranker.inputs]
        with objects.creating(store, "ranker", name, recorded, inputs=inputs, replace=replace) as draft:
            ranker.weights = GLOSSARY_WEIGHT | dict.fromkeys(
                features, 0.0
            )  # every feature is computed, whatever it weighs now
            examples = Examples.of(store, list(runs.answer(ranker, found, connections)), labels)
            used = [feature not in without for feature in features]
            weights = fit(examples.features * used, examples.credit, examples.instance)
            draft.summary["weights"] = {n: round(w, 4) for n, w in zip(features, weights.tolist(), strict=True) if w}
        if run:
            with objects.creating(
                store, "run", run, recorded | {"folds": folds}, inputs=inputs, replace=replace
            ) as draft:
                runs.store_answers(draft, cross_validate(examples, folds, without))
    return objects.find(store, "ranker", name)
