"""Everyday queries and the report's pipeline, each beside a peer."""

import lzma
import subprocess
import sys
import time
from dataclasses import replace
from statistics import fmean, median

import numpy as np
from gensim import corpora, models, similarities

from benchmarks.common import PLAIN, table, timed, typical
from glossbase import api
from glossbase.query.translate import nearest as searching
from glossbase.query.translate.marked_word import MarkedText, for_item
from glossbase.query.translate.ranker import Ranker
from glossbase.store import objects
from glossbase.train import spaces


def trial_settings(method):
    return api.Settings(**PLAIN, method=method, candidates="gold:trial-de")


def peer_input(bench, method):
    """For each word: its ranker and space, its samples as lists of content lemmas, and its translated contexts."""
    store, ranker = bench.store, Ranker(bench.store, trial_settings(method))
    content = set(store.column("SELECT id FROM lemma WHERE corpus_id = %s AND content", [ranker.corpus.id]))
    for space in objects.everything(store, "space"):
        if space.settings["method"] == method:
            found = [
                spaces.fetch_samples(store, ranker.corpus, key, ranker.settings.space)[0]
                for key in space.settings["candidates"]
            ]
            samples = [
                [str(lemma) for lemma in sample.tolist() if lemma in content]
                for part in found
                for sample in part.split()
            ]
            rows = store.rows(
                "SELECT * FROM instance WHERE task_id = object_id('task', 'trial') AND item_word(item) = %s",
                [space.settings["word"]],
            )
            passages = [for_item(MarkedText(row["context"], *row["heads"][:2]), row["item"], "en") for row in rows]
            yield ranker, space, samples, [searching.translated_context(ranker, store, passage) for passage in passages]


def gensim_pipeline(method, samples, contexts):
    """What a plain script does once it has the samples in memory. Returns its index and its queries."""
    dictionary = corpora.Dictionary(samples)
    dictionary.filter_extremes(no_below=10, no_above=0.1, keep_n=None)
    bags = [dictionary.doc2bow(sample) for sample in samples]
    if method == "tfidf":
        model = models.TfidfModel(bags)
        index = similarities.SparseMatrixSimilarity(model[bags], num_features=len(dictionary))
    else:
        model = models.LsiModel(bags, num_topics=200, id2word=dictionary, random_seed=0)
        index = similarities.MatrixSimilarity(model[bags], num_features=200, corpus_len=len(bags))
    queries = [
        model[dictionary.doc2bow([str(lemma) for word in context for lemma in word["ids"]])] for context in contexts
    ]
    for query in queries:
        np.argsort(-index[query])
    return index, queries


def pipeline(bench):
    store, rows, searches = bench.store, [], []
    bench.forget_caches()
    for method in ("tfidf", "lsi"):
        settings, theirs = trial_settings(method), 0.0
        cold, again = timed(api.predict, store, "trial", "scratch", settings, replace=True), []
        for ranker, space, samples, contexts in list(peer_input(bench, method)):
            started = time.perf_counter()
            index, queries = gensim_pipeline(method, samples, contexts)
            theirs += time.perf_counter() - started
            again.append(timed(api.predict, store, "trial", "scratch", settings, replace=True))
            if method == "lsi":
                searches.append(nearest(ranker, space, contexts, index, queries))
        rows.append([method, theirs, cold, median(again), theirs / cold, theirs / median(again)])
    api.drop(store, "run", "scratch")
    header = ["Method", "gensim", "Cold", "Second run", "Cold, times as fast", "Second, times as fast"]
    table("The report's pipeline on 2010-trial, seconds", header, rows)
    header = ["Word", "Samples", "`MatrixSimilarity`", "Exact", "`--approximate`", "Its ratio", "Its recall"]
    table("The 10 nearest samples of one instance under LSI, ms", header, searches)


def nearest(ranker, exact, contexts, index, queries):
    store, word, settings = ranker.store, exact.settings["word"], replace(ranker.settings.space, approximate=True)
    indexed = spaces.space_for(store, ranker.corpus, word, exact.settings["candidates"], "lsi", settings)
    vectors = searching.context_vectors(ranker, store, exact, contexts)

    def search(space, vector):
        return store.column("SELECT distance FROM nearest_samples(%s, %s::sparsevec, 10)", [space.id, vector])

    def peer(query):
        return np.argpartition(-index[query], 10)[:10]

    # In turns, so that a change in the machine's load meets all three.
    times = [
        [typical(peer, query), typical(search, exact, vector), typical(search, indexed, vector)]
        for query, vector in zip(queries, vectors, strict=True)
    ]
    theirs, *ours = (1000 * np.median(times, axis=0)).tolist()
    # By distance, since identical samples tie.
    recall = fmean(np.mean(np.array(search(indexed, v)) <= search(exact, v)[-1] + 1e-6) for v in vectors)
    return [word, exact.summary["samples"], theirs, *ours, ours[1] / theirs, f"{recall:.3f}"]


def translating(bench):
    store, settings = bench.store, api.Settings(**PLAIN | {"vectors": None})
    Ranker(store, settings)
    bench.forget_caches()
    rows = store.rows(
        "SELECT context, heads FROM instance WHERE task_id = object_id('task', 'test') ORDER BY id::int, item"
    )
    marked = [(row["context"].replace("[", "(").replace("]", ")"), *row["heads"][:2]) for row in rows]
    times = [timed(api.translate, store, f"{text[:a]}[{text[a:b]}]{text[b:]}", settings) for text, a, b in marked]
    options = ["--corpus", "german", "--dictionary", "ding", "--lm", "none"]
    processes = [
        typical(subprocess.run, [sys.executable, "-m", "glossbase", *arguments], capture_output=True, check=True)
        for arguments in (["translate", "I'll buy a train or [coach] ticket.", *options], ["--help"])
    ]
    table(
        "`translate` with ten examples, ms",
        ["What", "Median", "95th percentile", "Slowest"],
        [
            *(
                [label, *(round(1000 * seconds) for seconds in np.percentile(some, [50, 95, 100]))]
                for label, some in (
                    ("a new word (20 nouns)", times[:20]),
                    ("its second sentence", times[20:40]),
                    ("a word seen before (all 980 later sentences)", times[20:]),
                )
            ),
            *(
                [label, round(1000 * seconds), "", ""]
                for label, seconds in zip(("the whole process", "`--help`"), processes, strict=True)
            ),
        ],
    )


def looking_up(bench):
    words = ("bank", "Häuser", "depended", "take", "GDP")
    rows = [[word, round(1000 * typical(api.lookup, bench.store, word, dictionaries=["ding"]))] for word in words]
    table("`lookup`, ms", ["Word", "Median"], rows)


def whole_task(bench):
    bench.forget_caches()
    seconds = timed(api.predict, bench.store, "test", "scratch", api.Settings(**PLAIN), replace=True)
    print(f"\nThe default ranker takes {seconds:.0f} s for the 1,000 instances of 2010-test, from cold.")


def exploring(bench):
    store, path = bench.store, bench.work / "german.txt"
    if not path.exists():
        path.write_bytes(b"".join(lzma.decompress(file.read_bytes()) for file in bench.german_files()))
    frequent = store.value(
        "SELECT text FROM lemma WHERE corpus_id = object_id('corpus',"
        " 'german') AND pos = 'NOUN' AND count >= 30000 ORDER BY count LIMIT 1"
    )
    jobs = [
        ("first 50 lines of a lemma", api.kwic, '[lemma="Bank"]', {}, "grep -m50 -wE 'Bank(en)?' $0"),
        ("first 50 lines of a rare lemma", api.kwic, '[lemma="Kutsche"]', {}, "grep -m50 -wE 'Kutschen?' $0"),
        (
            "all lines of a two-token pattern",
            api.kwic,
            '[pos="ADJ"] [lemma="Bank"]',
            {"limit": 0},
            r"grep -oP '\w+e[nr]? Bank(en)?\b' $0",
        ),
        (
            f"collocates of {frequent}",
            api.collocates,
            f'[lemma="{frequent}"]',
            {},
            rf"grep -w {frequent} $0 | grep -oP '(\S+ ){{0,5}}{frequent}\b( \S+){{0,5}}' | tr ' ' '\n"
            r"' | sort | uniq -c",
        ),
    ]
    rows = [
        [
            label,
            round(1000 * typical(function, store, query, corpus="german", **options)),
            round(1000 * typical(subprocess.run, ["sh", "-c", grep, path], capture_output=True, check=True, repeats=3)),
        ]
        for label, function, query, options, grep in jobs
    ]
    table("The German corpus, ms. grep sees forms only, and computes no measures", ["Query", "Glossbase", "grep"], rows)


def main(bench):
    bench.german()
    translating(bench)
    looking_up(bench)
    whole_task(bench)
    exploring(bench)
    pipeline(bench)
