import sys

import pytest

from benchmarks.playground import load_bilingual, write_texts
from glossbase.api import (
    Extraction,
    Filters,
    GlossbaseError,
    Settings,
    align,
    compare_lexicons,
    export_lexicon,
    extract_lexicon,
    import_alignment,
    induce_senses,
    ingest_dictionary,
    ingest_parallel,
    lexicon_report,
    list_objects,
    review,
    save_as_dictionary,
    score_lexicon,
    show_lexicon,
    show_senses,
    translate,
)
from glossbase.evaluate.alignments import score_alignment
from glossbase.evaluate.lexicons import sweep_lexicon
from glossbase.store.objects import drop
from glossbase.train.lexicon.inputs import METHODS
from glossbase.train.lexicon.inspection import lexicon_features
from tests.messages import refused

UNTAGGED = {"source": "en", "target": "de", "input_format": "tokenized", "source_model": "none", "target_model": "none"}
GOLD = "fever\tFieber\nsaddle\tSattel\n"


@pytest.fixture
def bilingual(store, tmp_path):
    load_bilingual(store, tmp_path)
    return store


def settings(**options):
    return Extraction("en", "de", **{"senses": "senses", "min_count": 5} | options)


def pairs(store, dictionary):
    return {
        (row["source"], row["target"])
        for row in store.rows("SELECT * FROM dictionary_entry WHERE dictionary = %s AND lang = 'en'", [dictionary])
    }


def test_senses_group_translations_by_their_contexts(bilingual):
    senses = {frozenset(row["translations"]): row["features"] for row in show_senses(bilingual, "senses", "Banks")}
    assert senses.keys() == {frozenset({"Bank", "Kasse"}), frozenset({"Ufer"})}
    assert set(senses[frozenset({"Ufer"})]) == {"river", "boat", "swim", "wet"}
    assert translate(bilingual, "a boat by the river [bank]", Settings("de", ["senses"]))[0]["translation"] == "Ufer"


def test_each_filter_can_be_set(store, write):
    rows = [("the dog", "der Hund", "1-1", "1-1")] * 11 + [("the dog", "der Köter", "1-1", "1-1")] * 10
    rows += [("the dog", "er bellt", "1-1", "1-1")] * 11 + [("the dog", "das Tier", "1-1", "")] * 11
    files = [
        write(name, "".join(row[i] + "\n" for row in rows))
        for i, name in enumerate(("a.en", "a.de", "forward", "reverse"))
    ]
    ingest_parallel(store, "p", files[:2], source="en", target="de", input_format="tokenized")
    import_alignment(store, "p", *files[2:])

    def found(**options):
        induce_senses(store, "s", filters=Filters(**options), replace=True)
        return {target for _, target in pairs(store, "s")}

    assert found() == {"Hund"}
    assert found(min_count=10) == {"Hund", "Köter"}
    assert found(min_count=10, min_score=0.25) == {"Hund"}
    assert found(same_pos=False) == {"Hund", "bellen"}
    assert found(both_directions=False) == {"Hund", "Tier"}


def test_imported_links_are_checked_and_scored(store, write):
    ingest_parallel(store, "p", [write("a.en", "a b\n\nc d\n"), write("a.de", "x y\nleer\nz w\n")], **UNTAGGED)
    for links, message in [
        ("0-0\n", "has 1 lines"),
        ("0-0\n\n0-2\n", "line 3: a link lies outside"),
        ("0:0\n\n\n", "line 1: expected links"),
    ]:
        with refused(GlossbaseError, message):
            import_alignment(store, "p", write("links", links))
    import_alignment(store, "p", write("forward", "0-0 1-1\n\n0-1\n"), write("reverse", "0-0\n\n0-0\n"))
    rates = {
        row["links"]: row["error_rate"]
        for row in score_alignment(store, "p", write("gold", "a b\tx y\t0-0 1-1\n\n0-0\n"))
    }
    assert rates == pytest.approx(
        {"forward": 1 - 4 / 6, "reverse": 1 - 4 / 5, "intersection": 1 - 2 / 4, "union": 1 - 6 / 7}
    )


def test_eflomal_aligns_on_demand(store, tmp_path, monkeypatch, caplog):
    write_texts(tmp_path)
    ingest_parallel(store, "p", [tmp_path / "parallel.en", tmp_path / "parallel.de"], **UNTAGGED)
    with monkeypatch.context() as without:
        without.setitem(sys.modules, "eflomal", None)
        with pytest.raises(GlossbaseError, match=r"\[align\]"):
            align(store, "p")
    induce_senses(store, "s")
    assert "without the part-of-speech filter" in caplog.text
    assert {("river", "Fluss"), ("doctor", "Arzt")} <= pairs(store, "s")
    assert max(row["error_rate"] for row in score_alignment(store, "p", tmp_path / "links")) < 0.1


@pytest.mark.parametrize(
    "options",
    [*({"method": method} for method in METHODS), {"method": "cl-n", "second_order": True, "source_idf": "pairs.en"}],
)
def test_held_out_words_are_found(bilingual, write, options):
    gold = write("gold.tsv", GOLD)
    extract_lexicon(bilingual, "l", settings(**options), hold_out=gold)
    assert score_lexicon(bilingual, "l", gold)["mrr"] == 1


@pytest.mark.parametrize("method", ["default", "mf"])
def test_holding_out_equals_a_seed_without_the_words(bilingual, add_dictionary, write, method):
    rest = "hot\theiß\nsick\tkrank\ndoctor\tArzt\nride\treiten\nsoft\tweich\n"
    add_dictionary(bilingual, "all", rest + "fever\tPferd\nsaddle\tGeld\n")
    add_dictionary(bilingual, "rest", rest)
    extract_lexicon(
        bilingual, "held", settings(senses=None, dictionary="all", method=method), hold_out=write("gold.tsv", GOLD)
    )
    extract_lexicon(bilingual, "never", settings(senses=None, dictionary="rest", method=method))
    assert show_lexicon(bilingual, "held") == show_lexicon(bilingual, "never")


def test_dice_by_hand(store, add_corpus, add_dictionary):
    add_corpus(store, "en", "dog bone\ndog bone tail\nsky\nsun\n", lang="en")
    add_corpus(store, "de", "Hund Knochen\nHund Fell\nHimmel\nSonne\n")
    add_dictionary(store, "d", "bone\tKnochen\n")
    extract_lexicon(store, "l", Extraction("en", "de", dictionary="d", method="mf", min_count=1, min_weight=0))
    # In units of ln 2: dog has bone 2/3 x 1; Hund has Knochen 1/2 x 2 and Fell 1/2 x 2.
    [entry] = show_lexicon(store, "l", "dog")
    assert (entry["target"], entry["score"], entry["shared_contexts"]) == (
        "Hund",
        pytest.approx(2 * (2 / 3) / (2 / 3 + 2)),
        ["Knochen"],
    )
    assert (entry["source_frequency"], entry["source_example"], entry["target_example"]) == (
        2,
        "dog bone tail",
        "Hund Knochen",
    )


def test_features_are_disambiguated_by_their_vector(bilingual):
    chosen = {
        word: next(
            row["chosen"]
            for row in lexicon_features(bilingual, word, settings(method="mf"))
            if row["feature"] == "bank"
        )
        for word in ("boat", "coin")
    }
    assert (chosen["boat"], set(chosen["coin"])) == (["Ufer"], {"Bank", "Kasse"})


def test_a_phrase_finds_its_compound(store, add_corpus, add_dictionary):
    def text(term, parts, others):
        filler = "".join(f"wort{n}\n" for n in range(400))
        return "".join(f"{term} x{n}\n{parts[n % 2]} y{n}\n{others[n % 2]} z{n}\n" for n in range(10)) + filler

    add_corpus(store, "en", text("blood pressure", ["blood", "pressure"], ["sugar", "heart"]), lang="en")
    add_corpus(store, "de", text("Blutdruck", ["Blut", "Druck"], ["Zucker", "Herz"]))
    add_dictionary(store, "d", "blood\tBlut\npressure\tDruck\n")
    extract_lexicon(store, "l", Extraction("en", "de", dictionary="d", min_count=5))
    assert show_lexicon(store, "l", "Blood pressures")[0]["target"] == "Blutdruck"


def test_scores_count_an_unranked_term_as_a_miss(bilingual, write):
    extract_lexicon(bilingual, "l", settings())
    third = show_lexicon(bilingual, "l", "river")[2]["target"]
    gold = write("gold.csv", f"English;German\nFever;FIEBER\nriver;{third}\nriver;Nichts\nmoon;Mond\nhorse;Nichts\n")
    expected = {
        "lexicon": "l",
        "terms": 4,
        "mrr": (1 + 1 / 3) / 4,
        "p_at_1": 0.25,
        "p_at_5": 0.5,
        "p_at_10": 0.5,
        "coverage": 0.75,
    }
    assert score_lexicon(bilingual, "l", gold) == pytest.approx(expected)
    assert compare_lexicons(bilingual, "l", "l", gold)["p"] == 1
    page = lexicon_report(bilingual, ["l"], gold)
    assert page.index("<b>moon</b>") < page.index("<b>river</b>") < page.index("<b>fever</b>")


def test_sweep_stores_nothing(bilingual, write):
    rows = sweep_lexicon(bilingual, settings(), write("gold.tsv", GOLD), [0, 0.01], hold_out=True)
    assert [row["mrr"] for row in rows] == [1] * 10
    assert not list_objects(bilingual, "lexicon")


def test_decisions_survive_and_join_the_seed(bilingual, add_dictionary):
    add_dictionary(bilingual, "d", "sick\tkrank\n")
    options = settings(senses=None, dictionary="d", method="mf")
    extract_lexicon(bilingual, "l", options)
    assert "river" not in {row["source"] for row in show_lexicon(bilingual, "l")}
    review(bilingual, "l", "boats", ["Boot"], "accepted")
    review(bilingual, "l", "fever", ["Arzt"], "rejected")
    extract_lexicon(bilingual, "l", options, replace=True)
    decided = {
        (row["source"], row["target"], row["status"])
        for row in show_lexicon(bilingual, "l")
        if row["status"] != "proposed"
    }
    assert decided == {("boat", "Boot", "accepted"), ("fever", "Arzt", "rejected")}
    assert show_lexicon(bilingual, "l", "river")[0]["shared_contexts"] == ["Boot"]


@pytest.mark.parametrize("name", ["out.tsv", "out.tbx"])
def test_exports_load_as_the_saved_dictionary(bilingual, tmp_path, name):
    extract_lexicon(bilingual, "l", settings())
    review(bilingual, "l", "river", ["=Strom & <Bach>"], "accepted")
    review(bilingual, "l", "fever", ["Fieber"], "forbidden")
    export_lexicon(bilingual, "l", tmp_path / name, top=1)
    assert "Fieber" in (tmp_path / name).read_text()
    assert "\t=" not in (tmp_path / name).read_text()
    ingest_dictionary(bilingual, "file", tmp_path / name, source="en", target="de")
    save_as_dictionary(bilingual, "l", "saved")
    saved = pairs(bilingual, "saved")
    assert saved == pairs(bilingual, "file")
    assert {("river", "=Strom & <Bach>"), ("horse", "Pferd")} <= saved
    assert not {("fever", "Fieber"), ("river", "Fluss")} & saved


def test_decisions_are_dropped_only_when_asked_for_by_name(bilingual):
    extract_lexicon(bilingual, "l", settings())
    review(bilingual, "l", "fever", ["Fieber", "Hitze"], "accepted")
    for kind, name in (("lexicon", "l"), ("corpus", "en")):
        with refused(GlossbaseError, r"lexicon 'l' holds 2 review decisions.*--with-decisions"):
            drop(bilingual, kind, name, cascade=True)
    drop(bilingual, "lexicon", "l", with_decisions=True)
    assert not list_objects(bilingual, "lexicon")


def test_a_saved_dictionary_follows_later_decisions(bilingual):
    def proposed():
        return [row["translation"] for row in translate(bilingual, "fever", Settings("de", ["saved", "senses"]))]

    extract_lexicon(bilingual, "l", settings())
    save_as_dictionary(bilingual, "l", "saved")
    before = pairs(bilingual, "saved")
    assert proposed()[0] == "Fieber"
    review(bilingual, "l", "fever", ["Fieber"], "rejected")
    assert "Fieber" in proposed()  # the other dictionary's
    assert ("fever", "Fieber") not in pairs(bilingual, "saved")
    review(bilingual, "l", "fever", ["Fieber"], "forbidden")
    assert "Fieber" not in proposed()
    review(bilingual, "l", "fever", ["Fieber"], "proposed")
    assert (proposed()[0], pairs(bilingual, "saved")) == ("Fieber", before)


def test_a_lexicon_is_not_saved_over_its_own_seed(bilingual, add_dictionary):
    add_dictionary(bilingual, "d", "sick\tkrank\n")
    extract_lexicon(bilingual, "l", settings(senses=None, dictionary="d"))
    with pytest.raises(GlossbaseError, match="cannot be replaced by something made from it"):
        save_as_dictionary(bilingual, "l", "d", replace=True)
