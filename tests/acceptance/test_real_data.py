"""Figures that other tools, or the data's own documentation, give for the benchmark data."""

import csv
from pathlib import Path

import pytest

from glossbase.api import (
    GlossbaseError,
    ingest_corpus,
    ingest_gold,
    ingest_parallel,
    ingest_task,
    perplexity,
    score,
    score_files,
    train_lm,
)
from glossbase.formats.dictionaries import read_dictionary
from glossbase.formats.sources import Source
from glossbase.query.explore.arguments import compile_query
from glossbase.query.explore.concordance import count_matches


def test_all_official_scores_match(store, data):
    folder = data / "clwsd"
    rows = list(csv.DictReader((folder / "official-scores.tsv").read_text().splitlines(), delimiter="\t"))
    assert len(rows) == 260
    for row in rows:
        ours = score_files(store, folder / row["answers"], folder / row["gold"], row["type"])[-1]
        assert (ours["instances"], ours["answered"]) == (int(row["total"]), int(row["attempted"])), row
        assert (f"{ours['precision']:.2f}", f"{ours['recall']:.2f}") == (row["precision"], row["recall"]), row


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ("test/mood_de_oof", "name its encoding"),
        ("test/paper_de_oof", "name its encoding"),
        ("trial/bank_nl_oof", "names passage.n"),
        ("test/rest_nl_best", "names range.n"),
    ],
)
def test_the_organisers_broken_files_get_a_message(store, data, answers, message):
    part, name = answers.split("/")
    word, lang, kind = name.split("_")
    folder = data / "clwsd" / f"2010-{part}"
    with pytest.raises(GlossbaseError, match=message):
        score_files(store, list(folder.glob(f"baselines/{name}.*")), folder / "gold" / lang / f"{word}_gold.txt", kind)


def test_tasks_and_gold_load_as_published(store, data):
    for part, instances in (("trial", 100), ("test", 1000)):
        folder = data / "clwsd" / f"2010-{part}"
        assert ingest_task(store, part, folder.glob("input/*")).summary["instances"] == instances
        for lang in ("de", "es", "fr", "it", "nl"):
            assert (
                ingest_gold(store, f"{part}-{lang}", folder.glob(f"gold/{lang}/*"), task=part).summary["instances"]
                == instances
            )
    assert store.value("SELECT count(*) FROM instance WHERE context LIKE '%R&TTE%'") == 1
    assert [
        round(row["recall"], 2) for row in score(store, None, "trial-de", perfect=True) if row["word"] == "movement"
    ] == [28.78, 82.62]


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("de_pud-ud-test.conllu", {"sentences": 1000, "tokens": 21_332}),
        ("empirist.de.vrt", {"sentences": 2081}),
        ("europarl-ep-00-01-21.de.tagged.txt", {"tokens": 12_996}),
        ("eng-uk_web_2002_10K-sentences.txt", {"sentences": 10_000}),
    ],
)
def test_other_tools_files_load(store, data, name, counts):
    english = name.startswith("eng")
    summary = ingest_corpus(
        store, "c", data / "formats" / name, lang="en" if english else "de", spacy_model="none"
    ).summary
    assert {key: summary[key] for key in counts} == counts
    assert english or store.value(
        "SELECT count(*) FROM vocabulary WHERE form = 'ist' AND lemma = 'sein' AND pos = 'AUX'"
    )


def test_the_translation_memory_loads(store, data):
    assert (
        ingest_parallel(store, "p", data / "formats" / "dgt-22019D1357.tmx", source="en", target="de").summary["read"]
        == 46
    )


def test_kenlms_totals_and_perplexities(store, data):
    for name in ("europarl", "ted"):
        ingest_corpus(
            store,
            name,
            data / "parallel" / f"{name}.en-de.de.txt.xz",
            lang="de",
            input_format="tokenized",
            spacy_model="none",
        )
    totals = [64_092, 443_232, 885_035, 1_099_298, 1_137_846]
    for order, whole, known in ((3, 2125.443, 767.061), (5, 2101.216, 760.137)):
        assert train_lm(store, f"m{order}", corpus="europarl", order=order).summary["ngrams"] == totals[:order]
        ours = perplexity(store, f"m{order}", corpus="ted")
        assert (ours["tokens"], ours["oov"]) == (187_444, 25_585)
        assert (ours["perplexity"], ours["perplexity_without_oov"]) == pytest.approx((whole, known), rel=1e-5)


@pytest.mark.parametrize("path", ["/usr/share/trans/de-en", "/usr/share/dictd/freedict-eng-deu.index"])
def test_debians_dictionaries_read(path):
    if not Path(path).exists():
        pytest.skip("Debian's trans-de-en or dict-freedict-eng-deu is not installed")
    found = {
        target.text
        for entry in read_dictionary(Source(Path(path)), ("en", "de"))
        if "coach" in [term.text for term in entry.sources]
        for target in entry.targets
    }
    assert {"Reisebus", "Trainer", "Wagen"} <= found
    assert not any(set(target) & set("{}[]<>()") for target in found)


def test_cqps_counts(store, data):
    corpus = ingest_corpus(store, "pud", data / "formats" / "de_pud-ud-test.conllu", lang="de")
    rows = [line.split("\t") for line in (data / "formats" / "cqp-counts.tsv").read_text().splitlines()[1:]]
    assert len(rows) == 44
    covered = "SELECT ARRAY[count(*), coalesce(sum(last - first + 1), 0)] FROM matches('pud', %s)"
    ours = {
        query: [count_matches(store, query), *store.value(covered, [compile_query(store, corpus, query)])]
        for query, *_ in rows
    }
    assert ours == {query: [int(matches), int(matches), int(tokens)] for query, matches, tokens in rows}
