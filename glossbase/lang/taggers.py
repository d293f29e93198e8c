"""spaCy: its models, its stop lists, and tagging with it."""

import importlib
from collections.abc import Iterable
from typing import Any

from glossbase.errors import BadInput, choose
from glossbase.lang import language
from glossbase.lang.tags import CONTENT_POS, UNKNOWN, Word
from glossbase.lang.text import fold, plain
from glossbase.programs import spacy_model


def model_for(lang: str, name: str | None, tagger: str = "fast") -> str | None:
    """The spaCy model to use, or to learn from. `none` asks for none."""
    model = None if name == "none" else name or language(lang).model
    if choose("tagger", tagger, {"fast": False, "spacy": True}) and not model:
        raise BadInput(f"spaCy needs a model for '{lang}': install one and name it", "spacy_model")
    return model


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
    """spaCy's, for a language whose module lists none."""
    if language(lang).abbreviations:
        return frozenset()
    listed = (text[:-1] for text in _defaults(lang).tokenizer_exceptions if text.endswith("."))
    return frozenset(text for text in listed if text.isalpha())


def tag_sentences(model: str, sentences: Iterable[tuple[list[str], list[bool]]]) -> Iterable[list[Word]]:
    """Tag sentences that are given as forms, and whether a space follows each."""
    from spacy.tokens import Doc

    nlp = load_model(model)
    documents = (
        Doc(nlp.vocab, words=[plain(form) or form for form in forms], spaces=spaces) for forms, spaces in sentences
    )
    for document in nlp.pipe(documents, batch_size=128):
        yield [
            # The German model lemmatises punctuation as "--".
            Word(t.text, t.lemma_ if t.lemma_ not in ("--", "") else t.text, t.tag_ or UNKNOWN, _pos(t.pos_))
            for t in document
        ]


def _pos(tag: str) -> str:
    return UNKNOWN if tag in ("", "SPACE") else tag


def is_content(key: str, pos: str, stops: frozenset[str]) -> bool:
    """By tag; adverbs and untagged words, which are a mixed lot, also by the stop list."""
    if not any(map(str.isalpha, key)) or (pos not in CONTENT_POS and pos != UNKNOWN):
        return False
    return pos not in ("ADV", UNKNOWN) or key not in stops


def tag_batch(job: tuple[str, list[tuple[list[str], list[bool]]]]) -> list[list[Word]]:
    """`tag_sentences` as a job for a worker. Equal words are one object, which keeps the result small."""
    words: dict[Word, Word] = {}
    return [[words.setdefault(word, word) for word in sentence] for sentence in tag_sentences(*job)]
