"""Glosses of WMT news sentences: the share of chosen lemmas that the reference translation has."""

import lzma
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from benchmarks.common import PLAIN, table
from benchmarks.lexicon import comparable
from glossbase import api
from glossbase.lang.text import fold, lemmatize, tokenize

SENTENCES = 120
CLASSES = ("NOUN", "VERB", "ADJ", "ADV")


def lemmas(text, lang):
    return [fold(lemmatize(token, lang)) for token in tokenize(text, lang)]


def glossing(settings, **options):
    return lambda store, source, _: {
        row["position"]: row["translation"] for row in api.gloss(store, source, settings, **options)
    }


def translating(settings, lang):
    def choose(store, source, positions):
        tokens = [token.strip("[]") for token in tokenize(source, lang)]
        marked = {n: " ".join([*tokens[: n - 1], f"[{tokens[n - 1]}]", *tokens[n:]]) for n in positions}
        return {n: row["translation"] for n in marked for row in api.translate(store, marked[n], settings, limit=1)}

    return choose


def measure(url, pairs, lang, choose):
    """Words are those that the tagged default glosses, so every row has the same denominator."""

    def part(some):
        hits = Counter()
        with api.connect(url) as store:
            for source, reference, classes in some:
                known = {*lemmas(reference, lang), *map(fold, tokenize(reference, lang))}
                for position, translation in choose(store, source, classes).items():
                    if (pos := classes.get(position)) and translation:
                        hits[pos] += fold(translation) in known or set(lemmas(translation, lang)) <= known
        return hits

    with ThreadPoolExecutor(2) as pool:
        return sum(pool.map(part, (pairs[::2], pairs[1::2])), Counter())


def main(bench):
    bench.german()
    english, _ = comparable(bench, "fast")
    texts = {
        lang: lzma.decompress((bench.data / f"parallel/wmtnews.en-de.{lang}.txt.xz").read_bytes()).decode().split("\n")
        for lang in ("en", "de")
    }
    chosen = random.Random(0).sample(
        [n for n, line in enumerate(texts["en"]) if 5 <= len(line.split()) <= 30], SENTENCES
    )
    for source, target, corpus in (("en", "de", "german"), ("de", "en", english)):
        default, prior = (
            api.Settings(**PLAIN | {"corpus": corpus, "method": method}) for method in ("default", "prior")
        )
        pairs = []
        for number in chosen:
            rows = api.gloss(bench.store, texts[source][number], prior)
            pairs.append(
                (
                    texts[source][number],
                    texts[target][number],
                    {r["position"]: r["pos"] for r in rows if r["translation"] and r["pos"] in CLASSES},
                )
            )
        totals = Counter(pos for *_, classes in pairs for pos in classes.values())
        variants = {
            "prior alone": glossing(prior),
            "default, each word alone": glossing(default, cohesion=0),
            "default": glossing(default),
            "`translate`, with cues and no tagger": translating(default, source),
        }
        rows = []
        for name, choose in variants.items():
            hits = measure(bench.store.url, pairs, target, choose)
            rows.append(
                [
                    name,
                    *(f"{100 * hits[pos] / totals[pos]:.1f}" for pos in CLASSES),
                    f"{100 * hits.total() / totals.total():.1f}",
                ]
            )
        header = ["", *(f"{pos} ({totals[pos]})" for pos in CLASSES), f"all ({totals.total()})"]
        table(f"{source} to {target}, corpus {corpus}: % found in the reference, {SENTENCES} sentences", header, rows)
