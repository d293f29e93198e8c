"""The docs' examples run as written: blocks marked `sh` on the demo's store, and those marked `sql` after them."""

import re
import shlex
from pathlib import Path

import pytest

from glossbase import api
from tests import reference

DOCS = Path(__file__).parents[2] / "docs"
PAGES = [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def test_every_command_and_option_has_help_and_the_reference_is_current():
    for path, command in reference.commands():
        assert command.help, path
        assert all(parameter.help for parameter in command.params), path
    assert reference.PAGE.read_text() == reference.page(), "run make docs"


@pytest.mark.parametrize("name", ["translation", "language-models", "exploring"])
def test_shell_examples(sample, cli, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    lines = "".join(blocks(DOCS / f"{name}.md", "sh")).splitlines()
    assert len(lines) > 3
    for line in lines:
        assert cli(*shlex.split(line)[1:]) or cli.err or "export" in line, line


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
