"""The shipped ranker, which was fitted on German, into Spanish."""

from benchmarks.common import table
from benchmarks.ranker import with_intervals
from glossbase import api


def main(bench):
    bench.german()
    bench.once(
        "corpus",
        "spanish",
        "ingest",
        "corpus",
        "spanish",
        bench.data / "monolingual/parlamint.es.txt.xz",
        "--lang",
        "es",
    )
    bench.once(
        "dictionary",
        "muse",
        "ingest",
        "dictionary",
        "muse",
        bench.data / "lexicons/en-es.txt",
        "--source",
        "en",
        "--target",
        "es",
    )
    rows = []
    for method, candidates in (
        ("prior", "dictionary"),
        ("bayes", "dictionary"),
        ("default", "dictionary"),
        ("default", "gold:test-es"),
    ):
        api.predict(
            bench.store,
            "test",
            "spanish",
            api.Settings("spanish", ["muse"], method=method, candidates=candidates),
            replace=True,
        )
        rows.append(
            [
                method,
                candidates.split(":")[0],
                *with_intervals(bench, "spanish", "test-es"),
                bench.totals("spanish", "test-es", perfect=True),
            ]
        )
    rows.append(["WSD2 (published)", "", 21.88, 49.91, ""])
    table(
        "2010-test, Spanish",
        ["Method", "Candidates", "Best (95% interval)", "Out-of-five (95% interval)", "Ceiling"],
        rows,
    )
