import re

import pytest

from glossbase.api import (
    GlossbaseError,
    Settings,
    append_corpus,
    collocates,
    draw_domain,
    drop,
    export_corpus,
    ingest_corpus,
    ingest_parallel,
    kwic,
    list_objects,
    perplexity,
    predict,
    score,
    train_lm,
    translate,
)
from glossbase.ingest import spool
from glossbase.lang.text import fold
from tests.messages import refused


def texts(store, corpus):
    return store.column("SELECT text FROM sentence_text WHERE corpus = %s ORDER BY sentence", [corpus])


def tokens(store, corpus):
    return store.rows(
        "SELECT sentence, document, position, form, lemma, tag, pos, space_after FROM token WHERE corpus = %s"
        " ORDER BY 1, 3",
        [corpus],
    )


@pytest.mark.parametrize("tagger", ["fast", "spacy"])
def test_raw_text_is_split_tagged_and_keeps_its_spacing(store, write, tagger):
    path = write("a.txt", "Die Pferde ziehen zwei Kutschen. Sie (alle) laufen!\n\n\nDer Hund bellt.\n")
    assert ingest_corpus(store, "a", path, lang="de", tagger=tagger).summary == {
        "documents": 2,
        "sentences": 3,
        "tokens": 16,
    }
    assert texts(store, "a") == ["Die Pferde ziehen zwei Kutschen.", "Sie (alle) laufen!", "Der Hund bellt."]
    assert [(row["lemma"], row["pos"]) for row in tokens(store, "a")[:6]] == [
        ("der", "DET"),
        ("Pferd", "NOUN"),
        ("ziehen", "VERB"),
        ("zwei", "NUM"),
        ("Kutsche", "NOUN"),
        (".", "PUNCT"),
    ]


def test_a_language_without_a_model_gets_lemmas_and_a_stop_list(store, write, caplog):
    ingest_corpus(store, "a", write("a.txt", "Los perros y las casas."), lang="es")
    assert store.column("SELECT key FROM lemma WHERE content ORDER BY key") == ["casa", "perro"]
    assert store.column("SELECT DISTINCT pos FROM word") == ["X"]
    assert "No tagger for 'es'" in caplog.text


def test_any_word_stays_that_text(store, add_corpus):
    line = 'NULL NA \\N [red] =SUM(A1) 100% O\'Neil {a,b} "q" <s> a\xa0b'
    add_corpus(store, "a", line)
    assert [row["form"] for row in tokens(store, "a")] == line.split(" ")


def test_python_and_sql_fold_alike(store):
    words = ["Maße", "ÄÖÜ", "A\u0308", "İstanbul", "ΟΔΟΣ", "O’Neil", "Sil\xadbe", "ǅ"]
    assert store.column("SELECT fold(w) FROM unnest(%s::text[]) w", [words]) == list(map(fold, words))


def test_batches_and_processes_do_not_change_the_result(store, add_corpus, monkeypatch):
    text = "".join(f"Satz {n} endet hier. Noch einer.\n" + "\n" * (n % 7 == 0) for n in range(60))
    add_corpus(store, "whole", text, input_format="text")
    monkeypatch.setattr(spool, "BATCH_CHARS", 100)
    add_corpus(store, "pieces", text, input_format="text", processes=2)
    assert tokens(store, "pieces") == tokens(store, "whole")


def test_a_book_on_one_line_loads(store, add_corpus):
    assert (
        add_corpus(store, "book", "Der Fürst ging langsam nach Hause. " * 100_000, input_format=None).summary[
            "sentences"
        ]
        == 100_000
    )


def test_bad_input_leaves_the_store_as_it_was(store, add_corpus):
    add_corpus(store, "a", "alt")
    tables = store.value("SELECT count(*) FROM pg_class")
    for name, options, message in [("b", {}, "line 2"), ("a", {"replace": True}, "line 2"), ("a", {}, "--replace")]:
        with refused(GlossbaseError, message):
            add_corpus(store, name, "gut\nnicht\0gut", **options)
    assert (texts(store, "a"), len(list_objects(store)), store.value("SELECT count(*) FROM pg_class")) == (
        ["alt"],
        1,
        tables,
    )


def test_appending_equals_loading_at_once(store, add_corpus, write):
    first, second = "Hunde bellen\nKatzen nicht\n", "Hunde und Mäuse\n\nHund\n"
    add_corpus(store, "once", first + "\n" + second)
    add_corpus(store, "twice", first)
    assert append_corpus(store, "twice", write("more.txt", second), input_format="tokenized").summary == {
        "documents": 3,
        "sentences": 4,
        "tokens": 8,
    }
    assert tokens(store, "twice") == tokens(store, "once")
    counts = "SELECT key, count FROM lemma WHERE corpus_id = object_id('corpus', %s) ORDER BY key"
    assert store.rows(counts, ["twice"]) == store.rows(counts, ["once"])
    assert len(kwic(store, "Hund", corpus="twice")) == 3


def test_repeats_are_dropped_across_appends(store, add_corpus, write):
    add_corpus(store, "a", "a b\nb a\na b\n", drop_repeats=True)
    grown = append_corpus(store, "a", write("more.txt", "b a\nc\nc\n"), input_format="tokenized")
    assert (texts(store, "a"), grown.summary["repeats_dropped"], grown.summary["tokens"]) == (["a b", "b a", "c"], 3, 5)


@pytest.mark.parametrize("change", ["append", "replace"])
def test_what_was_made_from_an_older_corpus_is_rebuilt_or_refused(sample, write, change, caplog):
    train_lm(sample, "lm")
    predict(sample, "demo", "run", Settings(method="vsm"))
    assert translate(sample, "a [coach] in the garden", Settings(method="bayes"))[0]["translation"] != "Kutsche"
    more = write("more.txt", "Die Kutsche steht im Garten.\nDer Bus fährt ab, und der Trainer winkt.\n" * 30)
    append_corpus(sample, "demo", more) if change == "append" else ingest_corpus(
        sample, "demo", more, lang="de", replace=True
    )
    with refused(GlossbaseError, r"lm 'lm' is out of date.*--replace"):
        perplexity(sample, "lm")
    assert not list_objects(sample, "space")
    best = translate(sample, "a [coach] in the garden")[0]
    assert (best["translation"], best["evidence"]) == ("Kutsche", ["garden"])
    assert score(sample, "run")
    assert "run 'run' is out of date" in caplog.text
    train_lm(sample, "lm", replace=True)
    assert perplexity(sample, "lm")["oov"] == 0


def test_drop_names_what_depends_on_the_thing(sample):
    train_lm(sample, "lm")
    predict(sample, "demo", "run", Settings(method="vsm"))
    with refused(GlossbaseError, r"needed by lm 'lm', run 'run'; .*--cascade"):
        drop(sample, "corpus", "demo")
    drop(sample, "corpus", "demo", cascade=True)
    assert [row["kind"] for row in list_objects(sample)] == ["dictionary", "gold", "project", "task"]
    assert sample.column("SELECT parent FROM object_partition ORDER BY 1") == ["dictionary_sense", "translation"]
    assert sample.value("SELECT count(*) FROM candidate_cache") == 0


def test_parallel_text_leaves_out_only_what_is_untranslated(store, write):
    files = [write("a.en", "a dog\n\nyes\na b c\n"), write("a.de", "ein Hund\nleer\nja ja ja ja\nx\n")]
    options = {"source": "en", "target": "de", "source_model": "none", "target_model": "none"}
    for replace in (False, True):
        assert ingest_parallel(store, "p", files, replace=replace, **options).summary == {
            "read": 4,
            "sentences": 3,
            "dropped_empty": 1,
        }
    assert [(row["sentence"], row["aligned"]) for row in kwic(store, "b", corpus="p")] == [(4, "x")]
    with pytest.raises(GlossbaseError, match="comes first"):
        ingest_parallel(store, "q", files[::-1], **options)
    with pytest.raises(GlossbaseError, match="is part of parallel 'p'"):
        drop(store, "corpus", "p.de")
    drop(store, "parallel", "p")
    assert not store.rows("SELECT * FROM object_partition")


@pytest.mark.parametrize("name", ["out.conllu", "out.vrt.gz"])
def test_exports_load_back_the_same(store, write, tmp_path, name):
    ingest_corpus(
        store,
        "a",
        write("a.jsonl", '{"text": "Er sagt: <b> & a|b (ja). Gut.", "year": 2020}\n{"text": "Neu.", "id": "x"}\n'),
        lang="de",
    )
    export_corpus(store, "a", tmp_path / name)
    ingest_corpus(store, "b", tmp_path / name, lang="de")
    assert tokens(store, "b") == tokens(store, "a")
    described = "SELECT metadata FROM sentence_text WHERE corpus = %s ORDER BY sentence"
    assert store.column(described, ["b"]) == store.column(described, ["a"])
    with pytest.raises(GlossbaseError, match=re.escape("exists already")):
        export_corpus(store, "a", tmp_path / name)


def test_a_domain_corpus_holds_the_documents_like_its_core(sample, add_corpus):
    add_corpus(sample, "core", "Die Pferde der Königin stehen im Schloss")
    assert draw_domain(sample, "royal", corpus="demo", core="core").summary["documents"] == 1
    assert texts(sample, "royal")[0] == "Vier Pferde ziehen die Kutsche der Königin."


def test_ids_and_counts_go_past_two_billion(sample, write):
    sample.execute(
        "UPDATE sentence SET id = id + 5e9, document_id = document_id + 5e9; UPDATE document SET id = id + 5e9;"
        " UPDATE word SET count = count * 1e9; UPDATE lemma SET count = count * 1e9;"
        " UPDATE object SET summary = summary || jsonb_build_object('tokens', (SELECT sum(count) FROM word))"
        " WHERE kind = 'corpus'"
    )
    append_corpus(sample, "demo", write("more.txt", "Ein Ufer."))
    assert kwic(sample, "Ein Ufer")[0]["sentence"] == 5_000_000_068
    assert {row["translation"]: row["frequency"] for row in translate(sample, "a [bank]")}["Ufer"] == 8_000_000_001
    assert collocates(sample, "Ufer", measure="count")[0]["frequency"] > 2**31
    assert train_lm(sample, "m").summary["sentences"] == 68
