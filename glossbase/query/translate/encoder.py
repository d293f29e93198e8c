"""Encoding words in their sentences, for the method `encoder`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from glossbase.lang.encoder import embed, mask_token, unit
from glossbase.query.translate.marked_word import MarkedWord
from glossbase.query.translate.ranker import RESOURCES, Ranker
from glossbase.train.encoding import add_words

_REACH = 120  # characters of context on each side


def encoded(ranker: Ranker, words: Sequence[MarkedWord], connections: int) -> list[MarkedWord]:
    """With each one's vector in its context, and its sentence's with it masked. Adds what the table of words lacks."""
    store, encoding, model = ranker.store, ranker.resources.encoding, ranker.settings.encoder
    assert encoding
    proposed = ranker.by_word(
        lambda own, group: [one for word in group for one in ranker.by_prior(own, word)],
        words,
        1 if store.in_transaction else connections,
    )
    add_words(store, encoding, ranker.resources.target, {one.key: one.translation for one in proposed})
    lemmas = store.column(
        f"SELECT word FROM unnest(%(words)s::text[]) word WHERE NOT is_stop_word({RESOURCES}, word)",
        {"r": ranker.resources.literal, "words": list({lemma for word in words for lemma in word.lemmas})},
    )
    add_words(store, encoding, ranker.lang, {key: key for key in (*lemmas, *(word.word for word in words))})
    parts = [(m.text[: m.start][-_REACH:], m.marked, m.text[m.end :][:_REACH]) for m in (word.text for word in words)]
    spans = [(len(before), len(before + word)) for before, word, _ in parts]
    own = embed(model, ["".join(part) for part in parts], spans)
    masked = embed(model, [before + mask_token(model) + after for before, _, after in parts])
    vectors = (map(str, unit(rows - np.array(encoding.summary["mean"])).tolist()) for rows in (own, masked))
    return [replace(word, encoded=one, masked=other) for word, one, other in zip(words, *vectors, strict=True)]
