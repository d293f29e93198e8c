"""What review decisions mean, in termbases, in glossaries and in the sheet."""

import openpyxl
import pytest

from glossbase import api
from tests.integration.test_jobs import MANUAL, WORDS, xliff
from tests.messages import refused


@pytest.fixture
def acme(store, write, add_dictionary):
    add_dictionary(store, "words", WORDS)
    api.create_project(store, "acme", source="en", target="de", dictionaries=["words"])
    with store.for_project("acme"):
        api.terms(store, write("manual.txt", MANUAL + "We descale it. You must descale it, too.\n"), save="job")
        yield store


def termbase(store, folder, **options):
    api.export_lexicon(store, "job", folder / "out.tbx", replace=True, **options)
    with store.transaction(rollback=True):
        api.ingest_glossary(store, "read", folder / "out.tbx")
        return {(row["source"], row["target"], row["status"], row["pos"]) for row in api.show_glossary(store, "read")}


def statuses(store, term):
    return {row["target"]: row["status"] for row in api.show_lexicon(store, "job", term)}


def test_a_word_inside_a_listed_phrase_is_not_doubtful(store, write, add_dictionary):
    add_dictionary(store, "d", "pump\tPumpe\ngear pump\tZahnradpumpe\n")
    api.terms(store, write("a.txt", "The gear pump leaks. Clean the gear pump."), lang="en", target="de", save="job")
    [row] = api.show_lexicon(store, "job", "pump")
    assert row["target"] == "Pumpe" and row["score"] > 0.6


def test_a_termbase_holds_what_was_accepted_or_forbidden(acme, cli, tmp_path):
    for line in (
        "accept job boiler Kessel",
        "accept job descale entkalken",
        "reject job impeller Flügelrad",
        "forbid job gasket Dichtung",
        "dismiss job pressure",
    ):
        cli("lexicon", *line.split())
    decided = {
        ("boiler", "Kessel", "preferred", "NOUN"),
        ("descale", "entkalken", "preferred", "VERB"),
        ("gasket", "Dichtung", "forbidden", "NOUN"),
    }
    assert termbase(acme, tmp_path) == decided
    proposed = termbase(acme, tmp_path, top=1) - decided
    assert {status for _, _, status, _ in proposed} == {"unreviewed"}
    assert {"impeller", "pressure"}.isdisjoint(source for source, *_ in proposed)


def test_rejecting_forbids_nothing_and_a_dismissed_term_stays_away(acme, tmp_path):
    api.review(acme, "job", "impeller", ["Flügelrad"], "rejected")
    api.review(acme, "job", "gasket", ["Dichtung"], "forbidden")
    api.review(acme, "job", "boiler", [], "dismissed")
    api.review(acme, "job", "boiler", ["Ofen"], "rejected")
    listed = {row["term"]: row["translations"] for row in api.terms(acme, tmp_path / "manual.txt")}
    assert (listed["impeller"], listed["gasket"], "boiler" in listed) == (["Flügelrad"], [], False)
    api.review(acme, "job", "boiler", [], "open")
    assert statuses(acme, "boiler") == {"Kessel": "proposed", "Ofen": "rejected"}


@pytest.mark.parametrize("typed", ["Dichtungen", "DICHTUNG", "O-Ring (blau)", "=1+1"])
def test_a_correction_is_stored_as_typed_and_replaces_the_proposal(acme, tmp_path, typed):
    api.correct(acme, "job", "gaskets", typed)
    assert [target for target, status in statuses(acme, "gasket").items() if status != "rejected"] == [typed]
    assert termbase(acme, tmp_path) == {("gasket", typed, "preferred", "NOUN")}


def test_a_typed_term_is_not_taken_for_another(acme, write):
    api.review(acme, "job", "good", ["gut"], "accepted", pos="adj")
    api.correct(acme, "job", "goods", "Waren")
    api.import_review(acme, "job", write("added.csv", "en,de\ngaskets,Dichtsatz\n"))
    accepted = {(row["source"], row["target"]) for row in api.show_lexicon(acme, "job", status="accepted")}
    assert accepted == {("good", "gut"), ("goods", "Waren"), ("gaskets", "Dichtsatz")}
    assert statuses(acme, "gasket") == {"Dichtung": "proposed"}


def test_a_reset_opens_the_whole_term(acme, cli):
    api.correct(acme, "job", "boiler", "Ofen")
    cli("lexicon", "reset", "job", "boiler")
    assert statuses(acme, "boiler") == {"Kessel": "proposed"}
    assert "no decision on 'boiler'" in cli.fails("lexicon", "reset", "job", "boiler")


def test_promoting_does_not_repeat_a_pair_that_was_typed(acme):
    api.add_to_glossary(acme, "g", None, "boiler", "Kessel")
    api.review(acme, "job", "boiler", ["Kessel"], "accepted")
    assert api.promote_lexicon(acme, "job") + api.promote_lexicon(acme, "job") == []
    assert len(api.show_glossary(acme, "g")) == 1


def test_promoting_brings_accepted_terms_into_the_projects_check(acme, cli, write):
    file = write("a.xlf", xliff([("The boiler has a gasket.", "Der Ofen hat ein Gummi.")]))
    assert "no accepted term" in cli.fails("lexicon", "promote", "job")
    cli("lexicon", "accept", "job", "boiler", "Kessel")
    assert "lists no glossary" in cli.fails("check", file, "--project", "acme", "--only", "missing")
    cli("lexicon", "promote", "job")
    assert [row["expected"] for row in api.check(acme, file)] == [["Kessel"]]
    assert cli.json("use") == []
    cli("lexicon", "correct", "job", "boiler", "Ofen")
    assert [row["change"] for row in cli.json("lexicon", "promote", "job")] == ["changed"]
    assert api.check(acme, file) == []


@pytest.mark.parametrize("name", ["sheet.xlsx", "sheet.csv"])
def test_a_sheet_that_was_not_edited_changes_nothing(acme, tmp_path, name):
    for number, text in enumerate(
        ["Kes\x02sel", "\x1b[1mfett", "'t Hooft", "-5 °C", "a_x000D_b", "007", "x\u200by\x7f"]
    ):
        api.review(acme, "job", f"odd\x01{number}", [text], "accepted", note=text)
    before = api.show_lexicon(acme, "job")
    api.export_lexicon(acme, "job", tmp_path / name)
    if name.endswith("xlsx"):
        book = openpyxl.load_workbook(tmp_path / name)
        header, *rows = book.active.values
        assert "impeller" in next(row for row in rows if row[0] == "impeller")[header.index("sentence")]
        book.save(tmp_path / name)
    assert api.import_review(acme, "job", tmp_path / name) == []
    assert api.show_lexicon(acme, "job") == before


def edited_sheet(store, folder, term, **cells):
    api.export_lexicon(store, "job", folder / "sheet.xlsx", replace=True)
    book = openpyxl.load_workbook(folder / "sheet.xlsx")
    header, *rows = book.active.rows
    for name, cell in zip(header, next(row for row in rows if row[0].value == term), strict=True):
        cell.value = cells.get(name.value, cell.value)
    book.save(folder / "sheet.xlsx")
    return folder / "sheet.xlsx"


@pytest.mark.parametrize("was_accepted", [False, True])
def test_an_older_sheets_correction_conflicts_with_a_later_one(acme, tmp_path, was_accepted):
    api.review(acme, "job", "gasket", ["Dichtung"], "accepted" if was_accepted else "open")
    sheet = edited_sheet(acme, tmp_path, "gasket", de="Dichtring")
    api.correct(acme, "job", "gasket", "Flachdichtung")
    with refused(api.BadInput, "Flachdichtung was accepted elsewhere.*--overwrite"):
        api.import_review(acme, "job", sheet)
    api.import_review(acme, "job", sheet, overwrite=True)
    assert statuses(acme, "gasket") == {"Dichtring": "accepted", "Dichtung": "rejected", "Flachdichtung": "rejected"}


@pytest.mark.parametrize("cells", [{"de": "Dichtring"}, {"decision": "no"}, {"note": "flat"}, {"decision": "dismiss"}])
def test_a_sheet_changes_nothing_the_second_time(acme, tmp_path, cells):
    sheet = edited_sheet(acme, tmp_path, "gasket", **cells)
    assert [bool(api.import_review(acme, "job", sheet)) for _ in range(2)] == [True, False]


def test_a_correction_that_is_turned_down_is_ambiguous(acme, tmp_path):
    with refused(api.BadInput, "both typed over and turned down"):
        api.import_review(acme, "job", edited_sheet(acme, tmp_path, "gasket", de="Dichtring", decision="no"))


def test_a_decision_says_when_a_glossary_goes_first(acme, cli, tmp_path):
    api.add_to_glossary(acme, "g", None, "gasket", "Dichtung")
    told = "glossary 'g' goes first, and has gasket → Dichtung"
    for line, is_told in (
        ("accept job gasket Dichtung", False),
        ("forbid job gasket Ring", False),
        ("correct job gasket Dichtring", True),
        ("forbid job gasket Dichtung", True),
    ):
        cli("lexicon", *line.split())
        assert (told in cli.err) == is_told, line
    cli("lexicon", "import", "job", edited_sheet(acme, tmp_path, "gasket", de="Gummi"))
    assert told in cli.err
    cli("lexicon", "reject", "job", "gasket", "Dichtug")
    assert "never proposed" in cli.err


def test_deleting_an_accepted_row_decides_nothing(acme, tmp_path):
    api.review(acme, "job", "gasket", ["Ring"], "accepted")
    api.review(acme, "job", "gasket", ["Dichtung"], "open", note="perhaps")
    api.export_lexicon(acme, "job", sheet := tmp_path / "sheet.csv")
    lines = [line.replace("Dichtung", "Gummi", 1) for line in sheet.read_text().splitlines() if ",Ring," not in line]
    sheet.write_text("\n".join(lines))
    api.import_review(acme, "job", sheet)
    assert statuses(acme, "gasket") == {"Ring": "accepted", "Gummi": "accepted", "Dichtung": "rejected"}
