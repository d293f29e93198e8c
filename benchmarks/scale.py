"""Ingest, translate and kwic at 4M and 40M tokens, and at 400M: the 40M ten times over."""

import lzma

from benchmarks.common import table, timed, typical
from glossbase import api

SENTENCES = (
    "I'll buy a train or [coach] ticket.",
    "She found a new [job] in the city.",
    "The [range] of goods is wide.",
)
_TOKENS_A_WORD = 1.15


def sized(bench, millions):
    """The name and loading cost of a corpus of about so many tokens, drawn evenly from the German corpus."""
    name, repeats = f"german-{millions}M", max(millions // 40, 1)
    path = bench.work / f"german-{millions // repeats}M.txt"
    if not path.exists():
        documents = [
            text for file in bench.german_files() for text in lzma.decompress(file.read_bytes()).decode().split("\n\n")
        ]
        share = (
            millions
            / repeats
            * 1e6
            / _TOKENS_A_WORD
            / sum(text.count(" ") + text.count("\n") + 1 for text in documents)
        )
        path.write_text("\n\n".join(text for n, text in enumerate(documents) if int((n + 1) * share) > int(n * share)))
    return name, bench.once("corpus", name, "ingest", "corpus", name, *[path] * repeats, "--lang", "de")


def main(bench):
    bench.german()
    store, rows = bench.store, []
    for millions in (4, 40, 400):
        name, cost = sized(bench, millions)
        bench.forget_caches()
        settings, tokens = api.Settings(name, ["ding"], lm="none"), bench.summary("corpus", name)["tokens"]
        new = sum(timed(api.translate, store, sentence, settings) for sentence in SENTENCES) / len(SENTENCES)
        seen = sum(typical(api.translate, store, sentence, settings) for sentence in SENTENCES) / len(SENTENCES)
        queries = [
            typical(api.kwic, store, query, corpus=name) for query in ('[lemma="Bank"]', '[pos="ADJ"] [lemma="Bank"]')
        ]
        rows.append(
            [
                tokens,
                *map(round, cost),
                f"{bench.disk_bytes('corpus', name) / tokens:.1f}",
                *(round(1000 * s) for s in (new, seen, *queries)),
            ]
        )
    header = [
        "Tokens",
        "Ingest, s",
        "Client MB",
        "Bytes a token",
        "translate, new word, ms",
        "seen word, ms",
        "kwic, lemma, ms",
        "pattern, ms",
    ]
    table("Three sizes", header, rows)
