"""Which tagger a language has, and tagging with it; and spaCy's lists."""

import importlib
from collections.abc import Iterable
from itertools import starmap
from typing import Any

from glossbase.errors import BadInput, choose
from glossbase.lang import language
from glossbase.lang.analysers import ANALYSERS, word_analyser
from glossbase.lang.network import is_shipped
from glossbase.lang.placeholders import is_code
from glossbase.lang.tags import CONTENT_POS, UNKNOWN, Word
from glossbase.lang.text import fold, plain
from glossbase.programs import has_spacy_model, spacy_model


def model_for(lang: str, name: str | None, tagger: str = "fast") -> str | None:
    """The spaCy model or the analyser to use, or to learn from. `none` asks for none."""
    model = None if name == "none" else name or usual_model(lang)
    if choose("tagger", tagger, {"fast": False, "spacy": True}) and not model:
        raise lacks_tagger(lang)
    return model


def usual_model(lang: str) -> str | None:
    """The language's analyser; or its model, once that has been added. One that a shipped tagger learnt from counts."""
    rules = language(lang)
    if rules.model and (is_shipped(lang) or has_spacy_model(rules.model.name)):
        return rules.model.name
    return rules.analyser or None


def lacks_tagger(lang: str) -> BadInput:
    if language(lang).model:
        return BadInput(f"the tagger for '{lang}' has not been added", command=f"language add {lang}")
    return BadInput(f"there is no tagger for '{lang}': install a spaCy model and name it", "spacy_model")


_MODELS: dict[str, Any] = {}
# A model gets ready tokens. Its own tokenizer may need libraries that we lack.
_NO_TOKENIZER = {"nlp.tokenizer": {"@tokenizers": "spacy.Tokenizer.v1"}}


def load_model(name: str) -> Any:
    import spacy

    if name not in _MODELS:
        lang = name.split("_")[0]
        ours = language(lang).model
        is_ours = ours and ours.name == name and not spacy.util.is_package(name)
        if is_ours and not usual_model(lang):
            raise lacks_tagger(lang)
        try:
            _MODELS[name] = spacy.load(
                spacy_model(name) if is_ours else name,
                exclude=["tokenizer", "parser", "ner", "senter"],
                config=_NO_TOKENIZER,
            )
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
    codes = (lang, *language(lang).other_codes)
    return frozenset(fold(word) for code in codes for word in _defaults(code).stop_words)


def abbreviations(lang: str) -> frozenset[str]:
    """spaCy's, for a language whose entry lists none."""
    if language(lang).abbreviations:
        return frozenset()
    listed = (text[:-1] for text in _defaults(lang).tokenizer_exceptions if text.endswith("."))
    return frozenset(text for text in listed if text.isalpha())


def tag_sentences(model: str, sentences: Iterable[tuple[list[str], list[bool]]]) -> Iterable[list[Word]]:
    """Tag sentences that are given as forms, and whether a space follows each."""
    if model in ANALYSERS:
        yield from starmap(word_analyser(model).tag, sentences)
        return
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
    if not any(map(str.isalpha, key)) or is_code(key) or (pos not in CONTENT_POS and pos != UNKNOWN):
        return False
    return pos not in ("ADV", UNKNOWN) or key not in stops


def tag_batch(job: tuple[str, list[tuple[list[str], list[bool]]]]) -> list[list[Word]]:
    """`tag_sentences` as a job for a worker. Equal words are one object, which keeps the result small."""
    words: dict[Word, Word] = {}
    return [[words.setdefault(word, word) for word in sentence] for sentence in tag_sentences(*job)]
