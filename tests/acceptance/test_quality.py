"""Floors on real data, close under today's figures. Each test also breaks its subject, to show that it would notice."""

from dataclasses import replace

import pytest

from benchmarks.common import DING
from benchmarks.taggers import accuracy
from glossbase import api
from glossbase.evaluate.in_context import answer_items, is_right
from glossbase.formats.in_context import read_items
from glossbase.formats.sources import Source
from glossbase.lang.network import shipped_network
from glossbase.query.translate.ranker import Ranker
from glossbase.schema.methods import METHODS
from glossbase.train.lexicon import combined


@pytest.fixture(scope="module")
def real(server, data):
    """A store with Ding and 1.9M tokens of German."""
    if not DING.exists():
        pytest.skip("needs Debian's trans-de-en")
    with api.connect(server.url("postgres", "postgres"), migrate=False) as admin:
        admin.execute("CREATE DATABASE quality OWNER glossbase")
    with api.connect(server.url(database="quality")) as store:
        texts = [data / f"monolingual/{name}.de.txt.xz" for name in ("klexikon", "gnad", "wikinews")]
        api.ingest_corpus(store, "german", texts, lang="de")
        api.ingest_dictionary(store, "ding", DING, source="en", target="de")
        yield store


def test_the_ranker(real, data, monkeypatch):
    items = list(read_items(Source(data / "in-context/captions.en-de.tsv")))[::7]

    def right():
        answers = answer_items(Ranker(real, api.Settings("german", ["ding"])), items, 1)
        return (
            100
            * sum(is_right(item, found.candidates, "de") for item, found in zip(items, answers, strict=True))
            / len(items)
        )

    assert right() > 54
    default = METHODS["default"]
    monkeypatch.setitem(METHODS, "default", replace(default, weights={n: -w for n, w in default.weights.items()}))
    assert right() < 20


def test_the_lexicon(real, data, monkeypatch):
    folder = data / "wind-energy"
    for lang in ("en", "de"):
        api.ingest_corpus(real, lang, folder / f"wind-energy.{lang}.tar.xz", lang=lang)
    gold, settings = folder / "gold.multiword.en-de.tsv", api.Extraction("en", "de", dictionary="ding", min_count=10)

    def mrr():
        api.extract_lexicon(real, "l", settings, hold_out=gold, replace=True)
        return api.score_lexicon(real, "l", gold)["mrr"]

    floor = 0.33
    assert mrr() > floor
    monkeypatch.setattr(combined, "_PART_WEIGHTS", (0, 0, 0, 0))
    assert mrr() < floor


def test_the_tagger(store, data, tmp_path, monkeypatch):
    more = [data / "monolingual/wikinews.de.txt.xz"]  # so that the network tags
    lemmas, classes, pronouns = accuracy(store, data, tmp_path, "fast", more)
    assert (lemmas > 96.7, classes > 91.4, pronouns > 85) == (True, True, True)
    monkeypatch.setattr(shipped_network("de"), "clue_ids", {})
    assert accuracy(store, data, tmp_path, "fast", more)[1] < 91.4


def test_the_terms_of_a_document(data):
    gold = {line.split("\t")[0] for line in (data / "terms/acter-wind.en.terms.tsv").read_text().splitlines()}
    rows = api.terms(None, data / "terms/acter-wind.en.tar.xz", lang="en", limit=0)
    hits = [any(form.lower() in gold for form in row["forms"]) for row in rows]
    assert sum(hits[: len(gold)]) > 0.35 * len(gold) > sum(hits[-len(gold) :])
