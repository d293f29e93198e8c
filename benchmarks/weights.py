"""Hands the sets of the parts in_context and terms to the package, which refits the weights that it ships."""

from dataclasses import replace

from psycopg.types.json import Jsonb

from benchmarks import in_context, in_context_sets as sets, terms
from benchmarks.ranker import examples, models
from glossbase.evaluate import shipped_weights
from glossbase.query.translate.drafting import with_drafts
from glossbase.query.translate.marked_word import MarkedText, analyse
from glossbase.query.translate.ranker import Ranker

# The sets whose drafts teach alignment, and every how many items. A third as many go without a corpus too.
LESSONS = {"all-words.en-de": 4, "all-words.en-fr": 6, "software.en-de": 1, "senses.en-de": 6}


def lessons(bench):
    for name, step in LESSONS.items():
        trial = sets.Trial(name, "t5-base", 1)
        settings = sets.settings_of(trial)
        sentences = [item.sentence for item in sets.items_of(bench, trial) if item.sentence.count("[") == 1]
        for own, some in ((settings, sentences[::step]), (replace(settings, corpus="none"), sentences[:: 3 * step])):
            ranker = Ranker(bench.store, own)
            words = [ranker.as_listed(analyse(MarkedText.parse(text), ranker.lang)) for text in some]
            yield from shipped_weights.alignment_lessons(ranker, with_drafts(ranker, words))


def main(bench):
    sets.load(bench)
    models(bench)
    alignment = shipped_weights.write_alignment_weights(list(lessons(bench)))
    bench.store.execute("UPDATE shipped SET data = %s WHERE name = 'alignment'", [Jsonb(alignment)])
    shipped_weights.write_ranker_weights(in_context.gold_sets(bench), examples(bench, lm="lemmas", vectors=None))
    shipped_weights.write_term_weights(*terms.joined(terms.acter(bench, subject) for subject in terms.SUBJECTS))
