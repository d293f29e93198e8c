"""The default lexicon method with the gold held out, on wind energy and on health."""

from benchmarks import in_context_sets
from benchmarks.common import command, table
from benchmarks.lexicon import comparable
from glossbase import api


def extracted(bench, name, gold, source, target, *options):
    cost = command(
        "lexicon", "extract", name, "--source", source, "--target", target, *options, "--hold-out", gold, "--replace"
    )
    scores = api.score_lexicon(bench.store, name, gold)
    return [*(f"{scores[key]:.3f}" for key in ("mrr", "p_at_1", "p_at_10", "coverage")), *map(round, cost)]


def wind(bench, method):
    folder, names = bench.data / "wind-energy", ("wind-en", "wind-de")
    for name, lang in zip(names, ("en", "de"), strict=True):
        bench.once("corpus", name, "ingest", "corpus", name, folder / f"wind-energy.{lang}.tar.xz", "--lang", lang)
    for kind in ("single", "multiword"):
        options = "--dictionary", "ding", "--method", method
        yield [
            f"wind, {kind}",
            method,
            *extracted(bench, f"wind-{kind}", folder / f"gold.{kind}.en-de.tsv", *names, *options),
        ]


def health(bench):
    bench.once("senses", "memory", "senses", "induce", "memory", "--parallel", "memory")
    gold = bench.data / "health/gold.en-de.tsv"
    return ["health", "default", *extracted(bench, "health", gold, *comparable(bench, "fast"), "--senses", "memory")]


def main(bench):
    in_context_sets.load(bench)
    rows = [*wind(bench, "default"), *wind(bench, "encoder"), health(bench)]
    table("Terms that the seed lacks", ["Gold", "Method", "MRR", "P@1", "P@10", "Coverage", "Seconds", "MB"], rows)
