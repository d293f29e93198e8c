"""A small store with one object of every kind, from made-up text. The fault trials and the tests use it."""

import random
from pathlib import Path

from glossbase import api
from glossbase.sample.demo_project import load_sample

# Each subject's nouns and the words that go with them, with their translations.
SUBJECTS = [
    ("bank:Bank money:Geld loan:Kredit", "pay:zahlen rich:reich"),
    ("bank:Ufer river:Fluss boat:Boot", "swim:schwimmen wet:nass"),
    ("bank:Kasse money:Geld coin:Münze", "pay:zahlen rich:reich"),
    ("doctor:Arzt fever:Fieber pill:Tablette", "heal:heilen sick:krank"),
    ("horse:Pferd saddle:Sattel meadow:Wiese", "ride:reiten green:grün"),
]
OWN_WORDS = {"fever": "hot:heiß", "pill": "swallow:schlucken", "saddle": "soft:weich", "horse": "gallop:galoppieren"}


def sentence_pairs(count, seed):
    """Word-for-word parallel sentences."""
    draw = random.Random(seed)
    for _ in range(count):
        nouns, others = (words.split() for words in draw.choice(SUBJECTS))
        words = [*draw.sample(nouns, 2), draw.choice(others)]
        words[:0] = OWN_WORDS.get(words[0].split(":")[0], "").split()
        yield tuple(zip(*(word.split(":") for word in words), strict=True))


def write_texts(folder, count=300):
    """Parallel files with their links, and two comparable corpora."""
    folder = Path(folder)
    pairs = list(sentence_pairs(count, 1))
    for side, lang in enumerate(("en", "de")):
        (folder / f"parallel.{lang}").write_text("".join(" ".join(pair[side]) + "\n" for pair in pairs))
        (folder / f"comparable.{lang}").write_text(
            "".join(" ".join(pair[side]) + "\n" for pair in sentence_pairs(count, 2 + side))
        )
    (folder / "links").write_text("".join(" ".join(f"{i}-{i}" for i in range(len(pair[0]))) + "\n" for pair in pairs))


def load_bilingual(store, folder, count=300):
    write_texts(folder, count)
    untagged = {"input_format": "tokenized", "source_model": "none", "target_model": "none"}
    api.ingest_parallel(
        store, "pairs", [folder / "parallel.en", folder / "parallel.de"], source="en", target="de", **untagged
    )
    api.import_alignment(store, "pairs", folder / "links")
    api.induce_senses(store, "senses", parallel="pairs", filters=api.Filters(min_count=3))
    for lang in ("en", "de"):
        api.ingest_corpus(
            store, lang, folder / f"comparable.{lang}", lang=lang, input_format="tokenized", spacy_model="none"
        )


def load_everything(store, folder):
    load_sample(store, "demo")
    load_bilingual(store, folder, 100)
    for method in ("bayes", "tfidf"):
        api.predict(store, "demo", method, api.Settings("demo", ["demo"], method=method))
    api.tune(store, "tuned", task="demo", gold="demo", settings=api.Settings("demo", ["demo"]))
    api.train_lm(store, "demo", corpus="demo", order=2)
    api.train_vectors(store, "demo", corpus="demo", dimensions=4, min_count=3, processes=1)
    api.extract_lexicon(store, "terms", api.Extraction("en", "de", "senses", min_count=5, keep=3))
    api.review(store, "terms", "pub", ["Kneipe"], "accepted")
    api.add_to_glossary(store, "house", ("en", "de"), "inn", "Gasthof")
