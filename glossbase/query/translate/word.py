"""Translating one word in its context."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from glossbase.errors import BadInput, NotFound, choose
from glossbase.lang import language
from glossbase.lang.text import fold, lemmatize
from glossbase.progress import note
from glossbase.query.translate.composing import composed
from glossbase.query.translate.lookup import NOTHING_SAID, near_spellings, what_is_said
from glossbase.query.translate.marked_word import MarkedText, MarkedWord, analyse
from glossbase.query.translate.ranker import CONTEXT, RESOURCES, Ranker
from glossbase.query.translate.ranking import rank
from glossbase.query.translate.settings import LISTED, Settings
from glossbase.store import objects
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
)

_DOUBTFUL = 0.2  # a first score below this gets a note
_GUESS = 0.15  # about how often any guess for a word without an entry is right
_SPANNING = ("compound", "phrase")
_EXAMPLES = f"""
SELECT coalesce((SELECT spell(corpus_id, words, glued) FROM sentence WHERE corpus_id = %(corpus)s AND id = c.id),
                example({RESOURCES}, c.key, context.words, string_to_array(c.evidence, ' ')))
FROM (SELECT {CONTEXT} AS words OFFSET 0) context,
     unnest(%(keys)s::text[], %(evidence)s::text[], %(ids)s::bigint[]) WITH ORDINALITY c (key, evidence, id, i)
ORDER BY i
"""
_PAIR = """
SELECT spell(corpus_id, words, glued)
FROM unnest(ARRAY[%(side)s, object_id('corpus', setting(%(side)s, 'aligned_with'))]) c,
       LATERAL (SELECT * FROM sentence WHERE corpus_id = c AND id = %(id)s OFFSET 0) s
"""


def source_model(lang: str, tagger: str, spacy_model: str | None) -> str | None:
    """The spaCy model that tags the text to translate, if `tagger` asks for one."""
    if not choose("tagger", tagger, {"fast": False, "spacy": True}):
        return None
    from glossbase.lang.taggers import model_for

    if not (model := model_for(lang, spacy_model)):
        raise BadInput(f"--tagger spacy needs a model for '{lang}': install one and name it with --spacy-model")
    return model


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
) -> list[Row]:
    """Translations of the part in [brackets], best first. `around` are nearby sentences. Notes say what was lacking."""
    marked, settings = MarkedText.parse(sentence), settings or Settings()
    with store.transaction():
        ranker = Ranker(store, settings)
        model = source_model(ranker.lang, tagger, spacy_model)
        passage = ranker.as_listed(analyse(marked, ranker.lang, pos=pos, model=model, around=around))
        ranked = ranked_or_composed(ranker, marked, passage)
        rows = ranked[:limit]
        examples = store.column(
            _EXAMPLES,
            ranker.params(
                passage,
                corpus=(ranker.has_corpus and ranker.corpus.id) or None,
                keys=[row["translation"] for row in rows],
                evidence=[" ".join(row["evidence"]) for row in rows],
                ids=[row.get("sentence_id") for row in rows],
            ),
        )
        _explain(ranker, passage, ranked, examples)
        spans = [passage.word, *dict.fromkeys(row["span"] for row in rows if row.get("span"))]
        said = what_is_said(store, ranker.dictionaries, ranker.lang, spans)
        own = passage.phrasal[1] if passage.phrasal else marked.text[marked.start : marked.end].strip()
        word = next((text for text in (lemmatize(own, ranker.lang), own) if fold(text) == passage.word), passage.word)
        senses: dict[str, str] = {}  # each is named after its best word
        for row, example in zip(rows, examples, strict=True):
            pair = row.get("features", {}).get("pair")
            row |= {
                "example": example,
                "sense": senses.setdefault(row.get("sense") or row["translation"], row["translation"]),
                "word": row.get("span") or word,
                "span": row.get("span") or own,
                "memory": pair and " → ".join(store.column(_PAIR, {"side": pair[0], "id": pair[1]})),
                "frequency": row["frequency"] if ranker.has_corpus else None,
            }
    return [
        {key: row[key] for key in TRANSLATE_COLUMNS} | said.get(row["translation"], said.get(row["key"], NOTHING_SAID))
        for row in rows
    ]


def ranked_or_composed(ranker: Ranker, marked: MarkedText, passage: MarkedWord) -> list[Row]:
    """For a compound or phrase that has no entry, what its parts make comes before what its head alone means."""
    query = f"SELECT EXISTS (SELECT FROM entries({RESOURCES}, %(word)s, %(lang)s))"
    if ranker.store.value(query, ranker.params(passage, lang=ranker.lang)):
        return next(rank(ranker, [(marked, passage)]))
    ranked = next(rank(ranker, [(marked, passage)]))
    if ranked and ranked[0]["origin"] in (*LISTED, "phrase", "memory"):
        return ranked
    parts = composed(ranker, passage.word) or composed(ranker, passage.head)
    if passage.first < passage.last:
        ranked, whole = _by_head(ranker, marked, passage)
        parts = sorted(whole + parts, key=lambda row: -row["score"] - bool(row["frequency"]))
    if parts:
        note(f"No entry for {passage.head!r}: the first of these are put together from its parts.")
    elif ranked and passage.first < passage.last:
        note(f"No entry for {passage.head!r}, and no compound in the corpus: these translate its head word.")
    elif ranked:
        note(f"The dictionary has no entry for {passage.head!r}; these candidates are generated.")
    if not parts:
        return [row | {"score": row["score"] * _GUESS} for row in ranked] if ranker.settings.how.fitted else ranked
    least = min(row["score"] for row in parts) / 3
    rest = [row | {"score": row["score"] * least} for row in ranked]
    rows = list({row["key"]: row for row in reversed(parts + rest)}.values())
    rows.sort(key=lambda row: -row["score"])
    total = sum(row["score"] for row in rows) or 1
    return [row | {"score": row["score"] / total} for row in rows]


def _by_head(ranker: Ranker, marked: MarkedText, passage: MarkedWord) -> tuple[list[Row], list[Row]]:
    """The translations of a phrase's head, and the compounds that the head forms with its modifier."""
    start, end = passage.first, passage.last
    # Commas keep the words around the phrase out of the compounds.
    forms, lemmas = (
        [*words[: start - 1], ",", *words[start - 1 : end], ",", *words[end:]]
        for words in (passage.forms, passage.lemmas)
    )
    head = 1 + (end if language(ranker.lang).head_last else start)
    word = replace(passage, forms=forms, lemmas=lemmas, tags=None, first=head, last=head, word=lemmas[head - 1])
    [ranked] = rank(ranker, [(marked, ranker.as_listed(word))])
    own = [row | {"span": forms[head - 1]} for row in ranked if row["origin"] not in _SPANNING]
    return own, [row for row in ranked if row["origin"] in _SPANNING]


def _explain(ranker: Ranker, passage: MarkedWord, rows: list[Row], examples: list[str | None]) -> None:
    """`rows` are all the candidates, of which the first have `examples`."""
    if not rows:
        near = near_spellings(ranker.store, ranker.dictionaries, [ranker.lang], passage.head)
        advice = f" Near spellings: {', '.join(near)}." if near else ""
        note(
            f"No translation: the dictionary has no entry for {passage.head!r}, and nothing could be generated.{advice}"
        )
        return
    how = ranker.settings.how
    if how.fitted and rows[0]["score"] < _DOUBTFUL:
        note("Nothing fits clearly: the first answer is right less than one time in five.")
    counts_context = how.space or (how.uses("context") and not how.uses("encoder_sentence"))
    if (
        counts_context
        and not any(row["evidence"] for row in rows)
        and not ranker.store.value(f"SELECT cardinality({CONTEXT})", ranker.params(passage))
    ):
        note("No word of the context has a translation in the corpus, so the order is that of the prior.")
    elif how.space and not any("sentence_id" in row for row in rows):
        note("No word of the context is frequent enough among the samples, so the order is that of the prior.")
    if ranker.has_corpus and (
        absent := [row["translation"] for row, example in zip(rows, examples, strict=False) if example is None]
    ):
        note(f"Not in the corpus, and so ranked without context: {', '.join(absent)}.")


def prepare(store: Store) -> None:
    """Train and load what the first translation in each direction would wait for."""
    for lang in {lang for found in objects.everything(store, "dictionary") for lang in found.langs}:
        with suppress(BadInput, NotFound), store.transaction():
            analyse(MarkedText("a b", 0, 1), Ranker(store, Settings(source=lang)).lang)
