"""Lemmas and parts of speech: in context with spaCy, or once per word type."""

import importlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from glossbase.errors import BadInput
from glossbase.lang import language
from glossbase.lang.tags import CONTENT_POS, UNKNOWN, Word
from glossbase.lang.text import fold, lemmatize
from glossbase.programs import spacy_model

SAMPLE_TOKENS = 500_000  # how much the fast tagger shows to spaCy
_SUFFIX_LETTERS = 4
_PLURAL_MARGIN = 20


def model_for(lang: str, name: str | None) -> str | None:
    """The spaCy model to use. `none` asks for none."""
    return None if name == "none" else name or language(lang).model


_MODELS: dict[str, Any] = {}


def load_model(name: str) -> Any:
    import spacy

    if name not in _MODELS:
        fetch = name == language(name.split("_")[0]).model and not spacy.util.is_package(name)
        try:
            _MODELS[name] = spacy.load(spacy_model(name) if fetch else name, exclude=["parser", "ner", "senter"])
        except OSError:
            raise BadInput(f"the spaCy model {name!r} is not installed; see spacy.io/models") from None
    return _MODELS[name]


def pack_model(name: str) -> tuple[str, str, bytes]:
    """A model as data for `adopt_model`, so that a cluster's workers need neither it nor a network."""
    nlp = load_model(name)
    return name, nlp.config.to_str(), nlp.to_bytes()


def adopt_model(packed: tuple[str, str, bytes]) -> None:
    from spacy.util import load_config_from_str, load_model_from_config

    name, config, data = packed
    _MODELS[name] = load_model_from_config(load_config_from_str(config)).from_bytes(data)


def _defaults(lang: str) -> Any:
    from spacy.util import get_lang_class

    try:
        importlib.import_module(f"spacy.lang.{lang}")
    except ImportError:
        return get_lang_class("xx").Defaults
    return get_lang_class(lang).Defaults


def stop_words(lang: str) -> frozenset[str]:
    """spaCy's stop list, which needs no model. Empty for a language that spaCy lacks."""
    return frozenset(map(fold, _defaults(lang).stop_words))


def abbreviations(lang: str) -> frozenset[str]:
    listed = (text[:-1] for text in _defaults(lang).tokenizer_exceptions if text.endswith("."))
    return frozenset(text for text in listed if text.isalpha())


def tag_sentences(model: str, sentences: Iterable[tuple[list[str], list[bool]]]) -> Iterable[list[Word]]:
    """Tag sentences that are given as forms, and whether a space follows each."""
    from spacy.tokens import Doc

    nlp = load_model(model)
    documents = (Doc(nlp.vocab, words=forms, spaces=spaces) for forms, spaces in sentences)
    for document in nlp.pipe(documents, batch_size=128):
        yield [
            # The German model lemmatises punctuation as "--".
            Word(t.text, t.lemma_ if t.lemma_ not in ("--", "") else t.text, t.tag_ or UNKNOWN, _pos(t.pos_))
            for t in document
        ]


def _pos(tag: str) -> str:
    return UNKNOWN if tag in ("", "SPACE") else tag


def count_tags(job: tuple[str, list[list[str]]]) -> Counter[Word]:
    model, sentences = job
    tagged = tag_sentences(model, ((forms, [True] * len(forms)) for forms in sentences))
    return Counter(word for sentence in tagged for word in sentence)


class TypeTagger:
    """Gives a form its commonest analysis in a tagged sample, else that of forms of the same shape and ending."""

    def __init__(self, sample: Counter[Word]) -> None:
        by_pos: Counter[tuple[str, str | None]] = Counter()
        for word, seen in sample.items():
            by_pos[word.form, word.pos] += seen
        ranked = sorted(sample, key=lambda word: (by_pos[word.form, word.pos], sample[word], word))
        self.known = {word.form: word for word in ranked}
        votes: defaultdict[tuple[str, str], Counter[tuple[str | None, str | None]]] = defaultdict(Counter)
        for word in self.known.values():
            for clue in self._clues(word.form):
                votes[clue][word.tag, word.pos] += 1
        self.guesses = {clue: tags.most_common(1)[0][0] for clue, tags in votes.items() if tags.total() >= 3}

    @staticmethod
    def _clues(form: str) -> list[tuple[str, str]]:
        first = form[0]
        shape = "A" if first.isupper() else "a" if first.isalpha() else "0" if first.isdigit() else "."
        return [(shape, form[len(form) - size :]) for size in range(min(_SUFFIX_LETTERS, len(form)), -1, -1)]

    def __call__(self, form: str) -> Word:
        if word := self.known.get(form):
            return word
        guess = next((self.guesses[clue] for clue in self._clues(form) if clue in self.guesses), None)
        return Word(form, None, *(guess or (UNKNOWN, UNKNOWN)))


def settle_lemma(word: Word, lang: str, form_counts: Mapping[str, int]) -> str:
    """Choose between a model's lemma and simplemma's.

    English lemmas depend on the part of speech (a meeting, to meet), which only the model sees. Elsewhere
    both err on nouns (Kutschen: Kutsch; Spanne: Spann), and the one that the corpus uses more often wins.
    """
    noun = word.pos in ("NOUN", "PROPN")
    listed = lemmatize(word.form if noun or word.pos == UNKNOWN else word.form.lower(), lang)
    if word.lemma is None:
        unattested_name = word.pos == "PROPN" and listed not in form_counts and listed.lower() not in form_counts
        return word.form if unattested_name else listed
    theirs, ours = form_counts.get(word.lemma, 0), form_counts.get(listed, 0)
    rules = language(lang)
    if rules.lemmas_follow_pos:
        return listed if fold(word.lemma) != fold(word.form) and ours > theirs else word.lemma  # taxes: tax, not taxis
    if (
        word.pos == "VERB"
        and word.lemma.endswith(ending := rules.infinitive_ending)
        and not listed.endswith(ending[-1:])
    ):
        return word.lemma  # simplemma took the verb for an adjective: schicken, schick
    if word.pos == "PROPN" and word.lemma == word.form and listed[0].islower():
        return word.lemma
    # A plural may well outnumber its singular, so a model that left the form as it is needs a wide margin.
    margin = _PLURAL_MARGIN if word.lemma == word.form else 1
    return word.lemma if noun and theirs > margin * (ours + (margin > 1)) else listed


def is_content(key: str, pos: str, stops: frozenset[str]) -> bool:
    """By tag; adverbs and untagged words, which are a mixed lot, also by the stop list."""
    if not any(map(str.isalpha, key)) or (pos not in CONTENT_POS and pos != UNKNOWN):
        return False
    return pos not in ("ADV", UNKNOWN) or key not in stops
