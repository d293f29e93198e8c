"""`translate`, `gloss`, `terms`, the pages and SQL are asked the same questions."""

import re

import pytest

from glossbase import api
from tests.acceptance.test_workbench import serving
from tests.integration.test_jobs import tmx

# A sentence, and where its first answer comes from.
QUESTIONS = {
    "We rested on the [bank] of the river and watched the boats.": ("Ufer", "dictionary"),
    "The team thanked its [coach] after the match.": ("Trainer", "dictionary"),
    "Replace the [gaskets] once a year.": ("Dichtring", "glossary"),
    "Nobody had bought a [ticket] for the train.": ("Billett", "glossary"),
    "The fitter tightened the [flange] by hand.": ("Flansch", "lexicon"),
    "We cleaned the [impeller] with water.": ("Laufrad", "memory"),
    "They tested the [river-water] last week.": ("Flusswasser", "parts"),
}
UNITS = [(f"The impeller {en}.", f"Das Laufrad {de}.") for en, de in (("turns", "läuft"), ("broke", "brach"))] * 2


@pytest.fixture
def acme(sample, write):
    api.create_project(sample, "acme", source="en", target="de", dictionaries=["demo"], corpora=["demo"])
    with sample.for_project("acme"):
        api.ingest_glossary(sample, "g", write("g.tsv", "gasket\tDichtring\nticket\tBillett\n"))
        api.ingest_parallel(sample, "m", write("m.tmx", tmx(UNITS)))
        api.terms(sample, write("old.txt", "The flange is loose."), save="l")
        api.review(sample, "l", "flange", ["Flansch"], "accepted")
        yield sample


def test_all_give_the_same_answer(acme, write, cli):
    with serving() as served:
        for sentence, (translation, origin) in QUESTIONS.items():
            word, text = re.search(r"\[(.*)\]", sentence)[1], re.sub(r"[][]", "", sentence)
            rows = api.translate(acme, sentence)
            assert (rows[0]["translation"], rows[0]["origin"]) == (translation, origin)
            ranked, score = [row["translation"] for row in rows], pytest.approx(rows[0]["score"])

            [glossed] = [row for row in api.gloss(acme, text) if row["word"] == word]
            assert ([glossed["translation"], *glossed["alternatives"]], glossed["score"]) == (ranked[:5], score)

            [term] = [row for row in api.terms(acme, write("new.txt", text), limit=0) if word in row["forms"]]
            assert term["translations"][0] == translation
            assert term["translations"] == [one for one in ranked if one in term["translations"]]

            asked = {"project": "acme", "sentence": sentence, "text": sentence}
            assert served.http.get("/api/translate", params=asked).json()["rows"] == rows
            page = served.http.get("/translate", params=asked).text
            assert re.findall(r'name="translation" value="([^"]+)"', page)[: len(ranked)] == ranked

            in_sql = cli.json("sql", f"SELECT * FROM translate_for('acme', '{sentence}', 'noun')")
            if origin == "parts":
                assert "puts no translation together from parts" in cli.err
            else:
                assert [row["translation"] for row in in_sql] == ranked


def test_a_caller_hands_the_ranking_candidates_and_features(acme):
    def ranked(sentence, *offers):
        rows = api.translate(acme, sentence, offers=offers, weights={"draft": 30})
        return [(row["translation"], row["origin"]) for row in rows]

    river, draft = "the [bank] of the river", {"draft": 1}
    assert ranked(river, api.Offer("Gestade", "draft", draft))[:2] == [("Gestade", "draft"), ("Ufer", "dictionary")]
    assert ranked(river, api.Offer("Bank", features=draft))[0] == ("Bank", "dictionary")
    assert ranked(river, api.Offer("Gestade", features=draft)) == ranked(river)
    assert ranked("a [ticket]", api.Offer("Karte", "draft", draft))[0] == ("Billett", "glossary")
    api.add_to_glossary(acme, "g", None, "bank", "Gestade", forbidden=True)
    assert ranked(river, api.Offer("Gestade", "draft", draft))[0] == ("Ufer", "dictionary")
