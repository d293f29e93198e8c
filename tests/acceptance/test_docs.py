"""The docs' examples run as written: blocks marked `sh` on the demo's store, and those marked `sql` after them."""

import re
import shlex
from pathlib import Path

import docx
import openpyxl
import pytest
from translate.storage import tbx

from glossbase import api
from tests import reference
from tests.integration.test_jobs import MANUAL, PAIRS, WORDS, tmx, xliff

DOCS = Path(__file__).parents[2] / "docs"
PAGES = [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def test_every_command_and_option_has_help_and_the_reference_is_current():
    for path, command in reference.commands():
        assert command.help, path
        assert all(parameter.help for parameter in command.params), path
    assert reference.PAGE.read_text() == reference.page(), "run make docs"


def run_example(cli, line):
    """A comment says what the command prints, or what a check finds."""
    command, _, comment = line.partition("  # ")
    verb, _, expected = comment.partition(": ")
    assert cli.run(shlex.split(command)[1:]) == (verb == "finds"), cli.err
    assert expected in " ".join(cli.out.split()), line


@pytest.mark.parametrize("name", ["translation", "drafts", "experiments", "language-models", "exploring"])
def test_shell_examples(sample, cli, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    lines = "".join(blocks(DOCS / f"{name}.md", "sh")).splitlines()
    assert any("# prints" in line for line in lines)
    for line in lines:
        run_example(cli, line)


@pytest.fixture
def job_lines(store, write, tmp_path, monkeypatch):
    """The job's commands, with their files in the working directory."""
    monkeypatch.chdir(tmp_path)
    document = docx.Document()
    for paragraph in MANUAL.splitlines():
        document.add_paragraph(paragraph)
    document.save("manual.docx")
    write("words.tsv", WORDS)
    write("client.csv", "English;German\ngasket;Dichtring\n")
    write("old.tmx", tmx(PAIRS))
    write(
        "manual.xlf",
        xliff([("Check the gaskets.", "Prüfen Sie die Dichtringe."), ("The boiler is hot.", "Der Ofen ist heiß.")]),
    )
    return "".join(blocks(DOCS / "job.md", "sh")).splitlines()


def test_the_projects_examples(job_lines, cli, write):
    write("house.csv", "English;German\nboiler;Kessel\n")
    write("client-2.csv", "English;German\ngasket;Dichtscheibe\n")
    for line in job_lines[:5] + "".join(blocks(DOCS / "projects.md", "sh")).splitlines():
        run_example(cli, line)


def test_the_whole_job(job_lines, cli, store):
    for line in job_lines:
        if "lexicon import" in line:
            book = openpyxl.load_workbook("review.xlsx")
            next(row for row in book.active.iter_rows() if row[0].value == "boiler")[3].value = "yes"
            book.save("review.xlsx")
        run_example(cli, line)
    assert [line.split()[1:5] for line in cli.out.splitlines()[1:]] == [["2", "missing", "boiler", "Kessel"]]
    [finding] = api.check(store, "manual.xlf", glossaries=["acme-terms"])
    for line in "".join(blocks(DOCS / "check.md", "sh")).splitlines():
        run_example(cli, line.replace("FINDING_ID", finding["id"]))
    assert [(unit.source, unit.target) for unit in tbx.tbxfile.parsefile("manual.tbx").units] == [
        ("boiler", "Kessel"),
        ("flange", "Flansch"),
    ]


def test_the_cookbook(store, cli):
    for line in blocks(DOCS / "cookbook.md", "sh")[0].splitlines():
        cli(*shlex.split(line)[1:])
    results = [cli.json("sql", query) for page in ("cookbook.md", "schema.md") for query in blocks(DOCS / page, "sql")]
    assert len(results) >= 15
    assert all(results)
    assert {row["lemma"] for row in results[3]} == {"Zentralbank", "Notenbank"}
    assert [row["translation"] for row in results[9]] == ["Ufer", "Bank"]
    assert results[10][-1]["name"] == "demo-prior"
    assert results[16][0]["sentence"] == "Der Bus fährt ab ."


def test_the_python_example(store, capsys):
    [example] = blocks(DOCS / "python.md", "python")
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", example)
    assert set(api.__all__) <= set(re.findall(r"`(\w+)`", (DOCS / "python.md").read_text()))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_options_exist(page):
    text = page.read_text()
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    known = dict(reference.commands())
    for line in re.findall(r"^glossbase [^#\n]*", text, re.MULTILINE):
        command = known[max((path for path in known if line.startswith(path)), key=len)]
        assert set(re.findall(r" (--[\w-]+)", line)) <= {
            name for parameter in command.params for name in parameter.opts
        }, line
