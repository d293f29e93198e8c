"""Resolved settings as the arguments of the SQL functions, and sharing words out among connections."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import replace
from itertools import groupby
from queue import SimpleQueue
from typing import Any, TypeVar

from glossbase.errors import BadInput
from glossbase.lang.text import fold, lemmatize
from glossbase.progress import note
from glossbase.query.translate.marked_word import MarkedWord
from glossbase.query.translate.settings import LISTED, Settings, resolve
from glossbase.schema.methods import FIXED_WEIGHTS
from glossbase.store import objects
from glossbase.store.connection import Row, Store
from glossbase.store.objects import Object, encoding_name

T = TypeVar("T")
R = TypeVar("R")

RESOURCES = "%(r)s::resources"
MARKED_WORD = (
    "(%(forms)s::text[], %(lemmas)s::text[], %(first)s, %(last)s, %(word)s, %(pos)s::text[], %(tags)s::text[],"
    " %(governing)s::text, %(around)s::text[])::marked_word"
)
ASKED = f"{RESOURCES}, {MARKED_WORD}, %(origins)s, %(given)s::text[]"
CONTEXT = f"context_words({RESOURCES}, {MARKED_WORD})"


class Ranker:
    """Resolved settings, ready to rank. Make and use it inside one transaction, which holds its resources."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self.store = store
        self.settings, self.inputs = resolve(store, settings)
        chosen = self.settings
        self.lang: str = chosen.source or ""
        self.has_corpus = self.inputs[0].kind == "corpus"
        self.dictionaries = [found for found in self.inputs if found.kind == "dictionary"]
        self.target_lang = min(self.dictionaries[0].langs - {self.lang})
        if not self.has_corpus:
            note(f"With no corpus in '{self.target_lang}', the order is the dictionary's own, whatever the context.")
        self.encoding = self._encoding() if self.has_corpus and chosen.how.fitted else None
        self.resources: str = store.value(
            "SELECT resources_named(%s, %s, %s, %s, %s, %s, %s, %s)::text",
            [
                chosen.corpus if self.has_corpus else None,
                list(chosen.dictionaries),
                list(chosen.glossaries),
                chosen.vectors,
                chosen.lm,
                self.target_lang,
                list(chosen.memories),
                self.encoding and self.encoding.name,
            ],
        )
        usual = chosen.how.weights_with(
            gold=chosen.gold, memory=chosen.memories, table=self.encoding, counts=not chosen.vectors
        )
        self.weights: dict[str, float] = FIXED_WEIGHTS | dict(usual)
        self._gold: dict[str, list[str]] = {}
        for found in self.inputs:
            if found.kind == "ranker":
                if found.settings["method"] != chosen.method:
                    raise BadInput(f"{found} was tuned for --method {found.settings['method']}")
                self.weights = FIXED_WEIGHTS | found.summary["weights"]
            elif found.kind == "gold":
                if found.settings["lang"] not in (None, self.target_lang):
                    raise BadInput(f"{found} is not in '{self.target_lang}'")
                # Only the list of words is read: never the votes, nor which instance has which.
                query = (
                    'SELECT item_word(item) AS word, min(translation COLLATE "C") AS translation FROM gold'
                    " WHERE gold_id = %s GROUP BY 1, key ORDER BY 1, 2"
                )
                for row in store.rows(query, [found.id]):
                    self._gold.setdefault(row["word"].replace("_", " "), []).append(row["translation"])

    def _encoding(self) -> Object | None:
        """The encoder's table of words: begun now for a method that needs it, and else used once it is whole."""
        arguments = self.store, self.settings.encoder, self.corpus, (self.lang, self.target_lang)
        if self.settings.how.uses("encoder_sentence"):
            from glossbase.train.encoding import begin_encoding

            return begin_encoding(*arguments)
        found = objects.lookup(self.store, "encoding", encoding_name(*arguments[1:]))
        return found if found and found.summary.get("whole") and self.settings.encoder != "none" else None

    @property
    def corpus(self) -> Object:
        assert self.has_corpus
        return self.inputs[0]

    def params(self, passage: MarkedWord, **more: Any) -> dict[str, Any]:
        given = self._gold.get(passage.word, []) if self.settings.gold else None
        origins = [*LISTED, *(self.settings.generate or ())]
        return vars(passage) | {"r": self.resources, "origins": origins, "given": given} | more

    def as_listed(self, passage: MarkedWord) -> MarkedWord:
        """With the word spelt as the dictionary has it, and with its particle if the two have an entry."""
        exact = [*(passage.phrasal or ())[:1], *filter(None, [passage.capitals])]
        word = self.store.value(
            f"SELECT coalesce((SELECT term FROM unnest(%(exact)s::text[]) term, entries({RESOURCES}, term, %(lang)s)"
            f" LIMIT 1), lookup_spelling({RESOURCES}, %(terms)s, %(pos)s::text[]))",
            self.params(
                passage,
                exact=exact,
                terms=[*passage.spellings, fold(lemmatize(passage.head, self.lang))],
                lang=self.lang,
            ),
        )
        joined = passage.phrasal and word == passage.phrasal[0]
        return replace(
            passage,
            word=word,
            governing=None if joined else passage.governing,
            phrasal=passage.phrasal if joined else None,
        )

    def candidates(self, store: Store, passage: MarkedWord) -> list[Row]:
        """Unranked, but for the prior."""
        return store.rows(
            "SELECT key, translation, origin, frequency, (features -> 'status')::int AS status"
            f""" FROM rank_candidates(ask({ASKED}), '{{"prior": 1, "status": 0}}')""",
            self.params(passage),
        )

    def by_word(
        self,
        work: Callable[[Store, list[tuple[MarkedWord, T]]], list[R]],
        items: list[tuple[MarkedWord, T]],
        connections: int,
    ) -> Iterator[R]:
        """Run `work` on each run of passages with one word, so that two connections seldom fill the same cache."""
        groups = [list(group) for _, group in groupby(items, lambda item: item[0].word)]
        if connections == 1 or len(groups) == 1:
            for group in groups:
                yield from work(self.store, group)
            return
        with ExitStack() as stack:
            stores = [stack.enter_context(Store(self.store.url)) for _ in range(min(connections, len(groups)))]
            ending = threading.Event()
            for store in stores:
                stack.enter_context(store.limited(cancel=ending))
            idle: SimpleQueue[Store] = SimpleQueue()
            for store in stores:
                idle.put(store)

            def run(group: list[tuple[MarkedWord, T]]) -> list[R]:
                store = idle.get()
                try:
                    return work(store, group)
                finally:
                    idle.put(store)

            pool = ThreadPoolExecutor(len(stores))
            stack.callback(pool.shutdown, cancel_futures=True)
            stack.callback(ending.set)  # after Ctrl-C or an error, the others need not finish their words
            for future in [pool.submit(run, group) for group in groups]:
                while not wait([future], 0.1).done:
                    self.store.check()
                yield from future.result()
