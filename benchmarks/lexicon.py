"""The article's methods on the health corpora, seeded from the parallel corpus and never from Ding."""

from pathlib import Path

from rapidfuzz.distance import Levenshtein

from benchmarks.common import command, table
from glossbase import api
from glossbase.evaluate.charts import draw_sweep
from glossbase.evaluate.lexicons import ranks, sweep_lexicon
from glossbase.formats.dictionaries import read_pairs
from glossbase.train.lexicon.article import CLUSTERED

SETS = ("europarl", "wmtnews", "tatoeba", "ted", "medline")
FIGURE = Path(__file__).parents[1] / "docs" / "figure-1.png"


def comparable(bench, tagger):
    names = [f"health-{lang}-{tagger}" for lang in ("en", "de")]
    for name, lang in zip(names, ("en", "de"), strict=True):
        bench.once(
            "corpus",
            name,
            "ingest",
            "corpus",
            name,
            *sorted(bench.data.glob(f"health/*.{lang}.txt.xz")),
            "--lang",
            lang,
            "--tagger",
            tagger,
        )
    return names


def seed(bench):
    """The costs of aligning and of inducing senses."""
    files = [bench.data / f"parallel/{name}.en-de.{lang}.txt.xz" for name in SETS for lang in ("en", "de")]
    bench.once("parallel", "en-de", "ingest", "parallel", "en-de", *files, "--source", "en", "--target", "de")
    return bench.once("alignment", "en-de", "align", "run", "en-de"), bench.once(
        "senses", "en-de", "senses", "induce", "en-de", "--parallel", "en-de"
    )


def main(bench):
    store, gold = bench.store, bench.data / "health/gold.en-de.tsv"
    _, inducing = seed(bench)
    alike = {
        source
        for source, target in read_pairs(gold, ("en", "de"))
        if Levenshtein.normalized_similarity(source, target) >= 0.5
    }
    runs = {method: ("fast", "--method", method, "--hold-out", gold) for method in CLUSTERED}
    runs["cl-n, second order"] = (*runs["cl-n"], "--second-order")
    rows = []
    for label, (tagger, *options) in runs.items():
        name, (source, target) = label.replace(",", ""), comparable(bench, tagger)
        cost = command(
            "lexicon",
            "extract",
            name,
            "--source",
            source,
            "--target",
            target,
            "--senses",
            "en-de",
            *options,
            "--replace",
        )
        scores, found = api.score_lexicon(store, name, gold), ranks(store, name, gold)
        groups = [
            [1 / row["rank"] if row["rank"] else 0 for row in found if (row["source"] in alike) == wanted]
            for wanted in (True, False)
        ]
        figures = [
            *list(scores.values())[2:],
            *(sum(group) / len(group) for group in groups),
            api.compare_lexicons(store, "mf", name, gold)["p"],
        ]
        rows.append([label, *(f"{figure:.3f}" for figure in figures), *map(round, cost)])
    header = [
        "Method",
        "MRR",
        "P@1",
        "P@5",
        "P@10",
        "Coverage",
        f"MRR, spelt alike ({len(alike)})",
        f"MRR, others ({len(found) - len(alike)})",
        "p against mf",
        "Seconds",
        "MB",
    ]
    table("The 102 gold nouns, held out of the seed", header, rows)
    counts = bench.summary("senses", "en-de")
    print(
        f"\nSense induction took {inducing[0]:.0f} s and {inducing[1]:.0f} MB"
        f" for {counts['words']:,} words, {counts['ambiguous']:,} of them with several senses."
    )

    weights = (0, 0.0025, 0.005, 0.01, 0.02)
    points = sweep_lexicon(store, api.Extraction(*comparable(bench, "fast"), "en-de"), gold, weights, hold_out=True)
    draw_sweep(points, FIGURE, replace=True)
    methods = dict.fromkeys(point["method"] for point in points)
    table(
        "Figure 1: MRR by minimum feature weight",
        ["Method", *map(str, weights)],
        [[m, *(f"{p['mrr']:.3f}" for p in points if p["method"] == m)] for m in methods],
    )
