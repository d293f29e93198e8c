"""Translating one word in its context."""

from dataclasses import replace

from glossbase.errors import BadInput, choose
from glossbase.lang import language
from glossbase.progress import note
from glossbase.query.translate.passage import Marked, Passage, analyse
from glossbase.query.translate.ranker import CONTEXT, RESOURCES, Ranker
from glossbase.query.translate.ranking import rank
from glossbase.query.translate.settings import LISTED, Settings
from glossbase.store.connection import Row, Store

TRANSLATE_COLUMNS = ("translation", "score", "origin", "frequency", "evidence", "example")

_SPANNING = ("compound", "phrase")
_EXAMPLES = f"""
SELECT coalesce((SELECT spell(corpus_id, words, glued) FROM sentence WHERE corpus_id = %(corpus)s AND id = c.id),
                example({RESOURCES}, c.key, context.words, string_to_array(c.evidence, ' ')))
FROM (SELECT {CONTEXT} AS words OFFSET 0) context,
     unnest(%(keys)s::text[], %(evidence)s::text[], %(ids)s::bigint[]) WITH ORDINALITY c (key, evidence, id, i)
         ORDER BY i
"""


def source_model(lang: str, tagger: str, spacy_model: str | None) -> str | None:
    """The spaCy model that tags the text to translate, if `tagger` asks for one."""
    if not choose("tagger", tagger, {"fast": False, "spacy": True}):
        return None
    from glossbase.lang.taggers import model_for

    if not (model := model_for(lang, spacy_model)):
        raise BadInput(f"--tagger spacy needs a model for '{lang}': install one and name it with --spacy-model")
    return model


def as_listed(ranker: Ranker, passage: Passage) -> Passage:
    word = ranker.store.value(
        f"SELECT lookup_spelling({RESOURCES}, %(terms)s, %(pos)s::text[])",
        ranker.params(passage, terms=passage.spellings),
    )
    return replace(passage, word=word)


def translate(
    store: Store,
    sentence: str,
    settings: Settings | None = None,
    *,
    limit: int = 10,
    pos: str | None = None,
    tagger: str = "fast",
    spacy_model: str | None = None,
) -> list[Row]:
    """Translations of the part in [brackets], best first. Notes say what was lacking."""
    marked, settings = Marked.parse(sentence), settings or Settings()
    with store.transaction():
        ranker = Ranker(store, settings)
        model = source_model(ranker.lang, tagger, spacy_model)
        passage = as_listed(ranker, analyse(marked, ranker.lang, pos=pos, model=model))
        listed = store.value(
            f"SELECT EXISTS (SELECT FROM entries({RESOURCES}, %(word)s, %(lang)s))",
            ranker.params(passage, lang=ranker.lang),
        )
        if not listed and passage.first < passage.last:
            ranked, listed = _unlisted_phrase(ranker, settings, marked, passage), True
        else:
            [ranked] = rank(ranker, [(marked, passage)])
        rows = ranked[:limit]
        examples = store.column(
            _EXAMPLES,
            ranker.params(
                passage,
                corpus=ranker.corpus.id,
                keys=[row["translation"] for row in rows],
                evidence=[" ".join(row["evidence"]) for row in rows],
                ids=[row.get("sentence_id") for row in rows],
            ),
        )
        _explain(ranker, passage, ranked, examples, listed)
    return [
        {key: (row | {"example": example})[key] for key in TRANSLATE_COLUMNS}
        for row, example in zip(rows, examples, strict=True)
    ]


def _unlisted_phrase(ranker: Ranker, settings: Settings, marked: Marked, passage: Passage) -> list[Row]:
    """The compounds that the phrase's head forms with its modifier, or failing that the head's own translations."""
    start, end = passage.first, passage.last
    # Commas keep the words around the phrase out of the compounds.
    forms, lemmas = (
        [*words[: start - 1], ",", *words[start - 1 : end], ",", *words[end:]]
        for words in (passage.forms, passage.lemmas)
    )
    head = 1 + (end if language(ranker.lang).head_last else start)
    head_word = replace(passage, forms=forms, lemmas=lemmas, first=head, last=head, word=lemmas[head - 1])
    spanning = Ranker(ranker.store, replace(settings, generate=_SPANNING))
    [ranked] = rank(spanning, [(marked, as_listed(ranker, head_word))])
    whole = [row for row in ranked if row["origin"] in _SPANNING]
    if not whole:
        note(f"No entry for {passage.head!r}, and no compound in the corpus: these translate its head word.")
        return ranked
    note(f"No entry for {passage.head!r}: these are compounds of its head and the word beside it.")
    total = sum(row["score"] for row in whole) or 1
    return [row | {"score": row["score"] / total} for row in whole]


def _explain(ranker: Ranker, passage: Passage, rows: list[Row], examples: list[str | None], listed: bool) -> None:
    """`rows` are all the candidates, of which the first have `examples`."""
    if not rows:
        advice = "" if ranker.settings.vectors else " After `glossbase train vectors`, the context can suggest words."
        note(
            f"No translation: the dictionary has no entry for {passage.head!r}, and nothing could be generated.{advice}"
        )
        return
    if not listed and not any(row["origin"] in LISTED for row in rows):
        note(f"The dictionary has no entry for {passage.head!r}; these candidates are generated.")
    how = ranker.settings.how
    counts_context = how.space or (how.uses("context") and not how.uses("encoder"))
    if (
        counts_context
        and not any(row["evidence"] for row in rows)
        and not ranker.store.value(f"SELECT cardinality({CONTEXT})", ranker.params(passage))
    ):
        note("No word of the context has a translation in the corpus, so the order is that of the prior.")
    elif how.space and not any("sentence_id" in row for row in rows):
        note("No word of the context is frequent enough among the samples, so the order is that of the prior.")
    if absent := [row["translation"] for row, example in zip(rows, examples, strict=False) if example is None]:
        note(f"Not in the corpus, and so ranked without context: {', '.join(absent)}.")
