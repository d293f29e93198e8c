"""Loading and editing glossaries."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from glossbase import api
from tests.integration.test_jobs import xliff
from tests.messages import refused

FILE = "en,de,status\nhose,Schlauch,preferred\nhose,Rohr,forbidden\nclamp,Schelle,\nnozzle,Düse,\n"


@pytest.fixture
def acme(store, write, add_dictionary):
    add_dictionary(store, "general", "hose\tLeitung\ngood\tgut\n")
    api.create_project(store, "acme", source="en", target="de", dictionaries=["general"])
    with store.for_project("acme"):
        api.ingest_glossary(store, "g", write("g.csv", FILE))
        yield store


def pairs(store):
    return [(row["source"], row["target"], row["status"]) for row in api.show_glossary(store, "g")]


def words(store, sentence):
    return [row["translation"] for row in api.translate(store, sentence)]


def changes(rows):
    return sorted((row["change"], row["source"], row["target"]) for row in rows)


def test_the_last_word_counts_at_once(acme, write):
    def problems(target):
        return [row["problem"] for row in api.check(acme, write("a.xlf", xliff([("Cut the hose.", target)])))]

    assert (words(acme, "the [hose]"), problems("Das Rohr.")) == (["Schlauch", "Leitung"], ["forbidden"])
    api.add_to_glossary(acme, "g", None, "hose", "Rohr")
    assert (words(acme, "the [hose]"), problems("Das Rohr.")) == (["Rohr", "Schlauch", "Leitung"], [])
    api.add_to_glossary(acme, "g", None, "Hose", "rohr", forbidden=True)
    assert (words(acme, "the [hose]"), problems("Das Rohr.")) == (["Schlauch", "Leitung"], ["forbidden"])
    api.add_to_glossary(acme, "g", None, "hose", "Tülle", replace=True)
    assert (words(acme, "the [hose]"), problems("Der Schlauch.")) == (["Tülle", "Leitung"], ["missing"])
    api.remove_from_glossary(acme, "g", "hose")
    assert (words(acme, "the [hose]"), problems("Das Rohr.")) == (["Leitung"], [])


def test_an_own_entry_lifts_a_shared_glossarys_ban(acme):
    with acme.for_project(None):
        api.add_to_glossary(acme, "house", ("en", "de"), "clamp", "Klemme", forbidden=True)
    api.use(acme, glossaries=["house"], add=True)
    api.add_to_glossary(acme, None, None, "clamp", "Klemme")
    assert words(acme, "a [clamp]") == ["Klemme", "Schelle"]


def test_an_edit_says_what_overrules_it(acme, caplog):
    api.add_to_glossary(acme, "later", None, "hose", "Tülle")
    assert "glossary 'g' goes first, and has hose → Schlauch, Rohr (forbidden)" in caplog.text
    api.remove_from_glossary(acme, "g", "hose")
    assert "glossary 'later' still counts, and has hose → Tülle" in caplog.text


def test_an_entry_applies_where_its_term_is(acme):
    api.add_to_glossary(acme, "g", None, "goods", "Waren", pos="noun")
    api.add_to_glossary(acme, "g", None, "Word", "Word", case_sensitive=True)
    api.add_to_glossary(acme, "g", None, "wind farm", "Windpark")
    api.add_to_glossary(acme, "g", None, "drain", "entleeren", pos="verb")
    api.add_to_glossary(acme, "g", None, "drain", "Ablauf", pos="noun")
    assert {
        sentence: words(acme, sentence)
        for sentence in (
            "It is a [good] pump.",
            "The [goods] arrived.",
            "Open it in [Word].",
            "Type a [word].",
            "Two wind [farms] stand here.",
            "The [windfarm] is new.",
            "Two [farms] stand here.",
            "You must [drain] the tank.",
            "Clean the [drain].",
        )
    } == {
        "It is a [good] pump.": ["gut"],
        "The [goods] arrived.": ["Waren", "gut"],
        "Open it in [Word].": ["Word"],
        "Type a [word].": [],
        "Two wind [farms] stand here.": ["Windpark"],
        "The [windfarm] is new.": ["Windpark"],
        "Two [farms] stand here.": [],
        "You must [drain] the tank.": ["entleeren"],
        "Clean the [drain].": ["Ablauf"],
    }


@pytest.mark.parametrize("name", ["out.csv", "out.tbx", "out.xlsx"])
def test_whether_case_counts_is_loaded_and_exported(acme, write, tmp_path, name):
    text = "en,de,Case-sensitive,Ignore case\nWord,Word,yes,\nvalve,Ventil,no,yes\n"
    api.ingest_glossary(acme, "first", write("first.csv", text))
    api.export_dictionary(acme, "first", tmp_path / name)
    api.ingest_glossary(acme, "second", tmp_path / name)
    for glossary in ("first", "second"):
        assert [row["source"] for row in api.show_glossary(acme, glossary) if row["case_sensitive"]] == ["Word"]


def test_a_ban_keeps_to_its_part_of_speech_and_its_case(acme):
    api.add_to_glossary(acme, "g", None, "load", "laden", pos="verb")
    api.add_to_glossary(acme, "g", None, "load", "Laden", pos="noun", forbidden=True)
    api.add_to_glossary(acme, "g", None, "word", "Wort")
    api.add_to_glossary(acme, "g", None, "Word", "Wort", case_sensitive=True, forbidden=True)
    for sentence, pos, expected in (
        ("They [load] it.", "verb", ["laden"]),
        ("A heavy [load].", "noun", []),
        ("Type a [word].", "noun", ["Wort"]),
        ("Open it in [Word].", "noun", []),
    ):
        assert words(acme, sentence) == expected
        assert acme.column("SELECT translation FROM translate_for('acme', %s, %s)", [sentence, pos]) == expected


def test_an_edit_keeps_to_its_term(acme, write):
    api.ingest_glossary(acme, "h", write("h.tsv", "US\tUSA\nus\tuns\nto drain\tentleeren\ndrain\tAbfluss\n"))
    assert changes(api.remove_from_glossary(acme, "h", "us")) == [("removed", "us", "uns")]
    assert changes(api.add_to_glossary(acme, "h", None, "drain", "Ablauf", replace=True)) == [
        ("changed", "drain", "Ablauf")
    ]
    assert [row["target"] for row in api.show_glossary(acme, "h")] == ["Ablauf", "entleeren", "USA"]


def test_every_change_is_kept_and_can_be_undone(acme, cli):
    states = [pairs(acme)]
    for line in ("add g hose Tülle --note thin", "add g hose Schlauch --forbidden", "remove g clamp"):
        cli("glossary", *line.split())
        states.append(pairs(acme))
    assert len(set(map(tuple, states))) == 4
    history = cli.json("glossary", "history", "g")
    assert [row["action"] for row in history] == ["load", "add", "forbid", "remove"]
    assert changes(cli.json("glossary", "history", "g", "4")) == [("removed", "clamp", "Schelle")]
    for state in [*states[-2::-1], []]:
        cli("glossary", "undo", "g")
        assert pairs(acme) == state
    assert "no change to undo" in cli.fails("glossary", "undo", "g")
    assert "no entry 'hose'" in cli.fails("glossary", "remove", "g", "hose")


def test_a_newer_file_keeps_the_users_edits_and_names_conflicts(acme, write):
    api.add_to_glossary(acme, "g", None, "valve", "Ventil")
    api.add_to_glossary(acme, "g", None, "clamp", "Klemme", replace=True)
    api.remove_from_glossary(acme, "g", "hose", "Rohr")
    conflict = ("conflict", "clamp", "Klemme (preferred)")
    newer = write("new.csv", FILE.replace("Schelle", "Bride").replace("nozzle,Düse", "pump,Pumpe"))
    before, report = pairs(acme), [("added", "pump", "Pumpe"), conflict]
    report.append(("removed", "nozzle", "Düse"))
    assert (changes(api.ingest_glossary(acme, "g", newer, dry_run=True)), pairs(acme)) == (report, before)
    assert changes(api.ingest_glossary(acme, "g", newer)) == report
    assert [pair[1] for pair in pairs(acme)] == ["Klemme", "Schlauch", "Pumpe", "Ventil"]
    assert [row["proposed"] for row in api.ingest_glossary(acme, "g", newer)] == ["Bride"]
    assert changes(api.ingest_glossary(acme, "g", newer, overwrite=True)) == [("changed", "clamp", "Bride")]
    assert api.ingest_glossary(acme, "g", newer) == []
    api.undo_glossary(acme, "g")
    api.undo_glossary(acme, "g")
    assert pairs(acme) == before
    with refused(api.BadInput, "shares no term.*--replace"):
        api.ingest_glossary(acme, "g", write("other.csv", "en,de\ncat,Katze\n"))


def test_language_codes_are_normalised_where_pairs_are_written(store, cli):
    api.add_to_glossary(store, None, ("en-US", "de_DE"), "hose", "Schlauch")
    api.add_to_glossary(store, None, ("DE", "English"), "Düse", "nozzle")
    assert [row["name"] for row in api.list_objects(store)] == ["my-glossary.de-en"]
    assert words(store, "a [hose]") + words(store, "a [nozzle]") == ["Schlauch", "Düse"]
    for langs in (("en", "en"), ("en-US", "en-GB"), ("en", "??")):
        with pytest.raises(api.BadInput):
            api.add_to_glossary(store, None, langs, "a", "b")
    assert "1 to 200 characters" in cli.fails("glossary", "add", "my-glossary.de-en", " ", "b")


def test_readers_and_an_editor_never_wait_for_each_other(acme, write):
    with api.connect(acme.url, project="acme") as other:
        for store in (acme, other):
            store.execute("SET lock_timeout = '1s'")
        with other.transaction():
            assert words(other, "a [clamp]") == ["Schelle"]
            api.add_to_glossary(acme, "g", None, "clamp", "Klemme", replace=True)
        with acme.transaction():
            api.ingest_glossary(acme, "g", write("new.csv", FILE + "pump,Pumpe,\n"))
            api.remove_from_glossary(acme, "g", "clamp")
            assert words(other, "a [clamp]") == ["Klemme"]
        assert words(other, "a [clamp]") == []


def test_editors_take_turns(acme):
    def edit(number):
        with api.connect(acme.url, project="acme") as store:
            for turn in range(10):
                api.add_to_glossary(store, "g", None, "valve", f"Ventil {number}.{turn}")

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(edit, range(3)))
    assert [status for source, _, status in pairs(acme) if source == "valve"] == ["preferred", *["admitted"] * 29]


def test_an_edit_without_a_part_of_speech_keeps_to_one(acme):
    api.add_to_glossary(acme, "g", None, "load", "laden", pos="verb")
    api.add_to_glossary(acme, "g", None, "load", "Laden", pos="noun")
    api.add_to_glossary(acme, "g", None, "load", "Laden", forbidden=True)
    assert [(row["target"], row["pos"], row["status"]) for row in api.show_glossary(acme, "g", "load")] == [
        ("laden", "VERB", "preferred"),
        ("Laden", "NOUN", "forbidden"),
    ]
    for _ in range(2):
        with refused(api.BadInput, "listed as noun and as verb.*--pos"):
            api.add_to_glossary(acme, "g", None, "load", "Last", replace=True)
        api.add_to_glossary(acme, "g", None, "load", "Last")


@pytest.mark.parametrize("name", ["out.csv", "out.tbx", "out.xlsx"])
def test_edits_that_came_back_in_an_export_outlast_the_clients_next_file(acme, write, tmp_path, name):
    api.add_to_glossary(acme, "g", None, "valve", "Ventil")
    api.add_to_glossary(acme, "g", None, "hose", "Tülle")
    api.add_to_glossary(acme, "g", None, "clamp", "Schelle", forbidden=True)
    api.remove_from_glossary(acme, "g", "nozzle")
    edited = pairs(acme)
    api.export_dictionary(acme, "g", tmp_path / name)
    assert {row["change"] for row in api.ingest_glossary(acme, "g", tmp_path / name)} <= {"changed"}
    report = api.ingest_glossary(acme, "g", write("new.csv", FILE + "pump,Pumpe,\n"))
    assert [row["source"] for row in report if row["change"] not in ("changed", "kept")] == ["pump"]
    assert set(pairs(acme)) == {*edited, ("pump", "Pumpe", None)}


@pytest.mark.parametrize("row", ["nozzle,Düse,noun", "Nozzle,DÜSE,"])
def test_a_removed_pair_does_not_come_back_in_another_shape(acme, write, row):
    api.ingest_glossary(acme, "h", write("h.csv", "en,de\nnozzle,Düse\nclamp,Schelle\n"))
    api.remove_from_glossary(acme, "h", "nozzle")
    report = api.ingest_glossary(acme, "h", write("h.csv", f"en,de,pos\n{row}\nclamp,Schelle,\n"))
    assert [(row["change"], row["target"]) for row in report] == [("conflict", "(removed)")]


def test_undo_stops_at_the_dictionary_that_a_glossary_was(acme, add_dictionary):
    add_dictionary(acme, "old", "nut\tMutter\n")
    api.add_to_glossary(acme, "old", None, "bolt", "Bolzen")
    api.undo_glossary(acme, "old")
    with refused(api.NotFound, "no change to undo"):
        api.undo_glossary(acme, "old")
    assert [row["target"] for row in api.show_glossary(acme, "old")] == ["Mutter"]


def test_a_slip_in_an_edit_is_explained(acme, cli):
    assert "only as a term in de" in cli.fails("glossary", "remove", "g", "Schelle")
    assert "1 to 200 characters" in cli.fails("glossary", "add", "g", "\u200b", "Nichts")
    cli("glossary", "add", "gg", "pump", "Pumpe", "--project", "acme")
    assert "Began glossary 'gg', beside g." in cli.err
    assert api.add_to_glossary(acme, "g", None, "hose", "Rohr")[0]["was"] == "status: forbidden"


def answers(store, sentence):
    in_sql = store.column("SELECT translation FROM translate_for('acme', %s, 'noun')", [sentence])
    assert words(store, sentence) == in_sql
    return in_sql


def test_a_ban_on_a_plural_leaves_the_singulars_entry(acme, write):
    def problems(target):
        return [row["problem"] for row in api.check(acme, write("a.xlf", xliff([("Fit the clamps.", target)])))]

    api.add_to_glossary(acme, "g", None, "clamps", "Klemmen", forbidden=True)
    assert answers(acme, "Fit the [clamps].") == ["Schelle"]
    assert [problems(f"Die {word}.") for word in ("Schellen", "Klemmen", "Halter")] == [[], ["forbidden"], ["missing"]]
    api.add_to_glossary(acme, "g", None, "clamp", "Bride")
    api.add_to_glossary(acme, "g", None, "clamps", "Bride", forbidden=True)
    assert answers(acme, "Fit the [clamps].") == ["Schelle"]
    assert [problems(f"Die {word}.") for word in ("Schellen", "Bride", "Halter")] == [[], ["forbidden"], ["missing"]]


def test_a_longer_terms_ban_goes_before_a_shorter_terms_entry(acme):
    api.add_to_glossary(acme, "g", None, "garden hose", "Schlauch", forbidden=True)
    assert answers(acme, "Roll the garden [hose] up.") == ["Leitung"]
    assert answers(acme, "Roll the [hose] up.") == ["Schlauch", "Leitung"]


@pytest.mark.parametrize(
    ("term", "sentence"),
    [
        ("Fußleiste", "Die [Fussleiste] ist lose."),
        ("Massstab", "Der [Maßstab] ist klein."),
        ("Photozelle", "Die [Fotozelle] ist neu."),
        ("linker Fuß", "Sein linker [Fuss] tut weh."),
        ("Gesetz über den Schutz von Menschen und Tieren vor zu viel Lärm", None),
    ],
)
def test_translate_finds_the_terms_that_the_check_finds(acme, write, term, sentence):
    sentence = sentence or "Das {} [{}] gilt.".format(*term.rsplit(" ", 1))
    api.add_to_glossary(acme, "g", ("de", "en"), term, "wanted")
    files = write("a.de", sentence.replace("[", "").replace("]", "")), write("a.en", "Another thing.")
    assert [row["term"] for row in api.check(acme, files, source="de", target="en")] == [term]
    assert api.translate(acme, sentence, api.Settings(source="de"))[0]["translation"] == "wanted"


def test_an_edit_that_the_client_has_adopted(acme, write):
    def load(more):
        return changes(api.ingest_glossary(acme, "g", write("new.csv", FILE + more)))

    api.add_to_glossary(acme, "g", None, "pump", "Pumpe")
    assert [load("pump,Pumpe,\n"), load(""), load("")] == [[], [("kept", "pump", "Pumpe (preferred)")], []]
    assert load("pump,Pumpe,\n") == []
    api.remove_from_glossary(acme, "g", "pump")
    assert [load("pump,Pumpe,\n"), load("pump,Pumpe,admitted\n")] == [[], [("conflict", "pump", "(removed)")]]
