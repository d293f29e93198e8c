"""Translating one word in its context."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace

from glossbase.errors import BadInput, NotFound
from glossbase.lang.morphology import lemmatize
from glossbase.lang.taggers import model_for
from glossbase.lang.text import fold
from glossbase.lang.tokenizer import bracketed
from glossbase.progress import note
from glossbase.projects.resolver import chosen
from glossbase.query.translate.answers import answers
from glossbase.query.translate.drafting import marked_draft, note_forbidden, own_draft
from glossbase.query.translate.genders import genders
from glossbase.query.translate.lookup import Remarks, near_spellings, what_is_said
from glossbase.query.translate.marked_word import MarkedText, analyse
from glossbase.query.translate.ranker import CONTEXT, RESOURCES, Answer, Ranker
from glossbase.query.translate.settings import Settings
from glossbase.query.translate.suggestions import Offer
from glossbase.store.connection import Row, Store

TRANSLATE_COLUMNS = (
    "translation",
    "score",
    "origin",
    "frequency",
    "evidence",
    "example",
    "sense",
    "span",
    "word",
    "memory",
    "draft",
    "guess",
)

_DOUBTFUL = 0.2  # a first score below this gets a note
_EXAMPLES = f"""
SELECT coalesce((SELECT spell(corpus_id, words, glued) FROM sentence WHERE corpus_id = %(corpus)s AND id = c.id),
                example({RESOURCES}, c.key, c.cues::context_word[], string_to_array(c.evidence, ' ')))
FROM unnest(%(keys)s::text[], %(evidence)s::text[], %(cues)s::text[], %(ids)s::bigint[])
     WITH ORDINALITY c (key, evidence, cues, id, i) ORDER BY i
"""
_UNIT = """
SELECT CASE setting(memory_id, 'source') WHEN %s THEN source || ' → ' || target ELSE target || ' → ' || source END
FROM memory_unit WHERE memory_id = %s AND id = %s
"""


def source_model(lang: str, tagger: str, spacy_model: str | None) -> str | None:
    """The spaCy model that tags the text to translate, if `tagger` asks for one; or the word that asks for none."""
    model = model_for(lang, spacy_model, tagger)
    return model if tagger == "spacy" else None if model else "none"


def translate(
    store: Store,
    sentence: str,
    settings: Settings | None = None,
    *,
    limit: int = 10,
    pos: str | None = None,
    tagger: str = "fast",
    spacy_model: str | None = None,
    around: Sequence[str] = (),
    draft: str | None = None,
    offers: Sequence[Offer] = (),
    weights: Mapping[str, float] | None = None,
) -> list[Row]:
    """Translations of the part in [brackets], best first. Notes say what was lacking.

    `around` are nearby sentences, of which a chat server gets the last two as the one before and the one after.
    `draft` is the user's own translation of the sentence.
    `offers` hand the ranking further candidates and features, and `weights` say what each feature counts.
    """
    text = MarkedText.parse(sentence)
    with store.transaction():
        ranker = Ranker(store, settings or Settings(), weights)
        model = source_model(ranker.lang, tagger, spacy_model)
        word = analyse(text, ranker.lang, pos=pos, model=model, around=around, offers=offers)
        [answer] = answers(ranker, [replace(word, draft=own_draft(ranker, text.text, draft))])
        examples = _examples(ranker, answer, limit)
        _explain(ranker, answer, examples)
        return _rows(ranker, answer, examples)


def _examples(ranker: Ranker, answer: Answer, limit: int) -> list[str | None]:
    shown = answer.suggestions[:limit]
    if not ranker.resources.corpus:
        return [None] * len(shown)
    about = {
        "keys": [one.translation for one in shown],
        "evidence": [" ".join(one.evidence) for one in shown],
        "cues": [one.cues for one in shown],
        "ids": [one.sentence_id for one in shown],
    }
    return ranker.store.column(_EXAMPLES, ranker.params(answer.word, corpus=ranker.corpus.id, **about))


def _rows(ranker: Ranker, answer: Answer, examples: list[str | None]) -> list[Row]:
    """For the suggestions that have `examples`."""
    word, shown = answer.word, answer.suggestions[: len(examples)]
    written = word.phrasal[1] if word.phrasal else word.text.marked.strip()
    spellings = (lemmatize(written, ranker.lang), written, written.replace(".", ". ").strip())
    listed = next((text for text in spellings if fold(text) == word.word), word.word)
    headwords = dict.fromkeys(
        [
            *(fold(one.term) for one in shown if one.term),
            word.word,
            *(one.span for one in shown if one.span),
            *filter(None, (one.features.get("headword") for one in shown)),
        ]
    )
    said, senses, rows = (
        what_is_said(ranker.store, ranker.word_lists, ranker.lang, list(headwords)),
        dict[str, str](),
        [],
    )
    remarks = [said.get(one.translation) or said.get(one.key) or Remarks() for one in shown]
    lacking = [one.translation for one, own in zip(shown, remarks, strict=True) if not own.gender]
    found = genders(ranker.store, ranker.word_lists, ranker.resources.target, lacking, word.pos, said)
    for one, example, own in zip(shown, examples, remarks, strict=True):
        unit, parts = one.features.get("pair"), word.draft and marked_draft(word.draft, one)
        values = (
            *(one.translation, one.score, one.origin, one.frequency if ranker.resources.corpus else None),
            *(list(one.evidence), example),
            senses.setdefault(one.sense or one.translation, one.translation),  # each is named after its best word
            *(one.span or written, one.term or one.span or one.features.get("headword") or listed),
            unit and ranker.store.value(_UNIT, [ranker.lang, *unit]),
            *(parts and bracketed(parts), one.guess),
        )
        more = {
            "gender": own.gender or found.get(one.translation),
            "draft_parts": parts,
            "draft_origin": word.draft and word.draft.origin,
        }
        rows.append(dict(zip(TRANSLATE_COLUMNS, values, strict=True)) | asdict(own) | more)
    return rows


def _source_note(ranker: Ranker, answer: Answer) -> str | None:
    """Where the first suggestion comes from, if that is no entry; or why there is none."""
    word, first = answer.word, next(iter(answer.suggestions), None)
    head, is_barred = word.head, not answer.is_known and not ranker.settings.gold and ranker.has_entry(word.word)
    if not first:
        if is_barred or any(term["span"] is None for term in word.terms):
            return f"No translation: all that is known for {head!r} is or holds a forbidden term."
        near = near_spellings(ranker.store, ranker.word_lists, [ranker.lang], head)
        advice = f" Near spellings: {', '.join(near)}." if near else ""
        return f"No translation: the dictionary has no entry for {head!r}, and nothing could be generated.{advice}"
    lack = f"Each entry for {head!r} is or holds a forbidden term" if is_barred else f"No entry for {head!r}"
    if first.guess:
        return f"{lack}: the first of these is a guess from its parts, which no text has."
    if first.origin == "parts":
        return f"{lack}: the first of these are put together from its parts."
    if first.origin == "ending":
        return f"{lack}, and no text has a compound for it: the first of these translate its head word."
    if first.origin == "draft":
        is_shown = first.features.get("engine_has", 1)
        whose = "the draft's own word" if is_shown else "from another of the engine's translations"
        return f"The first of these is {whose}; no dictionary has it for {head!r}."
    if answer.is_known or first.term or ranker.settings.gold:
        return None
    return f"{lack}; these candidates are generated."


def _explain(ranker: Ranker, answer: Answer, examples: list[str | None]) -> None:
    suggestions, head, how = answer.suggestions, answer.word.head, ranker.settings.how
    note_forbidden(answer)
    if source := _source_note(ranker, answer):
        note(source)
    if not suggestions:
        return
    if how.fitted and suggestions[0].score < _DOUBTFUL:
        note("Nothing fits clearly: the first answer is right less than one time in five.")
    if suggestions[0].term:
        return  # the context has had no say
    if answer.word.draft:
        if not any("draft_words" in one.features for one in suggestions):
            note(f"No word of the draft seems to stand for {head!r}.")
    elif not ranker.resources.corpus:
        note_no_corpus(ranker)
    elif (
        (how.space or how.uses("context"))
        and not any(one.evidence for one in suggestions)
        and not ranker.store.value(f"SELECT cardinality({CONTEXT})", ranker.params(answer.word))
    ):
        note("No word of the context has a translation in the corpus, so the order is that of the prior.")
    elif how.space and not any(one.sentence_id or one.score for one in suggestions):
        note("No word of the context is frequent enough among the samples, so the order is that of the prior.")
    shown = zip(suggestions, examples, strict=False)
    absent = [one.translation for one, example in shown if example is None and not one.frequency]
    if ranker.resources.corpus and absent and not answer.word.draft:
        note(f"Not in the corpus, and so ranked without context: {', '.join(absent)}.")


def note_no_corpus(ranker: Ranker) -> None:
    if ranker.resources.dictionaries:
        order = (
            "the dictionary and general word frequencies give the order"
            if ranker.settings.how.fitted
            else "the order is the dictionary's own, whatever the context"
        )
        note(f"With no corpus in '{ranker.resources.target}' and no draft, {order}.", once=True)


def prepare(store: Store) -> None:
    """Train and load what the first translation in each direction would wait for."""
    for lang in {lang for dictionary in chosen(store, "dictionary") for lang in dictionary.langs}:
        with suppress(BadInput, NotFound), store.transaction():
            analyse(MarkedText("a b", 0, 1), Ranker(store, Settings(source=lang)).lang)
