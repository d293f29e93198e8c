"""The one way to an answer, for `translate`, `gloss` and `terms`.

SQL gathers what glossaries, lexicons, memories, dictionaries and generators offer, and ranks it. For a word that none
of them knows, the providers here offer more, to the same ranking.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from glossbase.query.translate.composing import from_parts
from glossbase.query.translate.drafting import with_drafts
from glossbase.query.translate.listed_terms import with_terms
from glossbase.query.translate.marked_word import MarkedWord
from glossbase.query.translate.ranker import Answer, Ranker
from glossbase.query.translate.suggestions import Offer

PROVIDERS: tuple[Callable[[Ranker, MarkedWord], Iterable[Offer]], ...] = (from_parts,)


def answers(ranker: Ranker, words: Sequence[MarkedWord], connections: int = 1) -> Iterator[Answer]:
    words = with_drafts(ranker, list(with_terms(ranker, [ranker.as_listed(word) for word in words])))
    for answer in rank(ranker, words, connections):
        offers = [] if answer.is_known else [offer for provider in PROVIDERS for offer in provider(ranker, answer.word)]
        yield next(rank(ranker, [replace(answer.word, offers=(*answer.word.offers, *offers))])) if offers else answer


def rank(ranker: Ranker, words: Sequence[MarkedWord], connections: int = 1) -> Iterator[Answer]:
    """Each word's candidates, by the ranker's method. More `connections` need the resources to be committed."""
    if ranker.settings.how.space:
        from glossbase.query.translate.nearest import rank_word_in_space

        return ranker.by_word(partial(rank_word_in_space, ranker), words, connections)
    return ranker.by_word(lambda store, group: [ranker.ranked(store, word) for word in group], words, connections)
