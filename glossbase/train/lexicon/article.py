"""The article's context vectors (4.2), the disambiguation of their features (4.3.2), and their translation."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from glossbase.lang.tags import UNKNOWN
from glossbase.lang.text import fold
from glossbase.store import tokens
from glossbase.store.connection import Store
from glossbase.store.objects import Object
from glossbase.store.wire import Array
from glossbase.train.lexicon.terms import Side

WINDOW = 3
# For each method, the parts of speech whose features are translated with a whole cluster.
CLUSTERED = {
    "mf": (),
    "clmf": (),
    "cl-n": ("NOUN", UNKNOWN),
    "cl-na": ("NOUN", "ADJ", UNKNOWN),
    "cl-nav": ("NOUN", "ADJ", "VERB", UNKNOWN),
}


def idf(store: Store, side: Side, reference: Object | None) -> Array:
    """ln(documents / documents with the feature), in the side's own corpus or in a larger one.

    A corpus of fewer than 20 documents would give most features no weight, so there sentences stand in.
    """
    corpus = reference or side.corpus
    unit = "document_id" if corpus.summary["documents"] >= 20 else "id"
    rows = store.rows("SELECT id, key FROM lemma WHERE corpus_id = %s AND key = ANY (%s)", [corpus.id, side.features])
    size = store.value("SELECT max(id) + 1 FROM lemma WHERE corpus_id = %s", [corpus.id])
    counts, latest = np.zeros(size), np.zeros(size, np.int64)
    for chunk in tokens.read(store, corpus.id, "lemmas"):
        query = f"SELECT {unit} FROM sentence WHERE corpus_id = %s AND id BETWEEN %s AND %s ORDER BY id"
        units = np.array(store.column(query, [corpus.id, int(chunk.ids[0]), int(chunk.ids[-1])]))
        document, lemma = np.divmod(np.unique(units[chunk.rows] * size + chunk.tokens), size)
        counts += np.bincount(lemma, document > latest[lemma], size)  # a document may span two chunks
        latest[lemma] = document
    found = np.ones(len(side.features))
    found[[side.feature_index[row["key"]] for row in rows]] = counts[[row["id"] for row in rows]]
    return np.asarray(np.log(corpus.summary["documents" if unit == "document_id" else "sentences"] / found))


def tfidf(counts: Any, inverse_frequencies: Array, min_weight: float = 0.0) -> Any:
    """Relative frequency within the vector, times IDF, without the features below the minimum weight."""
    totals = np.maximum(np.asarray(counts.sum(axis=1)).ravel(), 1)
    weights = (sparse.diags(1 / totals) @ counts @ sparse.diags(inverse_frequencies)).tocsr()
    weights.data[weights.data < min_weight] = 0
    weights.eliminate_zeros()
    return weights


@dataclass(frozen=True)
class Entry:
    """A source word's senses. Translations are most frequent first; clusters index them."""

    pos: str
    translations: list[str]
    weights: list[Mapping[str, float]]
    clusters: list[list[int]]

    def choose(self, context: Collection[str]) -> list[int] | None:
        """The cluster with the highest association, or None if none shares a feature with the context."""
        if len(self.clusters) == 1:
            return self.clusters[0]
        shared = [{f: weights[f] for f in context if f in weights} for weights in self.weights]
        scores = [association([shared[member] for member in cluster]) for cluster in self.clusters]
        return self.clusters[scores.index(max(scores))] if max(scores) > 0 else None


def association(shared: list[dict[str, float]]) -> float:
    """The summed weights of the common features, over (translations that have one) x (common features)."""
    common = set().union(*shared)
    return sum(sum(found.values()) for found in shared) / (sum(map(bool, shared)) * len(common)) if common else 0.0


def load_inventory(store: Store, senses: Object, side: Side, held_out: Container[str]) -> dict[int, Entry]:
    """By feature: the entry with the feature's own part of speech, or else its most frequent one."""
    translations, clusters = defaultdict(list), defaultdict(list)
    words = [senses.id, [key for key in side.features if key not in held_out]]
    where = "WHERE senses_id = %s AND word = ANY (%s)"
    for row in store.rows(
        f'SELECT * FROM sense_translation {where} ORDER BY count DESC, translation COLLATE "C"', words, binary=True
    ):
        translations[row["word"], row["pos"]].append(row)
    for row in store.rows(f"SELECT * FROM sense_cluster {where} ORDER BY number", words):
        clusters[row["word"], row["pos"]].append(row["translations"])
    inventory: dict[int, Entry] = {}
    for (word, pos), rows in translations.items():
        feature, names = side.feature_index[word], [row["translation"] for row in rows]
        if feature not in inventory or pos == side.feature_pos[feature]:
            weights: list[Mapping[str, float]] = [
                dict(zip(row["features"], row["weights"], strict=True)) for row in rows
            ]
            inventory[feature] = Entry(pos, names, weights, [sorted(map(names.index, c)) for c in clusters[word, pos]])
    return inventory


def plain_entry(translation: str) -> Entry:
    return Entry(UNKNOWN, [translation], [{}], [[0]])


@dataclass(frozen=True)
class Disambiguator:
    side: Side
    inventory: Mapping[int, Entry]
    second_order: Any = None  # each feature's own strong features (article, section 6)

    def features(self, vector: Any) -> Iterator[tuple[int, float, Entry, list[str]]]:
        """A vector's translatable features, heaviest first, each with the context that disambiguates it."""
        strong = _strongest(vector)
        context = [self.side.features[feature] for feature, _ in strong]
        for feature, weight in strong:
            if entry := self.inventory.get(feature):
                if self.second_order is not None and len(entry.clusters) > 1:
                    yield (
                        feature,
                        weight,
                        entry,
                        [self.side.features[f] for f, _ in _strongest(self.second_order[feature])],
                    )
                else:
                    yield feature, weight, entry, context  # a word is never among its own senses' features

    def translated(self, vectors: Any, method: str, target: Side) -> tuple[Any, Array]:
        """The vectors over the target's features, and their sums with the translations that it lacks."""
        result, mass = sparse.lil_matrix((vectors.shape[0], len(target.features))), np.zeros(vectors.shape[0])
        for row, vector in enumerate(vectors):
            weights: defaultdict[str, float] = defaultdict(float)
            for _, weight, entry, context in self.features(vector):
                members = [0]
                if method == "clmf" or entry.pos in CLUSTERED[method]:
                    members = (entry.choose(context) or members)[: 1 if method == "clmf" else None]
                for member in members:
                    weights[fold(entry.translations[member])] += weight
            mass[row] = sum(weights.values())
            cells = sorted((target.feature_index[key], w) for key, w in weights.items() if key in target.feature_index)
            result.rows[row], result.data[row] = ([column for column, _ in cells], [weight for _, weight in cells])
        return result.tocsr(), mass


def _strongest(vector: Any) -> list[tuple[int, float]]:
    order = np.argsort(-vector.data, kind="stable")
    return list(zip(vector.indices[order].tolist(), vector.data[order].tolist(), strict=True))
