"""A large glossary's edits, and the memory's fuzzy search beside a scan by rapidfuzz."""

import random
from itertools import count

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from benchmarks import in_context_sets
from benchmarks.common import table, timed, typical
from glossbase import api
from glossbase.lang.text import fold
from glossbase.lang.tokenizer import tokenize

_PAIRS = """
SELECT DISTINCT ON (source) source, target FROM dictionary_entry
WHERE dictionary = 'ding' AND lang = 'en' AND source ~ '^[a-z ]+$' AND target ~ '^\\w+$' ORDER BY source LIMIT 100000
"""


def glossary(bench):
    store, file, numbers = bench.store, bench.work / "large.tsv", count()
    file.write_text("en\tde\n" + "".join(f"{source}\t{target}\n" for source, target in store.stream(_PAIRS)))
    settings = api.Settings("german", ["ding"], ["large"], "en")
    calls = {
        "add": lambda: api.add_to_glossary(store, "large", None, "bank", f"Ufer {next(numbers)}"),
        "undo": lambda: api.undo_glossary(store, "large"),
        "translate": lambda: api.translate(store, "We sat on the [bank] of the river.", settings),
    }
    rows = [["load", timed(api.ingest_glossary, store, "large", file, source="en", target="de")]]
    rows += [[name, typical(call)] for name, call in calls.items()]
    rows.append(["remove", timed(api.remove_from_glossary, store, "large", "bank")])
    file.write_text(file.read_text() + "a new term\tNeuwort\n")
    rows.append(["load a newer file", timed(api.ingest_glossary, store, "large", file)])
    api.drop(store, "glossary", "large", with_decisions=True)
    table("A glossary of 100,000 pairs", ["Call", "ms"], [[name, 1000 * seconds] for name, seconds in rows])


def _keys(text):
    return [fold(token) for token in tokenize(text, "en")]


def fuzzy(bench):
    """The queries are new sentences, and units with some words changed. The scan has its tokens in memory."""
    store, draw = bench.store, random.Random(0)
    units = dict(store.stream("SELECT id, source FROM memory_unit WHERE memory_id = object_id('parallel', 'memory')"))
    tokens = {number: _keys(text) for number, text in units.items()}
    new = [
        item.sentence.replace("[", "").replace("]", "")
        for item in in_context_sets.shared_items(bench, "all-words.en-de")
    ]
    changed = [
        " ".join(word if draw.random() > 0.3 else draw.choice(["the", "house", "is"]) for word in text.split())
        for text in draw.sample(sorted(units.values()), 200)
    ]
    options, matches, differing, times = {"memories": ["memory"], "source": "en"}, 0, 0, []

    def scan(text):
        return process.extract(
            _keys(text), tokens, scorer=Levenshtein.normalized_similarity, score_cutoff=0.5, limit=None
        )

    for text in new[::40] + changed:
        expected = {number for _, _, number in scan(text)}
        rows = api.search_memory(store, text, limit=0, **options)
        matches += len(expected)
        differing += expected != {row["unit"] for row in rows if row["match"]}
        times.append([timed(api.search_memory, store, text, **options), timed(scan, text)])
    table(
        f"{len(times)} searches with {matches:,} matches, of which {differing} differ from a scan; ms",
        ["By", "Median", "95th percentile"],
        [
            [name, *np.percentile(1000 * own, [50, 95])]
            for name, own in zip(("memory", "scan"), np.array(times).T, strict=True)
        ],
    )


def main(bench):
    in_context_sets.load(bench)
    glossary(bench)
    fuzzy(bench)
