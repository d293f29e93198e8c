"""A document's terms with their translations, and saving them as a lexicon."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace as with_fields
from functools import cache, partial

from glossbase import limits
from glossbase.errors import BadInput, NotFound
from glossbase.formats.sources import PathLike
from glossbase.ingest.documents import document_sentences
from glossbase.lang.codes import language_code, language_pair
from glossbase.lang.frequencies import form_frequencies, per_million
from glossbase.lang.passage import Passage, passages
from glossbase.lang.taggers import stop_words
from glossbase.lang.text import fold
from glossbase.progress import note, notes, progress
from glossbase.query.terms.term_ranking import Candidate, Place, Reference, ranked_terms
from glossbase.query.translate.answers import answers
from glossbase.query.translate.drafting import draft_sentences
from glossbase.query.translate.marked_word import word_at
from glossbase.query.translate.ranker import Ranker
from glossbase.query.translate.settings import Settings
from glossbase.query.translate.suggestions import Suggestion
from glossbase.store import bulk, creation, objects, ownership
from glossbase.store.connection import Row, Store
from glossbase.workers import cores

_TRANSLATIONS = 3
_LEAST_DRAFTED = 0.1  # the score below which a word of the draft is mostly a neighbour's
_STOP_WORD = 1000.0  # per million
# The origins that translate a term itself, and are no guess; and the `source` of each.
_SOURCES = {name: name for name in ("glossary", "lexicon", "memory", "dictionary", "draft")} | {
    "inflected": "dictionary",
    "parts": "composition",
}


@dataclass(frozen=True)
class _Term:
    candidate: Candidate
    text: str
    pos: str | None
    place: Place  # in the sentence that is shown, and in which it is translated
    sentence: str
    translations: Sequence[Suggestion] = ()


def terms(
    store: Store | None,
    files: Iterable[PathLike] | PathLike,
    *,
    lang: str | None = None,
    target: str | None = None,
    limit: int = 200,
    reference: str | None = None,
    settings: Settings | None = None,
    save: str | None = None,
    encoding: str = "utf-8",
    replace: bool = False,
) -> list[Row]:
    """A document's terms, best first. Only `target`, `reference` and `save` need a store.

    For a project, the languages are by default its own, and the terms are translated.
    """
    if store and store.project:
        lang, target = ownership.language_tags(store, lang, target)
    if not lang:
        raise BadInput("name the document's language", "lang")
    if (target or save) and not (store and target):
        raise BadInput("translating and saving terms need a target language", "target")
    code, texts = language_code(lang), document_sentences(files, lang, encoding)
    if not texts or sum(map(len, texts)) > limits.DOCUMENT_CHARS:
        raise BadInput(
            f"a document needs some text, and at most {limits.DOCUMENT_CHARS:,} characters; a longer one is a corpus"
        )
    sentences = passages(texts, code)
    candidates = ranked_terms(sentences, code, _reference(store, code, reference))
    if not store or not target:
        return [_row(_term(candidate, sentences, texts)) for candidate in candidates[: limit or None]]
    langs = language_pair(lang, target)
    settings = with_fields(settings or Settings(), source=langs[0], target=langs[1])
    connections = 1 if store.in_transaction else cores()
    with store.transaction():
        if save:
            creation.check_free(store, "lexicon", save, replace)
        ranker = Ranker(store, settings)  # vectors which it trains are then there for every connection
        dismissed = _dismissed(ranker, save)
    kept = [candidate for candidate in candidates if " ".join(candidate.lemmas) not in dismissed][: limit or None]
    untranslated = [_term(candidate, sentences, texts) for candidate in kept]
    if ranker.resources.engine:  # outside the transaction, so that the drafts outlast an interruption
        shown = {term.place.sentence for term in untranslated}
        draft_sentences(store, texts, settings, without=set(range(len(texts))) - shown)
    with store.transaction():
        with notes(silent=True):
            ranker = Ranker(store, settings)
        translated = _translated(ranker, untranslated, sentences, connections)
        if save:
            _save(ranker, save, translated, replace)
    if not ranker.resources.bilingual:
        note(f"There is no dictionary, glossary, memory or lexicon to use for {'-'.join(langs)}.")
    elif missing := sum(not term.translations for term in translated):
        note(f"{missing:,} of {len(translated):,} terms have no translation.")
    return [
        _row(term)
        | {
            "translations": [one.translation for one in term.translations],
            "source": _SOURCES[term.translations[0].origin] if term.translations else "none",
            "guess": bool(term.translations) and term.translations[0].guess,
        }
        for term in translated
    ]


def _term(candidate: Candidate, sentences: Sequence[Passage], texts: Sequence[str]) -> _Term:
    place = min(candidate.places, key=lambda place: abs(len(texts[place.sentence]) - 100))
    passage = sentences[place.sentence]
    pos = "NOUN" if candidate.lemmas[1:] else candidate.classes.most_common(1)[0][0]
    return _Term(
        candidate, candidate.spelling(passage.lang), passage.pos[place.first] and pos, place, texts[place.sentence]
    )


def _row(term: _Term) -> Row:
    return {
        "term": term.text,
        "forms": [form for form, _ in term.candidate.forms.most_common()],
        "frequency": len(term.candidate.places),
        "score": term.candidate.score,
        "sentence": term.sentence,
        "pos": term.pos,
    }


def _reference(store: Store | None, lang: str, name: str | None) -> Reference:
    if not name and form_frequencies(lang):
        return cache(partial(per_million, lang=lang))
    if not name and (stops := stop_words(lang)):
        note(
            f"There are no general word frequencies for '{lang}', only a stop list; a corpus does better.", "reference"
        )
        return lambda lemma: _STOP_WORD if lemma in stops else 0
    if not store or not name:
        raise NotFound(
            f"there are no general word frequencies for '{lang}'; load a general corpus, and name it", "reference"
        )
    corpus = objects.find(store, "corpus", name)
    if corpus.langs != {lang}:
        raise BadInput(f"{corpus} is not in '{lang}'")
    counts = dict(store.stream("SELECT key, count FROM lemma WHERE corpus_id = %s AND count > 1", [corpus.id]))
    return lambda lemma: float(counts.get(lemma, 0) * 1e6 / corpus.summary["tokens"])


def _dismissed(ranker: Ranker, save: str | None) -> set[str]:
    """What the lexicons in use have dismissed as no terms. The one that is being replaced keeps its own in view."""
    ids = [one.id for one in ranker.resources.lexicons if one.settings["langs"][0] == ranker.lang and one.name != save]
    return set(ranker.store.column("SELECT source FROM verdict WHERE lexicon_id = ANY (%s::int[]) AND key = ''", [ids]))


def _translated(
    ranker: Ranker, untranslated: list[_Term], sentences: Sequence[Passage], connections: int
) -> list[_Term]:
    """With what `translate` says of each in its sentence, as far as that is of the term itself."""
    words = [
        with_fields(word_at(sentences[term.place.sentence], term.place.first + 1, term.place.last + 1), phrasal=None)
        for term in untranslated
    ]
    translated = []
    with progress("Translating", len(words)) as advance:
        for term, answer in zip(untranslated, answers(ranker, words, connections), strict=True):
            own = [one for one in answer.suggestions if _is_of_the_term(one)]
            if own and own[0].origin == "glossary":  # it has the last word
                own = [one for one in own if one.origin == "glossary"]
            own = [one for one in own if not one.guess] or own  # so that one mark says which are guesses
            # A longer term's translations in this sentence cast no doubt on the word's own.
            whole = sum(one.score for one in answer.suggestions)
            alone = sum(one.score for one in answer.suggestions if not one.span)
            best = [with_fields(one, score=one.score * whole / (alone or 1)) for one in own[:_TRANSLATIONS]]
            translated.append(with_fields(term, translations=best))
            advance(1)
    return translated


def _is_of_the_term(suggestion: Suggestion) -> bool:
    if suggestion.origin == "draft" and suggestion.score < _LEAST_DRAFTED:
        return False
    return suggestion.origin in _SOURCES and not suggestion.span


def _reason(suggestion: Suggestion) -> str:
    return "guess" if suggestion.guess else _SOURCES[suggestion.origin]


def _save(ranker: Ranker, name: str, translated: Sequence[_Term], replace: bool) -> None:
    store, langs = ranker.store, (ranker.resources.source, ranker.resources.target)
    old = objects.lookup(store, "lexicon", name)
    if old and tuple(old.settings["langs"]) != langs:
        raise BadInput(f"{old} is for other languages; choose another name")
    owners = [objects.project_of(store, thing) for thing in ranker.resources.bilingual]
    project = store.project or next((owner.name for owner in owners if owner and not owner.is_demo), None)
    with (
        store.for_project(project),
        creation.creating(store, "lexicon", name, {"langs": langs}, replace=replace) as pending,
    ):
        targets = {fold(one.translation): one.translation for term in translated for one in term.translations}
        numbers = {key: number for number, key in enumerate(targets)}
        sides = [
            (
                "source",
                number,
                " ".join(term.candidate.lemmas),
                term.text,
                len(term.candidate.places),
                term.sentence,
                term.pos,
            )
            for number, term in enumerate(translated)
        ] + [("target", numbers[key], key, text, 0, None, None) for key, text in targets.items()]
        columns = {"lexicon_id": "int4", "mass": "float4", "hubness": "float4", "side": "text", "id": "int4"}
        columns |= {"key": "text", "text": "text", "frequency": "int8", "example": "text", "pos": "text"}
        bulk.copy(store, "lexicon_term", columns, ((pending.id, 0.0, 0.0, *row) for row in sides))
        pairs = (
            (pending.id, number, rank, numbers[fold(one.translation)], one.score, _reason(one))
            for number, term in enumerate(translated)
            for rank, one in enumerate(term.translations, 1)
        )
        ids = dict.fromkeys(("lexicon_id", "source_id", "rank", "target_id"), "int4")
        bulk.copy(store, "lexicon_candidate", ids | {"score": "float4", "reason": "text"}, pairs)
        pending.summary = {"source_terms": len(translated), "target_terms": len(targets)}
    note(f"Stored lexicon {name!r}: {len(translated):,} terms.")
