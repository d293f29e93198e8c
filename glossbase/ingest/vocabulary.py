"""From a spool's word types to the rows of the tables word and lemma."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np

from glossbase.ingest.spool import Spool
from glossbase.lang import taggers
from glossbase.lang.tags import UNKNOWN, Word
from glossbase.lang.text import fold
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


def analyse_types(
    spool: Spool, model: str | None, workers: Workers, seed: int, known: Sequence[Word] = ()
) -> list[Word | None]:
    """Each of the spool's types with its lemma and tags. `known` are a corpus's words, the commonest last."""
    types, counts = list(spool.types), spool.counts()
    form_counts: Counter[str] = Counter()
    for word, seen in zip(types, counts.tolist(), strict=True):
        form_counts[word if isinstance(word, str) else word.form] += seen
    # Appended text keeps the analyses that the corpus has already.
    earlier = {word.form: word for word in known}
    settled = {word._replace(lemma=None): word for word in known}
    untagged = np.array([isinstance(word, str) and word not in earlier for word in types]) & (counts > 0)
    sample: Counter[Word] = Counter()
    if model and untagged.any():
        sample = _tag_sample(spool, types, untagged, model, workers, seed)
    elif untagged.any():
        note(f"No tagger for '{spool.lang}': parts of speech are unknown, and a stop list finds content words.")
    workers.rest()
    guess = taggers.TypeTagger(sample)

    def analysis(word: Word | str) -> Word:
        if isinstance(word, str) and word in earlier:
            return earlier[word]
        if isinstance(word, Word) and word.lemma is not None and not spool.context_model:
            return word
        word = guess(word) if isinstance(word, str) else word
        return settled.get(word._replace(lemma=None)) or word._replace(
            lemma=taggers.settle_lemma(word, spool.lang, form_counts)
        )

    return [analysis(word) if seen else None for word, seen in zip(types, counts.tolist(), strict=True)]


def known_words(store: Store, corpus_id: int, spool: Spool) -> dict[Word, int]:
    """The ids of a corpus's words that have one of the spool's forms, the commonest last."""
    keys = list({fold(word if isinstance(word, str) else word.form) for word in spool.types})
    query = f"SELECT id, form, lemma, tag, pos FROM word_{corpus_id} WHERE key = ANY (%s) ORDER BY count, id DESC"
    return {Word(*fields): number for number, *fields in store.stream(query, [keys])}


class Vocabulary:
    """The words and lemmas that a text touches, with their ids and their counts in the whole corpus."""

    def __init__(self) -> None:
        self.words: dict[Word, int] = {}
        self.lemmas: dict[str, int] = {}
        self.counts: Counter[int] = Counter()
        self.last_word = self.last_lemma = 0
        self.word_of_type = self.lemma_of_type = np.zeros(0, np.int32)

    def recall(self, store: Store, corpus_id: int, words: Iterable[Word | None]) -> None:
        """Fetch what a corpus has of these words' lemmas."""
        self.last_word, self.last_lemma = (
            store.value(f"SELECT max(id) FROM {table}_{corpus_id}") for table in ("word", "lemma")
        )
        for key, lemma_id, number, count, *fields in store.stream(
            f"SELECT l.key, l.id, w.id, w.count, form, lemma, tag, w.pos FROM lemma_{corpus_id} l"
            f" JOIN word_{corpus_id} w ON w.lemma_id = l.id WHERE l.key = ANY (%s) ORDER BY w.id",
            [list({fold(word.lemma or "") for word in words if word})],
        ):
            self.words[Word(*fields)], self.lemmas[key], self.counts[number] = number, lemma_id, count

    def add(self, words: Sequence[Word | None], counts: Array) -> None:
        """Count the analyses of a spool's types, and number the new ones: the most frequent first."""
        self.word_of_type, self.lemma_of_type = np.zeros((2, len(words)), np.int32)
        for index in np.argsort(-counts, kind="stable").tolist():
            if word := words[index]:
                key = fold(word.lemma or "")
                self.word_of_type[index] = number = self.words.setdefault(word, self.last_word + 1)
                self.lemma_of_type[index] = lemma_id = self.lemmas.setdefault(key, self.last_lemma + 1)
                self.last_word, self.last_lemma = max(self.last_word, number), max(self.last_lemma, lemma_id)
                self.counts[number] += int(counts[index])

    def word_rows(self) -> Iterator[tuple[Any, ...]]:
        for (form, lemma, tag, pos), number in self.words.items():
            yield number, self.counts[number], self.lemmas[fold(lemma or "")], form, fold(form), lemma, tag, pos

    def lemma_rows(self, lang: str) -> Iterator[tuple[Any, ...]]:
        """Each lemma with its commonest part of speech, and the commonest spelling under that."""
        stops = taggers.stop_words(lang)
        # Without a stop list, the most frequent lemmas stand in for one.
        commonest = 0 if stops else min(_FALLBACK_STOP_WORDS, self.last_lemma // 20)
        for key, group in groupby(sorted(self.words, key=_lemma_key), _lemma_key):
            counts = {word: self.counts[self.words[word]] for word in group}
            by_pos: Counter[str | None] = Counter()
            for word, seen in counts.items():
                by_pos[word.pos] += seen
            typical = max(counts, key=lambda word: (by_pos[word.pos], counts[word], word))
            number, pos = self.lemmas[key], typical.pos or UNKNOWN
            content = taggers.is_content(key, pos, frozenset([key]) if number <= commonest else stops)
            yield number, by_pos.total(), content, key, typical.lemma, pos


def _lemma_key(word: Word) -> str:
    return fold(word.lemma or "")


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
    workers.provide(partial(taggers.pack_model, model), taggers.adopt_model)
    with progress("Tagging a sample", len(jobs)) as advance:
        for counted in workers.map(taggers.count_tags, jobs):
            sample.update(counted)
            advance(1)
    return sample
