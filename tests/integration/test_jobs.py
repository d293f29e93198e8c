"""A translator's job: a document's terms, review in bulk, and the memory."""

import csv

import openpyxl
import pytest

from glossbase import api
from glossbase.lang.compounds import splits, usual_joining
from glossbase.train.lexicon.inputs import HeldOut

MANUAL = """The safety valve protects the boiler. Check each safety valve once a month.
If the safety valves are worn, replace the gasket. A worn gasket lets the boiler pressure fall.
The impeller drives the coolant through the boiler. Clean the impeller when the boiler pressure is low.
People often ask about the weather. The flange holds the gasket, and the flange needs no care.
"""
WORDS = "valve\tVentil\nsafety\tSicherheit\nboiler\tKessel\npressure\tDruck\ngasket\tDichtung\nimpeller\tFlügelrad\n"
PAIRS = [
    ("Close the valve before you start.", "Schließen Sie das Ventil vor dem Start."),
    ("The valve is open.", "Das Ventil ist offen."),
    ("Two valves leak.", "Zwei Ventile tropfen."),
    ("The heart has a valve.", "Das Herz hat eine Klappe."),
    ("A valve guards the lung.", "Eine Klappe schützt die Lunge."),
    ("Clean the impeller.", "Reinigen Sie das Laufrad."),
    ("The impeller turns.", "Das Laufrad dreht sich."),
    ("They buy green energy.", "Sie kaufen grüne Energie."),
    ("We sell green energy.", "Wir verkaufen grüne Energie."),
]


def xliff(pairs, source="en", target="de"):
    units = "".join(
        f'<trans-unit id="{n}"><source>{one}</source><target>{other}</target></trans-unit>'
        for n, (one, other) in enumerate(pairs)
    )
    head = f'<file original="a" source-language="{source}" target-language="{target}" datatype="plaintext">'
    return (
        f'<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">{head}<body>{units}</body></file></xliff>'
    )


def tmx(pairs):
    units = "".join(
        f'<tu creationdate="2024030{n}T080000Z"><tuv xml:lang="en"><seg>{en}</seg></tuv>'
        f'<tuv xml:lang="de"><seg>{de}</seg></tuv></tu>'
        for n, (en, de) in enumerate(pairs, 1)
    )
    return f'<tmx version="1.4"><header srclang="en"/><body>{units}</body></tmx>'


@pytest.fixture
def memory(store, write):
    file = write("old.tmx", tmx(PAIRS))
    api.ingest_parallel(store, "old", file, source="en", target="de", source_model="none", target_model="none")


@pytest.fixture
def job(store, write, add_dictionary):
    add_dictionary(store, "words", WORDS)
    api.terms(store, write("manual.txt", MANUAL), lang="en", target="de", save="job")
    return store


def decisions(store):
    return {
        (r["source"], r["target"]): r["status"] for r in api.show_lexicon(store, "job") if r["status"] != "proposed"
    }


def test_terms_need_no_store(cli, write, tmp_path):
    rows = cli.json("terms", write("manual.txt", MANUAL), "--lang", "en", "--limit", 7)
    by_term = {row["term"]: row for row in rows}
    assert {"gasket", "impeller", "boiler", "safety valve"} <= by_term.keys()
    assert not {"people", "weather", "month"} & by_term.keys()
    assert (by_term["safety valve"]["frequency"], by_term["safety valve"]["forms"]) == (
        3,
        ["safety valve", "safety valves"],
    )
    assert not (tmp_path / "home").exists()


def test_each_term_is_translated_from_the_best_source(store, memory, write, add_dictionary):
    add_dictionary(store, "words", WORDS)
    add_dictionary(store, "client", "gasket\tDichtring\n")
    settings = api.Settings(glossaries=["client"], memories=["old"])
    rows = api.terms(store, write("manual.txt", MANUAL), lang="en", target="de", settings=settings)
    found = {row["term"]: (row["translations"][:1], row["source"]) for row in rows}
    assert found["gasket"] == (["Dichtring"], "glossary")
    assert found["impeller"] == (["Laufrad"], "memory")
    assert found["boiler"] == (["Kessel"], "dictionary")
    assert found["safety valve"] == (["Sicherheitsventil"], "composition")
    assert found["flange"] == ([], "none")


def test_a_spreadsheet_comes_back_as_decisions(job, tmp_path):
    api.export_lexicon(job, "job", tmp_path / "job.xlsx")
    book = openpyxl.load_workbook(tmp_path / "job.xlsx")
    rows = {row[0].value: row for row in book.active.iter_rows()}
    rows["boiler"][3].value, rows["boiler"][4].value = "Yes", "as in the old manual"
    rows["gasket"][2].value = "Rejected"
    rows["impeller"][1].value = "Laufrad"
    rows["flange"][1].value = "Flansch"
    rows["valve"][4].value = "ask the client"
    book.active.append(["nozzle", "Düse"])
    book.save(tmp_path / "job.xlsx")
    api.terms(job, tmp_path / "manual.txt", lang="en", target="de", save="job", limit=3, replace=True)
    api.import_review(job, "job", tmp_path / "job.xlsx")
    assert decisions(job) == {
        ("boiler", "Kessel"): "accepted",
        ("gasket", "Dichtung"): "rejected",
        ("impeller", "Flügelrad"): "rejected",
        ("impeller", "Laufrad"): "accepted",
        ("flange", "Flansch"): "accepted",
        ("nozzle", "Düse"): "accepted",
    }
    notes = {row["source"]: row["note"] for row in api.show_lexicon(job, "job") if row["note"]}
    assert notes == {"boiler": "as in the old manual", "valve": "ask the client"}
    assert {row["target"] for row in api.show_lexicon(job, "job", status="rejected")} == {"Dichtung", "Flügelrad"}


@pytest.mark.parametrize(("word", "message"), [("no", "accepted elsewhere"), ("perhaps", "is unknown")])
def test_a_spreadsheet_overrules_nothing_in_silence(job, tmp_path, word, message):
    api.export_lexicon(job, "job", file := tmp_path / "job.csv")
    api.review(job, "job", "boiler", ["Kessel"], "accepted")
    assert api.import_review(job, "job", file) == []
    rows = list(csv.reader(file.read_text("utf-8-sig").splitlines()))
    for row in rows[1:]:
        row[3] = {"boiler": word, "gasket": "ok"}.get(row[0], "")
    with file.open("w", newline="") as out:
        csv.writer(out, delimiter=";").writerows([["My review"], [], *rows])
    with pytest.raises(api.BadInput, match=message):
        api.import_review(job, "job", file)
    assert decisions(job) == {("boiler", "Kessel"): "accepted"}


def test_the_memory_counts_translations_and_marks_both_sides(store, memory):
    rows = api.search_memory(store, "valve", pairs=1)
    assert [(row["translation"], row["count"]) for row in rows] == [("Ventil", 3), ("Klappe", 2)]
    assert [rows[0][key] for key in ("source", "target", "file")] == [
        "Two [valves] leak.",
        "Zwei [Ventile] tropfen.",
        "old.tmx",
    ]
    assert rows[0]["date"].startswith("2024-03-03")
    assert api.search_memory(store, "Laufrad")[0]["translation"] == "impeller"
    assert api.search_memory(store, "green energy")[0]["translation"].lower() == "grüne energie"


def test_fuzzy_matches(store, memory):
    [row] = api.search_memory(store, "Close the window before you start.")
    assert (row["match"], row["source"], row["instead"]) == (85, "Close the [valve] before you start.", ["window"])
    assert (row["target"], api.search_memory(store, PAIRS[0][0])[0]["match"]) == (PAIRS[0][1], 100)


def test_a_memory_is_evidence_only_when_asked(store, memory, add_corpus, add_dictionary):
    add_corpus(store, "text", "das Flügelrad dreht\ndas Ventil klemmt\ndie Klappe klemmt\n")
    add_dictionary(store, "words", WORDS + "valve\tKlappe\n")

    def first(sentence, *memories):
        return api.translate(store, sentence, api.Settings("text", memories=memories))[0]

    assert first("Oil the [impeller].")["translation"] == "Flügelrad"
    assert first("Oil the [impeller].", "old")["memory"] == "Clean the impeller. → Reinigen Sie das Laufrad."
    assert first("The [valve] of the heart or the lung", "old")["translation"] == "Klappe"
    assert first("Close the open [valve] before you start", "old")["translation"] == "Ventil"


def test_holding_out_hides_forms_variants_and_phrases():
    held = HeldOut([("rotor blade", "rotorblatt"), ("colour", "farbe")], "en")
    assert all(key in held for key in ("rotor blades", "rotor-blade", "rotorblade", "tip of a rotor blade", "colors"))
    assert not any(key in held for key in ("rotor", "blade", "blade rotor"))


def test_compounds_are_cut_and_joined_by_the_languages_rules():
    known = {"sicherheit", "ventil", "pale", "rotor"}.__contains__
    assert splits("sicherheitsventil", "de", known) == [["sicherheit", "ventil"]]
    assert splits("pale de rotor", "fr", known) == splits("pale d' un rotor", "fr", known) == [["rotor", "pale"]]
    assert splits("lack of vitamin a", "en", {"lack", "vitamin", "vitamin a"}.__contains__) == [["vitamin a", "lack"]]
    assert usual_joining([("rotor", "NOUN"), ("pale", "NOUN")], "fr") == "pale de rotor"
    assert usual_joining([("Pumpe", "NOUN"), ("Gehäuse", "NOUN")], "de") == "Pumpengehäuse"
    assert usual_joining([("mechanisch", "ADJ"), ("Ventil", "NOUN")], "de", "n") == "mechanisches Ventil"
