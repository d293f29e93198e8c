"""SemEval-2010's test set beside its baselines, with weights fitted on its own nouns and cross-validated by noun."""

from benchmarks.common import PLAIN, table
from glossbase import api
from glossbase.evaluate import runs, tuning
from glossbase.evaluate.fitting import cross_validate
from glossbase.evaluate.significance import interval
from glossbase.query.translate.ranker import Ranker
from glossbase.store import creation, objects

WSD2 = (16.43, 36.45)
HEADER = ["Setting", "Best (95% interval)", "Out-of-five (95% interval)"]


def examples(bench, **options):
    settings = api.Settings(**PLAIN | options, source="en")
    Ranker(bench.store, settings)  # what it trains is stored, for the other connections
    with bench.store.transaction():
        task, ranker = runs.prepare(bench.store, "test", settings)
        return tuning.task_examples(ranker, task, objects.find(bench.store, "gold", "test-de"))


def with_intervals(bench, run, gold="test-de"):
    recalls, cells = bench.recalls(run, gold), []
    for metric in ("best", "oof"):
        low, high = interval(
            [value for (word, name), value in recalls.items() if name == metric and word != "all"], 10_000, 0
        )
        cells.append(f"{recalls['all', metric]:.2f} ({low:.1f} to {high:.1f})")
    return cells


def models(bench):
    bench.german()
    bench.once("lm", "lemmas", "lm", "train", "lemmas", "--corpus", "german", "--unit", "lemma", "--lowercase")


def main(bench):
    models(bench)
    api.predict(bench.store, "test", "prior", api.Settings(**PLAIN, method="prior"), replace=True)
    rows = [["prior alone", *with_intervals(bench, "prior")]]
    for label, options in (("tuned", {}), ("tuned, gold candidates", {"candidates": "gold:test-de"})):
        answers = cross_validate(examples(bench, vectors=None, **options), 20)
        with creation.creating(bench.store, "run", "tuned", {"task": "test", "lang": "de"}, replace=True) as pending:
            runs.store_answers(pending, answers)
        rows.append([label, *with_intervals(bench, "tuned")])
    table("2010-test, German", HEADER, [*rows, ["WSD2, trained on Europarl (published)", *WSD2]])
