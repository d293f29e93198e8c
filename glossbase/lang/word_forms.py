"""What a token may be a form of, whatever its context. Keys are those of `variant_key`."""

import re
import unicodedata
from functools import lru_cache

from glossbase.lang import language
from glossbase.lang.analysers import word_analyser
from glossbase.lang.compounds import variant_key
from glossbase.lang.lemmas import lemma_by_head
from glossbase.lang.morphology import is_word, lemmatize, listed_lemma, regular_bases
from glossbase.lang.placeholders import is_code
from glossbase.lang.text import fold, plain, term_key
from glossbase.lang.tokenizer import tokenize

Keys = frozenset[str]

PIECES = re.compile(r"-|(?<=[a-z])(?=[A-Z])")
_CACHED = 200_000


@lru_cache(_CACHED)
def word_key(word: str, lang: str) -> str:
    return variant_key(fold(word), lang) or fold(word)


@lru_cache(_CACHED)
def readings(token: str, lang: str) -> Keys:
    """The keys that a token may stand for: itself, its lemmas, and it without clitics or a regular ending."""
    if not token.isalpha() and (is_code(token) or not any(map(str.isalpha, token))):
        return frozenset([fold(token)])
    words = {
        word for form in bare_forms(token, lang) for word in (form, *_lemmas(form, lang), *_regular_bases(form, lang))
    }
    return frozenset([word_key(word, lang) for word in words])


def bare_forms(token: str, lang: str) -> list[str]:
    """The token, and it without what may be written on it."""
    rules, form = language(lang), plain(token) or token
    forms = [form, *(rules.without_clitics(form) if rules.without_clitics else ())]
    if "'" in form[2:-1] and not rules.elides and not rules.clitics:  # a name's ending: Firefox'u
        forms.append(form.rpartition("'")[0])
    if rules.suffixed and (bare := re.sub(rules.suffixed, "", form)) != form and bare[2:] and not is_word(form, lang):
        unstressed = unicodedata.normalize("NFC", unicodedata.normalize("NFD", bare).replace("\u0301", ""))
        forms += [unstressed, re.sub(r"\W|_", "", form), bare + rules.lost_to_suffix]
    if rules.small_letters and not form.islower():
        forms.append(form.translate(rules.small_letters).lower())
    return forms


def _lemmas(token: str, lang: str) -> list[str]:
    rules = language(lang)
    if rules.analyser:
        return word_analyser(rules.analyser).lemmas(token)
    if rules.without_clitics:
        return [listed_lemma(token, lang) or token]
    if not is_word(token, lang) and not is_word(token.lower(), lang):
        return [lemma_by_head(token, lang), lemmatize(token, lang)]
    small, capital = lemmatize(token.lower(), lang), lemmatize(token.capitalize(), lang)
    if rules.capital_nouns and capital[0].isupper() and not token.islower():
        return [capital, small] if token.istitle() else [capital]  # a noun, unless its capital only begins a sentence
    # A participle's lemma may be a form in its turn: activées, activé, activer.
    return [lemmatize(token, lang), small, capital, lemmatize(small, lang), rules.past_forms.get(fold(token), token)]


def _regular_bases(token: str, lang: str) -> list[str]:
    """A known word has no very short one: "as" is no form of "a"."""
    shortest = 3 if language(lang).capital_nouns or language(lang).without_clitics else 4
    bases = regular_bases(fold(token), lang, rarer=token.islower() or not is_word(token, lang))
    return [base for base in bases if len(base) >= shortest or (len(base) > 1 and not is_word(token, lang))]


def has_regular_ending(word: str, lang: str) -> bool:
    return fold(word).endswith(tuple(ending for _, ending in language(lang).endings))


@lru_cache(_CACHED)
def term_words(term: str, lang: str) -> tuple[str, ...]:
    """Without a reflexive pronoun or an infinitive's marker."""
    key = term_key(term, lang)
    text = term if key == fold(term) else term[-len(key) :]
    is_plain = text.replace(" ", "").isalpha() and not language(lang).word_breaks
    words = text.split() if is_plain else tokenize(text, lang)
    return tuple(words[1:] if words[1:] and words[0] == language(lang).infinitive_marker else words)


def listed_keys(word: str, lang: str, *, is_inflected: bool = False) -> Keys:
    """The keys of a glossary's word. One that is listed in the plural, or with its article, may stand without."""
    rules = language(lang)
    if rules.without_clitics:
        word = next((word.removeprefix(text) for text in rules.articles if len(word) > len(text) + 2), word)
    lemma, keys = lemmatize(word, lang), [word]
    if is_inflected or rules.analyser or rules.has_cases or has_regular_ending(word, lang):
        is_lemma = rules.analyser and not is_inflected and fold(word) in map(fold, _lemmas(word, lang)[:3])
        keys += [lemma] * (not is_lemma and (not rules.capital_nouns or lemma[0].isupper() == word[0].isupper()))
        keys += readings(word, lang) if is_inflected or rules.word_breaks else ()
        keys += _regular_bases(word_key(word, lang), lang) if rules.without_clitics and not is_word(word, lang) else ()
    prefixes, ending = rules.aspect
    if ending and word.endswith(ending):
        plain_verbs = [
            word,
            *(bare for bare in map(word.removeprefix, prefixes) if bare != word and is_word(bare, lang)),
        ]
        keys += [prefix + verb for verb in plain_verbs for prefix in ("", *prefixes)]
    return frozenset(word_key(key, lang) for key in keys)


@lru_cache(_CACHED)
def verb_stem(word: str, lang: str, is_sure: bool = False) -> str | None:
    """The key without its ending, if the word looks like a verb as glossaries list it."""
    rules, key = language(lang), word_key(word, lang)
    if rules.verb_root:
        return key
    if not rules.infinitive or (rules.capital_nouns and word[0].isupper() and not is_sure):
        return None
    found = re.fullmatch(f"(.{{3,}}?)(?:{rules.infinitive})", key)
    return found and found[1]
