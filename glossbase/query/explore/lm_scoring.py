"""Scoring much text with an n-gram model, in NumPy. It equals the SQL function lm_step, a probe at a time."""

import math
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from glossbase.errors import BadInput, choose
from glossbase.formats.plain import split_tokens
from glossbase.formats.sources import PathLike, sources
from glossbase.lang.morphology import lemmatize
from glossbase.lang.tokenizer import tokenize
from glossbase.store import objects, tokens, wire
from glossbase.store.connection import Row, Store
from glossbase.store.ngrams import BEGIN, END, UNKNOWN
from glossbase.store.objects import Object
from glossbase.store.wire import Array

_SLAB = 20_000  # blocks fetched at once
_BATCH_TOKENS = 3_000_000
_FILTER_BITS = 24
_VALUES = {"ngram_block": "logps", "backoff_block": "weights"}


class Scores(NamedTuple):
    """For each word and each sentence end."""

    ids: Array
    logps: Array
    orders: Array  # of the longest n-gram that the model has
    lengths: Array  # of the sentences, with their ends


def _hashes(keys: Array) -> Array:
    mixed = np.zeros(len(keys), np.uint64)
    for column in keys.T:
        mixed = (mixed ^ (mixed >> np.uint64(31)) ^ column.astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
    return mixed


def _prefixes(keys: Array, bits: int) -> Array:
    """As much of each key as fits in a number that sorts like it."""
    packed = np.zeros(len(keys), np.int64)
    for column in keys.T[: 63 // bits]:
        packed = (packed << bits) | column
    return packed


def _look_up(store: Store, table: str, model: Object, keys: Array, bits: int) -> Array:
    """Each key's value, or NaN. Only the blocks that may hold one of the keys are fetched."""
    n, where = keys.shape[1], f"FROM {table} WHERE lm_id = %s AND n = %s"
    [row] = store.rows(
        f"SELECT string_agg(first, ''::bytea ORDER BY first) AS firsts {where}", [model.id, n], binary=True
    )
    firsts = np.frombuffer(row["firsts"] or b"", ">i4").reshape(-1, n)
    wanted, index = np.unique(_hashes(keys), return_inverse=True)
    values = np.full(len(wanted), np.nan)
    starts, sought = _prefixes(firsts, bits), np.sort(_prefixes(keys, bits))
    ends = np.append(starts[1:], 2**63 - 1)[: len(starts)]
    needed = np.flatnonzero(np.searchsorted(sought, ends, "right") > np.searchsorted(sought, starts))
    likely, shift = np.zeros(1 << _FILTER_BITS, bool), np.uint64(64 - _FILTER_BITS)
    likely[wanted >> shift] = True
    for start in range(0, len(needed), _SLAB):
        some = firsts[needed[start : start + _SLAB]]
        [slab] = store.rows(
            # An array's binary form has 20 bytes before its elements, and 4 before each.
            "SELECT string_agg(substr(array_send(keys), 21), ''::bytea) AS keys,"
            f" string_agg(substr(array_send({_VALUES[table]}), 21), ''::bytea) AS values"
            f" {where} AND first = ANY (%b::bytea[])",
            [model.id, n, some.view(f"V{4 * n}").ravel().tolist()],
            binary=True,
        )
        theirs = _hashes(np.frombuffer(slab["keys"], ">i4").reshape(-1, n + 1)[:, 1:])
        near = np.flatnonzero(likely[theirs >> shift])
        at = np.minimum(np.searchsorted(wanted, theirs[near]), len(wanted) - 1)
        hit = wanted[at] == theirs[near]
        values[at[hit]] = np.frombuffer(slab["values"], ">f4")[1::2][near[hit]]
    return values[index]


def score_ids(store: Store, model: Object, ids: Array, lengths: Array) -> Scores:
    """Sentences end to end, as the model's word ids."""
    bounds = wire.offsets(lengths + 2)
    stream = np.full(bounds[-1], END)
    stream[bounds[:-1]] = BEGIN
    stream[np.arange(len(ids)) + 1 + 2 * np.repeat(np.arange(len(lengths)), lengths)] = ids
    depth = np.arange(len(stream)) - np.repeat(bounds[:-1], lengths + 2)
    bits = int(store.value("SELECT max(id) FROM lm_word WHERE lm_id = %s", [model.id])).bit_length()
    logps, orders = np.zeros(len(stream)), np.zeros(len(stream), np.int8)
    # From the longest n-gram down. Each that the model lacks adds its history's back-off weight.
    for n in range(model.settings["order"], 0, -1):
        at = np.flatnonzero((orders == 0) & (depth >= max(n - 1, 1)))
        if len(at):
            keys = stream[at[:, None] - np.array([*range(1, n), 0])]
            found = _look_up(store, "ngram_block", model, keys, bits)
            known = ~np.isnan(found)
            logps[at[known]] += found[known]
            orders[at[known]] = n
            if n > 1 and not known.all():
                logps[at[~known]] += np.nan_to_num(_look_up(store, "backoff_block", model, keys[~known, :-1], bits))
    return Scores(stream[depth > 0], logps[depth > 0], orders[depth > 0], lengths + 1)


def corpus_perplexity(store: Store, model: Object, corpus: Object, held_out: bool, dictionary_bound: int | None) -> Row:
    """As the SQL function lm_perplexity."""
    every = store.value("SELECT lm_tested_share(%s, %s, %s)", [model.id, corpus.id, held_out])
    ids = np.array(
        [0, *store.rows("SELECT lm_vocabulary_map(%s, %s) AS ids", [model.id, corpus.id], binary=True)[0]["ids"]]
    )
    chunks = (chunk.only_sentences(chunk.ids % every == 0) for chunk in tokens.read(store, corpus.id))
    total = unknown = 0
    logp = known_logp = 0.0
    while some := list(islice(chunks, max(_BATCH_TOKENS * every // (20 * tokens.CHUNK_SENTENCES), 1))):
        text = tokens.joined(some)
        scores = score_ids(store, model, ids[text.tokens], text.lengths)
        total, unknown = total + len(scores.ids), unknown + int((scores.ids == UNKNOWN).sum())
        logp, known_logp = logp + scores.logps.sum(), known_logp + scores.logps[scores.ids != UNKNOWN].sum()
    if not total:
        raise BadInput("the held-out part is empty; train with a smaller interval", "hold_out")
    size = store.value("SELECT count(*) FROM lm_word WHERE lm_id = %s", [model.id]) if dictionary_bound else 0
    penalty = math.log10(max((dictionary_bound or 0) - size, 1))
    whole, known = float(10 ** ((unknown * penalty - logp) / total)), float(10 ** (-known_logp / (total - unknown)))
    counts = {"tokens": total, "oov": unknown, "oov_rate": 100 * unknown / total}
    return counts | {"perplexity": whole, "perplexity_without_oov": known, "perplexity_from_oov": whole - known}


def units_of(sentence: str, settings: Mapping[str, Any]) -> list[str]:
    """Raw text as a model's units. A model of tags takes tags."""
    if settings["unit"] in ("pos", "tag"):
        return sentence.split()
    forms = tokenize(sentence, lang := settings["lang"] or "xx")
    return [lemmatize(form, lang) for form in forms] if settings["unit"] == "lemma" else forms


def score_file(
    store: Store,
    lm: str,
    file: PathLike,
    *,
    by: str = "sentence",
    tokenized: bool | None = None,
    encoding: str = "utf-8",
) -> list[Row]:
    """Log probabilities of a file's lines, or of each of their words and ends, as KenLM's query gives them.

    The text is tokenised as the model's corpus was, unless `tokenized` says whether it is the model's units already.
    """
    describe = choose("unit to score by", by, {"sentence": _by_sentence, "word": _by_word})
    [source] = sources(file, encoding)
    rows: list[Row] = []
    with store.transaction():
        model = objects.find(store, "lm", lm)
        if tokenized is None:
            corpus = objects.lookup(store, "corpus", model.settings.get("corpus") or "")
            tokenized = not corpus or (
                corpus.settings.get("input_format") == "tokenized" and model.settings["unit"] == "form"
            )
        lines = source.lines(aligned=True)
        while some := list(islice(lines, _BATCH_TOKENS // 20)):
            texts = [split_tokens(line) if tokenized else units_of(line, model.settings) for _, line in some]
            words = list(chain.from_iterable(texts))
            distinct = list(set(words))
            known = dict(
                zip(distinct, store.value("SELECT lm_word_ids(%s, %b::text[])", [model.id, distinct]), strict=True)
            )
            ids = np.fromiter(map(known.__getitem__, words), np.int64, len(words))
            rows += describe(some, texts, score_ids(store, model, ids, np.array(list(map(len, texts)))))
    return rows


def _by_sentence(lines: list[tuple[int, str]], texts: list[list[str]], scores: Scores) -> Iterator[Row]:
    starts = wire.offsets(scores.lengths)[:-1]
    logps, unknown = (
        np.add.reduceat(values, starts).tolist() for values in (scores.logps, (scores.ids == UNKNOWN) * 1)
    )
    for (line, text), size, oov, logp in zip(lines, scores.lengths.tolist(), unknown, logps, strict=True):
        yield {
            "line": line,
            "sentence": text,
            "tokens": size,
            "oov": oov,
            "logp": logp,
            "perplexity": 10 ** (-logp / size),
        }


def _by_word(lines: list[tuple[int, str]], texts: list[list[str]], scores: Scores) -> Iterator[Row]:
    places = ((line, word) for (line, _), words in zip(lines, texts, strict=True) for word in (*words, "</s>"))
    for (line, word), number, logp, order in zip(places, *(values.tolist() for values in scores[:3]), strict=True):
        yield {"line": line, "word": word, "logp": logp, "order": order, "oov": number == UNKNOWN}
