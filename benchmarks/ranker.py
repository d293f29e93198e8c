"""The default ranker on 2010-test, cross-validated by noun: what each part adds, and each generator's ceiling."""

import numpy as np

from benchmarks.common import PLAIN, table
from glossbase import api
from glossbase.evaluate import runs, tuning
from glossbase.evaluate.significance import interval
from glossbase.query.translate.settings import LISTED, generators
from glossbase.schema.methods import GLOSSARY_WEIGHT
from glossbase.store import objects

WSD2 = (16.43, 36.45)
PARTS = {
    "corpus frequency": ("frequency", "high_frequency"),
    "dictionary probabilities": ("listed", "forward", "backward"),
    "support from the dictionary's phrases": ("phrases",),
    "synonym links": ("synonym",),
    "phrases that match the context": ("phrase_match", "phrase_part"),
    "compounds with a neighbour": ("compound",),
    "sentence context": ("context",),
    "neighbouring words": ("neighbours",),
}
HEADER = ["Setting", "Best (95% interval)", "Out-of-five (95% interval)"]


def examples(bench, task="test", gold="test-de", **options):
    with bench.store.transaction():
        found, ranking = runs.prepare(bench.store, task, api.Settings(**PLAIN | options))
        ranking.weights = GLOSSARY_WEIGHT | dict.fromkeys(tuning.fitted_features(bench.store), 0.0)
        return tuning.Examples.of(
            bench.store, list(runs.answer(ranking, found, None)), objects.find(bench.store, "gold", gold)
        )


def keep(bench, name, answers):
    with objects.creating(bench.store, "run", name, {"task": "test", "lang": "de"}, replace=True) as draft:
        runs.store_answers(draft, answers)
    return name


def with_intervals(bench, run, gold="test-de"):
    recalls, cells = bench.recalls(run, gold), []
    for metric in ("best", "oof"):
        low, high = interval(
            [value for (word, name), value in recalls.items() if name == metric and word != "all"], 10_000, 0
        )
        cells.append(f"{recalls['all', metric]:.2f} ({low:.1f} to {high:.1f})")
    return cells


def cross_validated(bench, label, name, **options):
    return [label, *with_intervals(bench, keep(bench, name, tuning.cross_validate(examples(bench, **options), 20)))]


def models(bench):
    bench.german()
    bench.once("lm", "lemmas", "lm", "train", "lemmas", "--corpus", "german", "--unit", "lemma", "--lowercase")
    bench.once("vectors", "german", "train", "vectors", "german", "--corpus", "german")


def ceilings(bench, answers):
    rows, origins = [], list(LISTED)
    for generator in (None, *generators(bench.store)):
        origins.append(generator)
        some = [
            runs.Answer(a.item, a.instance, [row for row in a.candidates if row["origin"] in origins]) for a in answers
        ]
        size = float(np.mean([len(answer.candidates) for answer in some]))
        if not rows or size > rows[-1][1]:
            rows.append(
                [
                    f"+ {generator}" if generator else "dictionary",
                    size,
                    bench.totals(keep(bench, "scratch", some), "test-de", perfect=True),
                ]
            )
    table(
        "A perfect ranking, as generators are added", ["Origin", "Candidates an instance", "Best / out-of-five"], rows
    )


def main(bench):
    store = bench.store
    bench.german()
    api.predict(store, "test", "prior", api.Settings(**PLAIN, method="prior"), replace=True)
    for kind in ("best", "oof"):
        files = sorted(bench.data.glob(f"clwsd/2010-test/baselines/*_de_{kind}.*"))
        latin = [path for path in files if path.name in ("mood_de_oof.txt", "paper_de_oof.txt")]
        text = "".join(path.read_text("latin-1" if path in latin else "utf-8-sig").strip() + "\n" for path in files)
        (bench.work / "europarl").write_text(text)
        api.ingest_answers(
            store, f"europarl-{kind}", bench.work / "europarl", answer_type=kind, task="test", replace=True
        )
    models(bench)
    plain = examples(bench)
    rows = [
        ["prior alone", *with_intervals(bench, "prior")],
        ["default", *with_intervals(bench, keep(bench, "default", tuning.cross_validate(plain, 20)))],
        cross_validated(bench, "default + n-gram model", "with-lm", lm="lemmas"),
        cross_validated(bench, "default + word vectors", "with-vectors", vectors="german"),
        cross_validated(bench, "default + both", "with-both", lm="lemmas", vectors="german"),
        cross_validated(bench, "default, gold candidates", "scratch", candidates="gold:test-de"),
        ["WSD2, trained on Europarl (published)", *WSD2],
    ]
    table("2010-test, German, cross-validated by noun; no gold candidates unless stated", HEADER, rows)
    rows = []
    for first, second in (
        ("prior", "default"),
        ("europarl-best", "default"),
        ("europarl-oof", "default"),
        ("default", "with-both"),
    ):
        for row in api.compare(store, first, second, "test-de"):
            if row["word"] == "all":
                rows.append(
                    [
                        f"{second} against {first}",
                        row["metric"],
                        row["difference"],
                        f"{row['low']:.1f} to {row['high']:.1f}",
                        f"{row['p']:.4f}",
                    ]
                )
    table("Paired comparisons over the 20 nouns", ["Runs", "Metric", "Difference", "95% interval", "p"], rows)

    rows = [
        [part, bench.totals(keep(bench, "scratch", tuning.cross_validate(plain, 20, features)), "test-de")]
        for part, features in PARTS.items()
    ]
    rows.append(
        [
            "generated candidates",
            bench.totals(keep(bench, "scratch", tuning.cross_validate(examples(bench, generate=[]), 20)), "test-de"),
        ]
    )
    table("The default without each part, refitted", ["Without", "Best / out-of-five"], rows)
    ceilings(bench, examples(bench, vectors="german").answers)
    api.drop(store, "run", "scratch")
