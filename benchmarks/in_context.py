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
from glossbase.formats.in_context import read_items
from glossbase.formats.sources import sources
from glossbase.lang.text import fold
from glossbase.query.translate.ranker import Ranker
from glossbase.store import objects
from glossbase.train.logit import doubting, fit

FOLDS = 5
DOUBT = 0.15  # chosen on the captions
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
GIVEN = {"marked": -0.7}  # not fitted: the sets have too few obsolete and regional words to tell
ENCODED = [name for name in SETS if name.endswith(("de", "en"))]
MEMORY = ("memory", "memory_dice", "memory_context")
# In a corpus too small for vectors, so little context is known that a like spelling would drown it.
VECTORS = ("vectors", "nearest_word", "entry_word", "sense_vectors", "resemblance")
TABLE = ("table_word", "table_context")
ENCODER = ("encoder_alone", "encoder_sentence")
# The features that each set of weights goes without.
VARIANTS = {
    "plain": (*MEMORY, *TABLE, *ENCODER),
    "counts": (*VECTORS, *MEMORY, *TABLE, *ENCODER),
    "memory, counts": (*VECTORS, *TABLE, *ENCODER),
    "table": (*MEMORY, *ENCODER),
    "memory": (*TABLE, *ENCODER),
    "memory, table": ENCODER,
    "encoder": MEMORY,
    "encoder, memory": (),
}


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
        for row in answer.candidates:
            row["features"] = {"glossary": row["features"]["glossary"]}
    kept.write_bytes(pickle.dumps(found))
    return found


def without_memory(found):
    """Without the candidates that the memory alone proposed."""
    own = found.examples
    keep = np.array([row["origin"] != "memory" for answer in own.answers for row in answer.candidates])
    answers = [replace(a, candidates=[row for row in a.candidates if row["origin"] != "memory"]) for a in own.answers]
    instance = np.unique(own.instance[keep], return_inverse=True)[1]
    answers = [answer for answer in answers if answer.candidates]
    return replace(found, examples=Examples(answers, own.names, own.features[keep], own.credit[keep], instance))


def joint_weights(sets, without, leave_out=None):
    """One set of weights for all the sets, perhaps without one fold's words."""
    used, parts, start = sets[0].examples.used((*without, *GIVEN)), [], 0
    weights = np.array([GIVEN.get(name, 0.0) for name in sets[0].examples.names])
    for found in sets:
        own = found.examples
        keep = ~np.isnan(own.credit) & (own.folds(FOLDS) != leave_out)
        credit = own.credit[keep] / np.maximum(np.bincount(own.instance[keep], own.credit[keep]), 1)[own.instance[keep]]
        parts.append(
            (
                own.features[keep][:, used],
                credit * SETS[found.name] / credit.sum(),
                own.instance[keep] + start,
                own.features[keep] @ weights,
            )
        )
        start += len(own.answers)
    weights[used] = fit(*map(np.concatenate, zip(*parts, strict=True)))
    return weights


def temperature(found, logits, words=None):
    """The factor under which the first score best predicts that the first answer is right."""
    own = found.examples
    starts = np.flatnonzero(np.diff(own.instance, prepend=-1))
    right = own.credit[np.lexsort((-logits, own.instance))[starts]] > 0
    keep = np.ones(len(starts), bool) if words is None else words[starts]

    def error(factor):
        return np.mean(
            (np.maximum.reduceat(doubting(factor * logits, starts, own.instance, DOUBT), starts) - right)[keep] ** 2
        )

    return min(np.arange(0.6, 2.5, 0.05), key=error)


def cross_validated(sets, without):
    """Each set's answers, under weights and a temperature that were fitted without their words."""
    logits = [np.zeros(len(found.examples.features)) for found in sets]
    captions = next((found for found in sets if found.name.startswith("captions")), None)
    for number in range(FOLDS):
        weights = joint_weights(sets, without, number)
        if captions:
            weights *= temperature(
                captions, captions.examples.features @ weights, captions.examples.folds(FOLDS) != number
            )
        for found, own in zip(sets, logits, strict=True):
            rows = found.examples.folds(FOLDS) == number
            own[rows] = found.examples.features[rows] @ weights
    return [found.examples.ranked(own, DOUBT) for found, own in zip(sets, logits, strict=True)]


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
        (a.candidates[0]["score"], in_context.is_right(found.items[int(a.instance)], a.candidates, found.lang))
        for a in answers
    )
    return f"{np.mean([abs(np.subtract(*some.mean(axis=0))) for some in np.array_split(np.array(pairs), 10)]):.3f}"


def by_parts(bench, found):
    """`translate` puts an unlisted compound together from its parts, whatever the weights: those items' answers."""
    source, target = found.name[-5:].split("-")
    settings = api.Settings(*RESOURCES[target], source=source, lm="none", encoder="none", memories=["none"])
    listed = {
        int(a.instance) for a in found.examples.answers if any(row["origin"] == "dictionary" for row in a.candidates)
    }
    answers = []
    for number in sorted(set(range(len(found.items))) - listed):
        with suppress(api.BadInput), api.notes(silent=True):
            rows = api.translate(bench.store, found.items[number].sentence, settings)
            if rows and rows[0]["origin"] == "parts":
                answers.append(runs.Answer("", str(number), [row | {"key": fold(row["translation"])} for row in rows]))
    return answers


def column(bench, sets, without):
    sets = [without_memory(found) if "memory" in without else found for found in sets]
    cells = {}
    for found, answers in zip(sets, cross_validated(sets, without), strict=True):
        if found.name == "semeval":
            with objects.creating(bench.store, "run", "joint", {"task": "test", "lang": "de"}, replace=True) as draft:
                runs.store_answers(draft, answers)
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
        columns = [column(bench, sets, VARIANTS[name]) for name in variants]
        table(title, ["Set", *variants], [[name, *(cells[name] for cells in columns)] for name in columns[0]])
