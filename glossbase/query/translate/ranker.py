"""Resolved settings as the arguments of the SQL functions, and sharing words out among connections."""

import json
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import groupby
from queue import SimpleQueue
from typing import Any, TypeVar

from glossbase.errors import BadInput
from glossbase.lang.morphology import lemmatize
from glossbase.lang.text import fold
from glossbase.query.translate.marked_word import MarkedWord, without_article
from glossbase.query.translate.settings import Settings, settled
from glossbase.query.translate.suggestions import Offer, Suggestion
from glossbase.schema.methods import FIXED_WEIGHTS, LISTED, inherited
from glossbase.store import objects
from glossbase.store.connection import Store
from glossbase.store.objects import Object

T = TypeVar("T")

RESOURCES = "%(r)s::resources"
MARKED_WORD = (
    "(%(forms)s::text[], %(lemmas)s::text[], %(first)s, %(last)s, %(word)s, %(pos)s::text[], %(tags)s::text[],"
    " %(governing)s::text, %(around)s::text[], %(terms)s::jsonb, %(readings)s::jsonb, %(draft)s::jsonb,"
    " %(written)s::text[])::marked_word"
)
CONTEXT = f"context_words({RESOURCES}, {MARKED_WORD})"

_RANK = f"""
SELECT (q).forbidden, c.*, ARRAY(SELECT word FROM unnest((q).context) word WHERE form = ANY (evidence))::text AS cues
FROM (SELECT ask({RESOURCES}, {MARKED_WORD}, %(origins)s, %(given)s::text[], %(offers)s::jsonb,
                 %(by_form)s, %(known)s::context_word[]) AS q
      OFFSET 0) asked
LEFT JOIN rank_candidates(q, %(weights)s::jsonb) c ON true
"""
_HAS_ENTRY = f"SELECT EXISTS (SELECT FROM entries({RESOURCES}, %(term)s, ({RESOURCES}).lang))"
# Only the list of words is read: never the votes, nor which instance has which.
_GOLD_WORDS = """
SELECT replace(item_word(item), '_', ' '), min(translation COLLATE "C") FROM gold WHERE gold_id = %s
GROUP BY 1, key ORDER BY 1, 2
"""


@dataclass(frozen=True)
class Answer:
    word: MarkedWord
    suggestions: list[Suggestion]  # the best first
    forbidden: str | None = None  # what the draft has for the word, if that is or holds a forbidden term

    @property
    def is_known(self) -> bool:
        """Whether the word has an entry, or a phrase's entry or the memory has the best suggestion."""
        has_entry = any(one.origin in LISTED and not one.span for one in self.suggestions)
        return has_entry or any(one.origin in ("phrase", "memory") for one in self.suggestions[:1])


class Ranker:
    """Resolved settings, ready to rank. Make and use it inside one transaction, which holds its resources.

    `weights` are for features that offers will bring, or take the place of the method's.
    """

    def __init__(self, store: Store, settings: Settings, weights: Mapping[str, float] | None = None) -> None:
        self.store = store
        self.settings, self.resources = settled(store, settings)
        chosen, resources = self.settings, self.resources
        self.lang, self.inputs = resources.source, resources.inputs
        self.word_lists = [*resources.glossaries, *resources.dictionaries]
        self.names_engine = bool(settings.engine)
        usual = chosen.how.weights
        if chosen.ranker:
            self.inputs.append(tuned := objects.find(store, "ranker", chosen.ranker))
            if tuned.settings["method"] != chosen.method:
                raise BadInput(f"{tuned} was tuned for the method {tuned.settings['method']}", "method")
            usual = inherited(usual, tuned.settings.get("without", ())) | tuned.summary["weights"]
        self.weights = FIXED_WEIGHTS | dict(usual) | dict(weights or {})
        self._declared = [Offer("", features=dict.fromkeys(weights, 0))] if weights else []
        self._gold: dict[str, list[str]] = {}
        if chosen.gold:
            self.inputs.append(gold := objects.find(store, "gold", chosen.gold))
            if gold.settings["lang"] not in (None, resources.target):
                raise BadInput(f"{gold} is not in '{resources.target}'")
            for word, translation in store.stream(_GOLD_WORDS, [gold.id]):
                self._gold.setdefault(word, []).append(translation)

    @property
    def corpus(self) -> Object:
        assert self.resources.corpus
        return self.resources.corpus

    def params(self, word: MarkedWord, **more: Any) -> dict[str, Any]:
        data = {"terms": word.terms, "readings": word.readings, "draft": word.draft and word.draft.analysis}
        as_json = {name: None if value is None else json.dumps(value) for name, value in data.items()}
        return vars(word) | {"r": self.resources.literal} | as_json | more

    def ranked(self, store: Store, word: MarkedWord, weights: Mapping[str, float] | None = None) -> Answer:
        params = self.params(
            word,
            origins=[*LISTED, *(self.settings.generate or ())],
            given=self._gold.get(word.word, []) if self.settings.gold else None,
            offers=json.dumps([offer.for_sql() for offer in (*word.offers, *self._declared)]),
            by_form=self.settings.space.by == "form",
            weights=json.dumps(weights or self.weights),
        )
        rows = store.rows(_RANK, params)  # one without a key, if there is no candidate
        [forbidden] = {row.pop("forbidden") for row in rows}
        return Answer(word, [Suggestion(**row) for row in rows if row["key"] is not None], forbidden)

    def by_prior(self, store: Store, word: MarkedWord) -> list[Suggestion]:
        return self.ranked(store, word, FIXED_WEIGHTS | {"prior": 1}).suggestions

    def has_entry(self, term: str) -> bool:
        return bool(self.store.value(_HAS_ENTRY, {"r": self.resources.literal, "term": term}))

    def as_listed(self, word: MarkedWord) -> MarkedWord:
        """Spelt as the dictionary has it. Its particle, or a marked article, belongs to it if the two have an entry."""
        listed = self.store.value(
            f"SELECT coalesce((SELECT term FROM unnest(%(exact)s::text[]) term, entries({RESOURCES}, term, %(lang)s)"
            f" LIMIT 1), lookup_spelling({RESOURCES}, %(spellings)s, %(pos)s::text[]))",
            self.params(
                word,
                exact=[*(word.phrasal or ())[:1], *filter(None, [word.capitals])],
                spellings=[*word.spellings, fold(lemmatize(word.head, self.lang))],
                lang=self.lang,
            ),
        )
        if (bare := without_article(word)) and not self.has_entry(listed):
            return self.as_listed(bare)
        if word.phrasal and listed == word.phrasal[0]:
            return replace(word, word=listed, governing=None)
        return replace(word, word=listed, phrasal=None)

    def by_word(
        self, work: Callable[[Store, list[MarkedWord]], list[T]], words: Sequence[MarkedWord], connections: int
    ) -> Iterator[T]:
        """Run `work` on each run of one word, so that two connections seldom fill the same cache."""
        groups = [list(group) for _, group in groupby(words, lambda word: word.word)]
        if connections == 1 or len(groups) <= 1:
            for group in groups:
                yield from work(self.store, group)
            return
        with ExitStack() as stack:
            stores = [stack.enter_context(Store(self.store.url)) for _ in range(min(connections, len(groups)))]
            ending = threading.Event()
            idle: SimpleQueue[Store] = SimpleQueue()
            for store in stores:
                stack.enter_context(store.limited(cancel=ending))
                idle.put(store)

            def run(group: list[MarkedWord]) -> list[T]:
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
