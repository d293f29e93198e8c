"""Resolved settings as the arguments of the SQL functions, and sharing words out among connections."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import asdict
from itertools import groupby
from queue import SimpleQueue
from typing import Any, TypeVar

from glossbase.errors import BadInput
from glossbase.query.translate.passage import Passage
from glossbase.query.translate.settings import LISTED, Settings, resolve
from glossbase.schema.methods import GLOSSARY_WEIGHT
from glossbase.store.connection import Row, Store

T = TypeVar("T")
R = TypeVar("R")

RESOURCES = "%(r)s::resources"
PASSAGE = "(%(forms)s::text[], %(lemmas)s::text[], %(first)s, %(last)s, %(word)s, %(pos)s::text[])::passage"
ASKED = f"{RESOURCES}, {PASSAGE}, %(origins)s, %(given)s::text[]"
CONTEXT = f"context_words({RESOURCES}, {PASSAGE})"


class Ranker:
    """Resolved settings, ready to rank. Make and use it inside one transaction, which holds its resources."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self.store = store
        self.settings, self.inputs = resolve(store, settings)
        chosen, self.corpus = self.settings, self.inputs[0]
        self.lang: str = chosen.source or ""
        self.resources: str = store.value(
            "SELECT resources_named(%s, %s, %s, %s, %s)::text",
            [chosen.corpus, list(chosen.dictionaries), list(chosen.glossaries), chosen.vectors, chosen.lm],
        )
        usual = (chosen.gold and chosen.how.gold_weights) or chosen.how.weights
        self.weights: dict[str, float] = GLOSSARY_WEIGHT | dict(usual)
        self._gold: dict[str, list[str]] = {}
        for found in self.inputs:
            if found.kind == "ranker":
                if found.settings["method"] != chosen.method:
                    raise BadInput(f"{found} was tuned for --method {found.settings['method']}")
                self.weights = GLOSSARY_WEIGHT | found.summary["weights"]
            elif found.kind == "gold":
                if found.settings["lang"] not in (None, self.corpus.settings["lang"]):
                    raise BadInput(f"{found} and {self.corpus} are in different languages")
                # Only the list of words is read: never the votes, nor which instance has which.
                query = (
                    'SELECT item_word(item) AS word, min(translation COLLATE "C") AS translation FROM gold'
                    " WHERE gold_id = %s GROUP BY 1, key ORDER BY 1, 2"
                )
                for row in store.rows(query, [found.id]):
                    self._gold.setdefault(row["word"].replace("_", " "), []).append(row["translation"])

    def params(self, passage: Passage, **more: Any) -> dict[str, Any]:
        given = self._gold.get(passage.word, []) if self.settings.gold else None
        origins = [*LISTED, *(self.settings.generate or ())]
        return asdict(passage) | {"r": self.resources, "origins": origins, "given": given} | more

    def candidates(self, store: Store, passage: Passage) -> list[Row]:
        """Unranked, but for the prior."""
        return store.rows(
            f"SELECT key, translation, origin, frequency FROM rank_candidates(ask({ASKED}), '{{\"prior\": 1}}')",
            self.params(passage),
        )

    def by_word(
        self,
        work: Callable[[Store, list[tuple[Passage, T]]], list[R]],
        items: list[tuple[Passage, T]],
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

            def run(group: list[tuple[Passage, T]]) -> list[R]:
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
