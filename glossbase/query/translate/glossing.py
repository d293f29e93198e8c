"""Glossing a sentence: translations for all its content words (report, 8.4)."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from glossbase import limits
from glossbase.errors import BadInput
from glossbase.lang.passage import tagged
from glossbase.lang.text import fold, tokenize
from glossbase.query.translate.marked_word import MarkedText, MarkedWord, nearby_lemmas, passage_at
from glossbase.query.translate.ranker import RESOURCES, Ranker
from glossbase.query.translate.ranking import rank
from glossbase.query.translate.settings import Settings
from glossbase.query.translate.word import source_model
from glossbase.store.connection import Row, Store

GLOSS_COLUMNS = ("position", "word", "pos", "translation", "score", "alternatives")
_ALTERNATIVES = 4


def gloss(
    store: Store,
    sentence: str,
    settings: Settings | None = None,
    *,
    tagger: str | None = None,
    spacy_model: str | None = None,
    around: Sequence[str] = (),
) -> list[Row]:
    """A row for every token; function words and unknown words have no translation. `around` are nearby sentences."""
    with store.transaction():
        ranker = Ranker(store, settings or Settings())
        if ranker.settings.how.space:
            raise BadInput("gloss needs probabilities, which the vector space methods do not give")
        tokens = tokenize(sentence[: 100 * limits.GLOSS_TOKENS], ranker.lang)
        if len(tokens) > limits.GLOSS_TOKENS or len(sentence) > 100 * limits.GLOSS_TOKENS:
            raise BadInput(f"a sentence to gloss may have {limits.GLOSS_TOKENS} tokens; put each on its own line")
        model = source_model(ranker.lang, tagger or ("spacy" if spacy_model else "fast"), spacy_model)
        nearby = nearby_lemmas(around, ranker.lang)
        items = [(marked, replace(found, around=nearby)) for marked, found in content_words(ranker, tokens, model)]
        answers = {found.first: (found, rows) for (_, found), rows in zip(items, rank(ranker, items), strict=True)}
    rows = []
    for position, token in enumerate(tokens, 1):
        found, ranked = answers.get(position, (None, []))
        best: Row = ranked[0] if ranked else {}
        others = [row["translation"] for row in ranked[1 : 1 + _ALTERNATIVES]]
        pos = found.pos[0] if found and found.pos else None
        values = position, token, pos, best.get("translation"), best.get("score"), others
        rows.append(dict(zip(GLOSS_COLUMNS, values, strict=True)))
    return rows


def content_words(ranker: Ranker, tokens: list[str], model: str | None = None) -> list[tuple[MarkedText, MarkedWord]]:
    if not tokens:
        return []
    [passage] = tagged([tokens], ranker.lang, model)
    stops = ranker.store.column(
        f"SELECT is_stop_word({RESOURCES}, form) FROM unnest(%(forms)s::text[]) form",
        {"r": ranker.resources, "forms": list(map(fold, tokens))},
    )
    text, starts = " ".join(tokens), [0, *accumulate(len(token) + 1 for token in tokens)]
    return [
        (
            MarkedText(text, starts[index], starts[index + 1] - 1),
            ranker.as_listed(passage_at(passage, index + 1, index + 1)),
        )
        for index, (token, pos) in enumerate(zip(tokens, passage.pos, strict=True))
        # A tagger knows better than the stop list, which holds words such as "side" and "make".
        if any(map(str.isalpha, token))
        and (pos in ("NOUN", "VERB", "ADJ") or (pos in (None, "ADV") and not stops[index]))
    ]
