"""Encoding words in their sentences, for --method encoder."""

from collections.abc import Sequence

import numpy as np

from glossbase.lang.encoder import embed, mask_token, unit
from glossbase.query.translate.marked_word import MarkedText, MarkedWord
from glossbase.query.translate.ranker import RESOURCES, Ranker
from glossbase.train.encoding import add_words

_REACH = 120  # characters of context on each side


def encode(
    ranker: Ranker, items: Sequence[tuple[MarkedText, MarkedWord]], connections: int
) -> list[tuple[str | None, str | None]]:
    """Each word's vector in its context, and its sentence's with it masked. Adds what the table of words lacks."""
    store, encoding, model = ranker.store, ranker.encoding, ranker.settings.encoder
    assert encoding
    proposed = ranker.by_word(
        lambda own, group: [row for passage, _ in group for row in ranker.candidates(own, passage)],
        [(passage, None) for _, passage in items],
        1 if store.in_transaction else connections,
    )
    spellings = {row["key"]: row["translation"] for row in proposed}
    add_words(store, encoding, ranker.target_lang, spellings)
    words = store.column(
        f"SELECT word FROM unnest(%(words)s::text[]) word WHERE NOT is_stop_word({RESOURCES}, word)",
        {"r": ranker.resources, "words": list({lemma for _, passage in items for lemma in passage.lemmas})},
    )
    add_words(store, encoding, ranker.lang, {word: word for word in (*words, *(p.word for _, p in items))})
    parts = [(m.text[: m.start][-_REACH:], m.text[m.start : m.end], m.text[m.end :][:_REACH]) for m, _ in items]
    spans = [(len(before), len(before + word)) for before, word, _ in parts]
    own = embed(model, ["".join(part) for part in parts], spans)
    masked = embed(model, [before + mask_token(model) + after for before, _, after in parts])
    own, masked = (unit(vectors - np.array(encoding.summary["mean"])) for vectors in (own, masked))
    return [(str(one), str(other)) for one, other in zip(own.tolist(), masked.tolist(), strict=True)]
