"""The ranker with a multilingual encoder, which has seen parallel text. Needs the `encoder` extra."""

from benchmarks.common import table
from benchmarks.ranker import HEADER, cross_validated, models


def main(bench):
    models(bench)
    rows = [
        cross_validated(bench, "encoder", "encoder", method="encoder"),
        cross_validated(
            bench,
            "encoder + n-gram model + word vectors",
            "encoder-all",
            method="encoder",
            lm="lemmas",
            vectors="german",
        ),
        cross_validated(bench, "encoder, gold candidates", "encoder-gold", method="encoder", candidates="gold:test-de"),
    ]
    table("2010-test, German, cross-validated by noun", HEADER, rows)
