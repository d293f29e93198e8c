"""The one way to an answer, for `translate`, `gloss` and `terms`.

SQL gathers what glossaries, lexicons, memories, dictionaries and generators offer, and ranks it. For a word that none
of them knows, the providers here offer more, to the same ranking.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from glossbase.query.translate.composing import from_parts
from glossbase.query.translate.drafting import with_drafts
from glossbase.query.translate.listed_terms import with_terms
from glossbase.query.translate.marked_word import MarkedWord
from glossbase.query.translate.ranker import Ranker
from glossbase.query.translate.suggestions import Offer, Suggestion
from glossbase.schema.methods import LISTED

PROVIDERS: tuple[Callable[[Ranker, MarkedWord], Iterable[Offer]], ...] = (from_parts,)


@dataclass(frozen=True)
class Answer:
    word: MarkedWord
    suggestions: list[Suggestion]  # the best first

    @property
    def is_known(self) -> bool:
        """Whether the word has an entry, or a phrase's entry or the memory has the best suggestion."""
        has_entry = any(one.origin in LISTED and not one.span for one in self.suggestions)
        return has_entry or any(one.origin in ("phrase", "memory") for one in self.suggestions[:1])


def answers(ranker: Ranker, words: Sequence[MarkedWord], connections: int = 1) -> Iterator[Answer]:
    words = with_drafts(ranker, list(with_terms(ranker, [ranker.as_listed(word) for word in words])))
    for answer in map(Answer, words, rank(ranker, words, connections)):
        offers = [] if answer.is_known else [offer for provider in PROVIDERS for offer in provider(ranker, answer.word)]
        if offers:
            word = replace(answer.word, offers=(*answer.word.offers, *offers))
            yield Answer(word, next(rank(ranker, [word])))
        else:
            yield answer


def rank(ranker: Ranker, words: Sequence[MarkedWord], connections: int = 1) -> Iterator[list[Suggestion]]:
    """Each word's candidates, by the ranker's method. More `connections` need the resources to be committed."""
    if ranker.settings.how.space:
        from glossbase.query.translate.nearest import rank_word_in_space

        return ranker.by_word(partial(rank_word_in_space, ranker), words, connections)
    return ranker.by_word(lambda store, group: [ranker.ranked(store, word) for word in group], words, connections)
