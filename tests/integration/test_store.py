"""The store beside other work, and as a library."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from benchmarks.faults import orphans
from glossbase import programs
from glossbase.api import freq, translate
from glossbase.errors import BadInput, Busy, Cancelled, NotFound
from glossbase.evaluate.tuning import tune
from glossbase.ingest import parallel
from glossbase.ingest.corpus import append_corpus, ingest_corpus
from glossbase.ingest.dictionary import ingest_dictionary
from glossbase.ingest.parallel import ingest_parallel
from glossbase.lang import taggers
from glossbase.progress import notes
from glossbase.query.explore.concordance import kwic
from glossbase.query.explore.export import export_corpus
from glossbase.query.explore.statistics import collocates
from glossbase.query.translate.settings import Settings
from glossbase.sample import FOLDER
from glossbase.store.admin import client_url, stop_server
from glossbase.store.objects import drop, list_objects
from glossbase.store.opening import Pool, connect


@pytest.fixture
def other(sample):
    """A second connection that gives up at once where it would have to wait."""
    with connect(sample.url) as store:
        store.execute("SET lock_timeout = '50ms'")
        yield store


def test_the_command_line_beats_the_environment(sample, cli, tmp_path):
    scratch, before = tmp_path / "scratch", list_objects(sample)
    cli("--home", scratch, "db", "backup", tmp_path / "empty.zip")
    try:
        cli("--home", scratch, "demo", "--keep")
        cli("--home", scratch, "db", "restore", tmp_path / "empty.zip", "--replace")
        assert f"of the store in {scratch}" in cli.err
        with connect(home=scratch) as store:
            assert (list_objects(store), list_objects(sample)) == ([], before)
        assert "not both" in cli.fails("--home", scratch, "--db", sample.url, "list")
    finally:
        cli("--home", scratch, "db", "stop")
    cli("drop", "gold", "demo")
    assert f"Dropped gold 'demo' from the store at {client_url(sample)}" in cli.err


def test_nothing_waits_for_a_reader_of_another_corpus(sample, other, add_corpus, add_dictionary, write):
    for name in "bc":
        add_corpus(other, name, "alt")
    add_dictionary(other, "d", "old\talt\n")
    sides = [write("p.en", "a\n"), write("p.de", "ein\n")]
    untagged = {"source": "en", "target": "de", "source_model": "none", "target_model": "none"}
    ingest_parallel(other, "p", sides, **untagged)
    with sample.transaction():
        translate(sample, "a river [bank]", Settings("demo", ["demo"], method="tfidf"))
        sample.execute("SELECT count(*) FROM sentence_text")
        add_corpus(other, "b", "neu alt", replace=True)
        add_dictionary(other, "d", "new\tneu\n", replace=True)
        ingest_parallel(other, "p", sides, replace=True, **untagged)
        drop(other, "corpus", "c")
        assert translate(other, "new", Settings("b", ["d"], method="tfidf"))[0]["translation"] == "neu"
        assert other.column("SELECT text FROM sentence_text WHERE corpus IN ('b', 'c')") == ["neu alt"]
        assert other.value("SELECT count(*) FROM abandoned_partition")
    connect(sample.url).close()
    assert not orphans(sample)


def test_parallel_text_stays_readable_and_blocks_nothing_while_it_is_replaced(
    sample, other, add_corpus, write, monkeypatch
):
    sides = [write("p.en", "a\n"), write("p.de", "ein\n")]
    untagged = {"source": "en", "target": "de", "source_model": "none", "target_model": "none"}
    ingest_parallel(sample, "p", sides, **untagged)
    seen, write_corpus = [], parallel.write_corpus

    def midway(*arguments):
        seen.append((len(kwic(other, "a", corpus="p.en")), add_corpus(other, "b", "neu", replace=True).name))
        write_corpus(*arguments)

    monkeypatch.setattr(parallel, "write_corpus", midway)
    ingest_parallel(sample, "p", sides, replace=True, **untagged)
    assert seen == [(1, "b")] * 2


def test_concurrent_replaces_meet_no_deadlock(store, write):
    path = write("a.tsv", "dog\tHund\n")

    def work(name):
        with connect(store.url) as own:
            for _ in range(15):
                ingest_dictionary(own, name, path, source="en", target="de", replace=True)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(work, "abcd"))
    assert store.value("SELECT count(*) FROM dictionary_entry") == 8


def test_a_pool_limits_cancels_and_keeps_notes_apart(sample):
    with Pool(sample.url, size=2, wait=0.2) as pool:
        with pytest.raises(Cancelled, match=r"time limit of 0\.1 s"), pool.store(0.1) as store:
            store.execute("SELECT pg_sleep(600)")
        cancel = threading.Event()
        with pytest.raises(Cancelled, match="cancelled"), pool.store(cancel=cancel) as store:
            cancel.set()
            store.execute("SELECT pg_sleep(600)")
        with pool.store(), pool.store(), pytest.raises(Busy), pool.store():
            pass

    def ask(word):
        with pool.store() as store, notes() as told:
            translate(store, word)
        return told

    with Pool(sample.url) as pool, ThreadPoolExecutor(2) as threads:
        first, second = threads.map(ask, ["aardvark", "zyzzyva"])
    assert ["aardvark" in "".join(told) for told in (first, second)] == [True, False]


def test_each_kind_of_mistake_has_its_class(sample, other):
    with pytest.raises(NotFound):
        kwic(sample, "a", corpus="nope")
    with pytest.raises(BadInput):
        kwic(sample, "a", sort="upside down")
    with sample.transaction(), pytest.raises(Busy):
        kwic(sample, "Ufer")
        ingest_corpus(other, "demo", FOLDER / "made-up.de.txt", lang="de", spacy_model="none", replace=True)


def test_pages_add_up(sample):
    for function in (partial(kwic, sample, "der"), partial(freq, sample), partial(collocates, sample, "der")):
        assert function(limit=2) + function(limit=3, offset=2) == function(limit=5)


def test_caches_are_capped_and_shown(sample, cli):
    sample.execute("SET glossbase.cache_limit = '1'")
    for word in ("bank", "coach"):
        translate(sample, f"the river [{word}]", Settings(method="vsm"))
    assert sample.column("SELECT word FROM space_size") == ["coach"]
    expected = translate(sample, "the river [bank]")
    sample.execute("TRUNCATE profile; SELECT setval('profile_serial_seq', 498)")
    assert translate(sample, "the river [bank]") == expected
    assert sample.value("SELECT min(serial) > 500 FROM profile") is not False
    assert cli.json("db", "status")[0]["space_cache"].startswith("1 in ")


def test_use_remembers_by_language_and_outlives_a_replace(sample, cli, add_corpus, add_dictionary, write):
    add_corpus(sample, "second", "Gestade")
    add_corpus(sample, "french", "rive", lang="fr")
    add_dictionary(sample, "own", "bank\tGestade\n")
    add_dictionary(sample, "fr", "bank\trive\n", target="fr")
    assert "choose one corpus: second, french (--corpus)" in cli.fails("kwic", "Ufer")
    cli("use", "--corpus", "french", "--dictionary", "fr")
    cli("use", "--corpus", "second")
    cli("use", "--corpus", "demo", "--dictionary", "demo", "--glossary", "own")
    cli(
        "ingest",
        "dictionary",
        "own",
        write("new.tsv", "bank\tBöschung\n"),
        "--replace",
        "--source",
        "en",
        "--target",
        "de",
    )
    assert [row["name"] for row in cli.json("use")] == ["demo", "french", "fr", "demo", "own"]
    assert cli.json("kwic", "Ufer")

    def first(*options):
        return cli.json("translate", "a river [bank]", *options)[0]["translation"]

    assert [
        first("--corpus", "french"),
        first("--corpus", "demo"),
        first("--corpus", "demo", "--glossary", "none"),
    ] == ["rive", "Böschung", "Ufer"]
    assert cli.json("use", "--forget", "all") == []


def test_a_corpus_goes_before_a_memorys_side(store, write, add_corpus):
    ingest_parallel(store, "p", [write("p.en", "a\n"), write("p.de", "ein\n")], source="en", target="de")
    add_corpus(store, "c", "am Ufer")
    assert kwic(store, "Ufer")


def test_a_replaced_file_keeps_its_permissions(sample, write):
    path = write("out.conllu", "")
    path.chmod(0o600)
    export_corpus(sample, "demo", path, replace=True)
    assert (path.stat().st_mode & 0o777, path.stat().st_size > 0) == (0o600, True)


def test_an_append_revises_a_lemmas_part_of_speech(store, add_corpus, write):
    add_corpus(store, "c", "laut\tAPPR\tlaut\n", input_format="vertical")
    append_corpus(store, "c", write("more.vrt", "Laute\tNN\tLaut\n" * 2))
    assert store.rows("SELECT text, pos, content, count FROM lemma") == [
        {"text": "Laut", "pos": "NOUN", "content": True, "count": 3}
    ]


def test_a_misspelt_feature_is_refused(sample):
    tune(sample, "r", task="demo", gold="demo")
    sample.execute("""UPDATE object SET summary = '{"weights": {"contxet": 1}}' WHERE kind = 'ranker'""")
    with pytest.raises(BadInput, match="unknown feature 'contxet'"):
        translate(sample, "a [bank]", Settings(ranker="r"))


def test_a_language_that_puts_its_head_first(store, add_corpus, add_dictionary):
    add_corpus(store, "c", "Blatt Rotor Rotorblatt Blattrotor\n")
    add_dictionary(store, "d", "pale\tBlatt\nrotor\tRotor\n", source="fr")
    assert translate(store, "une [pale de rotor] tourne")[0]["translation"] == "Rotorblatt"


def test_the_server_starts_with_the_version_that_wrote_the_cluster(tmp_path, monkeypatch):
    connect(home=tmp_path / "home").close()
    stop_server(home=tmp_path / "home")
    monkeypatch.setattr(programs, "POSTGRES_MAJOR", 999)
    with connect(home=tmp_path / "home") as store:
        assert list_objects(store) == []


def test_a_packed_tagger_needs_no_files(monkeypatch):
    packed, sentence = taggers.pack_model("de_core_news_sm"), (["Hunde", "bellen"], [True, True])
    expected = list(taggers.tag_sentences("de_core_news_sm", [sentence]))
    taggers.adopt_model(("not installed", *packed[1:]))
    assert list(taggers.tag_sentences("not installed", [sentence])) == expected
