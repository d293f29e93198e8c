"""The shared inputs that once went wrong, each loaded by its own command; and FreeDict's three layouts."""

import re
import shlex
from pathlib import Path

import pytest

from glossbase import api
from glossbase.formats.dictionaries import read_pairs

THREE = "valve:Ventil hose:Schlauch nozzle:Düse"
PAIRS = {
    **dict.fromkeys(("deepl.csv", "langcols.csv"), THREE),
    **dict.fromkeys(("memoq-termbase.csv", "memoq-nodef.csv"), "valve:Ventil hose:Schlauch"),
    **dict.fromkeys(
        ("definition-first.csv", "forbidden.tbx", "status-forbidden.csv", "multiterm.xml"),
        "valve:Ventil",
    ),
    "dan-eng.tei": "hose:slange pump:pumpe",
    "turkish-header.csv": "valve:vana hose:hortum",
    "synonym-columns.csv": "valve:Ventil valve:Klappe hose:Schlauch",
    "tabfile.txt": "valve:Ventil valves:Ventil hose:Schlauch",
    "regions.tbx": "bus:ônibus",
    "wik-eng-deu.index": "dog:Hund",
}
COUNTS = {
    **dict.fromkeys(
        ("dimension-short.xlsx", "dimension-a1.xlsx", "info-sheet.xlsx", "omegat-quote.txt", "control-character.tmx"), 3
    ),
    **dict.fromkeys(
        (
            "omegat-comment.txt",
            "untranslated-row.csv",
            "missing-side.tmx",
            "escaped-tags.tmx",
            "chinese.tmx",
            "cues.srt",
        ),
        2,
    ),
    **dict.fromkeys(("notes-sheet.xlsx", "untranslated.xlf", "job.mqxliff", "strict.docx"), 1),
}
TEXTS = {
    "regions.tmx": "ônibus",
    "break-codes.tmx": "Pressure high",
    "break-codes.xlf": "valve before",
    "tracked.sdlxliff": "Das Ventil schließen.",
    "placeholders.mxliff": "Close the red valve.",
    "contraction.conllu": "Wir sind im Haus",
    "page.html": "The pump & the valve.",
    "correct.conllu": "some thing",
    "word.docx": "page break",
}
HITS = {
    "contraction.conllu": {"im": 1},
    "lempos.vert": {'[lemma="pump"]': 1},
    "from-pdf.txt": {"filter": 2, "housing": 2},
    "no-break-hyphen.txt": {"O-ring": 2},
    "italics.txt": {"very": 2},
    "gender-forms.txt": {'"Kund:innen"': 1},
    "hr.txt": {'[word="kućama" & lemma="kuća"]': 1},
}


def test_every_case(store, cli, data, monkeypatch):
    monkeypatch.chdir(data.parent / "cases")
    commands = [
        shlex.split(line) for line in re.findall(r"^\| .*? \| `(ingest .*?)` \|", Path("README.md").read_text(), re.M)
    ]
    assert {command[3] for command in commands} >= {*PAIRS, *COUNTS, *TEXTS, *HITS}
    for command in commands:
        if command[3] == "def-only.tei":
            assert "<def>" in cli.fails(*command, "--replace")
            continue
        cli(*command, "--replace")
        kind, name, file = command[1:4]
        rows = store.rows("SELECT source, target FROM dictionary_entry WHERE dictionary = %s AND lang = 'en'", [name])
        text = " ".join(store.column("SELECT text FROM sentence_text WHERE split_part(corpus, '.', 1) = %s", [name]))
        assert not re.search(
            r"#N/A|_x000D_|HIDDEN|&apos;|<\w|[;|]", text.replace("; ", "") + "".join(row["target"] for row in rows)
        ), file
        if file in PAIRS:
            assert {f"{row['source']}:{row['target']}" for row in rows} == set(PAIRS[file].split()), file
        if file in COUNTS and command[4].startswith("--"):
            [summary] = [row["summary"] for row in api.list_objects(store, kind) if row["name"] == name]
            assert summary.get("pairs", summary.get("sentences")) == COUNTS[file], file
        assert TEXTS.get(file, "") in text, file
        for query, count in HITS.get(file, {}).items():
            assert api.count_matches(store, query, corpus="c") == count, file


@pytest.mark.parametrize(
    ("name", "langs", "pair"),
    [("deu-fra", ("de", "fr"), ("hund", "chien")), ("eng-pol", ("en", "pl"), ("dog", "pies"))],
)
def test_freedict_layouts(name, langs, pair):
    if not (path := Path(f"/usr/share/dictd/freedict-{name}.index")).exists():
        pytest.skip(f"needs Debian's dict-freedict-{name}")
    pairs = read_pairs(path, langs)
    assert pair in pairs
    assert sum(bool(re.search(r"//|[<>]|^\d\.|\s\d\.$", text)) for both in pairs for text in both) < len(pairs) / 1000
