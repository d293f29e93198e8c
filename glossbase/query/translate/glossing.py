"""Glossing a sentence: translations for all its content words (report, 8.4)."""

from collections.abc import Sequence
from dataclasses import replace

from glossbase import limits
from glossbase.errors import BadInput
from glossbase.lang.passage import Passage, passages
from glossbase.lang.text import fold
from glossbase.lang.tokenizer import bracketed, tokenize
from glossbase.query.translate.answers import answers
from glossbase.query.translate.drafting import marked_draft, note_forbidden, own_draft
from glossbase.query.translate.marked_word import MarkedWord, nearby_lemmas, word_at
from glossbase.query.translate.ranker import CONTEXT, RESOURCES, Ranker
from glossbase.query.translate.settings import Settings
from glossbase.query.translate.word import note_no_corpus, source_model
from glossbase.store.connection import Row, Store

GLOSS_COLUMNS = ("position", "word", "pos", "translation", "score", "alternatives", "draft", "guess")
_ALTERNATIVES = 4


def gloss(
    store: Store,
    sentence: str,
    settings: Settings | None = None,
    *,
    tagger: str | None = None,
    spacy_model: str | None = None,
    around: Sequence[str] = (),
    draft: str | None = None,
) -> list[Row]:
    """A row for every token; function words and unknown words have no translation.

    `around` and `draft` are as for `translate`.
    """
    with store.transaction():
        ranker = Ranker(store, settings or Settings())
        if ranker.settings.how.space:
            raise BadInput("gloss needs probabilities, which the vector space methods do not give")
        tokens = tokenize(sentence[: 100 * limits.GLOSS_TOKENS], ranker.lang)
        if len(tokens) > limits.GLOSS_TOKENS or len(sentence) > 100 * limits.GLOSS_TOKENS:
            raise BadInput(f"a sentence to gloss may have {limits.GLOSS_TOKENS} tokens; put each on its own line")
        model = source_model(ranker.lang, tagger or ("spacy" if spacy_model else "fast"), spacy_model)
        nearby = nearby_lemmas(around, ranker.lang)
        [passage], own = passages([sentence], ranker.lang, model), own_draft(ranker, sentence, draft)
        words = [replace(word, around=nearby, neighbours=around, draft=own) for word in content_words(ranker, passage)]
        if words[1:]:  # they share most of their context, which is translated once
            known = store.value(f"SELECT {CONTEXT}::text", ranker.params(words[0]))
            words = [replace(word, known=known) for word in words]
        answered = {answer.word.first: answer for answer in answers(ranker, words)}
        for one in answered.values():
            note_forbidden(one)
        if not ranker.resources.corpus and not any(answer.word.draft for answer in answered.values()):
            note_no_corpus(ranker)
    rows = []
    for position, token in enumerate(tokens, 1):
        answer = answered.get(position)
        ranked, classes = (answer.suggestions, answer.word.pos) if answer else ([], None)
        best = (ranked[0].translation, ranked[0].score) if ranked else (None, None)
        others = [one.translation for one in ranked[1 : 1 + _ALTERNATIVES]]
        drafted = answer.word.draft if answer else None
        parts = drafted and marked_draft(drafted, next(iter(ranked), None))
        values = (
            position,
            token,
            classes and classes[0],
            *best,
            others,
            parts and bracketed(parts),
            bool(ranked and ranked[0].guess),
        )
        more = {"draft_parts": parts, "draft_origin": drafted and drafted.origin}
        rows.append(dict(zip(GLOSS_COLUMNS, values, strict=True)) | more)
    return rows


def content_words(ranker: Ranker, passage: Passage) -> list[MarkedWord]:
    stops = ranker.store.column(
        f"SELECT is_stop_word({RESOURCES}, form) FROM unnest(%(forms)s::text[]) form",
        {"r": ranker.resources.literal, "forms": list(map(fold, passage.tokens))},
    )
    return [
        word_at(passage, place, place)
        for place, (token, pos, is_stop) in enumerate(zip(passage.tokens, passage.pos, stops, strict=True), 1)
        # A tagger knows better than the stop list, which holds words such as "side" and "make".
        if any(map(str.isalpha, token)) and (pos in ("NOUN", "VERB", "ADJ") or (pos in (None, "ADV") and not is_stop))
    ]
