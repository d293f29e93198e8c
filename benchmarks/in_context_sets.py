"""The sets of words in context, and what each is translated with."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from glossbase import api
from glossbase.formats.in_context import Item, read_items
from glossbase.formats.sources import sources
from glossbase.ingest.documents import document_sentences
from glossbase.lang.morphology import lemmatize
from glossbase.lang.text import fold

ENGINE = "google-t5/t5-base"
RESOURCES = {
    "de": ("german", ["ding"]),
    "en": ("english", ["ding"]),
    "fr": ("french", ["wiktionary-fr", "frwiktionary"]),
}
SHARED = ("work.en-de", "work.de-en", "senses.en-de", "senses.de-en", "all-words.en-de", "all-words.de-en")
SHARED += ("all-words.en-fr", "captions.en-de")
# The corpus on each set's subject. Those of work.en-de are on other subjects, as a user's often is.
SUBJECT = {"health.en-de": "health-de", "software.en-de": "software.de", "wind.en-de": "wind-de"}
SUBJECT["work.en-de"] = "wind-de"
TERMS = {
    "health.en-de": ("health/gold.en-de.tsv", "health/medquad.en.txt.xz", 3),
    "wind.en-de": ("wind-energy/gold.*.tsv", "wind-energy/wind-energy.en.tar.xz", 1),
}


class Trial(NamedTuple):
    name: str
    given: str  # a key of CONDITIONS
    share: float  # its part in the fitting

    @property
    def langs(self):
        return ("en", "de") if self.name == "semeval" else tuple(self.name[-5:].split("-"))


# What each condition changes in the settings.
CONDITIONS = {
    "no draft": {},
    "t5-base": {"engine": ENGINE},
    "good draft": {},
    "t5-base's text": {},  # handed over as a user's draft, and so without attention
    "memory": {"memories": ["memory"]},
    "own memory": {"memories": ["software"]},
    "own memory, t5-base": {"memories": ["software"], "engine": ENGINE},
    "no corpus": {"corpus": "none"},
    "no corpus, good draft": {"corpus": "none"},
    "no vectors": {"vectors": "none"},
    "subject corpus alone": {},
    "both corpora": {},
}
TABLES = {
    "Drafts": ("t5-base", "good draft", "t5-base's text"),
    "Memories": ("memory", "own memory", "own memory, t5-base"),
    "Corpora": ("no corpus", "no corpus, good draft", "no vectors", "subject corpus alone", "both corpora"),
}

# The sense sets are balanced, so alone they would teach it to ignore frequency. The gold on wind energy was drawn
# from its own corpus, and so flatters it.
TRIALS = [
    Trial("work.en-de", "no draft", 1.0),
    Trial("work.de-en", "no draft", 0.5),
    Trial("senses.en-de", "no draft", 2.0),
    Trial("senses.de-en", "no draft", 1.5),
    Trial("all-words.en-de", "no draft", 3.0),
    Trial("all-words.de-en", "no draft", 0.9),
    Trial("all-words.en-fr", "no draft", 0.6),
    Trial("captions.en-de", "no draft", 0.8),
    Trial("prepositions.en-de", "no draft", 0.25),
    Trial("semeval", "no draft", 0.6),
    Trial("health.en-de", "no draft", 0.2),
    Trial("wind.en-de", "no draft", 0.4),
    Trial("wind.en-de", "no corpus", 0.1),
    Trial("software.en-de", "no draft", 0.1),
    Trial("work.en-de", "t5-base", 1.0),
    Trial("senses.en-de", "t5-base", 1.5),
    Trial("all-words.en-de", "t5-base", 2.5),
    Trial("all-words.en-fr", "t5-base", 0.5),
    Trial("semeval", "t5-base", 0),
    Trial("software.en-de", "t5-base", 0.2),
    Trial("work.en-de", "good draft", 1.0),
    Trial("software.en-de", "good draft", 0.4),
    Trial("software.de-en", "good draft", 0.4),
    Trial("work.en-de", "t5-base's text", 0.2),
    Trial("work.en-de", "no corpus, good draft", 0.3),
    Trial("work.en-de", "memory", 0.3),
    Trial("work.de-en", "memory", 0.15),
    Trial("senses.en-de", "memory", 0.4),
    Trial("all-words.en-de", "memory", 0.5),
    Trial("software.en-de", "own memory", 0.2),
    Trial("software.de-en", "own memory", 0.1),
    Trial("software.en-de", "own memory, t5-base", 0.1),
    Trial("work.en-de", "no corpus", 0.2),
    Trial("all-words.en-de", "no corpus", 0.4),
    Trial("all-words.en-fr", "no corpus", 0.2),
    Trial("work.en-de", "no vectors", 0.1),
    *(
        Trial(name, given, 0.05 if name == "wind.en-de" else 0.15)
        for name in SUBJECT
        for given in ("subject corpus alone", "both corpora")
    ),
]


def settings_of(trial):
    """In the project `general`, a corpus that is named joins the German one."""
    (source, target), subject = trial.langs, SUBJECT.get(trial.name)
    corpus, dictionaries = RESOURCES[target]
    options = {"corpus": subject if trial.given in ("subject corpus alone", "both corpora") else corpus}
    options |= {"dictionaries": dictionaries, "source": source, "target": target, "lm": "none", "memories": ["none"]}
    return api.Settings(**options | CONDITIONS[trial.given])


def items_of(bench, trial):
    if trial.name in SHARED:
        items = shared_items(bench, trial.name)
    elif trial.name.startswith("prepositions"):
        items = list(read_items(sources(Path(__file__).with_name(f"{trial.name}.tsv"), "utf-8")[0]))
    elif trial.name.startswith("software"):
        items = list(_software_items(bench, *trial.langs))
    else:
        items = list(_term_items(bench, *TERMS[trial.name]))
    if trial.given == "t5-base's text":
        plain = [re.sub(r"[\[\]]", "", item.sentence) for item in items]
        drafts = [api.list_drafts(bench.store, text, engine=ENGINE)[0]["draft"] for text in plain]
    elif "good draft" not in trial.given:
        drafts = [None] * len(items)
    elif trial.name in SHARED:
        drafts = (bench.data / f"in-context/{trial.name}.drafts.txt").read_text().splitlines()
    else:
        drafts = [item.draft for item in items]
    return [item._replace(draft=draft) for item, draft in zip(items, drafts, strict=True)]


def shared_items(bench, name):
    return list(read_items(sources(bench.data / "in-context" / f"{name}.tsv", "utf-8")[0]))


def _item(sentence, term, translations, target, draft=None):
    found = re.search(rf"\b{re.escape(term)}\w{{0,2}}\b", sentence, re.IGNORECASE)
    if not found or "[" in sentence:
        return None
    lemmas = [" ".join([*text.split()[:-1], lemmatize(text.split()[-1], target)]) for text in translations]
    marked = f"{sentence[: found.start()]}[{found[0]}]{sentence[found.end() :]}"
    return Item(marked, fold(term), "", frozenset(map(fold, [*translations, *lemmas])), frozenset(), draft)


def _software_units(bench):
    return list(map(json.loads, (bench.data / "terms/wmt25.en-de.jsonl").read_text().splitlines()))


def _software_items(bench, source, target):
    """WMT25's terms in every second sentence, whose translation is the good draft. The others are the memory."""
    for unit in _software_units(bench)[1::2]:
        for pair in unit["proper"].items():
            term, translation = pair if source == "en" else pair[::-1]
            if item := _item(unit[source], term, [translation], target, unit[target]):
                yield item


def _term_items(bench, golds, texts, each):
    """Each term of a lexicon's gold, in its first sentences of a medium length."""
    gold = {}
    for line in (line for file in sorted(bench.data.glob(golds)) for line in file.read_text().splitlines()):
        gold.setdefault(line.split("\t")[0], []).append(line.split("\t")[1])
    sentences = [one for one in dict.fromkeys(document_sentences(bench.data / texts, "en")) if 60 < len(one) < 160]
    for noun, translations in gold.items():
        own = [one for one in sentences if f" {noun} " in one][:each]
        yield from filter(None, (_item(one, noun, translations, "de") for one in own))


def load(bench):
    bench.german()
    corpora = {
        "english": ("en", "monolingual/wikipedia.en.txt.xz"),
        "french": ("fr", "monolingual/europarl.fr.txt.xz"),
        "health-de": ("de", "health/*.de.txt.xz"),
        "wind-de": ("de", "wind-energy/wind-energy.de.tar.xz"),
    }
    for name, (lang, pattern) in corpora.items():
        bench.once("corpus", name, "ingest", "corpus", name, *sorted(bench.data.glob(pattern)), "--lang", lang)
    for name, file in (("wiktionary-fr", "wiktionary.en-fr"), ("frwiktionary", "frwiktionary.en-fr")):
        path = bench.data / f"lexicons/{file}.tsv.xz"
        bench.once("dictionary", name, "ingest", "dictionary", name, path, "--source", "en", "--target", "fr")
    for name, pairs in (("memory", _without_test_sentences), ("software", _software_memory)):
        if not bench.has("parallel", name):
            files = [bench.work / f"{name}.{lang}" for lang in ("en", "de")]
            for file, lines in zip(files, zip(*pairs(bench), strict=True), strict=True):
                file.write_text("".join(line.rstrip("\n") + "\n" for line in lines))
            bench.once("parallel", name, "ingest", "parallel", name, *files, "--source", "en", "--target", "de")
    if not bench.has("project", "general"):
        api.create_project(bench.store, "general", source="en", target="de", corpora=["german"])


def _software_memory(bench):
    return [(" ".join(unit["en"].split()), " ".join(unit["de"].split())) for unit in _software_units(bench)[::2]]


def _without_test_sentences(bench):
    def letters(text):
        return "".join(filter(str.isalpha, fold(text)))

    tested = {letters(item.sentence) for name in SHARED for item in shared_items(bench, name)}
    files = (sources(sorted(bench.data.glob(f"parallel/*.en-de.{lang}*")), "utf-8") for lang in ("en", "de"))
    sides = [[line for file in own for _, line in file.lines()] for own in files]
    return [pair for pair in zip(*sides, strict=True) if not tested & set(map(letters, pair))]
