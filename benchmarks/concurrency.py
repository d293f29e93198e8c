"""Work beside other work: a long query on one corpus, and many replaces at once."""

import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

from benchmarks.common import table, timed
from glossbase import api

HOLD_SECONDS, ROUNDS = 60, 100


def _replace(url, name, path):
    with api.connect(url) as store:
        for _ in range(ROUNDS):
            api.ingest_dictionary(store, name, path, source="en", target="de", replace=True)


def main(bench):
    store, text, words = bench.store, bench.work / "small.txt", bench.work / "small.tsv"
    bench.german()
    text.write_text("Ein kurzer Satz .\n" * 1000)
    words.write_text("dog\tHund\n")
    plain = {"lang": "de", "spacy_model": "none", "input_format": "tokenized", "replace": True}

    def steps():
        for name in ("b", "c"):
            api.ingest_corpus(store, name, text, **plain)
        seconds = [
            timed(api.ingest_corpus, store, "b", text, **plain),
            timed(api.drop, store, "corpus", "c"),
            timed(api.kwic, store, "Satz", corpus="b"),
        ]
        return [round(1000 * value) for value in seconds]

    rows = [["alone", *steps()]]
    with api.connect(store.url) as reader, ThreadPoolExecutor(1) as thread:
        slow = thread.submit(reader.execute, f"SELECT pg_sleep({HOLD_SECONDS}) FROM kwic('german', 'Bank', 1)")
        time.sleep(1)
        rows.append(["beside a query of a minute on another corpus", *steps()])
        assert not slow.done()
    table("Milliseconds", ["", "Replace a corpus", "Drop one", "kwic"], rows)
    with ProcessPoolExecutor(2, get_context("spawn")) as processes:
        seconds = timed(list, processes.map(_replace, [store.url] * 2, ["b", "c"], [words] * 2))
    print(f"\nTwo processes replaced their own dictionary {ROUNDS} times each in {seconds:.0f} s, and met no error.")
    for kind, name in (("corpus", "b"), ("dictionary", "b"), ("dictionary", "c")):
        api.drop(store, kind, name)
