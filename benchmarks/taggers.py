"""The taggers against the gold lemmas and tags of UD German PUD, on which none was trained."""

from xml.sax.saxutils import escape

from benchmarks.common import table
from glossbase import api
from glossbase.formats.corpora import read_corpus
from glossbase.formats.records import Tagged
from glossbase.formats.sources import Source
from glossbase.lang.text import fold


def accuracy(store, data, work, tagger, more=()):
    """Per cent of lemmas, of parts of speech, and of der, die and das as pronouns. `more` files join the corpus."""
    gold = [
        record.words
        for record in read_corpus(Source(data / "formats/de_pud-ud-test.conllu"))
        if isinstance(record, Tagged)
    ]
    path = work / "pud.vrt"
    path.write_text("".join("<s>\n" + "".join(escape(word.form) + "\n" for word in words) + "</s>\n" for words in gold))
    api.ingest_corpus(store, "pud", [path, *more], lang="de", tagger=tagger, replace=True)
    query = "SELECT lemma, pos FROM token WHERE corpus = 'pud' AND sentence <= %s ORDER BY sentence, position"
    pairs = list(zip((word for words in gold for word in words), store.rows(query, [len(gold)]), strict=True))
    api.drop(store, "corpus", "pud")
    checks = (
        [fold(word.lemma) == fold(row["lemma"]) for word, row in pairs],
        [word.pos == row["pos"] for word, row in pairs],
        [
            row["pos"] == "PRON"
            for word, row in pairs
            if word.pos == "PRON" and fold(word.form) in ("der", "die", "das")
        ],
    )
    return [100 * sum(check) / len(check) for check in checks]


def main(bench):
    large = [bench.data / "monolingual/klexikon.de.txt.xz"]
    rows = [
        [label, *accuracy(bench.store, bench.data, bench.work, tagger, more)]
        for label, tagger, more in (("spacy", "spacy", []), ("fast, in a large corpus", "fast", large))
    ]
    table(
        "Taggers on UD German PUD, % of tokens",
        ["Tagger", "Lemma", "Part of speech", "der, die, das as pronouns"],
        rows,
    )
