"""The ranker on any word, with and without drafts: cross-validated by word, with intervals over words."""

import os
import pickle
from contextlib import nullcontext
from dataclasses import dataclass, replace

import numpy as np

from benchmarks import in_context_sets as sets
from benchmarks.common import table
from glossbase import api
from glossbase.evaluate import in_context, runs, tuning
from glossbase.evaluate.fitting import Examples, describing
from glossbase.evaluate.shipped_weights import GoldSet, cross_validated, for_any_corpus
from glossbase.query.translate.ranker import Ranker
from glossbase.store import creation, objects

# How much each kind of set says of whether a score is true. Most count a good synonym as wrong.
CALIBRATION = {"work": 1, "health": 1, "wind": 1, "prepositions": 1, "captions": 0.3, "software": 0.15}
_described = {}


@dataclass
class Described:
    trial: sets.Trial
    items: list
    examples: Examples
    own_words: list  # the answers of an engine's draft alone

    @property
    def kind(self):
        return self.trial.name.partition(".")[0]

    @property
    def gold(self):
        own, share = self.examples, self.trial.share
        parts = np.full(len(own.answers), CALIBRATION.get(self.kind, 0) * share / len(own.answers))
        if self.kind == "all-words":  # only these have many words without an entry
            parts += (own.features[own.starts, own.names.index("no_entry")] > 0) * share / len(own.answers)
        return GoldSet(own, share, 1 if self.kind == "semeval" else 0.2, parts)

    @property
    def senses(self):
        """A work set once more, with just its right and its plainly wrong answers: those mistakes cost most."""
        rows = [(self.items[int(a.instance)], one) for a in self.examples.answers for one in a.candidates]
        credit = np.array([in_context.credit(*row, self.trial.langs[1]) for row in rows])
        return GoldSet(replace(self.examples, credit=credit), 1, 0.2, np.zeros(1))

    def judged(self, answers):
        """For each item, the credits of its answers."""
        by_item = {int(answer.instance): answer.candidates[: in_context.SENSE_DEPTH] for answer in answers}
        return [
            [in_context.credit(item, one, self.trial.langs[1]) for one in by_item.get(number, ())]
            for number, item in enumerate(self.items)
        ]


def _credit(kind, lang, item, answer, one):
    """For the fitting."""
    credit = in_context.credit(item, one, lang)
    if kind == "work":
        return float(credit == 1)
    if kind in ("all-words", "captions") and " " in one.key:  # their gold has single words only
        words = one.key.split()
        return float(all(word in item.right or len(word) < 4 for word in words) and len(item.right & set(words)) > 1)
    if kind == "all-words" and one.origin == "draft" and one is not _own_word(answer):
        return np.nan  # any word of the sentence would count as right
    return credit


def _own_word(answer):
    return max(
        answer.candidates, key=lambda one: (one.features.get("engine_aligned", 0), "engine_lemma" in one.features)
    )


def _describe(bench, trial):
    settings, store = sets.settings_of(trial), bench.store
    if trial.name == "semeval":
        task, ranker = runs.prepare(store, "test", settings)
        return Described(trial, [], tuning.task_examples(ranker, task, objects.find(store, "gold", "test-de")), [])
    items, kind = sets.items_of(bench, trial), trial.name.partition(".")[0]
    with store.for_project("general") if trial.given == "both corpora" else nullcontext():
        answers = in_context.answer_items(ranker := describing(Ranker(store, settings)), items)
    examples = Examples.of(store, answers, lambda a, one: _credit(kind, trial.langs[1], items[int(a.instance)], a, one))
    own_words = [replace(answer, candidates=[_own_word(answer)]) for answer in examples.answers]
    return Described(trial, items, for_any_corpus(ranker, examples), own_words if settings.engine else [])


def described(bench, trial):
    """A trial's candidates with their features. With REUSE set, those of the last run: for work on the fitting."""
    kept = bench.work / f"{trial.name}, {trial.given}.pickle"
    if trial not in _described and os.environ.get("REUSE") and kept.exists():
        _described[trial] = replace(pickle.loads(kept.read_bytes()), trial=trial)
    elif trial not in _described:
        with api.notes(silent=True):
            _described[trial] = _describe(bench, trial)
        for answer in _described[trial].examples.answers:
            answer.candidates[:] = [replace(one, features={}, cues="", evidence=()) for one in answer.candidates]
        kept.write_bytes(pickle.dumps(_described[trial]))
    return _described[trial]


def gold_sets(bench):
    """Those of the trials first."""
    trials = [described(bench, trial) for trial in sets.TRIALS]
    work = [one for one in trials if (one.kind, one.trial.given) == ("work", "no draft")]
    return [one.gold for one in trials] + [one.senses for one in work]


def _per_cent(items, hits):
    """With a 95% interval from resampling words."""
    word = np.unique([item.word for item in items], return_inverse=True)[1]
    hits, sizes = np.bincount(word, hits), np.bincount(word)
    drawn = np.random.default_rng(0).integers(len(sizes), size=(1000, len(sizes)))
    low, high = np.percentile(100 * hits[drawn].sum(1) / sizes[drawn].sum(1), [2.5, 97.5])
    return f"{100 * hits.sum() / sizes.sum():.1f} ({low:.0f} to {high:.0f})"


def figures(bench, found, answers):
    """By the name of their row. An item with no answer is a miss."""
    name, credits = found.trial.name, found.judged(answers)
    if name == "semeval":
        with creation.creating(bench.store, "run", "joint", {"task": "test", "lang": "de"}, replace=True) as pending:
            runs.store_answers(pending, answers)
        return {"SemEval 2010-test, German, Best / out-of-five": bench.totals("joint", "test-de")}
    if found.kind == "senses":
        credits = [[credit for credit in own if credit in (0, 1)] for own in credits]
    right = np.array([own[:1] == [1] for own in credits])
    cells = {name: _per_cent(found.items, right)}
    if found.kind == "work":
        cells[f"{name}: one of three"] = f"{100 * np.mean([1 in own[:3] for own in credits]):.1f}"
        cells[f"{name}: wrong first"] = f"{100 * np.mean([own[:1] == [0] for own in credits]):.1f}"
    if name == "work.en-de":
        scores = np.zeros(len(right))
        scores[[int(answer.instance) for answer in answers]] = [answer.candidates[0].score for answer in answers]
        gaps = [abs(scores[some].mean() - right[some].mean()) for some in np.array_split(np.argsort(scores), 4)]
        cells[f"{name}: the first score's mean, and its error"] = f"{scores.mean():.2f}, {np.mean(gaps):.2f}"
    if found.own_words and found.kind != "senses":
        alone = np.mean([own == [1] for own in found.judged(found.own_words)])
        cells[f"{name}: the draft's own word"] = f"{100 * alone:.1f}"
    return cells


def main(bench):
    sets.load(bench)
    columns = {given: {} for given in sets.CONDITIONS}
    for trial, answers in zip(sets.TRIALS, cross_validated(gold_sets(bench)), strict=False):
        columns[trial.given] |= figures(bench, described(bench, trial), answers)
    for title, others in sets.TABLES.items():
        shown = [columns[given] for given in ("no draft", *others)]
        names = sorted({name for cells in shown[title != "Drafts" :] for name in cells}, key=str.lower)
        table(
            title, ["Set", "no draft", *others], [[name, *(cells.get(name, "") for cells in shown)] for name in names]
        )
