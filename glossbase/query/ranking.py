"""Ranking the candidates of words in context. The work is SQL's; this module chooses which function does it."""

import json
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import asdict
from itertools import groupby
from queue import SimpleQueue
from typing import Any, TypeVar

from glossbase.errors import GlossbaseError
from glossbase.query.passage import Marked, Passage
from glossbase.query.settings import SPACE_METHODS, Settings, resolve
from glossbase.store.connection import Row, Store

T = TypeVar("T")
R = TypeVar("R")

RESOURCES = "%(r)s::resources"
PASSAGE = "(%(forms)s::text[], %(lemmas)s::text[], %(first)s, %(last)s, %(word)s, %(pos)s::text[])::passage"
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
        self.weights: dict[str, float] = store.value(
            "SELECT method_weights(%s, %s)", [chosen.method, bool(chosen.gold)]
        )
        self._gold: dict[str, list[str]] = {}
        for found in self.inputs:
            if found.kind == "ranker":
                if found.settings["method"] != chosen.method:
                    raise GlossbaseError(f"{found} was tuned for --method {found.settings['method']}")
                self.weights = {"glossary": self.weights["glossary"]} | found.summary["weights"]
            elif found.kind == "gold":
                if found.settings["lang"] not in (None, self.corpus.settings["lang"]):
                    raise GlossbaseError(f"{found} and {self.corpus} are in different languages")
                # Only the list of words is read: never the votes, nor which instance has which.
                query = (
                    'SELECT item_word(item) AS word, min(translation COLLATE "C") AS translation FROM gold'
                    " WHERE gold_id = %s GROUP BY 1, key ORDER BY 1, 2"
                )
                for row in store.rows(query, [found.id]):
                    self._gold.setdefault(row["word"].replace("_", " "), []).append(row["translation"])

    def params(self, passage: Passage, **more: Any) -> dict[str, Any]:
        given = self._gold.get(passage.word, []) if self.settings.gold else None
        return asdict(passage) | {"r": self.resources, "origins": self.settings.origins, "given": given} | more

    def candidates(self, store: Store, passage: Passage) -> list[Row]:
        """Unranked, but for the prior."""
        return store.rows(
            f"SELECT key, translation, origin, frequency FROM candidates({RESOURCES}, {PASSAGE}, {CONTEXT},"
            " %(origins)s, %(given)s::text[]) ORDER BY (features -> 'prior')::float8 DESC, key COLLATE \"C\"",
            self.params(passage),
        )

    def rank(self, items: Sequence[tuple[Marked, Passage]], connections: int = 1) -> Iterator[list[Row]]:
        """Each passage's candidates, best first. More `connections` need the resources to be committed."""
        passages = [passage for _, passage in items]
        if self.settings.method in SPACE_METHODS:
            from glossbase.query.spaces import rank_in_spaces

            return rank_in_spaces(self, passages, connections)
        encoded: list[tuple[int | None, str | None]] = [(None, None)] * len(items)
        if self.settings.method == "encoder":
            from glossbase.query.encoder import encode

            encoded = encode(self, items)
            connections = 1  # others could not see the centroids that this transaction has added
        return self.by_word(self._weighted, list(zip(passages, encoded, strict=True)), connections)

    def _weighted(self, store: Store, group: list[tuple[Passage, tuple[int | None, str | None]]]) -> list[list[Row]]:
        query = (
            f"SELECT * FROM rank_candidates({RESOURCES}, {PASSAGE}, %(weights)s::jsonb, %(origins)s, %(given)s::text[],"
            " %(by_form)s, %(encoding)s::int, %(encoded)s::vector)"
        )
        fixed = {"weights": json.dumps(self.weights), "by_form": self.settings.space.by == "form"}
        return [
            store.rows(query, self.params(passage, encoding=encoding, encoded=vector, **fixed))
            for passage, (encoding, vector) in group
        ]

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
            for results in pool.map(run, groups):
                yield from results
