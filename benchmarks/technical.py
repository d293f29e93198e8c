"""Lexicon extraction at a terminologist's size: wind energy, seeded from Ding, with the gold held out."""

import os

from benchmarks import in_context
from benchmarks.common import command, table
from glossbase import api


def main(bench):
    in_context.load(bench)
    folder, rows = bench.data / "wind-energy", []
    for lang in ("en", "de"):
        bench.once(
            "corpus",
            f"wind-{lang}",
            "ingest",
            "corpus",
            f"wind-{lang}",
            folder / f"wind-energy.{lang}.tar.xz",
            "--lang",
            lang,
        )
    for method in os.environ.get("METHODS", "default encoder").split():
        for kind in ("single", "multiword"):
            gold, name = folder / f"gold.{kind}.en-de.tsv", f"wind-{kind}"
            corpora = "--source", "wind-en", "--target", "wind-de"
            cost = command(
                "lexicon",
                "extract",
                name,
                *corpora,
                "--dictionary",
                "ding",
                "--method",
                method,
                "--hold-out",
                gold,
                "--replace",
            )
            scores = api.score_lexicon(bench.store, name, gold)
            rows.append(
                [
                    method,
                    kind,
                    *(f"{scores[key]:.3f}" for key in ("mrr", "p_at_1", "p_at_10", "coverage")),
                    *map(round, cost),
                ]
            )
    table("Wind energy", ["Method", "Gold", "MRR", "P@1", "P@10", "Coverage", "Seconds", "MB"], rows)
