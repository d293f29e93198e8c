"""Using an n-gram model: perplexity, ranking alternatives, and export."""

import math
import os
import re
import struct
from collections.abc import Sequence
from itertools import permutations, product

from glossbase import limits
from glossbase.errors import BadInput
from glossbase.files import text_output
from glossbase.projects.resolver import the_one
from glossbase.query.explore.lm_scoring import corpus_perplexity, units_of
from glossbase.store import objects
from glossbase.store.connection import Row, Store

_GROUP = re.compile(r"\{([^{}]*\|[^{}]*)\}|\[([^\[\]]*\|[^\[\]]*)\]")
_MARKER_LIKE = re.compile(r"\\*(<s>|</s>|<unk>)")


def _test_corpus(store: Store, lm: str, corpus: str | None, held_out: bool) -> str:
    trained_on = objects.find(store, "lm", lm).settings.get("corpus") if held_out else None
    return the_one(store, "corpus", corpus or trained_on).name


def perplexity(
    store: Store, lm: str, *, corpus: str | None = None, held_out: bool = False, dictionary_bound: int | None = None
) -> Row:
    with store.transaction():
        found = objects.find(store, "corpus", _test_corpus(store, lm, corpus, held_out))
        return corpus_perplexity(store, objects.find(store, "lm", lm), found, held_out, dictionary_bound)


def growth(store: Store, lm: str, *, corpus: str | None = None, held_out: bool = False) -> list[Row]:
    return store.call("lm_growth", lm=lm, corpus=_test_corpus(store, lm, corpus, held_out), held_out=held_out)


def score_sentences(store: Store, lm: str, sentences: Sequence[str]) -> list[Row]:
    """Log probabilities of sentences that are written as the model's units, between spaces."""
    return store.call("lm_scores", lm=lm, sentences=list(sentences))


def alternatives(pattern: str) -> list[str]:
    """Every sentence of a pattern: {a|b} is one of its parts, and [a|b|c] is all of them in any order."""
    groups: list[tuple[list[str], bool]] = []
    for index, piece in enumerate(_GROUP.split(pattern)):
        if piece is not None:
            groups.append((piece.split("|") if index % 3 else [piece], index % 3 == 2))
            if index % 3 == 0 and "|" in piece and re.search(r"[{}\[\]]", piece):
                raise BadInput(f"a bracket is unmatched or nested near {piece.strip()[:40]!r}")
    paths = math.prod(math.factorial(min(len(parts), 20)) if free else len(parts) for parts, free in groups)
    if paths > limits.LATTICE_PATHS or paths * len(pattern.split()) > 50 * limits.LATTICE_PATHS:
        raise BadInput(f"the pattern is too large: the limit is {limits.LATTICE_PATHS:,} alternatives of 50 words")
    options = [[" ".join(order) for order in permutations(parts)] if free else parts for parts, free in groups]
    return [" ".join("".join(choice).split()) for choice in product(*options)]


def rank_alternatives(store: Store, lm: str, patterns: Sequence[str], *, tokenized: bool = False) -> list[Row]:
    """The alternatives of all patterns, lowest perplexity first."""
    settings = objects.find(store, "lm", lm).settings
    sentences = list(dict.fromkeys(sentence for pattern in patterns for sentence in alternatives(pattern)))
    rows = score_sentences(store, lm, [text if tokenized else " ".join(units_of(text, settings)) for text in sentences])
    rows.sort(key=lambda row: (row["perplexity"], row["number"]))
    return [
        {"rank": place, "sentence": sentences[row["number"] - 1]}
        | {key: row[key] for key in ("perplexity", "logp", "oov")}
        for place, row in enumerate(rows, 1)
    ]


def export_lm(store: Store, lm: str, file: str | os.PathLike[str], *, replace: bool = False) -> None:
    """Write an ARPA file. A corpus word that looks like a marker gets a backslash: \\<s>."""
    with store.transaction(), text_output(file, replace=replace) as out:
        model = objects.find(store, "lm", lm)
        words = {
            number: "\\" + text if number > 3 and _MARKER_LIKE.fullmatch(text) else text
            for number, text in store.stream("SELECT id, text FROM lm_word WHERE lm_id = %s", [model.id])
        }
        totals = model.summary["ngrams"]
        out.write("\\data\\\n" + "".join(f"ngram {n}={total}\n" for n, total in enumerate(totals, 1)))
        for n in range(1, len(totals) + 1):
            out.write(f"\n\\{n}-grams:\n")
            ids = struct.Struct(f">{n}i").unpack
            for key, logp, backoff in store.stream(_export_query(n), {"model": model.id, "n": n}):
                text = " ".join([words[number] for number in ids(key)])
                out.write(f"{logp:.8g}\t{text}\t{backoff:.8g}\n" if backoff else f"{logp:.8g}\t{text}\n")
        out.write("\n\\end\\\n")


def _export_query(n: int) -> str:
    """N-grams in reading order and sorted so, as IRSTLM wants them."""
    reading_order = " || ".join(f"substr(g.key, {4 * i + 1}, 4)" for i in (*range(n - 2, -1, -1), n - 1))
    return f"""
        SELECT {reading_order}, g.logp, b.weight
        FROM (SELECT unnest(keys) AS key, unnest(logps) AS logp FROM ngram_block WHERE lm_id = %(model)s
            AND n = %(n)s) g
        LEFT JOIN (SELECT unnest(keys) AS key, unnest(weights) AS weight FROM backoff_block
                   WHERE lm_id = %(model)s AND n = %(n)s) b
                       ON b.key = substr(g.key, {4 * n - 3}) || substr(g.key, 1, {4 * n - 4})
        ORDER BY 1
    """
