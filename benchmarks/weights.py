"""Hands the sets of the parts in_context and terms to the package, which refits the weights that it ships."""

from benchmarks import in_context, terms
from benchmarks.ranker import examples, models
from glossbase.evaluate import shipped_weights


def main(bench):
    in_context.load(bench)
    models(bench)
    shipped_weights.write_ranker_weights(
        [in_context.described(bench, name).gold for name in in_context.SETS],
        [in_context.described(bench, name, encoded=True).gold for name in in_context.ENCODED],
        examples(bench, lm="lemmas", vectors=None),
        examples(bench, lm="lemmas", vectors=None, candidates="gold:test-de"),
    )
    shipped_weights.write_term_weights(*terms.joined(terms.acter(bench, subject) for subject in terms.SUBJECTS))
