"""What is used: in a project, outside any, and beside the demo."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from glossbase import api
from tests.acceptance.test_workbench import until
from tests.integration.test_jobs import tmx, xliff
from tests.messages import refused

EN_DE = ("--source", "en", "--target", "de")


def first(cli, sentence, *options):
    return cli.json("translate", sentence, *options)[0]["translation"]


@pytest.fixture
def shelf(store, add_dictionary, add_corpus):
    add_dictionary(store, "general", "hose\tSchlauch\nnut\tNuss\n")
    add_dictionary(store, "metal", "nut\tMutter\nbolt\tBolzen\n")
    add_corpus(store, "german", "der Schlauch\ndie Nuss")
    api.add_to_glossary(store, "house", ("en", "de"), "hose", "Leitung")
    return store


def test_a_new_project_inherits_nothing_and_hears_what_would_fit(shelf, cli, add_dictionary):
    add_dictionary(shelf, "french", "hose\ttuyau\n", target="fr")
    cli("use", "--dictionary", "metal", "--corpus", "german")
    cli("project", "create", "acme", *EN_DE, "--dictionary", "general")
    assert "glossary 'house', dictionary 'metal', corpus 'german'." in cli.err
    assert [row["name"] for row in cli.json("project", "show", "acme")] == ["general"]
    assert first(cli, "a [hose]", "--project", "acme") == "Schlauch"
    assert cli.json("translate", "a [bolt]", "--project", "acme") == []
    assert first(cli, "a [bolt]", "--project", "acme", "--dictionary", "metal") == "Bolzen"
    assert "lists no corpus" in cli.fails("kwic", "Nuss", "--project", "acme")
    assert "does not fit en-de" in cli.fails("use", "--project", "acme", "--dictionary", "french")
    assert "exists already" in cli.fails("project", "create", "acme", *EN_DE)
    assert "acme" in cli.fails("lookup", "hose", "--project", "acne")


def test_show_gives_the_order_of_use(shelf, cli, write):
    cli("project", "create", "acme", *EN_DE, "--dictionary", "general", "--corpus", "german", "--glossary", "house")
    cli("ingest", "glossary", "own", write("g.tsv", "hose\tRohr\n"), "--project", "acme")
    cli("ingest", "parallel", "old", write("m.tmx", tmx([("A hose.", "Ein Rohr.")])), "--project", "acme")
    assert [(row["role"], row["name"], row["owner"]) for row in cli.json("project", "show", "acme")] == [
        ("glossary", "own", "acme"),
        ("glossary", "house", "shared"),
        ("memory", "old", "acme"),
        ("dictionary", "general", "shared"),
        ("corpus", "german", "shared"),
    ]
    assert first(cli, "a [hose]", "--project", "acme") == "Rohr"
    cli("use", "--project", "acme", "--glossary", "house", "--glossary", "own")
    assert first(cli, "a [hose]", "--project", "acme") == "Leitung"
    assert first(cli, "a [hose]", "--project", "acme", "--glossary", "none", "--memory", "none") == "Schlauch"
    assert [row["name"] for row in cli.json("use")] == ["house"]


def test_a_glossary_or_a_memory_is_no_evidence_unasked(shelf, cli, write):
    cli("use", "--forget", "all")
    cli("ingest", "parallel", "old", write("m.tmx", tmx([("hose", "Rohr")] * 3)), *EN_DE)
    assert [row["translation"] for row in cli.json("translate", "a [hose]")] == ["Schlauch"]
    assert "Leitung" not in cli("lookup", "hose")
    assert first(cli, "a [hose]", "--glossary", "house") == "Leitung"
    cli("use", "--glossary", "house")
    assert "Leitung" not in cli("translate", "a [hose]", "--glossary", "none")


def test_a_remembered_glossary_of_other_languages_is_passed_over(shelf, cli, write):
    api.add_to_glossary(shelf, "maison", ("en", "fr"), "hose", "tuyau")
    file = write("job.xlf", xliff([("A hose.", "Ein Schlauch.")]))
    assert [row["expected"] for row in api.check(shelf, file)] == [["Leitung"]]
    assert first(cli, "a [hose]") == "Leitung"
    with refused(api.BadInput, "'maison' is for en-fr, and does not fit en-de"):
        api.check(shelf, file, glossaries=["maison"])


def test_what_is_made_from_a_projects_own_is_its_own(shelf, cli, write):
    cli("project", "create", "acme", *EN_DE)
    cli("ingest", "corpus", "texts", write("t.txt", "Der Schlauch ist dicht."), "--lang", "de", "--project", "acme")
    cli("lm", "train", "model", "--corpus", "texts")
    assert {row["name"] for row in cli.json("list") if row["project"] == "acme"} == {"texts", "model"}
    cli("project", "create", "bolt", *EN_DE)
    assert "belongs to project 'acme'" in cli.fails("retag", "texts", "--project", "bolt")
    cli("drop", "project", "bolt")
    assert "needed by corpus 'texts', lm 'model'" in cli.fails("drop", "project", "acme")
    cli("drop", "project", "acme", "--cascade")
    assert {row["name"] for row in cli.json("list")} == {"general", "metal", "german", "house"}


def test_the_demo_gives_way_and_goes_with_one_command(sample, cli, add_dictionary, add_corpus):
    assert first(cli, "a river [bank]") == "Ufer"
    add_dictionary(sample, "own", "bank\tGestade\n")
    assert [(row["translation"], row["example"]) for row in cli.json("translate", "a [bank]")] == [("Gestade", None)]
    add_corpus(sample, "texts", "am Gestade")
    assert cli.json("kwic", "Gestade")
    cli("lm", "train", "model", "--corpus", "demo")
    cli("demo", "--remove")
    assert {row["name"] for row in cli.json("list")} == {"own", "texts"}
    assert "no demo" in cli.fails("demo", "--remove")


def test_removing_the_demo_keeps_what_the_user_has_put_into_it(sample, cli, write):
    cli("ingest", "corpus", "demo", write("mine.txt", "Mein Satz."), "--lang", "de", "--append")
    cli("glossary", "add", "mine", "bank", "Gestade", "--project", "demo")
    cli("unit", "add", "demo", "A bank.", "Ein Ufer.", "--project", "demo")
    cli("demo", "--remove")
    assert {row["name"] for row in cli.json("list")} == {"demo", "mine", "demo.en", "demo.de"}
    assert cli.json("kwic", "Satz")


def test_typing_for_a_project_into_an_unused_glossary_makes_it_its_own(shelf, cli):
    cli("use", "--forget", "all")
    cli("project", "create", "acme", *EN_DE)
    cli("glossary", "add", "house", "nut", "Mutter", "--project", "acme")
    assert [(row["name"], row["owner"]) for row in cli.json("project", "show", "acme")] == [("house", "acme")]


def test_two_changes_to_a_list_both_count(shelf, write):
    api.create_project(shelf, "acme", source="en", target="de")
    with ThreadPoolExecutor() as pool, api.connect(shelf.url, project="acme") as other, shelf.for_project("acme"):
        with shelf.transaction():
            api.ingest_glossary(shelf, "own", write("g.tsv", "hose\tRohr\n"))
            listed = pool.submit(api.use, other, glossaries=["house"], add=True)
            until(lambda: shelf.value("SELECT count(*) FROM pg_locks WHERE NOT granted"))
        assert [row["name"] for row in listed.result()] == ["own", "house"]


def test_languages_whose_codes_begin_alike_stay_apart(store):
    api.create_project(store, "p", source="fi", target="fil")
    with store.for_project("p"):
        api.add_unit(store, "m", "talo", "bahay")
    assert api.kwic(store, "talo", corpus="m.fi")


def test_the_released_commands_work_on_a_dictionary_that_became_a_glossary(shelf, cli, write, tmp_path):
    assert first(cli, "a [nut]", "--glossary", "metal") == "Mutter"
    assert [row["name"] for row in cli.json("list", "glossary")] == ["house"]
    cli("use", "--glossary", "metal")
    cli("glossary", "add", "metal", "washer", "Scheibe")
    cli("ingest", "dictionary", "metal", write("new.tsv", "nut\tSchraubenmutter\n"), *EN_DE, "--replace")
    cli("export", "dictionary", "metal", tmp_path / "out.csv")
    cli("ingest", "glossary", "again", tmp_path / "out.csv", *EN_DE)
    assert [(row["source"], row["target"]) for row in cli.json("glossary", "show", "again")] == [
        ("nut", "Schraubenmutter"),
        ("washer", "Scheibe"),
    ]


def test_a_dictionary_that_others_use_does_not_become_a_glossary(shelf, cli, write):
    cli("project", "create", "acme", *EN_DE, "--dictionary", "general")
    cli("ingest", "dictionary", "own", write("d.tsv", "nut\tKern\n"), *EN_DE, "--project", "acme")
    assert "used by project 'acme'" in cli.fails("project", "create", "bolt", *EN_DE, "--glossary", "general")
    assert "used by project 'acme'" in cli.fails("use", "--glossary", "general")
    assert "belongs to project 'acme'" in cli.fails("project", "create", "bolt", *EN_DE, "--glossary", "own")
    assert {row["role"] for row in cli.json("project", "show", "acme")} == {"dictionary"}


def test_the_demo_goes_after_its_dictionary_has_been_edited(sample, cli):
    api.predict(sample, "demo", "run", api.Settings("demo", ["demo"], method="prior"), connections=1)
    cli("glossary", "add", "demo", "coach", "Reisebus", "--project", "demo")
    cli("demo", "--remove")
    assert [(row["kind"], row["name"]) for row in cli.json("list")] == [("glossary", "demo")]
