"""What a local engine costs: a new sentence, the sentence's other words, and a document."""

import re

import numpy as np

from benchmarks import in_context_sets as sets
from benchmarks.common import table, timed
from glossbase import api

SENTENCES = 20


def _other_word(sentence):
    """The sentence with its longest other word marked."""
    plain = re.sub(r"[\[\]]", "", sentence)
    word = max(re.findall(r"\w+", re.sub(r"\[.*\]", "", sentence)), key=len)
    return re.sub(rf"\b{word}\b", f"[{word}]", plain, count=1)


def _row(store, sentences):
    """Each word has been seen before, so that the difference is the engine's."""
    without, engine = (api.Settings(lm="none", engine=name) for name in ("none", sets.ENGINE))
    times = []
    for sentence in sentences:
        other = _other_word(sentence)
        for text in (sentence, other):
            api.translate(store, text, without)
        asked = ((sentence, engine), (other, engine), (other, without))
        times.append([timed(api.translate, store, *question) for question in asked])
    api.delete_drafts(store)
    batched = timed(api.draft_sentences, store, sentences, engine, marked=True) / len(sentences)
    words = np.median([len(sentence.split()) for sentence in sentences])
    return [round(words), *(round(1000 * seconds) for seconds in (*np.median(times, axis=0), batched))]


def main(bench):
    sets.load(bench)
    with bench.store.for_project("general"), api.notes(silent=True):
        api.use(bench.store, dictionaries=["ding"])
        api.delete_drafts(bench.store)
        api.translate(bench.store, "A [dog] barks.", api.Settings(engine=sets.ENGINE))
        rows = []
        for name in ("work.en-de", "all-words.en-de"):
            items = sets.shared_items(bench, name)
            rows.append([name, *_row(bench.store, [item.sentence for item in items[:: len(items) // SENTENCES]])])
        api.delete_drafts(bench.store)
    header = ["Sentences", "Words", "A new sentence", "Another of its words", "That without the engine", "In a batch"]
    table("`translate` with t5-base, median ms", header, rows)
