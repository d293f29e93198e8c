"""Training an n-gram model (report, 6.1): one vocabulary, then shards that are counted and estimated apart."""

import pickle
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import IO, Any

import numpy as np

from glossbase import limits
from glossbase.errors import BadInput, choose
from glossbase.progress import note, progress
from glossbase.projects.resolver import the_one
from glossbase.store import creation, ngrams, objects, tokens, wire
from glossbase.store.connection import Store
from glossbase.store.creation import Pending
from glossbase.store.objects import Object
from glossbase.store.wire import Array
from glossbase.train import kneser_ney
from glossbase.train.kneser_ney import Discounts, Shard
from glossbase.workers import Workers

UNITS = dict.fromkeys(("form", "lemma", "pos", "tag"))
SHARD_TOKENS = 1_000_000
_PIECE_SHARDS = 4  # a shard this many times too big (a very frequent word's) is merged piece by piece


def train_lm(
    store: Store,
    name: str,
    *,
    corpus: str | None = None,
    order: int = 3,
    unit: str = "form",
    lowercase: bool = False,
    max_length: int | None = None,
    vocabulary: int | None = None,
    prune: Sequence[int] = (),
    hold_out: int | None = None,
    shard_tokens: int = SHARD_TOKENS,
    processes: int | None = None,
    scheduler: str | None = None,
    replace: bool = False,
) -> Object:
    """Train an interpolated modified Kneser-Ney model.

    `prune` gives for each order the count up to which n-grams are dropped; its last value holds for all
    higher orders. `hold_out` leaves every nth sentence out, for `perplexity(held_out=True)`.
    """
    choose("unit", unit, UNITS)
    if not 1 <= order <= limits.LM_ORDER:
        raise BadInput(f"the order must be from 1 to {limits.LM_ORDER}")
    thresholds = [*prune, *[prune[-1] if prune else 0] * order][:order]
    if thresholds != sorted(thresholds) or thresholds[0] < 0 or len(prune) > order:
        raise BadInput("pruning takes up to one count for each order, none below the one before", "prune=0,0,1")
    with store.transaction():
        source = the_one(store, "corpus", corpus)
        settings = {
            "corpus": source.name,
            "lang": source.settings["lang"],
            "order": order,
            "unit": unit,
            "lowercase": lowercase,
            "max_length": max_length,
            "vocabulary": vocabulary,
            "prune": thresholds,
            "hold_out": hold_out,
        }
        with (
            creation.creating(store, "lm", name, settings, inputs=[source], replace=replace) as pending,
            Workers(processes, scheduler) as workers,
            tempfile.TemporaryFile() as text,
            tempfile.TemporaryFile() as shard_file,
        ):
            id_of_word, raw = _read(pending, source, settings, text)
            shards = _Shards(shard_file, raw, shard_tokens)
            if order > 1:
                for sentences in _replay(text):
                    shards.add(kneser_ney.windows(sentences.mapped(id_of_word), order))
            _estimate(pending, shards, raw, thresholds, workers)
    return objects.find(store, "lm", name)


def _read(pending: Pending, corpus: Object, settings: dict[str, Any], text: IO[bytes]) -> tuple[Array, Array]:
    """Set the training sentences aside and store the vocabulary. Returns the model's ids and their counts."""
    [row] = pending.store.rows(
        "SELECT string_agg(lm_unit(%s, %s, form, lemma, pos, tag), E'\\n' ORDER BY id) AS units"
        " FROM word WHERE corpus_id = %s",
        [settings["unit"], settings["lowercase"], corpus.id],
    )
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    unit_of_word = np.array([0, *map(numbers.__getitem__, row["units"].split("\n"))])
    word_counts, sentences = np.zeros(len(unit_of_word), np.int64), 0
    with progress("Reading", corpus.summary["tokens"]) as advance:
        for chunk in tokens.read(pending.store, corpus.id):
            advance(len(chunk.tokens))
            keep = chunk.lengths <= (settings["max_length"] or limits.SENTENCE_TOKENS)
            if settings["hold_out"]:
                keep &= chunk.ids % settings["hold_out"] != 0
            if keep.any():
                chunk = chunk if keep.all() else chunk.only_sentences(keep)
                word_counts += np.bincount(chunk.tokens, minlength=len(word_counts))
                sentences += len(chunk.ids)
                pickle.dump(chunk, text, pickle.HIGHEST_PROTOCOL)
    if not sentences:
        raise BadInput(
            "no sentence is left to train on; check the longest length and the part held out", "max_length", "hold_out"
        )
    counts = np.bincount(unit_of_word, word_counts).astype(np.int64)
    kept = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts > settings["prune"][0])]
    kept = kept[: settings["vocabulary"]]
    first = ngrams.END + 1
    id_of_unit = np.full(len(counts), ngrams.UNKNOWN, np.int32)
    id_of_unit[kept] = np.arange(len(kept)) + first
    units = list(numbers)
    words = [(number, marker) for marker, number in ngrams.MARKERS.items()]
    pending.copy("lm_word", ngrams.WORD_COLUMNS, [*words, *enumerate(map(units.__getitem__, kept.tolist()), first)])
    raw = np.bincount(id_of_unit, counts, first).astype(np.int64)
    raw[[ngrams.BEGIN, ngrams.END]] = sentences
    pending.summary |= {"sentences": sentences, "tokens": int(counts.sum())}
    return id_of_unit[unit_of_word], raw


def _replay(file: IO[bytes]) -> Iterator[tokens.Sentences]:
    end = file.tell()
    file.seek(0)
    while file.tell() < end:
        yield pickle.load(file)


class _Shards:
    """Windows on disk, grouped by ranges of their first word that hold about `size` tokens each."""

    def __init__(self, file: IO[bytes], raw: Array, size: int) -> None:
        self.file, self.size = file, size
        as_history = raw * (np.arange(len(raw)) != ngrams.END)
        ranges, self.shard_of = np.unique(wire.offsets(as_history)[:-1] // size, return_inverse=True)
        self.shard_of = self.shard_of.astype(np.min_scalar_type(len(ranges)))
        self.count = len(ranges)
        self.width = 0
        self.offsets: list[Array] = []  # for each chunk, where each shard's part starts

    def add(self, windows: Array) -> None:
        shard, self.width = self.shard_of[windows[:, 0]], windows.shape[1]
        sizes = np.bincount(shard, minlength=self.count) * windows.itemsize * self.width
        self.offsets.append(self.file.tell() + wire.offsets(sizes))
        self.file.write(windows.take(np.argsort(shard, kind="stable"), axis=0).data)

    def __iter__(self) -> Iterator[Shard]:
        for shard in range(self.count):
            done: Shard | None = None
            data = bytearray()
            for offsets in self.offsets:
                self.file.seek(offsets[shard])
                data += self.file.read(offsets[shard + 1] - offsets[shard])
                if len(data) > _PIECE_SHARDS * self.size * 4 * self.width:
                    done, data = kneser_ney.merged(self._joined(done, data)), bytearray()
            if done or data:
                yield self._joined(done, data)

    def _joined(self, done: Shard | None, data: bytearray) -> Shard:
        windows = np.frombuffer(data, np.int32).reshape(-1, self.width)
        if done is None or done.counts is None:
            return Shard(windows)
        return Shard(np.concatenate([done.windows, windows]), np.append(done.counts, np.ones(len(windows), int)))


def _estimate(pending: Pending, shards: _Shards, raw: Array, prune: list[int], workers: Workers) -> None:
    order = len(prune)
    spectra = np.zeros((order, 4), np.int64)
    adjusted = raw * (np.arange(len(raw)) != ngrams.BEGIN) * (order == 1)
    with progress("Counting", shards.count) as advance:
        for spectrum, predecessors in workers.map(kneser_ney.survey, shards):
            spectra[1:] += spectrum
            adjusted[: len(predecessors)] += predecessors
            advance(1)
    spectra[0] = kneser_ney.counts_of_counts(adjusted)
    estimated = [kneser_ney.estimate_discounts(spectrum) for spectrum in spectra]
    discounts: list[Discounts] = [found or kneser_ney.FALLBACK_DISCOUNTS for found in estimated]
    if fallback := [n for n, found in enumerate(estimated, 1) if found is None]:
        note(f"Too few rare n-grams to estimate discounts at order {fallback}; using 0.5, 1 and 1.5 there.")

    unigrams = kneser_ney.unigram_probabilities(adjusted, discounts[0])
    blocks = ngrams.ngram_blocks(np.arange(1, len(raw))[:, None], raw[1:], np.log10(unigrams[1:]))
    pending.copy("ngram_block", ngrams.NGRAM_COLUMNS, blocks)
    pending.partition("backoff_block")
    totals = np.array([len(raw) - 1] + [0] * (order - 1))
    jobs = (kneser_ney.Estimation(shard, unigrams, discounts[1:], prune[1:]) for shard in shards)
    with progress("Estimating", shards.count) as advance:
        for blocks, backoffs, found in workers.map(kneser_ney.estimate, jobs):
            pending.copy("ngram_block", ngrams.NGRAM_COLUMNS, blocks)
            pending.copy("backoff_block", ngrams.BACKOFF_COLUMNS, backoffs)
            totals[1:] += found
            advance(1)
    pending.summary |= {"ngrams": totals.tolist(), "discounts": discounts, "fallback_discounts": fallback}
