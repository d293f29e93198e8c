"""Interpolated modified Kneser-Ney (Chen and Goodman), one shard at a time.

A window is a token with its history, laid out as (latest history word, ..., oldest history word, token).
A shard holds all windows whose first column lies in a range of ids. Shortening a history keeps that
column, so a shard has all it needs for orders 2 and up, given the discounts and the unigram probabilities.
"""

from dataclasses import dataclass

import numpy as np

from glossbase.store import ngrams
from glossbase.store.ngrams import BEGIN, END, PAD
from glossbase.store.tokens import Sentences
from glossbase.store.wire import Array

FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)
Discounts = tuple[float, float, float]


@dataclass(frozen=True)
class Shard:
    windows: Array
    counts: Array | None = None  # None: each window occurs once


@dataclass(frozen=True)
class _Level:
    """The distinct windows of one order, sorted. Those padded past the sentence's start are not `real`."""

    grams: Array
    raw: Array
    adjusted: Array
    real: Array
    lower: Array | None  # each one's row in the level below


def windows(sentences: Sentences, order: int) -> Array:
    width = order - 1
    rows = sentences.rows.astype(np.int64)
    ends = np.cumsum(sentences.lengths.astype(np.int64) + order) - 1
    stream = np.full(ends[-1] + 1, PAD, np.int32)
    stream[np.arange(len(rows)) + rows * order + width] = sentences.tokens
    stream[ends] = END
    predicted = np.flatnonzero(stream)
    stream[ends - sentences.lengths - 1] = BEGIN
    return np.stack([stream[predicted - back] for back in (*range(1, order), 0)], axis=1)


def distinct(rows: Array) -> tuple[Array, Array]:
    """Sorted distinct rows, and each row's index among them. Columns are packed into 64-bit keys."""
    keys, free = [np.zeros(len(rows), np.uint64)], 64
    for column in rows.T:
        bits = int(column.max()).bit_length()
        if bits > free:
            keys.append(np.zeros(len(rows), np.uint64))
            free = 64
        keys[-1] = keys[-1] << np.uint64(bits) | column.astype(np.uint64)
        free -= bits
    order = np.argsort(keys[0]) if len(keys) == 1 else np.lexsort(keys[::-1])
    new = np.ones(len(rows), bool)
    new[1:] = np.logical_or.reduce([np.diff(key[order]) != 0 for key in keys])
    inverse = np.empty(len(rows), np.int64)
    inverse[order] = np.cumsum(new) - 1
    return rows.take(order[new], axis=0), inverse


def merged(shard: Shard) -> Shard:
    grams, inverse = distinct(shard.windows)
    return Shard(grams, np.bincount(inverse, shard.counts).astype(np.int64))


def _levels(shard: Shard) -> list[_Level]:
    """Orders 2 and up. Below the top, a count is the number of distinct words before the n-gram."""
    top = merged(shard)
    assert top.counts is not None
    grams, raw, adjusted = top.windows, top.counts, top.counts
    levels = []
    while grams.shape[1] > 2:
        shorter, lower = distinct(np.delete(grams, -2, axis=1))
        levels.append(_Level(grams, raw, adjusted, grams[:, -2] != PAD, lower))
        grams, raw = shorter, np.bincount(lower, raw).astype(np.int64)
        adjusted = np.where(grams[:, -2] == BEGIN, raw, np.bincount(lower))  # nothing precedes <s>
    return [_Level(grams, raw, adjusted, np.ones(len(grams), bool), None), *reversed(levels)]


def counts_of_counts(adjusted: Array) -> Array:
    return np.bincount(np.minimum(adjusted, 5), minlength=6)[1:5]


def survey(shard: Shard) -> tuple[Array, Array]:
    """A shard's counts of counts for each order from 2, and for each word how many distinct ones precede it."""
    levels = _levels(shard)
    spectrum = np.array([counts_of_counts(level.adjusted[level.real]) for level in levels])
    return spectrum, np.bincount(levels[0].grams[:, -1]).astype(np.int32)


def estimate_discounts(spectrum: Array) -> Discounts | None:
    """D(k) = k - (k + 1) Y t(k+1) / t(k), with Y = t1 / (t1 + 2 t2). None where the counts do not allow it."""
    t = spectrum.tolist()
    if 0 in t[:3]:
        return None
    y = t[0] / (t[0] + 2 * t[1])
    d1, d2, d3 = (k - (k + 1) * y * t[k] / t[k - 1] for k in (1, 2, 3))
    return (d1, d2, d3) if min(d1, d2, d3) > 0 else None


def _discounted(adjusted: Array, discounts: Discounts) -> Array:
    result: Array = adjusted - np.array([0, *discounts])[np.minimum(adjusted, 3)]
    return result


def unigram_probabilities(adjusted: Array, discounts: Discounts) -> Array:
    """By word id. The discounted mass is spread evenly over every word but <s>."""
    own = _discounted(adjusted, discounts) / adjusted.sum()
    probabilities: Array = own + (1 - own.sum()) / (len(adjusted) - 2)
    probabilities[[PAD, BEGIN]] = 1e-99
    return probabilities


@dataclass(frozen=True)
class Estimation:
    shard: Shard
    unigrams: Array
    discounts: list[Discounts]  # for each order from 2
    prune: list[int]  # likewise: an n-gram seen this often or less is dropped


def estimate(job: Estimation) -> tuple[list[ngrams.Block], list[ngrams.Block], list[int]]:
    """A shard's blocks of n-grams and of back-off weights, and how many n-grams of each order it has.

    p(w | h) = (a(hw) - D) / a(h.) + b(h) p(w | h'), where b(h) is what discounting and pruning set free.
    """
    blocks: list[ngrams.Block] = []
    backoffs: list[ngrams.Block] = []
    totals = []
    probabilities = job.unigrams
    for level, discounts, threshold in zip(_levels(job.shard), job.discounts, job.prune, strict=True):
        grams, kept = level.grams, level.real & (level.raw > threshold)
        first = np.ones(len(grams), bool)
        first[1:] = np.logical_or.reduce([column[1:] != column[:-1] for column in grams.T[:-1]])
        history = np.cumsum(first) - 1
        own = kept * _discounted(level.adjusted, discounts) / np.bincount(history, level.adjusted)[history]
        backoff = 1 - np.bincount(history, own)
        probabilities = own + backoff[history] * probabilities[grams[:, -1] if level.lower is None else level.lower]
        blocks += ngrams.ngram_blocks(grams.compress(kept, axis=0), level.raw[kept], np.log10(probabilities[kept]))
        used = np.bincount(history, kept) > 0
        backoffs += ngrams.backoff_blocks(grams[np.flatnonzero(first)[used], :-1], np.log10(backoff[used]))
        totals.append(int(kept.sum()))
    return blocks, backoffs, totals
