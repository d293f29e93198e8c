"""From a spool's word types to the rows of the tables word and lemma."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from psycopg.types.json import Jsonb

from glossbase import limits
from glossbase.errors import BadInput
from glossbase.ingest.spool import Spool
from glossbase.ingest.stored import stored_word
from glossbase.lang import taggers
from glossbase.lang.tags import UNKNOWN, Word
from glossbase.lang.text import fold
from glossbase.store.connection import Store
from glossbase.store.objects import Object
from glossbase.store.wire import Array

WORD_COLUMNS = {
    "id": "int4",
    "count": "int8",
    "lemma_id": "int4",
    **dict.fromkeys(("form", "key", "lemma", "tag", "pos"), "text"),
    "attributes": "jsonb",
}
LEMMA_COLUMNS = {"id": "int4", "count": "int8", "content": "bool", "key": "text", "text": "text", "pos": "text"}
_FALLBACK_STOP_WORDS = 100


def known_words(store: Store, corpus_id: int, spool: Spool) -> dict[Word, int]:
    """The ids of a corpus's words that have one of the spool's forms, the commonest last."""
    keys = list({fold(word if isinstance(word, str) else word.form) for word in spool.types})
    query = (
        f"SELECT id, form, lemma, tag, pos, attributes FROM word_{corpus_id} WHERE key = ANY (%s) "
        f"ORDER BY count, id DESC"
    )
    return {stored_word(*fields): number for number, *fields in store.stream(query, [keys])}


class Vocabulary:
    """The words and lemmas that a text touches, with their ids and their counts in the whole corpus."""

    def __init__(self) -> None:
        self.words: dict[Word, int] = {}
        self.lemmas: dict[str, int] = {}
        self.counts: Counter[int] = Counter()
        self.classes: dict[tuple[str | None, str | None], int] = {}  # a character's code for each tag
        self.last_word = self.last_lemma = 0
        self.word_of_type = self.lemma_of_type = self.class_of_type = np.zeros(0, np.int32)

    def recall(self, store: Store, corpus: Object, words: Iterable[Word]) -> None:
        """Fetch what a corpus has of these words' lemmas."""
        corpus_id = corpus.id
        self.classes = {(tag, pos): n for n, (tag, pos) in enumerate(corpus.settings["classes"], 1)}
        self.last_word, self.last_lemma = (
            store.value(f"SELECT coalesce(max(id), 0) FROM {table}_{corpus_id}") for table in ("word", "lemma")
        )
        for key, lemma_id, number, count, *fields in store.stream(
            f"SELECT l.key, l.id, w.id, w.count, form, lemma, tag, w.pos, attributes FROM lemma_{corpus_id} l"
            f" JOIN word_{corpus_id} w ON w.lemma_id = l.id WHERE l.key = ANY (%s) ORDER BY w.id",
            [list({fold(word.lemma or "") for word in words})],
        ):
            self.words[stored_word(*fields)], self.lemmas[key], self.counts[number] = number, lemma_id, count

    def add(self, words: Sequence[Word], counts: Array) -> None:
        """Count the analyses of a spool's types, and number the new ones: the most frequent first."""
        self.word_of_type, self.lemma_of_type, self.class_of_type = np.zeros((3, len(words)), np.int32)
        for index in np.argsort(-counts, kind="stable").tolist():
            if counts[index]:
                word = words[index]
                self.class_of_type[index] = self.classes.setdefault((word.tag, word.pos), len(self.classes) + 1)
                key = fold(word.lemma or "")
                self.word_of_type[index] = number = self.words.setdefault(word, self.last_word + 1)
                self.lemma_of_type[index] = lemma_id = self.lemmas.setdefault(key, self.last_lemma + 1)
                self.last_word, self.last_lemma = max(self.last_word, number), max(self.last_lemma, lemma_id)
                self.counts[number] += int(counts[index])

    def described(self) -> dict[str, Any]:
        """For the corpus's settings: its tags in the order of their characters, and its further attributes."""
        if len(self.classes) > limits.TAGS:
            raise BadInput(f"the text has over {limits.TAGS:,} different tags; check its columns", "columns")
        return {
            "classes": list(self.classes),
            "attributes": sorted({name for word in self.words for name, _ in word.attributes}),
        }

    def word_rows(self) -> Iterator[tuple[Any, ...]]:
        for (form, lemma, tag, pos, attributes), number in self.words.items():
            ids = number, self.counts[number], self.lemmas[fold(lemma or "")]
            yield *ids, form, fold(form), lemma, tag, pos, Jsonb(dict(attributes)) if attributes else None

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
