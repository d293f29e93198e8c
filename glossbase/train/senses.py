"""Inducing senses from parallel text (article, 4.1): a word's translations, clustered by their source contexts."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import pairwise
from statistics import median

import numpy as np
from scipy import sparse

from glossbase.errors import BadInput
from glossbase.lang.tags import UNKNOWN
from glossbase.progress import note
from glossbase.projects.resolver import the_one
from glossbase.store import bulk, creation, objects
from glossbase.store.connection import Store
from glossbase.store.creation import Pending
from glossbase.store.dictionaries import Pair, write_dictionary
from glossbase.store.objects import Object
from glossbase.store.wire import Array
from glossbase.train import clustering
from glossbase.train.alignment import align
from glossbase.train.seed import AlignedLexicon, Filters

CLUSTERED_POS = ["NOUN", "VERB", "ADJ", UNKNOWN]


@dataclass(frozen=True)
class _Word:
    key: str
    pos: str
    translations: list[str]  # most frequent first
    counts: list[int]
    features: Array
    weights: Array
    similarity: Array

    @property
    def threshold(self) -> float | None:
        """None with fewer than three translations: one score is its own mean, and says nothing."""
        size = len(self.translations)
        return clustering.local_threshold(self.similarity[np.triu_indices(size, 1)]) if size > 2 else None


def induce_senses(
    store: Store, name: str, *, parallel: str | None = None, filters: Filters | None = None, replace: bool = False
) -> Object:
    """Store a sense inventory, and under the same name the filtered lexicon as a dictionary.

    Parallel text without a current alignment is aligned first.
    """
    filters = filters or Filters()
    creation.check_free(store, "senses", name, replace)
    text = the_one(store, "memory", parallel)
    alignment = objects.lookup(store, "alignment", text.name)
    if not alignment or (alignment.stale and alignment.settings["aligner"] == "eflomal"):
        align(store, text.name, replace=True)
    langs = text.settings["source"], text.settings["target"]
    settings = {"parallel": text.name, "source": langs[0], "target": langs[1], **asdict(filters)}
    with store.transaction():
        inputs = [text, objects.find(store, "alignment", text.name)]
        with creation.creating(store, "senses", name, settings, inputs=inputs, replace=replace) as pending:
            lexicon = AlignedLexicon.extract(store, text, filters)
            if untagged := [
                lang for lang, units in zip(langs, (lexicon.source, lexicon.target), strict=True) if not units.tagged
            ]:
                note(f"No parts of speech for {' and '.join(untagged)}: going on without the part-of-speech filter.")
            if not lexicon.pairs.nnz:
                raise BadInput(
                    "no pair of words passes the filters; lower the least count, or load more parallel text",
                    "min_count",
                )
            with creation.creating(store, "dictionary", name, settings, replace=replace, owner=pending) as part:
                write_dictionary(part, langs, _pairs(lexicon))
            _write(pending, lexicon)
    return objects.find(store, "senses", name)


def _pairs(lexicon: AlignedLexicon) -> Iterator[Pair]:
    pairs = lexicon.pairs.tocoo()
    for source, target, count in zip(pairs.row, pairs.col, pairs.data.tolist(), strict=True):
        pos = lexicon.source.pos[source]
        yield Pair(
            lexicon.source.texts[source], lexicon.target.texts[target], None if pos == UNKNOWN else pos, count, count
        )


def _words(lexicon: AlignedLexicon) -> Iterator[_Word]:
    aligned, source = lexicon.aligned, lexicon.source
    wanted = source.content & np.isin(source.pos, CLUSTERED_POS)
    # Features and translations are lemmas, whatever their part of speech.
    features, feature_of = np.unique(source.keys, return_inverse=True)
    _, typical, translation_of = np.unique(lexicon.target.keys, return_index=True, return_inverse=True)
    units, sentence = source.of_word[aligned.source.tokens], aligned.source.rows
    useful = wanted[units]
    bags = sparse.csr_matrix(
        (np.ones(useful.sum()), (sentence[useful], feature_of[units[useful]])), (len(aligned.source.ids), len(features))
    )
    left, right = aligned.ends(lexicon.links)
    linked = lexicon.target.of_word[aligned.target.tokens[right]]
    keep = useful[left] & (np.asarray(lexicon.pairs[units[left], linked]).ravel() > 0)
    codes = units[left[keep]].astype(np.int64) * len(typical) + translation_of[linked[keep]]
    pairs, example, pair_of, counts = np.unique(codes, return_index=True, return_inverse=True, return_counts=True)
    contexts = (
        sparse.csr_matrix((np.ones(len(codes)), (pair_of, sentence[left[keep]])), (len(pairs), bags.shape[0])) @ bags
    )
    owners, spellings = pairs // len(typical), lexicon.target.texts[linked[keep][example]]
    for start, end in pairwise([*np.unique(owners, return_index=True)[1], len(owners)]):
        rows = start + np.argsort(-counts[start:end], kind="stable")
        unit, block = owners[start], contexts[rows]
        columns = np.setdiff1d(block.indices, feature_of[unit])
        weights = clustering.total_weights(block[:, columns].toarray())
        used = weights.any(axis=0)
        weights = weights[:, used]
        yield _Word(
            source.keys[unit],
            source.pos[unit],
            spellings[rows].tolist(),
            counts[rows].tolist(),
            features[columns[used]],
            weights,
            clustering.weighted_jaccard(weights),
        )


def _write(pending: Pending, lexicon: AlignedLexicon) -> None:
    words = list(_words(lexicon))
    thresholds = [word.threshold for word in words]
    usual = median([found for found in thresholds if found] or [0.0])
    translations, clusters = [], []
    for word, own in zip(words, thresholds, strict=True):
        for translation, count, weights in zip(word.translations, word.counts, word.weights, strict=True):
            order = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
            translations.append(
                (
                    pending.id,
                    word.key,
                    word.pos,
                    translation,
                    count,
                    word.features[order].tolist(),
                    weights[order].tolist(),
                )
            )
        threshold = usual if own is None else own
        related = (word.similarity >= threshold) & (word.similarity > 0)
        for number, members in enumerate(clustering.cliques(related), 1):
            clusters.append(
                (pending.id, word.key, word.pos, number, [word.translations[i] for i in members], threshold)
            )
    key = {"senses_id": "int4", "word": "text", "pos": "text"}
    columns = key | {"translation": "text", "count": "int8", "features": "text[]", "weights": "float4[]"}
    bulk.copy(pending.store, "sense_translation", columns, translations)
    bulk.copy(
        pending.store,
        "sense_cluster",
        key | {"number": "int4", "translations": "text[]", "threshold": "float4"},
        clusters,
    )
    pending.summary = {"words": len(words), "senses": len(clusters), "ambiguous": sum(row[3] == 2 for row in clusters)}
