"""What the libraries know of a word by itself: whether it is one, its lemmas, and its stem."""

import re
from collections.abc import Callable, Container
from functools import cache, lru_cache
from typing import Any

from glossbase.lang import language
from glossbase.lang.analysers import word_analyser
from glossbase.lang.text import plain

_CACHED = 200_000


def library_code(lang: str, known: Container[str]) -> str | None:
    """The code under which a library knows the language: hbs for hr."""
    return next((code for code in (lang, *language(lang).other_codes) if code in known), None)


@cache
def dictionary_code(lang: str) -> str | None:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return library_code(lang, SUPPORTED_LANGUAGES)


@cache
def _simplemma() -> tuple[Any, Any]:
    """Its lemmatiser, and its plain lookup. As a trie, which it keeps in the user's cache, a list loads at once."""
    from simplemma import Lemmatizer
    from simplemma.strategies import DefaultStrategy, DictionaryLookupStrategy
    from simplemma.strategies.dictionaries import TrieDictionaryFactory

    tries = TrieDictionaryFactory(cache_max_size=64)
    lemmatizer = Lemmatizer(0, lemmatization_strategy=DefaultStrategy(dictionary_factory=tries))
    return lemmatizer, DictionaryLookupStrategy(tries)


@lru_cache(_CACHED)
def lemmatize(form: str, lang: str) -> str:
    """The form's likeliest lemma; the form itself if no library knows better."""
    rules, text = language(lang), plain(form)
    if "_" in text or not any(map(str.isalpha, text)):
        return form
    if rules.analyser:
        return next(iter(word_analyser(rules.analyser).lemmas(text)), form)
    if not (code := dictionary_code(lang)):
        return form
    if rules.without_clitics:
        words = list(rules.without_clitics(text))
        words += [base for word in words for base in regular_bases(word, lang) if len(base) > 2]
        known = [word for word in words if is_word(word, lang)]
        # The list has some words with their article too, and worse lemmas for those.
        text = next(
            (word for word in known if len(word) < 5 or not word.startswith(rules.articles)), (known or words)[0]
        )
    lemma: str = (text.isalpha() and listed_lemma(text, lang)) or _simplemma()[0].lemmatize(text, code)
    return rules.respell(form, lemma) if rules.respell else lemma


@lru_cache(_CACHED)
def listed_lemma(form: str, lang: str) -> str | None:
    """The lemma that simplemma's list has for the form, with or without a capital."""
    code = dictionary_code(lang)
    lemma: str | None = _simplemma()[1].get_lemma(form, code) if code and form else None
    return lemma


def is_word(form: str, lang: str) -> bool:
    """Whether the language's dictionary has the form."""
    if name := language(lang).analyser:
        return bool(form) and word_analyser(name).knows(form)
    return listed_lemma(form, lang) is not None


@lru_cache(_CACHED)
def is_verb(word: str, lang: str) -> bool:
    """Whether it is a verb's infinitive: by its ending, or by the dictionary having a tense of it."""
    rules = language(lang)
    if rules.analyser:
        return word_analyser(rules.analyser).tag([word], [True])[0].pos == "VERB" and lemmatize(word, lang) == word
    if rules.has_plain_infinitives:
        is_noun = rules.capital_nouns and word[0].isupper()
        return not is_noun and re.fullmatch(f".{{3,}}(?:{rules.infinitive})", word) is not None
    forms = (word.removesuffix(old) + new for old, new in rules.tenses if word.endswith(old))
    return any(is_word(form, lang) and lemmatize(form, lang) == word for form in forms)


def regular_bases(key: str, lang: str, *, rarer: bool = False) -> list[str]:
    """A folded form without each regular ending that it may have."""
    rules = language(lang)
    bases = [key.removesuffix(ending) + base for base, ending in rules.endings if key.endswith(ending)]
    if rarer and key.endswith(rules.other_endings):
        bases += [key.removesuffix(ending) for ending in rules.other_endings if key.endswith(ending)]
    return bases


@cache
def stemmer(lang: str) -> Callable[[str], str] | None:
    """Snowball's, for folded words."""
    from Stemmer import Stemmer

    for code in (lang, *language(lang).other_codes):
        try:
            return lru_cache(_CACHED)(Stemmer(code, 0).stemWord)
        except KeyError:
            continue
    return None
