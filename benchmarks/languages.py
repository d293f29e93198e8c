"""The shipped ranker on SemEval-2010's French and Spanish, with Wiktionary's lists as the dictionaries."""

from benchmarks import in_context_sets
from benchmarks.common import table
from benchmarks.ranker import with_intervals
from glossbase import api


def main(bench):
    in_context_sets.load(bench)
    text, words = bench.data / "monolingual/parlamint.es.txt.xz", bench.data / "lexicons/wiktionary.en-es.tsv.xz"
    bench.once("corpus", "spanish", "ingest", "corpus", "spanish", text, "--lang", "es")
    bench.once(
        "dictionary",
        "wiktionary-es",
        "ingest",
        "dictionary",
        "wiktionary-es",
        words,
        "--source",
        "en",
        "--target",
        "es",
    )
    bench.once(
        "gold",
        "test-fr",
        "ingest",
        "gold",
        "test-fr",
        *sorted(bench.data.glob("clwsd/2010-test/gold/fr/*")),
        "--task",
        "test",
    )
    rows = []
    for lang, resources in (("fr", in_context_sets.RESOURCES["fr"]), ("es", ("spanish", ["wiktionary-es"]))):
        for method in ("prior", "default"):
            api.predict(bench.store, "test", lang, api.Settings(*resources, method=method), replace=True)
            rows.append([lang, method, *with_intervals(bench, lang, f"test-{lang}")])
    table("2010-test", ["Language", "Method", "Best (95% interval)", "Out-of-five (95% interval)"], rows)
