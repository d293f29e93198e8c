"""The report's proposals (8.2, 8.3 and 3.2), one change at a time, on 2010-trial with gold candidates."""

from benchmarks.common import PLAIN, table
from benchmarks.lexicon import comparable
from benchmarks.ranker import models
from glossbase import api
from glossbase.train.space_settings import MEASURES, WEIGHTINGS


def space(method="vsm", neighbours=None, **options):
    return {"method": method, "neighbours": neighbours, "space": api.SpaceSettings(**options)}


VARIANTS = {
    "prior": {"method": "prior"},
    "em": {"method": "em", "dictionaries": ["em"]},
    "lm": {"method": "lm", "lm": "lemmas"},
    "bayes": {"method": "bayes"},
    "vsm": space(),
    "vsm --neighbours 25": space(neighbours=25),
    "vsm --window 3": space(window=3),
    **{f"vsm --measure {measure}": space(measure=measure) for measure in MEASURES[1:5]},
    **{f"vsm --weighting {weighting}": space(weighting=weighting) for weighting in WEIGHTINGS[1:]},
    "tfidf --centroids": space("tfidf", centroids=True),
    "lsi --weighting tfidf --dimensions 50": space("lsi", weighting="tfidf", dimensions=50),
    "mbl": space("mbl"),
    "som --dimensions 100": space("som", dimensions=100),
}


def main(bench):
    models(bench)
    english, _ = comparable(bench, "fast")
    bench.once(
        "dictionary", "em", "train", "em", "em", "--source", english, "--target", "german", "--dictionary", "ding"
    )
    rows = []
    for name, options in VARIANTS.items():
        api.predict(
            bench.store, "trial", "variant", api.Settings(**PLAIN | options, candidates="gold:trial-de"), replace=True
        )
        rows.append([f"`{name}`", bench.totals("variant", "trial-de")])
    api.drop(bench.store, "run", "variant")
    table("Each kind of evidence alone: 2010-trial, gold candidates", ["--method", "Best / out-of-five"], rows)
