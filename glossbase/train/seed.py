"""The bilingual lexicon of a word-aligned corpus, with the filters of the article's section 3.2.2."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from glossbase.lang.tags import UNKNOWN
from glossbase.projects.memory_units import sides
from glossbase.store.connection import Store
from glossbase.store.objects import Object
from glossbase.store.wire import Array
from glossbase.train.alignment import Aligned


@dataclass(frozen=True)
class Filters:
    min_score: float = 0.01
    min_count: int = 11  # "more than 10 times"
    same_pos: bool = True
    both_directions: bool = True


@dataclass(frozen=True)
class Units:
    """One side's lemmas, each once for every part of speech that it has."""

    of_word: Array  # by word id
    keys: Array
    texts: Array
    pos: Array
    content: Array

    @classmethod
    def load(cls, store: Store, corpus: Object) -> "Units":
        rows = store.rows(
            "SELECT l.key, mode() WITHIN GROUP (ORDER BY w.lemma) AS text, bool_or(l.content) AS content,"
            " array_agg(w.id) AS words,"
            " CASE w.pos WHEN 'PROPN' THEN 'NOUN' ELSE w.pos END AS pos"
            " FROM word w JOIN lemma l ON l.corpus_id = w.corpus_id AND l.id = w.lemma_id"
            " WHERE w.corpus_id = %s GROUP BY l.id, l.key, 5 ORDER BY l.id, 5",
            [corpus.id],
        )
        words = np.concatenate([row["words"] for row in rows])
        of_word = np.zeros(words.max() + 1, np.int32)
        of_word[words] = np.repeat(np.arange(len(rows)), [len(row["words"]) for row in rows])
        keys, texts, pos = (np.array([row[name] for row in rows], object) for name in ("key", "text", "pos"))
        return cls(of_word, keys, texts, pos, np.array([row["content"] for row in rows]))

    @property
    def tagged(self) -> bool:
        return bool((self.pos != UNKNOWN).any())


@dataclass(frozen=True)
class AlignedLexicon:
    """Pairs of units that passed the filters, sorted by source, and the links behind them."""

    aligned: Aligned
    source: Units
    target: Units
    pairs: Any  # source unit x target unit: how often they are linked
    links: Array

    @classmethod
    def extract(cls, store: Store, parallel: Object, filters: Filters) -> "AlignedLexicon":
        aligned = Aligned.load(store, parallel)
        source, target = (Units.load(store, side) for side in sides(store, parallel))
        shape = len(source.keys), len(target.keys)

        def counts(links: Array) -> Any:
            left, right = aligned.ends(links)
            cells = source.of_word[aligned.source.tokens[left]], target.of_word[aligned.target.tokens[right]]
            return sparse.csr_matrix((np.ones(len(links)), cells), shape)

        def likely(matrix: Any) -> Any:
            shares = sparse.diags(1 / np.maximum(np.asarray(matrix.sum(axis=1)).ravel(), 1)) @ matrix
            return shares >= max(filters.min_score, 1e-12)

        links = aligned.both if filters.both_directions else aligned.forward
        pairs = counts(links).multiply(likely(counts(aligned.forward)))
        if filters.both_directions:
            pairs = pairs.multiply(likely(counts(aligned.reverse).T).T)
        pairs = pairs.tocoo()
        keep = pairs.data >= max(filters.min_count, 1)
        if filters.same_pos and source.tagged and target.tagged:
            left, right = source.pos[pairs.row], target.pos[pairs.col]
            # German writes an adverb like its adjective, and a tagger gives the form one of the two tags.
            keep &= (left == right) | (np.isin(left, ["ADJ", "ADV"]) & np.isin(right, ["ADJ", "ADV"]))
        kept = sparse.csr_matrix((pairs.data[keep], (pairs.row[keep], pairs.col[keep])), shape)
        return cls(aligned, source, target, kept, links)
