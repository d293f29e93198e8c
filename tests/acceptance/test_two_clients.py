"""Two clients in one store. No command and no route shows one client's words to the other, or outside both."""

import io
import json
import shlex
import zipfile
from pathlib import Path

import pytest

from glossbase.web import pages
from tests import reference
from tests.acceptance.test_workbench import serving
from tests.engines import chat_server, completion
from tests.integration.test_jobs import MANUAL, WORDS, tmx, xliff

# Every word of a client's own, and every name, holds its mark.
MARKS = {"alpha": "zork", "beta": "quux"}
GERMAN = "Das Ventil am Kessel hat Druck. Die Dichtung am Ventil ist neu. Das Flügelrad dreht sich im Kessel.\n"

QUESTIONS = """
translate "Check the [gasket] now."
translate "Clean the [impeller] now."
translate "Open the [flange] now."
translate "A worn [boiler gasket] leaks."
translate "The [zorkpump] and the quuxpump"
translate "The [quuxpump] and the zorkpump"
translate "Die [Dichtung] ist neu." --source de
translate "Check the [gasket] now." --glossary none
gloss "The flange holds the gasket of the impeller."
lookup gasket
lookup flange
lookup zorkpum
lookup quuxpum
terms manual.txt --lang en --target de
memory impeller
memory "Clean the impeller."
check job.xlf
accepted list
drafts list
kwic Ventil
kwic '[]' --limit 1000
freq --limit 1000
collocates Ventil --min-count 1
keywords
sketch Ventil
similar Ventil
metadata
use
"""
# These are told by name what to work on, or are for the whole store.
NAMED = """
demo serve retag predict tune score compare coverage report sql list drop project ingest glossary unit export train lm
align senses lexicon db language
"""
ROUTES = """
/api/translate?sentence=Check the [gasket] now.
/api/translate?sentence=Clean the [impeller] now.
/api/translate?sentence=Open the [flange] now.
/api/lookup?word=gasket
/api/lookup?word=zorkpum
/api/lookup?word=quuxpum
/api/memory?text=impeller
/api/kwic?query=[]&limit=1000
/api/count?query=Ventil
/api/freq?limit=1000
/api/collocates?query=Ventil
/api/sketch?lemma=Ventil
/api/metadata
/api/store
/api/download?view=freq&suffix=csv
/api/download?view=lines&suffix=xlsx&query=[]
/?
/translate?text=Clean the [impeller] now.
/translate?text=gasket
/concordance?view=freq
/terms
/store
"""
NAMED_ROUTES = """
/api/lexicon /api/lexicon/terms /api/lexicon/export /api/lexicon/review /api/lexicon/import /review /api/upload
/api/use /api/demo /api/demo/remove /api/jobs/{number}/cancel /api/jobs/{number}/accept
"""


@pytest.fixture
def clients(store, cli, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("manual.txt", MANUAL)
    write("job.xlf", xliff([("The flange holds the gasket.", "Der Rand hält das Gummi.")]))
    cli("ingest", "dictionary", "general", write("words.tsv", WORDS), "--source", "en", "--target", "de")
    cli("ingest", "corpus", "german", write("german.txt", GERMAN), "--lang", "de")
    for client, mark in MARKS.items():
        own, word = ("--project", client), mark.capitalize()
        cli("project", "create", client, "--source", "en", "--target", "de", "--dictionary", "general")
        glossary = write("g.csv", f"en,de\ngasket,{word}ring\n{mark}pump,{word}pumpe\n")
        cli("ingest", "glossary", f"{mark}-terms", glossary, *own)
        units = [
            ("Clean the impeller.", f"Reinigen Sie das {word}rad."),
            ("The impeller turns.", f"Das {word}rad läuft."),
            ("An impeller broke.", f"Ein {word}rad brach."),
        ]
        cli("ingest", "parallel", f"{mark}-memory", write("m.tmx", tmx(units)), *own)
        cli("ingest", "corpus", f"{mark}-texts", write("t.txt", f"Das Ventil am {word}werk."), "--lang", "de", *own)
        cli("ingest", "dictionary", f"{mark}-words", write("w.tsv", f"boiler\t{word}kessel\n"), *own)
        cli("terms", "manual.txt", "--save", f"{mark}-list", *own)
        cli("lexicon", "accept", f"{mark}-list", "flange", f"{word}flansch")
        cli("lexicon", "promote", f"{mark}-list")
        cli("lexicon", "save", f"{mark}-list", f"{mark}-saved")
        with chat_server() as chat:
            chat.reply = lambda _, word=word: (200, completion(f"Öffnen Sie den {word}deckel."))
            cli("use", "--engine", chat.url, *own)
            cli("translate", "Open the [flange] now.", *own)
        cli.run(["check", file := write("5.xlf", xliff([(f"5 {mark}s", "6")])), *own, "--format", "json"])
        cli("check", file, "--accept", json.loads(cli.out)[0]["id"], *own)


def marks_in(text, asked=""):
    for word in asked.replace("[", " ").replace("]", " ").replace("=", " ").replace('"', " ").split():
        if word.startswith(tuple(MARKS.values())):
            text = text.replace(f"'{word}'", "").replace(f'"{word}"', "").replace(f"&#39;{word}&#39;", "")
    return {client for client, mark in MARKS.items() if mark in text.lower()}


def test_every_command_keeps_to_its_project(clients, cli, monkeypatch):
    lines = QUESTIONS.strip().splitlines()
    commands = {path.split()[1] for path, _ in reference.commands() if " " in path}
    assert commands == {line.split()[0] for line in lines} | set(NAMED.split())
    for project in (None, *MARKS):
        seen = set()
        for line in [*lines, *["list"] * bool(project)]:
            style = ("--format", "json")
            cli.run([*shlex.split(line), *style, *(("--project", project) if project else ())])
            assert "Traceback" not in cli.err
            found = marks_in(cli.out + cli.err, line)
            assert found <= {project}, (project, line)
            seen |= {line.split()[0] for _ in found}
        assert not project or set("translate gloss lookup terms memory check accepted drafts kwic".split()) <= seen
    monkeypatch.setenv("GLOSSBASE_PROJECT", "beta")
    assert marks_in(cli("lookup", "gasket") + cli("project", "show")) == {"beta"}


def test_sql_keeps_to_its_project(clients, store):
    for sentence in ("the [gasket]", "the [impeller]", "the [flange]", "the [boiler]"):
        assert marks_in(str(store.rows("SELECT * FROM translate_for('alpha', %s)", [sentence]))) == {"alpha"}
        assert not marks_in(str(store.rows("SELECT * FROM translate_word(%s)", [sentence])))


def test_a_project_changes_nothing_of_anothers(clients, cli):
    for line in (
        "glossary add zork-terms boiler Ofen",
        "glossary undo zork-terms",
        "ingest glossary zork-terms g.csv",
        "ingest parallel zork-memory m.tmx --append",
        "ingest parallel zork-memory m.tmx --replace",
        "unit remove zork-memory 1",
        "lexicon accept zork-list boiler Ofen",
        "lexicon promote quux-list --glossary zork-terms",
        "terms manual.txt --save zork-list --replace",
        "drop glossary zork-terms",
    ):
        assert "belongs to project 'alpha'" in cli.fails(*line.split(), "--project", "beta"), line
    assert "is used by project 'alpha'" in cli.fails(
        "ingest", "dictionary", "general", "w.tsv", "--replace", "--project", "beta"
    )


def test_a_clients_words_get_into_nothing_that_others_use(clients, cli):
    for line in (
        "ingest parallel common m.tmx --source en --target de",
        "terms manual.txt --lang en --target de --save open-list",
        "use --project beta --corpus common.de --lexicon open-list --add",
    ):
        cli(*line.split())
    for line in (
        "lexicon save zork-list general --replace",
        "ingest parallel common m.tmx --append --project alpha",
        "unit add common valve Zorkventil --project alpha",
        "lexicon correct open-list flange Zorkflansch --project alpha",
        "glossary add general valve Zorkventil --project alpha",
    ):
        assert "is used by project 'beta'" in cli.fails(*line.split()), line
    cli("lexicon", "export", "zork-list", "review.csv")
    assert "exported for project 'alpha'" in cli.fails("lexicon", "import", "quux-list", "review.csv")
    assert "belongs to project 'beta'" in cli.fails("lexicon", "save", "zork-list", "quux-words", "--replace")


def as_text(response):
    if not response.content.startswith(b"PK"):
        return response.text
    with zipfile.ZipFile(io.BytesIO(response.content)) as book:
        return "".join(book.read(name).decode() for name in book.namelist())


def test_every_route_keeps_to_its_project(clients):
    addresses, posted = ROUTES.strip().splitlines(), {"/api/terms": "manual.txt", "/api/check": "job.xlf"}
    with serving() as served:
        known = {*served.http.get("/api/openapi.json").json()["paths"], *(page.path for page in pages.router.routes)}
        tried = {address.split("?")[0] for address in addresses} | {*posted, "/api/glossary"}
        assert known == tried | {
            "/api/jobs/{number}",
            "/api/jobs/{number}/findings",
            "/jobs/{number}",
            *NAMED_ROUTES.split(),
        }
        jobs = []
        for project in (*MARKS, None):
            query = f"project={project}" if project else ""
            pair = {"term": "pressure", "translation": f"{MARKS.get(project, 'haus')}druck"}
            assert served.http.post(f"/api/glossary?{query}", data=pair | {"source": "en", "target": "de"}).is_success
            for path, file in posted.items():
                files, fields = {"files": (file, Path(file).read_bytes())}, {"lang": "en", "target": "de"}
                jobs.append(served.http.post(f"{path}?{query}", data=fields, files=files).json()["id"])
                assert served.wait(f"{jobs[-1]}?{query}")["rows"] or not project
        for project in (None, *MARKS):
            query, seen = f"project={project}" if project else "", set()
            results = [f"{prefix}/jobs/{job}" for job in jobs for prefix in ("", "/api")]
            results += [f"/api/jobs/{job}/findings" for job in jobs]
            for address in (*addresses, *results):
                response = served.http.get(address + "?&"["?" in address] + query, follow_redirects=True)
                assert response.status_code < 500, address
                found = marks_in(as_text(response), address)
                assert found <= {project}, (project, address)
                seen |= {address.split("?")[0] for _ in found}
            assert not project or {"/api/translate", "/api/memory", "/translate", "/concordance"} <= seen
