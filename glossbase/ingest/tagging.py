"""Tagging a spool in context: a small one with spaCy, a large one with a network that has learnt from spaCy."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, fields, replace
from functools import partial
from itertools import chain, count, islice

import numpy as np

from glossbase.errors import BadInput, choose
from glossbase.ingest.spool import Chunk, Spool
from glossbase.lang import language, taggers
from glossbase.lang.codes import language_code
from glossbase.lang.lemmas import lemma_for, particle_verb
from glossbase.lang.network import distil, shipped_network
from glossbase.lang.tags import UNKNOWN, Word
from glossbase.progress import note, progress
from glossbase.store.objects import Object
from glossbase.store.tokens import Sentences
from glossbase.store.wire import Array, offsets
from glossbase.workers import Workers

SMALL_TOKENS = 50_000
SAMPLE_TOKENS = 500_000  # how much a network learns from, where none is shipped
_JOB_SENTENCES = 2000
_LABELS = 1 << 16  # more than any tagger has

Sentence = tuple[list[str], list[bool]]  # forms, and whether a space follows each


@dataclass(frozen=True)
class Tagging:
    """How untagged text gets its lemmas and parts of speech."""

    lang: str
    tagger: str
    spacy_model: str | None
    seed: int

    @classmethod
    def chosen(cls, lang: str, tagger: str, spacy_model: str | None, seed: int) -> "Tagging":
        lang = language_code(lang)
        model = taggers.model_for(lang, spacy_model)
        if choose("tagger", tagger, {"fast": False, "spacy": True}) and not model:
            raise BadInput(f"--tagger spacy needs a model for '{lang}': install one and name it with --spacy-model")
        if model and spacy_model and (found := taggers.load_model(model).lang) not in (lang, "xx"):
            raise BadInput(f"the spaCy model {model!r} is for '{found}', not '{lang}'")
        return cls(lang, tagger, model, seed)

    @classmethod
    def of(cls, corpus: Object) -> "Tagging":
        return cls(*(corpus.settings[field.name] for field in fields(cls)))


@dataclass
class Analysed:
    """A text whose tokens index `words`. A word that no token has is None."""

    spool: Spool
    words: list[Word | None]
    origin: str  # of the tags: file, context or none


def _sentences(chunk: Chunk, forms: list[str], wanted: Array) -> Iterator[Sentence]:
    bounds, tokens, spaces = offsets(chunk.sentences.lengths).tolist(), chunk.sentences.tokens, ~chunk.glued
    for row in np.flatnonzero(wanted).tolist():
        own = slice(bounds[row], bounds[row + 1])
        yield [forms[token] for token in tokens[own].tolist()], spaces[own].tolist()


def _by_spacy(model: str, sentences: Iterator[Sentence], workers: Workers) -> Iterator[list[Word]]:
    jobs = ((model, batch) for batch in iter(lambda: list(islice(sentences, _JOB_SENTENCES)), []))
    return chain.from_iterable(workers.map(taggers.tag_batch, jobs))


class _Tagger:
    """Gives each token of a chunk's bare sentences a label, and knows the word that a form and a label make."""

    def __init__(
        self, spool: Spool, tagging: Tagging, forms: list[str], bare: Array, workers: Workers, beside: int
    ) -> None:
        self.forms, self.bare, self.workers = forms, bare, workers
        self.model, size = tagging.spacy_model or "", int(spool.counts()[bare].sum())
        self.labels: defaultdict[tuple[str | None, str | None], int] = defaultdict(count().__next__)
        self.lemmas: defaultdict[tuple[str, int], Counter[str | None]] = defaultdict(Counter)
        self.network = None
        if tagging.tagger == "fast" and size + beside > SMALL_TOKENS and self.model == language(tagging.lang).model:
            self.network = shipped_network(tagging.lang)
        if not self.network:
            workers.provide(partial(taggers.pack_model, self.model), taggers.adopt_model)
        if not self.network and tagging.tagger == "fast" and size > 2 * SAMPLE_TOKENS:
            random = np.random.default_rng(tagging.seed)
            sample = (
                sentence
                for chunk in spool
                for sentence in _sentences(
                    chunk, forms, self.wanted(chunk) & (random.random(len(chunk.documents)) < SAMPLE_TOKENS / size)
                )
            )
            self.network = distil(tagging.lang, list(_by_spacy(self.model, sample, workers)), tagging.seed)
        if self.network:
            workers.rest()
            self.tag = self.network.tagger(forms)

    def wanted(self, chunk: Chunk) -> Array:
        found = chunk.sentences
        return np.asarray(np.bincount(found.rows, self.bare[found.tokens], len(found.ids)) > 0)

    def __call__(self, chunk: Chunk) -> Array:
        found = chunk.sentences
        if self.network:
            return self.tag(found.tokens, found.lengths)
        wanted, labels = self.wanted(chunk), np.zeros(len(found.tokens), np.int32)
        places = np.flatnonzero(wanted[found.rows])
        words = chain.from_iterable(_by_spacy(self.model, _sentences(chunk, self.forms, wanted), self.workers))
        for place, token, word in zip(places.tolist(), found.tokens[places].tolist(), words, strict=True):
            labels[place] = label = self.labels[word.tag, word.pos]
            self.lemmas[self.forms[token], label][word.lemma] += 1
        return labels

    def word(self, form: str, label: int) -> Word:
        if self.network:
            return self.network.word(form, label)
        return Word(form, self.lemmas[form, label].most_common(1)[0][0], *list(self.labels)[label])


@contextmanager
def analysed(
    spool: Spool, tagging: Tagging, workers: Workers, known: Iterable[Word] = (), beside: int = 0
) -> Iterator[Analysed]:
    """The spool's text with every lemma and tag. It may join a corpus of `beside` tokens and `known` words."""
    types, counts, lang = list(spool.types), spool.counts(), tagging.lang
    forms = [word if isinstance(word, str) else word.form for word in types]
    bare = np.array([isinstance(word, str) for word in types])
    form_counts: Counter[str] = Counter()
    for form, seen in zip(forms, counts.tolist(), strict=True):
        form_counts[form] += seen
    earlier = {(word.form, word.tag): word.lemma for word in known if word.tag not in language(lang).joins_particles}

    def complete(word: Word) -> Word:
        return word._replace(lemma=earlier.get((word.form, word.tag)) or lemma_for(word, lang, form_counts))

    def as_read(word: Word | str) -> Word:
        word = Word(word, None, UNKNOWN, UNKNOWN) if isinstance(word, str) else word
        return word if word.lemma else complete(word)

    untagged, origin = bool(counts[bare].any()), "file" if counts[~bare].any() else "context"
    if not untagged or not tagging.spacy_model:
        if untagged:
            note(f"No tagger for '{lang}': parts of speech are unknown, and a stop list finds content words.")
        words = [as_read(word) if seen else None for word, seen in zip(types, counts.tolist(), strict=True)]
        yield Analysed(spool, words, origin.replace("context", "none"))
        return
    with closing(Spool(lang)) as tagged:
        result = Analysed(tagged, [], origin)
        with progress("Tagging", int(counts.sum())) as advance:
            tagger, particles = _Tagger(spool, tagging, forms, bare, workers, beside), _Particles(result.words, lang)
            numbers: dict[int, int] = {}
            for chunk in spool:
                tokens = chunk.sentences.tokens
                codes, index = np.unique(
                    tokens.astype(np.int64) * _LABELS + tagger(chunk) * bare[tokens], return_inverse=True
                )
                for code in codes.tolist():
                    if code not in numbers:
                        numbers[code], (token, label) = len(result.words), divmod(code, _LABELS)
                        result.words.append(
                            complete(tagger.word(forms[token], label)) if bare[token] else as_read(types[token])
                        )
                found = replace(
                    chunk.sentences, tokens=np.array([numbers[code] for code in codes.tolist()], np.int32)[index]
                )
                particles.join(found, bare[tokens])
                tagged.add(replace(chunk, sentences=found))
                advance(len(tokens))
        del tagger, numbers
        yield result


class _Particles:
    """Gives a verb whose particle stands apart the lemma of both: fängt ... an, anfangen."""

    def __init__(self, words: list[Word | None], lang: str) -> None:
        self.words, self.lang, self.rules = words, lang, language(lang)
        self.kinds = np.zeros(0, np.int8)  # of each word: 1 for such a verb, 2 for a particle
        self.joined: dict[tuple[int, str], int] = {}

    def join(self, found: Sentences, wanted: Array) -> None:
        if not self.rules.joins_particles:
            return
        tags = [word and word.tag for word in self.words[len(self.kinds) :]]
        self.kinds = np.append(
            self.kinds, [(tag in self.rules.joins_particles) + 2 * (tag == self.rules.particle_tag) for tag in tags]
        )
        kinds, rows, tokens = self.kinds[found.tokens] * wanted, found.rows, found.tokens
        free: list[tuple[int, str]] = []  # this sentence's verbs so far
        for place in np.flatnonzero((kinds > 0) & np.isin(rows, rows[kinds == 2])).tolist():
            word = self.words[tokens[place]]
            assert word
            free = [verb for verb in free if rows[verb[0]] == rows[place]]
            if kinds[place] == 1:
                free.insert(0, (place, word.lemma or ""))
            elif verb := particle_verb(word.form, free, self.lang):
                free = [other for other in free if other[0] != verb[0]]
                key = int(tokens[verb[0]]), verb[1]
                if key not in self.joined and (plain_verb := self.words[key[0]]):
                    self.joined[key] = len(self.words)
                    self.words.append(plain_verb._replace(lemma=verb[1]))
                tokens[verb[0]] = self.joined[key]
