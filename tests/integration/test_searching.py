"""Tags in context, and the questions that follow a concordance."""

import pytest

from glossbase import api
from tests.messages import refused

TEXT = """Die Frau, die dort steht, fängt morgen an. Ihre Liebe zu Hunden ist groß.
Wir kaufen z. B. Äpfel am 3. Mai. Schreiben Sie an info@example.org oder prüfen Sie Ein- und Ausgang.
"""
YEARS = "".join(
    f'{{"text": "{text}", "year": {year}}}\n'
    for year, text in ((1999, "ein Hund bellt"), (2005, "ein Hund und ein Hund"), (2020, "eine Katze"))
)


@pytest.fixture
def years(store, write):
    api.ingest_corpus(store, "c", write("c.jsonl", YEARS), lang="de", spacy_model="none")
    return store


def forms(store, query, **options):
    return [row["match"] for row in api.kwic(store, query, **options)]


@pytest.mark.parametrize("repeats", [1, 1400], ids=["by spaCy", "by the network"])
def test_tags_follow_the_context(store, write, repeats):
    corpus = api.ingest_corpus(store, "c", write("c.txt", TEXT * repeats), lang="de")
    assert corpus.summary["sentences"] == 4 * repeats
    queries = (
        '[word="die" & pos="PRON"]',
        '[lemma="anfangen"]',
        '[lemma="Liebe"]',
        '[word="zu" & pos="ADP"]',
        '"3\\."',
        '".*@.*"',
        '"Ein-"',
    )
    assert [api.count_matches(store, query) for query in queries] == [repeats] * len(queries)


def test_retagging_gives_an_untagged_corpus_its_tags(store, write):
    api.ingest_corpus(store, "c", write("c.txt", TEXT), lang="de", spacy_model="none")
    with refused(api.BadInput, "retag"):
        api.kwic(store, '[pos="NOUN"]')
    api.retag(store, "c", spacy_model="de_core_news_sm")
    assert forms(store, '[lemma="Hund" & pos="NOUN"]') == ["Hunden"]


@pytest.mark.parametrize(
    ("condition", "count"),
    [
        ("year=2005", 2),
        ("year=1999,2005", 3),
        ("year=2*", 2),
        ("year=1990..2000", 1),
        ("year>=2005", 2),
        ("year!=2005", 1),
    ],
)
def test_subcorpora(years, condition, count):
    assert api.count_matches(years, "Hund", where=api.conditions([condition])) == count


def test_an_empty_subcorpus_names_the_values(years):
    with pytest.raises(api.NotFound, match="year is one of 1999, 2005, 2020"):
        api.kwic(years, "Hund", where={"year": "1800"})


def test_frequencies_of_matches_lead_to_their_lines(years):
    by_year = api.freq(years, query="Hund", by="year")
    assert [(row["item"], row["count"], round(row["per_million"])) for row in by_year[:2]] == [
        ("2005", 2, 400_000),
        ("1999", 1, 333_333),
    ]
    for query, by in (('"eine?" @[]', "form"), ("ein*", "form"), ("", "lemma"), ('"ein" []', "form")):
        for row in api.freq(years, query=query or None, by=by):
            assert api.count_matches(years, api.lines_of_item(years, query, by, row["item"])["query"]) == row["count"]
    assert forms(years, api.lines_of_collocate(years, "Hund", "bellen")["query"]) == ["Hund bellt"]


def test_wildcards_work_and_broken_cql_is_no_empty_result(years):
    assert forms(years, "Kat*") == ["Katze"]
    for query in ('[word="Hund"', "[word=Hund]", 'lemma="Hund"'):
        with pytest.raises(api.BadInput, match=r"\^"):
            api.kwic(years, query)
    with refused(api.BadInput, "kwic --sql"):
        years.rows("""SELECT * FROM matches('c', '[word="Hund"]')""")


def test_context_sketch_and_similar(sample):
    [line] = api.kwic(sample, "goldene Kutsche", context=1)
    assert len(line["left"] + line["right"]) > len(api.kwic(sample, "goldene Kutsche", context=0)[0]["right"]) + 30
    rows = api.sketch(sample, "Kutsche", min_count=1)
    assert {row["collocate"] for row in rows if row["relation"] == "adjective"} == {"golden", "alt"}
    assert all(api.count_matches(sample, row["query"]) == row["count"] for row in rows)
    near = api.similar(sample, "Kutsche", limit=3)
    assert len(near) == 3
    assert near[0]["similarity"] >= near[2]["similarity"]


def test_a_file_is_scored_as_sql_scores_it(sample, cli, write):
    api.train_lm(sample, "m", corpus="demo")
    sentences = ["Der Bus fährt ab .", "Unbekannte Wörter am Ufer"]
    rows = cli.json("lm", "score", "m", write("s.txt", "\n".join(sentences)))
    assert [row["logp"] for row in rows] == pytest.approx(
        [sample.value("SELECT lm_logp('m', %s)", [s]) for s in sentences], abs=1e-4
    )
