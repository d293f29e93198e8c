"""Translating one word in its context."""

from dataclasses import replace

from glossbase.errors import GlossbaseError, choose
from glossbase.progress import note
from glossbase.query.passage import Marked, Passage, analyse
from glossbase.query.ranking import CONTEXT, RESOURCES, Ranker
from glossbase.query.settings import LISTED, SPACE_METHODS, Settings
from glossbase.store.connection import Row, Store

COLUMNS = ("translation", "score", "origin", "frequency", "evidence", "example")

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
    from glossbase.ingest.taggers import model_for

    if not (model := model_for(lang, spacy_model)):
        raise GlossbaseError(f"--tagger spacy needs a model for '{lang}': install one and name it with --spacy-model")
    return model


def with_head_word(ranker: Ranker, passage: Passage) -> Passage:
    word = ranker.store.value(
        f"SELECT head_word({RESOURCES}, %(terms)s, %(pos)s::text[])", ranker.params(passage, terms=passage.spellings)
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
    """Translations of the part in [brackets], best first. Notes on what was lacking go to the `glossbase` logger."""
    marked, settings = Marked.parse(sentence), settings or Settings()
    with store.transaction():
        ranker = Ranker(store, settings)
        model = source_model(ranker.lang, tagger, spacy_model)
        passage = with_head_word(ranker, analyse(marked, ranker.lang, pos=pos, model=model))
        listed = store.value(
            f"SELECT EXISTS (SELECT FROM entries({RESOURCES}, %(word)s, %(lang)s))",
            ranker.params(passage, lang=ranker.lang),
        )
        if not listed and passage.first < passage.last:
            ranked, listed = _unlisted_phrase(ranker, settings, marked, passage), True
        else:
            [ranked] = ranker.rank([(marked, passage)])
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
        {key: (row | {"example": example})[key] for key in COLUMNS} for row, example in zip(rows, examples, strict=True)
    ]


def _unlisted_phrase(ranker: Ranker, settings: Settings, marked: Marked, passage: Passage) -> list[Row]:
    """The compounds that the phrase's last word forms with the one before it, or failing that its own translations."""
    end = passage.last
    # The comma keeps the word after the phrase out of the compounds.
    forms, lemmas = ([*words[:end], ",", *words[end:]] for words in (passage.forms, passage.lemmas))
    last_word = replace(passage, forms=forms, lemmas=lemmas, first=end, word=lemmas[end - 1])
    spanning = Ranker(ranker.store, replace(settings, generate=_SPANNING))
    [ranked] = spanning.rank([(marked, with_head_word(ranker, last_word))])
    whole = [row for row in ranked if row["origin"] in _SPANNING]
    if not whole:
        note(f"No entry for {passage.head!r}, and no compound in the corpus: these translate its last word.")
        return ranked
    note(f"No entry for {passage.head!r}: these are compounds of its last two words.")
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
    counts_context = ranker.settings.method not in ("prior", "frequency", "em", "encoder", "lm")
    if (
        counts_context
        and not any(row["evidence"] for row in rows)
        and not ranker.store.value(f"SELECT cardinality({CONTEXT})", ranker.params(passage))
    ):
        note("No word of the context has a translation in the corpus, so the order is that of the prior.")
    elif ranker.settings.method in SPACE_METHODS and not any("sentence_id" in row for row in rows):
        note("No word of the context is frequent enough among the samples, so the order is that of the prior.")
    if absent := [row["translation"] for row, example in zip(rows, examples, strict=False) if example is None]:
        note(f"Not in the corpus, and so ranked without context: {', '.join(absent)}.")
