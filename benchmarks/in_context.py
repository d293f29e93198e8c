"""The ranker on any word: the sets of in-context/, cross-validated by word, with intervals over words."""

import os
import pickle
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.common import table
from glossbase import api
from glossbase.evaluate import in_context, runs, tuning
from glossbase.evaluate.fitting import Examples
from glossbase.evaluate.shipped_weights import GoldSet, cross_validated
from glossbase.formats.in_context import read_items
from glossbase.formats.sources import sources
from glossbase.lang.text import fold
from glossbase.query.translate.ranker import Ranker
from glossbase.query.translate.suggestions import Suggestion
from glossbase.store import creation, objects

# Each set's part in the fitting. The sense sets are balanced, so alone they would teach it to ignore frequency.
SETS = {
    "senses.en-de": 2.0,
    "senses.de-en": 2.2,
    "all-words.en-de": 2.0,
    "all-words.de-en": 0.9,
    "all-words.en-fr": 0.6,
    "captions.en-de": 1.2,
    "semeval": 0.6,
}
RESOURCES = {
    "de": ("german", ["ding"]),
    "en": ("english", ["ding"]),
    "fr": ("french", ["wiktionary-fr", "frwiktionary"]),
}
ENCODED = [name for name in SETS if name.endswith(("de", "en"))]


def items_of(bench, name):
    return list(read_items(sources(bench.data / "in-context" / f"{name}.tsv", "utf-8")[0]))


def load(bench):
    bench.german()
    for name, file, lang in (("english", "wikipedia.en", "en"), ("french", "europarl.fr", "fr")):
        bench.once("corpus", name, "ingest", "corpus", name, bench.data / f"monolingual/{file}.txt.xz", "--lang", lang)
    for name, file in (("wiktionary-fr", "wiktionary.en-fr"), ("frwiktionary", "frwiktionary.en-fr")):
        path = bench.data / f"lexicons/{file}.tsv.xz"
        bench.once("dictionary", name, "ingest", "dictionary", name, path, "--source", "en", "--target", "fr")
    if not bench.has("parallel", "memory"):
        files = [bench.work / f"memory.{lang}" for lang in ("en", "de")]
        _without_test_sentences(bench, files)
        bench.once("parallel", "memory", "ingest", "parallel", "memory", *files, "--source", "en", "--target", "de")


def _without_test_sentences(bench, files):
    def letters(text):
        return "".join(filter(str.isalpha, fold(text)))

    tested = {letters(item.sentence) for name in SETS if name != "semeval" for item in items_of(bench, name)}
    sides = [
        [
            line
            for found in sources(sorted(bench.data.glob(f"parallel/*.en-de.{lang}*")), "utf-8")
            for _, line in found.lines()
        ]
        for lang in ("en", "de")
    ]
    kept = [pair for pair in zip(*sides, strict=True) if not tested & set(map(letters, pair))]
    for file, lines in zip(files, zip(*kept, strict=True), strict=True):
        file.write_text("".join(line.rstrip("\n") + "\n" for line in lines))


@dataclass
class Described:
    name: str
    items: list
    examples: Examples

    @property
    def gold(self):
        return GoldSet(self.examples, SETS[self.name], self.name.startswith("captions"))

    @property
    def lang(self):
        return self.name[-2:] if self.items else "de"


def described(bench, name, encoded=False):
    """A set's candidates with their features; with the encoder's, which is slow, for every third item.

    With REUSE set, they are those of the last run: for work on the fitting alone.
    """
    kept = bench.work / f"{name}{'.encoded' * encoded}.pickle"
    if os.environ.get("REUSE") and kept.exists():
        return pickle.loads(kept.read_bytes())
    source, target = ("en", "de") if name == "semeval" else name[-5:].split("-")
    options = {"method": "encoder"} if encoded else {"encoder": "none"}
    settings = api.Settings(
        *RESOURCES[target], source=source, lm="none", memories=["memory" if target != "fr" else "none"], **options
    )
    if name == "semeval":
        task, ranker = runs.prepare(bench.store, "test", settings)
        found = Described(name, [], tuning.task_examples(ranker, task, objects.find(bench.store, "gold", "test-de")))
    else:
        items = items_of(bench, name)[:: 3 if encoded else 1]
        found = Described(name, items, tuning.item_examples(Ranker(bench.store, settings), items))
    for answer in found.examples.answers:
        answer.candidates[:] = [replace(one, features={}) for one in answer.candidates]
    kept.write_bytes(pickle.dumps(found))
    return found


def accuracy(found, answers, pos=None):
    """In per cent, with a 95% interval from resampling words. An item with no answer is a miss."""
    right = {
        int(a.instance) for a in answers if in_context.is_right(found.items[int(a.instance)], a.candidates, found.lang)
    }
    wanted = [number for number, item in enumerate(found.items) if pos in (None, item.pos)]
    word = np.unique([found.items[number].word for number in wanted], return_inverse=True)[1]
    hits, sizes = np.bincount(word, [number in right for number in wanted]), np.bincount(word)
    drawn = np.random.default_rng(0).integers(len(sizes), size=(1000, len(sizes)))
    low, high = np.percentile(100 * hits[drawn].sum(1) / sizes[drawn].sum(1), [2.5, 97.5])
    return f"{100 * hits.sum() / sizes.sum():.1f} ({low:.1f} to {high:.1f})"


def calibration_error(found, answers):
    """The mean over ten bins of equal size of how far the first score is from its accuracy."""
    pairs = sorted(
        (a.candidates[0].score, in_context.is_right(found.items[int(a.instance)], a.candidates, found.lang))
        for a in answers
    )
    return f"{np.mean([abs(np.subtract(*some.mean(axis=0))) for some in np.array_split(np.array(pairs), 10)]):.3f}"


def by_parts(bench, found):
    """`translate` puts an unlisted compound together from its parts, whatever the weights: those items' answers."""
    source, target = found.name[-5:].split("-")
    settings = api.Settings(*RESOURCES[target], source=source, lm="none", encoder="none", memories=["none"])
    listed = {
        int(a.instance) for a in found.examples.answers if any(one.origin == "dictionary" for one in a.candidates)
    }
    answers = []
    for number in sorted(set(range(len(found.items))) - listed):
        with suppress(api.BadInput), api.notes(silent=True):
            rows = api.translate(bench.store, found.items[number].sentence, settings)
            if rows and rows[0]["origin"] == "parts":
                own = [
                    Suggestion(fold(row["translation"]), row["translation"], row["score"], row["origin"])
                    for row in rows
                ]
                answers.append(runs.Answer("", str(number), own))
    return answers


def column(bench, sets, variant):
    cells = {}
    for found, answers in zip(sets, cross_validated([found.gold for found in sets], variant), strict=True):
        if found.name == "semeval":
            with creation.creating(
                bench.store, "run", "joint", {"task": "test", "lang": "de"}, replace=True
            ) as pending:
                runs.store_answers(pending, answers)
            cells["SemEval 2010-test, German"] = bench.totals("joint", "test-de")
            continue
        own = {answer.instance: answer for answer in by_parts(bench, found)}
        answers = list(({answer.instance: answer for answer in answers} | own).values())
        cells[found.name] = accuracy(found, answers)
        if found.name == "all-words.en-de":
            cells["its verbs"] = accuracy(found, answers, "VERB")
        if found.name.startswith("captions"):
            cells["its scores' distance from their accuracy"] = calibration_error(found, answers)
    return cells


def main(bench):
    load(bench)
    for title, names, variants in (
        ("All items", SETS, ("plain", "memory")),
        ("Every third item", ENCODED, ("plain", "table", "encoder")),
    ):
        sets = [described(bench, name, names is ENCODED) for name in names]
        columns = [column(bench, sets, name) for name in variants]
        table(title, ["Set", *variants], [[name, *(cells[name] for cells in columns)] for name in columns[0]])
