"""From a spool's word types to the rows of the tables word and lemma."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from sys import intern
from typing import Any

import numpy as np

from glossbase.ingest import taggers
from glossbase.ingest.readers.records import Word
from glossbase.ingest.spool import Spool
from glossbase.language import UNKNOWN, fold
from glossbase.progress import note, progress
from glossbase.store.connection import Store
from glossbase.store.wire import Array
from glossbase.workers import Workers

WORD_COLUMNS = {
    "id": "int4",
    "count": "int8",
    "lemma_id": "int4",
    **dict.fromkeys(("form", "key", "lemma", "tag", "pos"), "text"),
}
LEMMA_COLUMNS = {"id": "int4", "count": "int8", "content": "bool", "key": "text", "text": "text", "pos": "text"}
_SAMPLE_BATCH = 2000
_FALLBACK_STOP_WORDS = 100


@dataclass
class Vocabulary:
    """A corpus's words and lemmas by id, from 1. Counts are those of the text being added."""

    words: dict[Word, int] = field(default_factory=dict)
    lemmas: dict[str, int] = field(default_factory=dict)
    word_of_type: Array = field(default_factory=lambda: np.zeros(0, np.int32))
    lemma_of_word: Array = field(default_factory=lambda: np.zeros(0, np.int32))
    counts: Array = field(default_factory=lambda: np.zeros(0, np.int64))

    @classmethod
    def stored(cls, store: Store, corpus_id: int) -> "Vocabulary":
        query = "SELECT form, lemma, tag, pos, id FROM word WHERE corpus_id = %s ORDER BY id"
        words = {
            Word(form, lemma, intern(tag), intern(pos)): number
            for form, lemma, tag, pos, number in store.stream(query, [corpus_id])
        }
        lemmas: dict[str, int] = dict(store.stream("SELECT key, id FROM lemma WHERE corpus_id = %s", [corpus_id]))
        return cls(words, lemmas)

    def extend(self, spool: Spool, model: str | None, workers: Workers, seed: int) -> None:
        """Tag the spool's types, and number them: the most frequent first."""
        types, counts = list(spool.types), spool.counts()
        form_counts: Counter[str] = Counter()
        for word, seen in zip(types, counts.tolist(), strict=True):
            form_counts[word if isinstance(word, str) else word.form] += seen
        # Appended text keeps the analyses that the corpus has already.
        earlier = {word.form: word for word in reversed(self.words)}
        settled = {word._replace(lemma=None): word for word in reversed(self.words)}
        untagged = np.array([isinstance(word, str) and word not in earlier for word in types]) & (counts > 0)
        sample: Counter[Word] = Counter()
        if model and untagged.any():
            sample = _tag_sample(spool, types, untagged, model, workers, seed)
        elif untagged.any():
            note(f"No tagger for '{spool.lang}': parts of speech are unknown, and a stop list finds content words.")
        workers.rest()
        guess = taggers.TypeTagger(sample)
        self.word_of_type = np.zeros(len(types), np.int32)
        for index in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
            word = types[index]
            if isinstance(word, str) and word in earlier:
                word = earlier[word]
            elif isinstance(word, str) or word.lemma is None or spool.context_model:
                word = guess(word) if isinstance(word, str) else word
                word = settled.get(word._replace(lemma=None)) or word._replace(
                    lemma=taggers.settle_lemma(word, spool.lang, form_counts)
                )
            self.word_of_type[index] = self.words.setdefault(word, len(self.words) + 1)
        lemma_ids = (self.lemmas.setdefault(fold(word.lemma or ""), len(self.lemmas) + 1) for word in self.words)
        self.lemma_of_word = np.array([0, *lemma_ids], np.int32)
        self.counts = np.zeros(len(self.words) + 1, np.int64)
        np.add.at(self.counts, self.word_of_type, counts)

    def word_rows(self) -> Iterator[tuple[Any, ...]]:
        counts, lemma_ids = self.counts.tolist(), self.lemma_of_word.tolist()
        for (form, lemma, tag, pos), number in self.words.items():
            if counts[number]:
                yield number, counts[number], lemma_ids[number], form, fold(form), lemma, tag, pos

    def lemma_rows(self, lang: str) -> Iterator[tuple[Any, ...]]:
        """Each lemma with its commonest part of speech, and the commonest spelling under that."""
        words = list(self.words)
        totals = np.bincount(self.lemma_of_word, self.counts).astype(np.int64)
        tags = {pos: index for index, pos in enumerate({word.pos for word in words})}
        groups = self.lemma_of_word.astype(np.int64) * len(tags) + np.array([0, *(tags[w.pos] for w in words)])
        _, group = np.unique(groups, return_inverse=True)
        order = np.lexsort((self.counts, np.bincount(group, self.counts)[group], self.lemma_of_word))
        last = np.append(np.diff(self.lemma_of_word[order]) > 0, True)
        typical = order[last].tolist()
        stops = taggers.stop_words(lang) or frozenset(
            islice(self.lemmas, min(_FALLBACK_STOP_WORDS, len(self.lemmas) // 20))
        )
        for key, number in self.lemmas.items():
            if totals[number]:
                word = words[typical[number] - 1]
                pos = word.pos or UNKNOWN
                yield number, int(totals[number]), taggers.is_content(key, pos, stops), key, word.lemma, pos


def _tag_sample(
    spool: Spool, types: list[Word | str], untagged: Array, model: str, workers: Workers, seed: int
) -> Counter[Word]:
    """Tag a seeded sample of the sentences that have untagged words."""
    forms = [word if isinstance(word, str) else word.form for word in types]

    def wanted() -> Iterator[Any]:
        for chunk in spool:
            found = chunk.sentences
            yield found.only_sentences(np.bincount(found.rows, untagged[found.tokens], len(found.ids)) > 0)

    total = sum(len(found.tokens) for found in wanted())
    share, random = taggers.SAMPLE_TOKENS / total, np.random.default_rng(seed)
    sentences = [
        [forms[token] for token in sentence.tolist()]
        for found in wanted()
        for sentence in found.only_sentences(random.random(len(found.ids)) < share).split()
    ]
    jobs = [(model, sentences[start : start + _SAMPLE_BATCH]) for start in range(0, len(sentences), _SAMPLE_BATCH)]
    sample: Counter[Word] = Counter()
    with progress("Tagging a sample", len(jobs)) as advance:
        for counted in workers.map(taggers.count_tags, jobs):
            sample.update(counted)
            advance(1)
    return sample
