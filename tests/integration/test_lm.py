import gzip
import os
import random
import shutil
import signal
import subprocess
from math import log10
from pathlib import Path

import kenlm
import pytest
from distributed import LocalCluster

from glossbase import workers
from glossbase.api import (
    GlossbaseError,
    export_lm,
    growth,
    import_lm,
    list_objects,
    perplexity,
    rank_alternatives,
    score_sentences,
    train_lm,
)
from glossbase.ingest import spool
from glossbase.query.explore.lm import alternatives


def random_text(seed, sentences=300, words=40):
    draw = random.Random(seed)
    weights = [1 / rank for rank in range(1, words + 1)]
    return [
        " ".join(draw.choices([f"w{n}" for n in range(words)], weights, k=draw.randint(1, 9))) for _ in range(sentences)
    ]


def logps(store, lm, sentences):
    return [row["logp"] for row in score_sentences(store, lm, sentences)]


def model(store, name):
    return store.rows("SELECT n, words, count, logp, backoff FROM ngram WHERE lm = %s ORDER BY n, words", [name])


def test_a_tiny_model_by_hand(store, add_corpus):
    add_corpus(store, "c", "a b\na a\n")
    assert train_lm(store, "m", order=2).summary["fallback_discounts"] == [1, 2]
    # Distinct predecessors: a 2, b 1, </s> 2. Discounts free 2.5 of 5, shared by four words.
    a, b, end, unknown = (own / 5 + 0.5 / 4 for own in (1, 0.5, 1, 0))
    expected = [(1 / 2 + a / 2) * (0.5 / 3 + b / 2) * (0.5 + end / 2), unknown / 2 * end]
    assert logps(store, "m", ["a b", "zzz"]) == pytest.approx(list(map(log10, expected)))
    assert store.value("SELECT count FROM ngram WHERE text = '<s> a'") == 2
    assert [row["word"] for row in store.call("lm_next", lm="m", history="b")] == ["</s>"]


@pytest.mark.parametrize("seed", range(14))
def test_every_history_sums_to_one(store, add_corpus, seed):
    draw = random.Random(seed)
    order = seed % 5 + 1
    add_corpus(store, "c", "\n".join(random_text(seed, draw.choice([1, 5, 200]), draw.choice([2, 30]))))
    options = draw.choice([{}, {"prune": [0, 1, 2][:order]}, {"prune": [1]}, {"vocabulary": 5}, {"unit": "pos"}])
    found = train_lm(store, "m", order=order, shard_tokens=100, processes=1, **options)
    sums = store.column(
        "SELECT sum(10 ^ s.logp) FROM (SELECT DISTINCT h.history"
        " FROM lm_tested(%(id)s, object_id('corpus', 'c'), false) t,"
        " LATERAL (SELECT t.ids UNION ALL SELECT t.ids[2:] || 1 || t.ids) u, lm_windows(u.ids, %(order)s) h"
        " ORDER BY 1 LIMIT 300) h,"
        " lm_word w, lm_step(%(id)s, h.history, w.id) s WHERE w.id <> 2 GROUP BY h.history",
        {"id": found.id, "order": order},
    )
    assert sums
    assert sums == pytest.approx([1] * len(sums), abs=1e-5)


def test_options(store, add_corpus):
    add_corpus(store, "c", "Hunde bellen\nhunde Hund\nviel zu langer Satz\nKatze\n")

    def vocabulary(**options):
        train_lm(store, "m", order=1, replace=True, **options)
        return {
            row["words"][0]: row["count"]
            for row in model(store, "m")
            if row["words"][0] not in ("<s>", "</s>") and row["count"]
        }

    assert vocabulary(lowercase=True, max_length=2, vocabulary=1) == {"hunde": 2, "<unk>": 3}
    assert vocabulary(unit="lemma", lowercase=True, prune=[1]) == {"hund": 3, "<unk>": 6}
    assert "Katze" not in vocabulary(hold_out=2)
    assert [perplexity(store, "m", held_out=True)[key] for key in ("tokens", "oov")] == [5, 3]


def test_growth_curve(store, add_corpus):
    add_corpus(store, "train", "a a a b b c")
    add_corpus(store, "test", "a b c d")
    train_lm(store, "m", corpus="train")
    assert [(row["entries"], row["oov_rate"]) for row in growth(store, "m", corpus="test")[:4]] == [
        (3, 25),
        (2, 50),
        (1, 75),
        (0, 100),
    ]


@pytest.mark.parametrize("options", [{"order": 3}, {"order": 5, "prune": [0, 0, 1]}])
def test_kenlm_loads_our_export_and_agrees(store, add_corpus, tmp_path, options):
    add_corpus(store, "c", "\n".join(random_text(1)))
    train_lm(store, "m", **options)
    export_lm(store, "m", tmp_path / "m.arpa.gz")
    (tmp_path / "m.arpa").write_bytes(gzip.decompress((tmp_path / "m.arpa.gz").read_bytes()))
    peer, sentences = kenlm.Model(str(tmp_path / "m.arpa")), [*random_text(2, 50, 45), ""]
    assert logps(store, "m", sentences) == pytest.approx(list(map(peer.score, sentences)), abs=1e-4)
    import_lm(store, "back", tmp_path / "m.arpa.gz")
    assert logps(store, "back", sentences) == pytest.approx(logps(store, "m", sentences), abs=1e-5)


def test_markers_in_a_corpus_are_ordinary_words(store, add_corpus, tmp_path):
    add_corpus(store, "c", "a <s> </s> <unk> \\<s>\n")
    assert train_lm(store, "m").summary["ngrams"][0] == 8
    export_lm(store, "m", tmp_path / "m.arpa")
    import_lm(store, "back", tmp_path / "m.arpa")
    rows = [score_sentences(store, name, ["a <s> </s> <unk> \\<s>"])[0] for name in ("m", "back")]
    assert (rows[0]["oov"], rows[1]["oov"], rows[0]["logp"]) == (0, 0, pytest.approx(rows[1]["logp"]))


@pytest.mark.skipif(not shutil.which("irstlm"), reason="Debian's irstlm is not installed")
def test_irstlms_model_scores_as_it_does_there(store, add_corpus, write, tmp_path):
    test = random_text(4, 40, 310)
    for name, lines in (("train", random_text(3, 2000, 300)), ("test", test)):
        write(name, "".join(f"<s> {line} </s>\n" for line in lines))

    def irstlm(*arguments):
        return subprocess.run(["irstlm", *arguments], cwd=tmp_path, capture_output=True, text=True, check=True).stdout

    irstlm("tlm", "-tr=train", "-n=3", "-lm=wb", "-o=model.arpa")
    theirs = dict(
        field.split("=") for field in irstlm("compile-lm", "model.arpa", "--eval=test").split() if "=" in field
    )
    import_lm(store, "m", tmp_path / "model.arpa")
    add_corpus(store, "test", "\n".join(test))
    ours = perplexity(store, "m", dictionary_bound=10**7)
    assert (ours["tokens"], ours["oov"]) == (int(theirs["Nw"]), int(theirs["Noov"]))
    assert ours["oov"] > 0
    assert ours["perplexity"] == pytest.approx(float(theirs["PP"]), abs=0.01)


ARPA = (
    "\\data\\\nngram 1=4\nngram 2=1\n\n\\1-grams:\n-1 <s> -0.5\n-1 </s>\n-1 <unk>\n-1 a\n\n\\2-grams:\n"
    "-0.2 <s> a\n\n\\end\\\n"
)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("-1 a\n", "", "line 10: the header promises 4 1-grams, but 3 came"),
        ("-0.2 <s> a", "-0.2 <s> b", "line 12: the word 'b' is not among"),
        ("-0.2", "x", "line 12: .*not a number"),
        ("-0.2", "0.7", "line 12: a log probability must be 0 or less"),
        ("-1 <unk>", "-1 a", "line 9: this n-gram occurs twice"),
        ("\\end\\", "", "cut short"),
        ("</s>", "b", "lack </s>"),
        ("\\data\\", "", "is it an ARPA file"),
    ],
)
def test_a_broken_arpa_file_leaves_nothing(store, write, old, new, message):
    with pytest.raises(GlossbaseError, match=message):
        import_lm(store, "m", write("m.arpa", ARPA.replace(old, new)))
    assert not list_objects(store)
    import_lm(store, "m", write("m.arpa", ARPA))
    assert logps(store, "m", ["a", "b"]) == pytest.approx([-1.2, -2.5])


def test_generate_and_rank(sample):
    train_lm(sample, "m")
    rows = rank_alternatives(sample, "m", ["Am {Bank|Ufer} [Flusses|des] liegen Boote."])
    assert (len(rows), rows[0]["sentence"]) == (4, "Am Ufer des Flusses liegen Boote.")
    with pytest.raises(GlossbaseError, match="too large"):
        alternatives("[" + "|".join("abcdefghijkl") + "]")


def test_one_process_shards_and_dask_give_one_model(store, add_corpus, monkeypatch):
    monkeypatch.setattr(spool, "BATCH_CHARS", 2000)
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        add_corpus(store, "c", "\n".join(random_text(5, 1000)), scheduler=cluster.scheduler_address)
        train_lm(store, "dask", order=4, shard_tokens=200, scheduler=cluster.scheduler_address)
        train_lm(store, "one", order=4, processes=1)
        train_lm(store, "local", order=4, shard_tokens=100, processes=2)
        assert model(store, "one") == model(store, "local") == model(store, "dask")

        # A worker is killed with a shard in its hands; the scheduler gives that to another.
        submit, calls = workers.Workers._submit, []

        def kill_midway(self, function, job):
            calls.append(submit(self, function, job))
            if len(calls) == 5:
                cluster.workers[0].process.process._process.kill()
            return calls[-1]

        monkeypatch.setattr(workers.Workers, "_submit", kill_midway)
        train_lm(store, "shaken", order=4, shard_tokens=200, scheduler=cluster.scheduler_address)
        assert len(calls) > 10
        assert model(store, "shaken") == model(store, "one")


def test_a_dead_local_worker_is_a_clear_error_and_no_model(store, add_corpus, monkeypatch):
    add_corpus(store, "c", "\n".join(random_text(5, 1000)))
    submit = workers.Workers._submit

    def kill(self, function, job):
        future = submit(self, function, job)
        os.kill(next(iter(self._pool._processes)), signal.SIGKILL)
        return future

    monkeypatch.setattr(workers.Workers, "_submit", kill)
    with pytest.raises(GlossbaseError, match="a worker process died"):
        train_lm(store, "m", shard_tokens=100, processes=2)
    assert not list_objects(store, "lm")


def test_the_documented_cluster_recipes_make_job_scripts():
    import asyncio

    import dask_jobqueue

    page = (Path(__file__).parents[2] / "docs" / "language-models.md").read_text()

    async def script(name):
        call = next(line for line in page.splitlines() if f"{name}(" in line).partition("= ")[2].removesuffix(")")
        extra = ', asynchronous=True, scheduler_options={"host": "127.0.0.1", "dashboard_address": None})'
        async with eval(call + extra, vars(dask_jobqueue)) as cluster:
            return cluster.job_script()

    assert "#PBS" in asyncio.run(script("PBSCluster"))
    assert "#SBATCH" in asyncio.run(script("SLURMCluster"))
