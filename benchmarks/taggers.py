"""Both taggers against the gold lemmas and tags of UD German PUD, and tagging the sentence to translate."""

from dataclasses import replace
from xml.sax.saxutils import escape

from benchmarks.common import PLAIN, table
from glossbase import api
from glossbase.evaluate import runs
from glossbase.formats.corpora import read_corpus
from glossbase.formats.records import Tagged
from glossbase.formats.sources import Source
from glossbase.lang.tags import CONTENT_POS
from glossbase.lang.text import fold
from glossbase.query.translate.passage import Marked, analyse
from glossbase.query.translate.ranker import Ranker
from glossbase.query.translate.ranking import rank
from glossbase.store import objects


def accuracy(bench):
    gold = [
        record.words
        for record in read_corpus(Source(bench.data / "formats/de_pud-ud-test.conllu"))
        if isinstance(record, Tagged)
    ]
    path = bench.work / "pud.vrt"
    path.write_text("".join("<s>\n" + "".join(escape(word.form) + "\n" for word in words) + "</s>\n" for words in gold))
    words, rows = [word for sentence in gold for word in sentence], []
    # The fast tagger sees all of a small corpus in context, and only a sample of a large one.
    large = [bench.data / "monolingual/wikipedia.de.txt.xz"]
    for label, tagger, more in (
        ("spacy", "spacy", []),
        ("fast", "fast", []),
        ("fast, within 15M tokens", "fast", large),
    ):
        api.ingest_corpus(bench.store, "pud", [path, *more], lang="de", tagger=tagger, replace=True)
        ours = bench.store.rows(
            "SELECT lemma, pos FROM token WHERE corpus = 'pud' AND sentence <= %s ORDER BY sentence, position",
            [len(gold)],
        )
        pairs = list(zip(words, ours, strict=True))
        content = [(word, row) for word, row in pairs if word.pos in CONTENT_POS]
        checks = (
            [fold(word.lemma) == fold(row["lemma"]) for word, row in pairs],
            [fold(word.lemma) == fold(row["lemma"]) for word, row in content],
            [word.pos == row["pos"] for word, row in pairs],
            [(word.pos in CONTENT_POS) == (row["pos"] in CONTENT_POS) for word, row in pairs],
        )
        rows.append([label, *(100 * sum(check) / len(check) for check in checks)])
    api.drop(bench.store, "corpus", "pud")
    table(
        "Taggers on UD German PUD, % of tokens",
        ["Tagger", "Lemma", "Lemma of content words", "Part of speech", "Content or not"],
        rows,
    )


def source_side(bench):
    """The test set with its part of speech withheld, as `translate` meets a sentence."""
    store, rows = bench.store, []
    instances = store.rows("SELECT * FROM instance WHERE task_id = object_id('task', 'test') ORDER BY item, position")
    marked = [Marked(row["context"], *row["heads"][:2]) for row in instances]
    analysers = {
        "any part of speech": lambda text: replace(analyse(text, "en"), pos=None),
        "neighbour cues (the default)": lambda text: analyse(text, "en"),
        "--tagger spacy": lambda text: analyse(text, "en", model="en_core_web_sm"),
        "--pos noun": lambda text: analyse(text, "en", pos="noun"),
    }
    for name, analyser in analysers.items():
        with store.transaction(rollback=True):
            ranked = rank(Ranker(store, api.Settings(**PLAIN)), [(text, analyser(text)) for text in marked], 2)
            with objects.creating(store, "run", "scratch", {}) as draft:
                runs.store_answers(
                    draft,
                    (runs.Answer(row["item"], row["id"], found) for row, found in zip(instances, ranked, strict=True)),
                )
            rows.append([name, bench.totals("scratch", "test-de")])
    table(
        "The marked word's part of speech: 2010-test, shipped weights, dictionary candidates",
        ["Source", "Best / out-of-five"],
        rows,
    )


def main(bench):
    accuracy(bench)
    bench.german()
    source_side(bench)
