"""A document's terms with their translations, and saving them as a lexicon."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace as with_fields
from functools import cache, partial

from glossbase import limits
from glossbase.errors import BadInput, NotFound
from glossbase.formats.sources import PathLike
from glossbase.ingest.documents import document_sentences
from glossbase.lang.codes import language_code
from glossbase.lang.frequencies import form_frequencies, per_million
from glossbase.lang.passage import Passage, passages
from glossbase.lang.text import fold
from glossbase.progress import note, notes, progress
from glossbase.projects.resolver import memories_for, remembered
from glossbase.query.memory.search import usual_translations
from glossbase.query.terms.lexicon_entries import DOUBTFUL, find_term, term_entries
from glossbase.query.terms.term_ranking import Candidate, Reference, ranked_terms
from glossbase.query.translate.composing import composed
from glossbase.query.translate.marked_word import MarkedText, nearby_lemmas, passage_at
from glossbase.query.translate.ranker import RESOURCES, Ranker
from glossbase.query.translate.ranking import rank
from glossbase.query.translate.settings import Settings
from glossbase.store import bulk, objects
from glossbase.store.connection import Row, Store
from glossbase.store.objects import Object

_TRANSLATIONS = 3
_SENTENCES = 3  # in which a term is ranked
_GLOSSARY = f"""
SELECT target FROM unnest(%(keys)s::text[]) wanted, entries({RESOURCES}, wanted, %(lang)s) WHERE glossary
GROUP BY target ORDER BY max(standing) DESC, min(senses[1]), max(probability) DESC
"""

Proposal = tuple[str, float, str]  # a translation, its score and its source


def terms(
    store: Store | None,
    files: Iterable[PathLike] | PathLike,
    *,
    lang: str,
    target: str | None = None,
    limit: int = 200,
    reference: str | None = None,
    settings: Settings | None = None,
    save: str | None = None,
    encoding: str = "utf-8",
    replace: bool = False,
) -> list[Row]:
    """A document's terms, best first. Only `target`, `reference` and `save` need a store."""
    code, texts = language_code(lang), document_sentences(files, lang, encoding)
    if not texts or sum(map(len, texts)) > limits.DOCUMENT_CHARS:
        raise BadInput(
            f"a document needs some text, and at most {limits.DOCUMENT_CHARS:,} characters; a longer one is a corpus"
        )
    sentences = passages(texts, code)
    found = ranked_terms(sentences, code, _reference(store, code, reference))[: limit or None]
    rows: list[Row] = [
        {
            "term": term.spelling(code),
            "forms": [form for form, _ in term.forms.most_common()],
            "frequency": len(term.places),
            "score": term.score,
            "sentence": min((texts[place[0]] for place in term.places), key=lambda text: abs(len(text) - 100)),
        }
        for term in found
    ]
    if not (target or save):
        return rows
    if not store or not target or language_code(target) == code:
        raise BadInput("translating and saving terms need --target, another language than --lang")
    with store.transaction():
        if save:
            objects.check_free(store, "lexicon", save, replace)
        translator = _Translator(store, (code, language_code(target)), settings or Settings(), sentences, texts, save)
        with progress("Translating", len(rows)) as advance:
            proposals = []
            for term, row in zip(found, rows, strict=True):
                proposals.append(own := translator.proposals(term, row["term"]))
                row |= {"translations": [p[0] for p in own], "source": own[0][2] if own else "none"}
                advance(1)
        if save:
            _save(store, save, translator.langs, found, rows, proposals, replace)
    if missing := sum(not own for own in proposals):
        note(f"{missing:,} of {len(rows):,} terms have no translation.")
    return rows


def _reference(store: Store | None, lang: str, name: str | None) -> Reference:
    if not name and form_frequencies(lang):
        return cache(partial(per_million, lang=lang))
    if not store or not name:
        raise NotFound(
            f"there are no general word frequencies for '{lang}'; load a general corpus, and name it with --reference"
        )
    corpus = objects.find(store, "corpus", name)
    if corpus.langs != {lang}:
        raise BadInput(f"{corpus} is not in '{lang}'")
    counts = dict(store.stream("SELECT key, count FROM lemma WHERE corpus_id = %s AND count > 1", [corpus.id]))
    return lambda lemma: float(counts.get(lemma, 0) * 1e6 / corpus.summary["tokens"])


class _Translator:
    def __init__(
        self,
        store: Store,
        langs: tuple[str, str],
        settings: Settings,
        sentences: list[Passage],
        texts: list[str],
        save: str | None,
    ) -> None:
        self.store, self.langs, self.sentences, self.texts = store, langs, sentences, texts
        self.memories = memories_for(store, settings.memories, set(langs))
        self.lexicons = [
            found
            for found in objects.everything(store, "lexicon")
            if tuple(found.settings["langs"]) == langs and (found.name != save or "source" in found.settings)
        ]
        fitting = [found for found in objects.everything(store, "dictionary") if found.langs == set(langs)]
        self.ranker = None
        if fitting or settings.dictionaries or settings.glossaries:
            self.ranker = Ranker(store, self._for_pair(settings, fitting))
        elif not self.memories and not self.lexicons:
            note(f"The store has no dictionary, memory or lexicon for {'-'.join(langs)}.")

    def _for_pair(self, settings: Settings, fitting: list[Object]) -> Settings:
        """The settings, held to the target language."""
        glossaries = settings.glossaries or [g.name for g in remembered(self.store, "glossary") if g in fitting]
        others = [found for found in fitting if found.name not in glossaries]
        usual = [found for found in remembered(self.store, "dictionary") if found in others] or others
        return with_fields(
            settings,
            source=self.langs[0],
            dictionaries=settings.dictionaries or [found.name for found in usual],
            glossaries=glossaries,
            memories=["none"],
            generate=settings.generate or [],
        )

    def proposals(self, term: Candidate, text: str) -> list[Proposal]:
        """From the best source on. A glossary has the last word."""
        keys = list(dict.fromkeys([fold(text), " ".join(term.lemmas), *map(fold, term.forms)]))
        found: dict[str, Proposal] = {}
        for source in (self._glossary, self._memory, self._lexicon, self._dictionary, self._parts):
            if len(found) >= _TRANSLATIONS or (found and source == self._parts):
                break
            for proposal in source(term, keys):
                if source == self._glossary or not self._forbidden(keys, proposal[0]):
                    found.setdefault(fold(proposal[0]), proposal)
            if found and source == self._glossary:
                break
        return list(found.values())[:_TRANSLATIONS]

    def _forbidden(self, keys: list[str], text: str) -> bool:
        query = f"SELECT is_forbidden({RESOURCES}, %(keys)s, fold(%(text)s))"
        return bool(self.ranker and self.store.value(query, {"r": self.ranker.resources, "keys": keys, "text": text}))

    def _glossary(self, _: Candidate, keys: list[str]) -> Iterator[Proposal]:
        if self.ranker:
            for text in self.store.column(_GLOSSARY, {"r": self.ranker.resources, "keys": keys, "lang": self.langs[0]}):
                yield text, 1.0, "glossary"

    def _memory(self, term: Candidate, _: list[str]) -> Iterator[Proposal]:
        for memory in self.memories:
            for text, share in usual_translations(self.store, memory, self.langs[0], " ".join(term.lemmas)):
                yield text, share, "memory"

    def _lexicon(self, _: Candidate, keys: list[str]) -> Iterator[Proposal]:
        for lexicon in self.lexicons:
            rows = term_entries(self.store, lexicon, find_term(self.store, lexicon, "source", keys[0])[0])
            yield from ((row["target"], 1.0, "lexicon") for row in rows if row["status"] == "accepted")
            if lexicon.settings.get("method") in ("default", "encoder"):
                likely = (row for row in rows if row["status"] == "proposed" and (row["score"] or 0) >= DOUBTFUL)
                yield from ((row["target"], row["score"], "lexicon") for row in likely)

    def _dictionary(self, term: Candidate, _: list[str]) -> Iterator[Proposal]:
        if not self.ranker:
            return
        items, scores = [], Counter[str]()
        for number, first, last in term.places[:: max(len(term.places) // _SENTENCES, 1)][:_SENTENCES]:
            tokens, around = self.sentences[number].tokens, self.texts[max(number - 1, 0) : number + 2 : 2]
            passage = with_fields(passage_at(self.sentences[number], first + 1, last + 1), phrasal=None)
            passage = with_fields(self.ranker.as_listed(passage), around=nearby_lemmas(around, self.langs[0]))
            start, end = (len(" ".join(tokens[:place])) for place in (first, last + 1))
            items.append((MarkedText(" ".join(tokens), start, end), passage))
        with notes(silent=True):
            for rows in rank(self.ranker, items):
                scores.update({row["translation"]: row["score"] / len(items) for row in rows})
        yield from ((text, float(score), "dictionary") for text, score in scores.most_common(_TRANSLATIONS))

    def _parts(self, _: Candidate, keys: list[str]) -> Iterator[Proposal]:
        for row in composed(self.ranker, keys[0]) if self.ranker else ():
            yield row["translation"], row["score"] * (1 if row["frequency"] else 0.3), "composition"


def _save(
    store: Store,
    name: str,
    langs: tuple[str, str],
    found: Sequence[Candidate],
    rows: list[Row],
    proposals: list[list[Proposal]],
    replace: bool,
) -> None:
    old = objects.lookup(store, "lexicon", name)
    if old and tuple(old.settings["langs"]) != langs:
        raise BadInput(f"{old} is for other languages; choose another name")
    with objects.creating(store, "lexicon", name, {"langs": langs}, replace=replace) as draft:
        targets = {fold(text): text for own in proposals for text, _, _ in own}
        numbers = {key: number for number, key in enumerate(targets)}
        sides = [
            ("source", number, " ".join(term.lemmas), row["term"], row["frequency"], row["sentence"])
            for number, (term, row) in enumerate(zip(found, rows, strict=True))
        ] + [("target", numbers[key], key, text, 0, None) for key, text in targets.items()]
        types = {"side": "text", "id": "int4", "key": "text", "text": "text", "frequency": "int8", "example": "text"}
        columns = {"lexicon_id": "int4", "mass": "float4", "hubness": "float4"} | types
        bulk.copy(store, "lexicon_term", columns, ((draft.id, 0.0, 0.0, *row) for row in sides))
        pairs = (
            (draft.id, number, place, numbers[fold(text)], score, source)
            for number, own in enumerate(proposals)
            for place, (text, score, source) in enumerate(own, 1)
        )
        ids = dict.fromkeys(("lexicon_id", "source_id", "rank", "target_id"), "int4")
        bulk.copy(store, "lexicon_candidate", ids | {"score": "float4", "reason": "text"}, pairs)
        draft.summary = {"source_terms": len(rows), "target_terms": len(targets)}
    note(f"Stored lexicon {name!r}: {len(rows):,} terms.")
