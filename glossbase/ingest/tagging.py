"""Tagging a spool: with the shipped network, with spaCy, or with a network that learns from spaCy on the spot."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, fields, replace
from functools import partial
from itertools import chain, islice

import numpy as np

from glossbase.errors import BadInput
from glossbase.ingest.spool import Spool
from glossbase.lang import language, taggers
from glossbase.lang.analysers import ANALYSERS
from glossbase.lang.analysis import Analyser, Sentence, SentenceTagger, Tagger, spelt_out
from glossbase.lang.codes import language_code
from glossbase.lang.network import NetworkTagger, distil, shipped_network
from glossbase.lang.tags import Word
from glossbase.progress import note, progress
from glossbase.store.objects import Object
from glossbase.store.wire import Array
from glossbase.workers import Workers

SAMPLE_TOKENS = 500_000  # how much a network learns from, where none is shipped
_JOB_SENTENCES = 2000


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
        model = taggers.model_for(lang, spacy_model, tagger)
        is_named = model and spacy_model and model != taggers.usual_model(lang)
        if model and is_named and (found := taggers.load_model(model).lang) not in (lang, "xx"):
            raise BadInput(f"the spaCy model {model!r} is for '{found}', not '{lang}'")
        return cls(lang, tagger, model, seed)

    @classmethod
    def of(cls, corpus: Object) -> "Tagging":
        return cls(*(corpus.settings[field.name] for field in fields(cls)))


@dataclass
class Analysed:
    """A text whose tokens index `words`."""

    spool: Spool
    words: list[Word]
    origin: str  # of the tags: file, context or none


def _tagger(spool: Spool, tagging: Tagging, bare: Array, workers: Workers) -> Tagger | None:
    model, size = tagging.spacy_model, int(spool.counts()[bare].sum())
    if not model or not size:
        return None

    def by_model(sentences: Iterator[Sentence]) -> Iterator[list[Word]]:
        jobs = ((model, batch) for batch in iter(lambda: list(islice(sentences, _JOB_SENTENCES)), []))
        return chain.from_iterable(workers.map(taggers.tag_batch, jobs))

    if model in ANALYSERS:
        return SentenceTagger(by_model)
    fast = tagging.tagger == "fast"
    network = shipped_network(tagging.lang) if fast and model == taggers.usual_model(tagging.lang) else None
    if not network:
        workers.provide(partial(taggers.pack_model, model), taggers.adopt_model)
        if not fast or size <= 2 * SAMPLE_TOKENS:
            return SentenceTagger(by_model)
        sample = _sample(spool, SAMPLE_TOKENS / size, tagging.seed)
        network = distil(tagging.lang, list(by_model(sample)), tagging.seed)
    workers.rest()
    return NetworkTagger(network)


def _sample(spool: Spool, share: float, seed: int) -> Iterator[Sentence]:
    random, forms = np.random.default_rng(seed), [w if isinstance(w, str) else w.form for w in spool.types]
    for chunk in spool:
        some = chunk.only(random.random(len(chunk.documents)) < share)
        yield from spelt_out(forms, some.sentences.tokens, some.sentences.lengths, ~some.glued)


@contextmanager
def analysed(spool: Spool, tagging: Tagging, workers: Workers, known: Iterable[Word] = ()) -> Iterator[Analysed]:
    """The spool's text with every lemma and tag. It may join a corpus that has the `known` words."""
    types, counts = list(spool.types), spool.counts()
    bare = np.array([isinstance(word, str) for word in types], bool)
    form_counts: Counter[str] = Counter()
    for word, seen in zip(types, counts.tolist(), strict=True):
        form_counts[word if isinstance(word, str) else word.form] += seen
    origin = "file" if counts[~bare].any() else "context" if tagging.spacy_model else "none"
    if counts[bare].any() and not tagging.spacy_model:
        can_add = language(tagging.lang).model and not taggers.usual_model(tagging.lang)
        note(
            f"No tagger for '{tagging.lang}': parts of speech are unknown, and a stop list finds content words.",
            command=f"language add {tagging.lang}" if can_add else "",
        )
    with closing(Spool(tagging.lang)) as tagged:
        with progress("Tagging", int(counts.sum())) as advance:
            analyser = Analyser(tagging.lang, types, _tagger(spool, tagging, bare, workers), form_counts, known)
            for chunk in spool if analyser.tagger else ():
                words = analyser(chunk.sentences.tokens, chunk.sentences.lengths, ~chunk.glued)
                tagged.add(replace(chunk, sentences=replace(chunk.sentences, tokens=words)))
                advance(len(words))
            # Without a tagger each type is one word, so the text stays as it is.
            result = (
                Analysed(tagged, analyser.words, origin)
                if analyser.tagger
                else Analysed(spool, analyser.untagged(), origin)
            )
        del analyser
        yield result
