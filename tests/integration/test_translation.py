import unicodedata
from math import log

import numpy as np
import pytest

from glossbase.api import (
    GlossbaseError,
    Settings,
    SpaceSettings,
    gloss,
    ingest_gold,
    list_objects,
    predict,
    run_sql,
    score,
    train_em,
    train_lm,
    train_vectors,
    translate,
    tune,
)
from glossbase.evaluate.runs import grid
from glossbase.schema.methods import METHODS
from glossbase.store import objects
from glossbase.train import space_index, spaces
from glossbase.train.space_settings import MEASURES, WEIGHTINGS
from tests.messages import refused

SPACE_METHODS = [name for name, method in METHODS.items() if method.space]
RIVER, MONEY = (
    "We sat on the [bank] of the river and watched the boats.",
    "The [bank] gave the customer money and a loan.",
)


def words(store, sentence, **settings):
    return [row["translation"] for row in translate(store, sentence, Settings(**settings))]


def answers(store, run):
    return store.rows(
        "SELECT item, instance, rank, translation, score FROM prediction_text WHERE run = %s ORDER BY 1, 2, 3", [run]
    )


@pytest.mark.parametrize("method", ["default", "bayes", *SPACE_METHODS])
def test_context_decides(sample, method):
    settings = {"method": method, "neighbours": 3} if method == "mbl" else {"method": method}
    assert [words(sample, sentence, **settings)[0] for sentence in (RIVER, MONEY)] == ["Ufer", "Bank"]


@pytest.mark.parametrize(
    "space",
    [
        *(SpaceSettings(measure=measure) for measure in MEASURES),
        *(SpaceSettings(weighting=weighting) for weighting in WEIGHTINGS),
        SpaceSettings(centroids=True),
        SpaceSettings(window=4, by="form"),
    ],
)
def test_context_decides_under_every_space_option(sample, space):
    assert [words(sample, sentence, method="vsm", space=space)[0] for sentence in (RIVER, MONEY)] == ["Ufer", "Bank"]


def test_answers_come_with_evidence_and_an_example(sample):
    rows = translate(sample, RIVER)
    assert 0.8 < sum(row["score"] for row in rows) < 1
    assert {"river", "boats"} <= set(rows[0]["evidence"])
    assert "Ufer" in rows[0]["example"]
    assert "Fluss" in rows[0]["example"]


@pytest.fixture
def tiny(store, add_corpus, add_dictionary):
    add_corpus(store, "c", "Ufer Fluss\n" * 3 + "Bank Geld\n" * 6 + "Bank Fluss Geld Geld\n" + "Banken\n" * 18)
    add_dictionary(store, "d", "bank\tUfer\nbank\tBank\nbench\tBank\nriver\tFluss\nmoney\tGeld\n")
    return store


def test_bayes_by_hand(tiny):
    smoothing, river = 40 / 20, 4 / 40

    def logit(frequency, backward, beside_river, context_tokens):
        ratio = (beside_river / river + smoothing) / (context_tokens + smoothing)
        return 0.5 * log(frequency + 0.5) + log(backward + 0.01) + log(0.5 + 0.5 * ratio) / 2**0.5

    scores = {row["translation"]: row["score"] for row in translate(tiny, "[bank] of river", Settings(method="bayes"))}
    assert log(scores["Ufer"] / scores["Bank"]) == pytest.approx(logit(3, 1, 3, 3) - logit(25, 0.5, 1, 9), abs=1e-5)


@pytest.mark.parametrize(("by", "count"), [("lemma", 25), ("form", 7)])
def test_frequency_by_lemma_and_by_form(tiny, by, count):
    best = translate(tiny, "bank", Settings(method="frequency", space=SpaceSettings(by=by)))[0]
    assert (best["translation"], best["score"]) == ("Bank", pytest.approx((count + 0.5) / (count + 4)))


@pytest.mark.parametrize(
    ("measure", "distance"),
    [
        ("cosine", -0.5),
        ("dice", -0.5),
        ("jaccard", -1 / 3),
        ("cityblock", 1),
        ("euclidean", 1),
    ],
)
def test_measures_by_hand(tiny, measure, distance):
    rows = translate(tiny, "[bank] river money", Settings(method="vsm", space=SpaceSettings(measure=measure)))
    assert -rows[1]["score"] == pytest.approx(distance, abs=1e-5)  # Fluss and Geld against Ufer and Fluss


def test_a_vote_can_overrule_the_nearest_sample(tiny, add_corpus):
    add_corpus(tiny, "c", "Ufer Fluss\n" + "Bank Fluss Geld\n" * 3 + "Ufer Geld\n" * 5, replace=True)
    assert words(tiny, "[bank] river", method="vsm")[0] == "Ufer"
    rows = translate(tiny, "[bank] river", Settings(method="vsm", neighbours=10))
    assert [(row["translation"], row["score"]) for row in rows] == [("Bank", 0.75), ("Ufer", 0.25)]  # no river, no vote


def test_samples_are_seeded_and_capped(tiny):
    query = "SELECT sentence_id FROM samples(object_id('corpus', 'c'), 'bank', 5, %s)"
    first, again, other = (tiny.column(query, [seed]) for seed in (1, 1, 2))
    assert first == again != other
    assert len(first) == 5


def test_a_space_is_built_once_and_sized(tiny):
    for _ in range(2):
        words(tiny, RIVER, method="vsm")
    [size] = tiny.rows("SELECT samples, features, density FROM space_size")
    assert size == {"samples": 28, "features": 3, "density": pytest.approx(100 * 14 / 84)}


@pytest.fixture
def random_space(store, add_corpus):
    draw = np.random.default_rng(0)
    lines = [[draw.choice(["Bank", "Ufer"]), *(f"Wort{n}" for n in draw.integers(60, size=4))] for _ in range(3000)]
    corpus = add_corpus(store, "c", "".join(" ".join(line) + "\n" for line in lines))

    def build(method, **options):
        settings = SpaceSettings(**options).for_method(method)
        return spaces.space_for(store, corpus, "bank", ["bank", "ufer"], method, settings)

    return build


def test_cells_find_the_neighbours_among_few_of_the_samples(store, random_space, monkeypatch):
    monkeypatch.setattr(space_index, "CELLS_FROM", 100)
    space = random_space("rp", dimensions=8, approximate=True)
    query = "SELECT sentence_id FROM nearest_samples(%s, %s::sparsevec, %s, %s)"
    found = 0
    for vector in store.column("SELECT dense::sparsevec::text FROM space_sample ORDER BY sentence_id LIMIT 20"):
        probed, exact = (
            store.column(query, [space.id, vector, 3000, False]),
            store.column(query, [space.id, vector, 10, True]),
        )
        assert len(probed) < 1500
        found += len(set(probed[:10]) & set(exact))
    assert found >= 190


@pytest.mark.parametrize("method", ["tfidf", "mbl"])
def test_postings_equal_a_scan_of_the_vectors(store, random_space, method):
    space = random_space(method)
    for vector in store.column("SELECT sparse::text FROM space_sample ORDER BY sentence_id LIMIT 5"):
        ours, scanned = (
            {(row["candidate"], row["sentence_id"]): row["distance"] for row in store.rows(query, [space.id, vector])}
            for query in (
                "SELECT * FROM nearest_samples(%s, %s::sparsevec, 3000)",
                "SELECT * FROM (SELECT * FROM space_sample WHERE space_id = %s) s,"
                " LATERAL (SELECT sparse <#> %s::sparsevec AS distance) d WHERE distance < 0",
            )
        )
        assert 100 < len(ours) < 2000
        assert ours == pytest.approx(scanned, rel=1e-5, abs=0)


@pytest.mark.parametrize("method", ["default", "bayes", "lsi"])
def test_gaps_are_explained(sample, add_dictionary, caplog, method):
    add_dictionary(sample, "more", "bank\tBöschung\n")
    settings = {"dictionaries": ["demo", "more"], "method": method}
    assert words(sample, "a [zyzzyva] here", **settings) == []
    assert "no entry for 'zyzzyva'" in caplog.text
    assert {"Bank", "Ufer", "Böschung"} <= set(words(sample, "the [bank]", **settings))
    assert "order is that of the prior" in caplog.text
    assert "Not in the corpus, and so ranked without context: Böschung" in caplog.text


@pytest.mark.parametrize(("min_count", "backs_off"), [(1, False), (1000, True)])
def test_a_space_says_when_the_context_is_outside_it(sample, caplog, min_count, backs_off):
    words(sample, "the river [bank]", method="vsm", space=SpaceSettings(min_count=min_count, max_share=1))
    assert ("No word of the context is frequent enough" in caplog.text) == backs_off


def test_phrases_inflections_and_decomposed_queries(sample, add_corpus, caplog):
    assert words(sample, "Two [central banks] fear inflation")[0] == "Zentralbank"
    assert words(sample, "The queen's [COACHES] and horses")[0] == "Kutsche"
    assert words(sample, "the [steep bank] of a river")[0] == "Ufer"
    assert "No entry for 'steep bank'" in caplog.text
    add_corpus(sample, "english", "the queen waves", lang="en")
    assert words(sample, unicodedata.normalize("NFD", "die [Königin]"), corpus="english") == ["queen"]


def test_a_word_is_looked_up_as_the_dictionary_spells_it(sample, add_dictionary):
    add_dictionary(sample, "d", "give up\taufgeben\nleft wing\tLinke\nleave wing\tfalsch\netc.\tusw.\nqueen\tKönigin\n")
    for sentence, translation in {
        "she [gave up] smoking": "aufgeben",
        "the [left wing] won": "Linke",
        "pears [etc.] are fruit": "usw.",
        "the [queen's] horses": "Königin",
    }.items():
        assert words(sample, sentence, dictionaries=["d"])[0] == translation


def test_a_compound_with_a_meaning_of_its_own_is_not_generated(store, add_corpus, add_dictionary):
    add_corpus(store, "c", "Mahl Essen Zeit Mahlzeit Essenszeit\n")
    add_dictionary(store, "d", "dinner\tMahl\ndinner\tEssen\ntime\tZeit\nmeal\tMahlzeit\n")
    assert set(words(store, "dinner [time]", generate=["compound"])) == {"Zeit", "Essenszeit"}


def test_generated_candidates_show_their_origin(store, add_corpus, add_dictionary):
    nouns = "Arbeit Schaffung Arbeitsschaffung Stelle Beruf Job Traumberuf Abbau Suche Jobbörse Prüfung Arbeitsamt"
    add_corpus(store, "c", "".join(f"{noun}\tNN\t{noun}\n\n" for noun in nouns.split()) * 5, input_format="vertical")
    add_dictionary(
        store,
        "d",
        "Arbeit {f} :: job; work\nBeruf {m} :: work\nSchaffung {f} :: creation\n"
        "Stellenabbau {m} :: job losses\nStellensuche {f} :: job search\n"
        "Abbau {m} :: losses\nSuche {f} :: search\nTraumberuf {m} :: dream job\nJobbörse {f} :: job fair\n"
        "prüfen {vt} :: to job\n",
    )

    def origins(sentence, **settings):
        return {
            row["translation"]: row["origin"]
            for row in translate(store, sentence, Settings(**settings), pos="noun", limit=20)
        }

    assert origins("[job] creation") == {
        "Arbeit": "dictionary",
        "Arbeitsschaffung": "compound",
        "Stelle": "phrases",
        "Beruf": "synonym",
        "Traumberuf": "narrower",
        "Job": "spelling",
    }
    assert next(iter(origins("a [job] fair").items())) == ("Jobbörse", "phrase")
    assert origins("[job] creation", generate=["compound"]).keys() == {"Arbeit", "Arbeitsschaffung"}
    assert next(iter(origins("[job creation] now"))) == "Arbeitsschaffung"
    assert [row["translation"] for row in translate(store, "we will [job] it", pos="verb")] == ["prüfen"]
    assert origins("a [side-job]")["Arbeit"] == "ending"


def test_a_glossary_outranks_the_dictionary(sample, add_dictionary):
    add_dictionary(sample, "own", "bank\tGestade\n")
    for method in ("default", "bayes", "vsm"):
        assert words(sample, RIVER, glossaries=["own"], method=method)[:2] == ["Gestade", "Ufer"]


def test_vectors_suggest_words_for_one_without_an_entry(store, add_corpus, add_dictionary):
    add_corpus(store, "c", "Fluss Ufer Boot\nGeld Kredit Zins\n" * 2000)
    add_dictionary(store, "d", "river\tFluss\nboat\tBoot\n")
    train_vectors(store, "v", dimensions=8, processes=1)
    rows = translate(store, "a boat by the river [verge]", limit=3)
    assert {(row["translation"], row["origin"]) for row in rows} == {
        ("Fluss", "context"),
        ("Ufer", "context"),
        ("Boot", "context"),
    }


def test_the_language_model_reads_the_neighbours(tiny):
    with refused(GlossbaseError, "lm train"):
        words(tiny, "[bank] river", method="lm")
    train_lm(tiny, "lm")
    assert [words(tiny, f"[bank] {word}", method="lm")[0] for word in ("river", "money")] == ["Ufer", "Bank"]


def test_em_learns_the_sense_that_the_source_text_has(tiny, add_corpus):
    for name, text in (("shore", "bank river\n"), ("finance", "bank money\n")):
        add_corpus(tiny, name, text * 50 + "bench money\n", lang="en")
        train_em(tiny, name, source=name, target="c", dictionary="d")
    assert [words(tiny, "bank", corpus="c", dictionaries=[name], method="em")[0] for name in ("shore", "finance")] == [
        "Ufer",
        "Bank",
    ]


def test_plain_sql_translates_read_only_and_without_a_search_path(sample):
    sample.execute("SET search_path = pg_catalog")
    _, rows = run_sql(sample, f"SELECT * FROM glossbase.translate_word('{RIVER}', 'demo', 'demo')")
    assert rows[0]["translation"] == "Ufer"
    assert sample.value("SELECT count(*) FROM glossbase.profile") == 0


@pytest.mark.parametrize("method", ["default", "vsm"])
def test_gold_candidates_do_not_depend_on_votes(sample, write, method):
    for name, text in (
        ("a", "bank.n.de 1 :: Bank 4;\nbank.n.de 2 :: Ufer 4;Kutsche 1;"),
        ("b", "bank.n.de 3 :: Kutsche 9;Ufer 0;Bank 1;"),
    ):
        ingest_gold(sample, name, write(name, text), task="demo")
        predict(sample, "demo", name, Settings(method=method, candidates=f"gold:{name}"))
    assert answers(sample, "a") == answers(sample, "b")
    assert {row["translation"] for row in answers(sample, "a")} == {"Bank", "Ufer", "Kutsche"}


def test_a_run_records_its_settings_and_needs_no_gold(sample):
    objects.drop(sample, "gold", "demo")
    predict(sample, "demo", "one", connections=1)
    predict(sample, "demo", "two", connections=2)
    assert answers(sample, "one") == answers(sample, "two")
    run = list_objects(sample, "run")[0]
    assert (run["settings"]["candidates"], run["inputs"]) == (
        "dictionary",
        ["corpus demo", "dictionary demo", "task demo"],
    )


def test_cross_validation_never_sees_a_words_own_votes(sample, write):
    from glossbase.sample import FOLDER

    ingest_gold(
        sample, "other", write("gold", (FOLDER / "made-up.gold").read_text().replace("Ufer 4", "Bank 9")), task="demo"
    )
    weights = [tune(sample, gold, task="demo", gold=gold, run=gold).summary["weights"] for gold in ("demo", "other")]
    first, second = ([row for row in answers(sample, run) if row["item"] == "bank.n"] for run in ("demo", "other"))
    assert first == second
    assert weights[0]["context"] > weights[1]["context"] > 0
    predict(sample, "demo", "tuned", Settings(ranker="demo"))
    assert score(sample, "tuned", "demo", metrics=["best"])[-1]["recall"] > 60


def test_grid_names_each_combination():
    runs = grid("g", Settings(), {"method": ["rp", "lsi"], "dimensions": ["5"]})
    assert [(name, settings.method, settings.space.dimensions) for name, settings in runs] == [
        ("g-rp-5", "rp", 5),
        ("g-lsi-5", "lsi", 5),
    ]


@pytest.mark.parametrize("tagger", ["spacy", "fast"])
def test_gloss(sample, tagger):
    rows = gloss(sample, "The horses pull the coach to the bank of a river.", tagger=tagger)
    assert [row["translation"] for row in rows if row["translation"]] == ["Pferd", "ziehen", "Kutsche", "Ufer", "Fluss"]
    assert "Bank" in rows[7]["alternatives"]


def test_a_noun_is_not_shown_by_the_verb_that_is_spelt_like_it(store, add_corpus, add_dictionary):
    text = "wagen\tVVINF\twagen\nMut\tNN\tMut\n\n" * 5 + "Wagen\tNN\tWagen\nRad\tNN\tRad\n"
    add_corpus(store, "c", text, input_format="vertical")
    add_dictionary(store, "d", "car\tWagen\ncourage\tMut\n")
    [row] = translate(store, "[car] courage")
    assert (row["frequency"], row["evidence"], row["example"]) == (1, [], "Wagen Rad")
