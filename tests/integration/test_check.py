"""The check as users meet it: files, projects, memories, accepted findings and the workbook."""

import csv
import json

import openpyxl
import pytest

from glossbase import api
from glossbase.query.check import term_check
from tests.integration.test_jobs import tmx, xliff

RUSSIAN = "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);"


def plural(header, forms, one="%d pump", many="%d pumps"):
    lines = (f'msgstr[{number}] "{text}"' for number, text in enumerate(forms))
    return f'{header}\nmsgid "{one}"\nmsgid_plural "{many}"\n' + "\n".join(lines)


def header(lang, forms):
    return f'msgid ""\nmsgstr ""\n"Language: {lang}\\n"\n"Plural-Forms: {forms}\\n"\n'


def problems(rows):
    return [(row["segment"], row["problem"]) for row in rows]


@pytest.fixture
def acme(store, write):
    for name in ("other", "acme"):
        api.create_project(store, name, source="en", target="de")
    with store.for_project("acme"):
        api.ingest_glossary(store, "terms", write("g.csv", "en,de\nvalve,Ventil\n"))
        yield store


def test_the_check_as_a_command(store, cli, add_dictionary, write):
    add_dictionary(store, "g", "en,de,status\nvalve,Ventil,\nvalve,Klappe,forbidden\ncheck valve,Rückschlagklappe,\n")
    pairs = [
        ("The check valve leaks.", "Die Rückschlagklappe tropft."),
        ("Shut the valve.", ""),
        ("Shut the valve.", "Klappe schließen."),
    ]
    assert cli.run(["check", write("a.xlf", xliff(pairs)), "--glossary", "g", "--format", "csv"])
    assert cli.status == 1
    assert [row[1:4] for row in csv.reader(cli.out.splitlines()[1:])] == [["3", "forbidden", "valve"]]
    assert "1 are untranslated" in cli.err
    assert cli.json("check", write("b.xlf", xliff(pairs[:2])), "--glossary", "g") == []
    [row] = api.check(
        store, write("back.xlf", xliff([("Das Ventil tropft.", "The tap leaks.")], "de", "en")), glossaries=["g"]
    )
    assert (row["term"], row["expected"]) == ("Ventil", ["valve"])
    cli.fails("check", write("c.xlf", "<xliff"), "--glossary", "g")
    assert cli.status == 2


def test_without_a_glossary_the_rest_is_checked_and_that_is_said(store, cli, write):
    file = write("a.xlf", xliff([("Wait 5 minutes.", "Warten Sie 6 Minuten."), ("Hello %s", "Hallo")]))
    assert cli.run(["check", file, "--format", "json"])
    assert (cli.status, problems(json.loads(cli.out))) == (1, [(1, "number"), (2, "placeholder")])
    assert "Terms were not checked" in cli.err
    cli.run(["check", file, "--only", "Placeholder", "--format", "json"])
    assert problems(json.loads(cli.out)) == [(2, "placeholder")]
    assert "Terms were not checked" not in cli.err
    assert "no glossary" in cli.fails("check", file, "--only", "missing")
    assert "choose from number" in cli.fails("check", file, "--only", "spelling")
    assert "--source" in cli.fails("check", write("a.txt", "One\n"), write("b.txt", "Eins\n"))
    assert cli.status == 2


def test_a_finding_names_its_file_and_unit_and_marks_the_place(acme, write):
    body = (
        '<file id="f"><unit id="pump/7"><segment id="a"><source>Fine.</source><target>Gut.</target></segment>'
        '<segment id="b"><source>Shut the <pc id="1">valve</pc> at 5 bar.</source>'
        "<target>Klappe bei 6 bar schließen.</target></segment></unit></file>"
    )
    file = write("two.xlf", f'<xliff version="2.0" srcLang="en" trgLang="de">{body}</xliff>')
    rows = api.check(acme, file)
    assert {(row["file"], row["segment"], row["unit"], row["part"]) for row in rows} == {("two.xlf", 2, "pump/7", "b")}
    assert [(row["problem"], api.bracketed(row["source_parts"]), row["target_parts"][1::2]) for row in rows] == [
        ("missing", "Shut the [valve] at 5 bar.", []),
        ("number", "Shut the valve at [5] bar.", ["6"]),
        ("placeholder", "Shut the [<1>]valve[</1>] at 5 bar.", []),
    ]


@pytest.mark.parametrize(
    ("source", "target", "is_wrong"),
    [
        ('<g id="1">A</g> <x id="2"/>', '<x id="2"/> <g id="1">B</g>', False),
        ('<g id="1">A</g> <x id="2"/>', '<g id="1">B</g>', True),
        ('A <ph id="1">%s</ph>', 'B <ph id="7">%s</ph>', False),
        ('A <ph id="1">%s</ph>', 'B <ph id="1">%d</ph>', True),
        ('<bx id="1"/>A<ex id="1"/>', '<ex id="1"/>B<bx id="1"/>', True),
        ('<bpt id="1">{\\b </bpt>A<ept id="1">}</ept>', '<bpt id="1">{\\b </bpt>B<ept id="1">}</ept>', False),
        ("&lt;b&gt;A&lt;/b&gt;", "&lt;b&gt;B", True),
    ],
)
def test_inline_codes(store, write, source, target, is_wrong):
    assert problems(api.check(store, write("a.xlf", xliff([(source, target)])))) == [(1, "placeholder")] * is_wrong


def test_every_plural_form_is_checked(store, write):
    api.ingest_glossary(store, "g", write("g.csv", "en,ru\npump,насос\n"), source="en", target="ru")
    file = write("ru.po", plural(header("ru", RUSSIAN), ["Один насос", "%d насоса", "%d помп"]))
    rows = api.check(store, file, glossaries=["g"])
    assert [(row["problem"], row["unit"], row["part"]) for row in rows] == [
        ("placeholder", "%d pump", "0"),  # 21 takes this form too
        ("missing", "%d pump", "2"),
    ]


@pytest.mark.parametrize(
    ("lang", "rule", "one", "forms", "count"),
    [
        ("de", "nplurals=2; plural=n!=1;", "%d pump", ["Eine Pumpe", "%d Pumpen"], 0),
        ("de", "nplurals=2; plural=n!=1;", "%d pump", ["%d Pumpe", "Pumpen"], 1),
        ("ru", RUSSIAN, "1 pump", ["%d насос", "%d насоса", "%d насосов"], 0),
        ("ja", "nplurals=1; plural=0;", "One pump", ["%d 台のポンプ"], 0),
        ("ja", "nplurals=1; plural=0;", "%d pump", ["ポンプ"], 1),
    ],
)
def test_a_plural_form_may_spell_its_only_number_out(store, write, lang, rule, one, forms, count):
    assert len(api.check(store, write("a.po", plural(header(lang, rule), forms, one)))) == count


def test_a_singular_may_lose_only_its_number(store, write):
    file = write(
        "a.po", plural(header("de", "nplurals=2; plural = (n != 1);"), ["Eine", "%d in %s"], "One in %s", "%d in %s")
    )
    assert [row["note"] for row in api.check(store, file)] == ["%s is missing"]


def test_the_rarer_translation_is_the_inconsistent_one(store, write):
    targets = ["Sichern", "&amp;Speichern", "S&amp;peichern", "Speichern"]
    first = write("a.xlf", xliff([("Save", target) for target in targets]))
    rows = api.check(store, [first, write("b.xlf", xliff([("Save", "Ablegen"), ("save", "retten")]))])
    assert [(row["file"], row["segment"], row["expected"], row["note"]) for row in rows] == [
        ("a.xlf", 1, ["&Speichern"], "segment 2 has another translation"),
        ("b.xlf", 1, ["&Speichern"], "segment 2 of a.xlf has another translation"),
    ]


def test_the_projects_memory_has_the_say(acme, write):
    units = [("The pump is hot.", "Die Pumpe ist heiß."), ("Stop", "Halt"), ("Stop", "Stopp")]
    api.ingest_parallel(acme, "memory", write("m.tmx", tmx(units)))
    job = [("The pump is hot.", "Die Pumpe ist warm.")] * 2 + units[:2] + [("The pump is cold.", "Kalt.")]
    rows = api.check(acme, file := write("a.xlf", xliff(job)))
    assert problems(rows) == [(1, "inconsistent"), (2, "inconsistent")]
    assert (rows[0]["expected"], rows[0]["target_parts"][1::2]) == (["Die Pumpe ist heiß."], ["warm"])
    assert "unit 1 of memory 'memory'" in rows[0]["note"]
    back = write("back.xlf", xliff([("Halt", "Hold")], "de", "en"))
    assert [row["expected"] for row in api.check(acme, back)] == [["Stop"]]
    with acme.for_project("other"):
        assert problems(api.check(acme, file)) == [(3, "inconsistent")]


def test_an_accepted_finding_stays_quiet_for_that_segment_in_that_project(acme, cli, write, tmp_path):
    pair = "Shut the valve at 5 bar.", "Klappe bei 6 bar schließen."
    file, own = write("a.xlf", xliff([pair])), ("--project", "acme")
    term, number = (row["id"] for row in api.check(acme, file))
    assert "nothing was accepted" in cli.fails("check", file, "--accept", term, "--accept", "nonsense", *own)
    assert api.list_accepted(acme) == []
    cli("check", file, "--accept", f"{term},{number.upper()}", *own)
    assert "Accepted as fine: 2" in cli.err
    later = write("v2.xlf", xliff([("A valve.", "Eine Klappe."), pair, ("Open the valve.", "Klappe öffnen.")]))
    assert problems(api.check(acme, later)) == [(1, "missing"), (3, "missing")]
    assert len(api.check(acme, write("v3.xlf", xliff([(pair[0], "Hahn bei 6 bar schließen.")])))) == 2
    with acme.for_project("other"):
        assert problems(api.check(acme, file)) == [(1, "number")]
    assert "2 accepted findings" in cli.fails("drop", "project", "acme", "--cascade")
    api.backup(acme, tmp_path / "backup.zip")
    cli("accepted", "remove", number, *own)
    assert problems(api.check(acme, file)) == [(1, "number")]
    assert "has been accepted" in cli.fails("accepted", "remove", number, *own)
    cli("db", "restore", tmp_path / "backup.zip", "--replace")
    assert {row["id"] for row in cli.json("accepted", "list", *own)} == {term, number}


def test_the_workbook_marks_the_place_and_keeps_text_as_text(acme, cli, write, tmp_path):
    file = write("a.xlf", xliff([("=A1 valve", "=SUM(A1) Klappe"), ("Add %s %d", "Neu")]))
    book = tmp_path / "findings.xlsx"
    assert cli.run(["check", file, "--project", "acme", "--output", book])
    assert cli.status == 1
    heading, *cells = openpyxl.load_workbook(book, rich_text=True).active.iter_rows()
    first, second = ({name.value: cell for name, cell in zip(heading, row, strict=True)} for row in cells)
    assert (first["target"].value, first["target"].data_type) == ("=SUM(A1) Klappe", "s")
    assert [str(run) for run in first["source"].value if getattr(run, "font", None)] == ["valve"]
    assert (str(second["source"].value), second["unit"].value) == ("Add %s %d", "1")
    assert "--replace" in cli.fails("check", file, "--output", book)
    assert ".xlsx" in cli.fails("check", file, "--output", tmp_path / "findings.docx")


def test_a_long_segment_is_shown_around_the_place(acme, write):
    source, target = "All is well. " * 3000, "Alles ist gut. " * 3000
    [row] = api.check(acme, write("a.xlf", xliff([(f"{source}A valve. {source}", f"{target}Ein Hahn. {target}")])))
    assert (row["source_parts"][1], row["source"][0], "Hahn" in row["target"]) == ("valve", "…", True)
    assert len(row["source"]) < 500


def test_several_processes_find_what_one_does(acme, write, monkeypatch):
    file = write("a.xlf", xliff([(f"Valve {n}", f"{'Hahn' if n % 3 else 'Ventil'} {n}") for n in range(30)]))
    alone = api.check(acme, file)
    monkeypatch.setattr(term_check, "_SHARE", 50)
    monkeypatch.setattr(term_check, "cores", lambda: 3)
    assert (api.check(acme, file), len(alone)) == (alone, 20)


@pytest.mark.parametrize(
    ("ours", "theirs", "translation", "right"),
    [
        ("no", "nb-NO", "ventil", "Lukk ventilene."),
        ("hr", "hr-HR", "ventil", "Iznad ventila."),
        ("sr-Latn", "sr-Latn-RS", "ventil", "Sa ventilom."),
        ("sr", "sr-Cyrl", "вентил", "Са вентилом."),
        ("tl", "fil", "balbula", "Isara ang balbula."),
        ("zh-Hant", "zh-TW", "閥門", "關閉閥門。"),
    ],
)
def test_a_languages_other_codes(store, write, ours, theirs, translation, right):
    api.create_project(store, "p", source="en", target=ours)
    with store.for_project("p"):
        api.ingest_glossary(store, "g", write("g.csv", f"en,{ours}\nvalve,{translation}\n"))
        file = write("a.xlf", xliff([("The valve.", right), ("A valve.", "Xyz.")], "en", theirs))
        assert problems(api.check(store, file)) == [(2, "missing")]


def test_a_script_is_kept(store, write):
    sides = '<tuv xml:lang="en"><seg>House</seg></tuv><tuv xml:lang="sr-Cyrl-RS"><seg>Кућа</seg></tuv>'
    units = f'<tu>{sides}<tuv xml:lang="SR-LATN-RS"><seg>Kuća</seg></tuv></tu>'
    file = write("m.tmx", f'<tmx version="1.4"><header srclang="en"/><body>{units}</body></tmx>')
    with pytest.raises(api.BadInput, match="sr-Cyrl-RS and sr-Latn-RS"):
        api.ingest_parallel(store, "m", file, source="en", target="sr")
    api.ingest_parallel(store, "m", file, source="en", target="sr-latn")
    assert store.value("SELECT settings -> 'tags' FROM object WHERE kind = 'parallel'") == ["en", "sr-Latn"]
    assert api.show_unit(store, "m", 1)["target"] == "Kuća"
