"""Ranking the candidates of words in context. The work is SQL's; this module chooses which function does it."""

import json
from collections.abc import Iterator, Sequence
from functools import partial

from glossbase.query.translate.marked_word import MarkedText, MarkedWord
from glossbase.query.translate.ranker import ASKED, Ranker
from glossbase.store.connection import Row, Store

Encoded = tuple[str | None, str | None]  # an encoder's vectors for the word in context, and for the rest

_RANK = (
    f"SELECT * FROM rank_candidates(ask({ASKED}, %(by_form)s, %(encoded)s::halfvec, %(masked)s::halfvec),"
    " %(weights)s::jsonb)"
)


def rank(ranker: Ranker, items: Sequence[tuple[MarkedText, MarkedWord]], connections: int = 1) -> Iterator[list[Row]]:
    """Each passage's candidates, best first. More `connections` need the resources to be committed."""
    passages = [passage for _, passage in items]
    if ranker.settings.how.space:
        from glossbase.query.translate.nearest import rank_in_spaces

        return rank_in_spaces(ranker, passages, connections)
    encoded: list[Encoded] = [(None, None)] * len(items)
    if ranker.settings.how.uses("encoder_sentence"):
        from glossbase.query.translate.encoder import encode

        encoded = encode(ranker, items, connections)
        if ranker.store.in_transaction:
            connections = 1  # others could not see the words that it has added
    return ranker.by_word(partial(_weighted, ranker), list(zip(passages, encoded, strict=True)), connections)


def _weighted(ranker: Ranker, store: Store, group: list[tuple[MarkedWord, Encoded]]) -> list[list[Row]]:
    fixed = {"weights": json.dumps(ranker.weights), "by_form": ranker.settings.space.by == "form"}
    return [
        store.rows(_RANK, ranker.params(passage, encoded=encoded, masked=masked, **fixed))
        for passage, (encoded, masked) in group
    ]
