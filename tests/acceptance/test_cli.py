import csv
import gzip
import io
import resource
import subprocess
import sys

import pytest

from benchmarks.playground import write_texts
from glossbase.api import list_objects
from glossbase.commands import output

NASTY = ["<script>alert(1)</script>", "[red]", "=1+1", "';DROP", "\x1b[31m", "$\\x$"]


def test_the_demo_runs_twice_and_leaves_the_store_alone(sample, cli):
    before = list_objects(sample)
    assert cli("demo") == cli("demo")
    assert cli.out.split("ticket.\n")[1].splitlines()[1].split()[0] in ("Bus", "Reisebus")
    assert "made-up" in cli.err
    assert list_objects(sample) == before


def test_bytes_print_as_postgresql_writes_them(store, cli):
    assert cli.json("sql", "SELECT int4send(10) AS key") == [{"key": "\\x0000000a"}]
    assert cli("sql", "SELECT int4send(10) AS key").split() == ["key", "\\x0000000a"]


def test_the_fixed_json_keys(sample, cli):
    cli("predict", "demo", "--run", "r")
    cli("lm", "train", "m", "--order", "2")
    expected = {
        ("list",): {"kind", "name", "sentences", "tokens"},
        ("translate", "a [bank]"): {"translation", "score"},
        ("score", "r", "--gold", "demo"): {"word", "metric", "precision", "recall"},
        ("lm", "perplexity", "m"): {"tokens", "oov", "perplexity", "perplexity_without_oov"},
        ("kwic", "Ufer", "--limit", "2"): {"left", "match", "right"},
    }
    for command, keys in expected.items():
        assert keys <= cli.json(*command)[0].keys()
    cli("score", "r")
    assert "candidates: dictionary" in cli.err


def test_an_experiment_from_the_command_line(sample, cli, write):
    from glossbase.sample import FOLDER

    cli("predict", "demo", "--run", "g", "--method", "rp", "--grid", "dimensions=20,50", "--grid", "weighting=tfidf")
    assert [row["name"] for row in cli.json("list", "run")] == ["g-20-tfidf", "g-50-tfidf"]
    answers = write("answers", cli("export", "answers", "g-50-tfidf", "--type", "oof"))
    from_file = cli.json("score", "--answers", answers, "--gold-file", FOLDER / "made-up.gold", "--type", "oof")
    assert from_file[-1]["recall"] == cli.json("score", "g-50-tfidf")[-1]["recall"]
    cli("ingest", "answers", "theirs", answers, "--type", "oof")
    assert cli.json("compare", "theirs", "g-50-tfidf", "--rounds", "10")[-1]["difference"] == 0
    assert "context" in cli("tune", "w", "--task", "demo", "--gold", "demo", "--run", "cv")
    assert cli.json("coverage")[-1]["word"] == "all"
    assert "baseline (prior)" in cli("report", "cv", "theirs")


def test_a_lexicon_from_the_command_line(store, cli, tmp_path, write, monkeypatch):
    write_texts(tmp_path)
    write("gold.tsv", "fever\tFieber\n")
    monkeypatch.chdir(tmp_path)
    for line in [
        "ingest parallel p parallel.en parallel.de --source en --target de --input-format tokenized"
        " --source-model none --target-model none",
        "ingest corpus en comparable.en --lang en --spacy-model none",
        "ingest corpus de comparable.de --lang de --spacy-model none",
        "align import p links",
        "senses induce s --parallel p",
        "lexicon extract l --source en --target de --senses s --min-count 5 --hold-out gold.tsv",
        "lexicon sweep --source en --target de --min-count 5 --gold-file gold.tsv --weights 0,0.01 --picture"
        " figure.png",
        "lexicon accept l fever Fieber",
        "lexicon save l saved",
    ]:
        cli(*line.split())
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")
    assert "Ufer" in cli("senses", "show", "s", "bank")
    assert "{Ufer}" in cli("lexicon", "features", "boat", "--source", "en", "--target", "de", "--min-count", "5")
    assert {"source", "target", "rank", "score"} <= cli.json("lexicon", "show", "l")[0].keys()
    assert "accepted" in cli("lexicon", "show", "l", "fever")
    assert cli.json("lexicon", "score", "l", "--gold-file", "gold.tsv")[0]["mrr"] == 1
    assert "fever\tFieber\taccepted" in cli("lexicon", "export", "l")
    assert "Fieber" in cli("report", "--lexicon", "l")


def test_a_note_names_its_line_where_no_table_does(sample, cli):
    cli("translate", "--format", "json", stdin="the river [bank]\nthe [qwzx]\n")
    assert "line 2: No translation" in cli.err


def test_many_sentences_through_one_process(sample, cli):
    lines = "the river [bank]\n\nno mark here\na [bank] loan\n"
    assert "line 3: mark one word" in cli.fails("translate", "--limit", "1", "--format", "csv", stdin=lines)
    assert [row[:2] for row in csv.reader(io.StringIO(cli.out))] == [
        ["line", "translation"],
        ["1", "Ufer"],
        ["4", "Bank"],
    ]
    source, glossed = cli("gloss", "Horses pull the coach.", "--alternatives", "0", "--tagger", "fast").splitlines()
    assert source.index("coach") == glossed.index("Kutsche")


def test_a_corpus_from_standard_input(store, cli):
    cli("ingest", "corpus", "c", "--lang", "DE", "--spacy-model", "none", stdin="Ein Satz. Noch ein Satz.")
    cli("ingest", "corpus", "c", "-", "--append", stdin="Satz drei.")
    assert cli.json("kwic", "Satz", "--count") == [{"count": 3}]
    assert cli.json("collocates", "Satz", "--min-count", "2")[0]["collocate"] == "ein"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["translate", "a [bank]", "--corpus", "nope"], "no corpus named 'nope'; the store has demo"),
        (["translate", "a [bank]", "--method", "magic"], "unknown method 'magic'; choose from default"),
        (["translate", "a [bank]", "--method", "lsi", "--dimensions", "5000"], "from 2 to 2,000"),
        (["translate", "[a] [b]"], "only one"),
        (["translate", "[bank] " + "a " * 6000], "limit"),
        (["gloss", "a " * 400], "300 tokens"),
        (["ingest", "corpus", "x", "missing.txt", "--lang", "de"], "missing.txt: no such file"),
        (["ingest", "corpus", "x", "-", "--lang", "de", "--encoding", "nope"], "unknown encoding"),
        (["ingest", "corpus", "x", "-", "--lang", "de"], "no text found"),
        (["lm", "train", "a/b"], "cannot be a name"),
        (["drop", "thing", "demo"], "unknown kind"),
        (["sql", "SELEC 1"], "syntax error"),
        (["kwic", "[]?"], "at least one token"),
        (["db", "stop"], "your own server"),
    ],
    ids=range(14),
)
def test_a_mistake_gets_a_message(sample, cli, command, message):
    assert message in cli.fails(*command)
    assert not cli.out


def test_corpus_text_stays_text(store, cli, add_corpus, add_dictionary, write, monkeypatch):
    add_corpus(store, "c", " ".join(NASTY))
    for word in NASTY:
        assert [row["match"] for row in cli.json("kwic", word, "--literal")] == [word]
    cells = [row[0] for row in csv.reader(io.StringIO(cli("freq", "--unit", "form", "--format", "csv")))]
    assert {"'=1+1", "[red]", "';DROP", "\\u001b[31m"} <= set(cells)
    for layout in (output._aligned, output._boxed):
        monkeypatch.setattr(output, "_aligned", layout)
        assert "[red]" in cli("freq", "--unit", "form")
        assert "\x1b" not in cli.out

    add_dictionary(store, "d", f"$\\x$<b>\t{NASTY[0]}\n")
    context = "&lt;script&gt; <head>x</head>"
    task = (
        f'<corpus><lexelt item="$\\x$&lt;b>.n"><instance id="1"><context>{context}</context></instance></lexelt>'
        "</corpus>"
    )
    cli("ingest", "task", "t", write("t.xml", task))
    cli("ingest", "gold", "g", write("gold", f"$\\x$<b>.n.de 1 :: {NASTY[0]} 1;"))
    cli("predict", "t", "--run", "r")
    page = cli("report", "r")
    assert page.count("&lt;script&gt;") == 3
    assert "<script" not in page
    assert "$<b>" not in page
    assert "://" not in page


ENTITIES = '<!ENTITY e0 "aaaaaaaaaa">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("line.txt.gz", None, "limit of 20,000,000 characters"),
        ("laughs.tmx", f"<!DOCTYPE tmx [{ENTITIES}]><tmx><tu>&e10;</tu></tmx>", "amplification"),
        ("deep.tmx", "<a>" * 100_000, "depth"),
    ],
    ids=["line", "expansion", "nesting"],
)
def test_input_past_a_limit_is_refused_under_a_cap(store, write, name, content, message):
    path = write(name, content or gzip.compress(b"a" * 10**7) * 400)  # a line of 4 GB
    command = (
        ["parallel", "x", path, "--source", "en", "--target", "de"]
        if content
        else ["corpus", "x", path, "--lang", "de"]
    )

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    result = subprocess.run(
        [sys.executable, "-m", "glossbase", "ingest", *command], capture_output=True, text=True, preexec_fn=cap
    )
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert message in result.stderr


def test_the_quick_commands_import_nothing_heavy(sample):
    script = (
        "import atexit, sys; from glossbase.cli import main;"
        "atexit.register(lambda: print({'numpy', 'spacy', 'sqlalchemy', 'gensim', 'torch',"
        " 'lxml'} & set(sys.modules))); main()"
    )
    for arguments, heavy in ((["--help"], "set()\n"), (["translate", "a river [bank]"], "{'numpy'}\n")):
        assert subprocess.check_output([sys.executable, "-c", script, *arguments], text=True).endswith(heavy)


def test_shell_completion():
    script = "from glossbase.cli import app; app(prog_name='glossbase')"
    variables = {"_GLOSSBASE_COMPLETE": "complete_bash", "COMP_WORDS": "glossbase lm per", "COMP_CWORD": "2"}
    assert subprocess.check_output([sys.executable, "-c", script], env=variables, text=True).split() == ["perplexity"]
