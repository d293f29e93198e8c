"""Whether a token is a form of a word that a glossary lists."""

import re
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import Prefix

from glossbase.lang import language
from glossbase.lang.morphology import is_verb, is_word, lemmatize, stemmer
from glossbase.lang.text import fold
from glossbase.lang.word_forms import Keys, bare_forms, listed_keys, readings, verb_stem, word_key

BEGINNING = 3  # letters that a word's forms are taken to share
_SURE_STEM = 5  # letters of a verb's stem that no other word begins with by chance
_LONGEST_ENDING = 7  # of a verb
_ENDING = 3  # of any other word


@dataclass(frozen=True, eq=False)
class ListedWord:
    lang: str
    key: str
    keys: Keys  # with those of its lemma, if it is listed in another form
    stem: str | None  # Snowball's
    short: str | None  # without a vowel that its other forms lack
    verb_stems: tuple[str, ...]  # of a verb: what is left without its ending, and then its other stems
    is_known: bool  # to the language's dictionary
    varies: bool  # all words with its stem are forms of it, as with an adjective or a verb
    is_noun: bool  # as its entry says, so that another gender makes another word: porto, porta
    beginnings: frozenset[str]  # of its forms, each after a space
    cores: frozenset[str]  # what a compound of it is sure to hold

    @property
    def verb(self) -> str | None:
        return self.verb_stems[0] if self.verb_stems else None

    def has_form(self, token: str, *, loosely: bool = False) -> bool:
        """By the dictionary; and by the stem where that lacks a word, or has only one of a form's lemmas.

        `loosely`, a word of the same family will do: etkin for etkinleştirmek.
        """
        rules, keys = language(self.lang), readings(token, self.lang)
        if not self.keys.isdisjoint(keys):
            return True
        if rules.verb_root:
            if self.verb:
                return rules.verb_root(self.verb) in map(rules.verb_root, keys)
            feminine = self.key + rules.feminine
            return feminine in keys and (self.varies or not is_word(feminine, self.lang))
        key = word_key(token, self.lang)
        if self.verb and any(self._has_verb_form(form, loosely) for form in bare_forms(token, self.lang)):
            return True
        return self._shares_stem(token, key, loosely)

    def _has_verb_form(self, form: str, loosely: bool) -> bool:
        """Its verbal noun and its other aspect count; another verb that begins alike does not: comprar, comprobar."""
        rules, key, lemma = language(self.lang), word_key(form, self.lang), lemmatize(form, self.lang)
        key, is_known = key.removeprefix(rules.negation) if key[0] != self.key[0] else key, is_word(form, self.lang)
        if is_known and is_verb(lemma, self.lang):
            return verb_stem(lemma, self.lang) in self.verb_stems
        verb, shared = self.verb_stems[0], Prefix.similarity(key, self.key)
        if shared >= _SURE_STEM and len(key) - shared <= loosely + (not rules.compounds) * (shared < len(verb)):
            return True  # the word that the verb is made from: импорт, импортировать
        for stem in (stem for stem in self.verb_stems if key.startswith(stem)):
            ending = key[len(stem) :]
            if re.fullmatch(f"[aeiou]?[sn]?|{rules.verbal_nouns}", ending):
                return True
            is_long = stem == verb and len(stem) >= _SURE_STEM + is_known
            if len(ending) <= (
                _LONGEST_ENDING if is_long else _ENDING + 1 if not is_known else _ENDING * (stem == verb)
            ):
                return True
        return False

    def _shares_stem(self, token: str, key: str, loosely: bool) -> bool:
        are_known, stem = self.is_known and is_word(token, self.lang), stemmer(self.lang)
        if not stem:  # a guess, then: they differ in a short ending
            shared = max(len(self.key) - 1, len(key) - _ENDING, BEGINNING + 1)
            return (self.varies or not are_known) and len(key) >= shared and key[:shared] == self.key[:shared]
        if stem(key) != self.stem and key.rstrip("aeiouyů") != self.short:
            return False
        if self.varies or loosely:
            return True
        rules, difference = language(self.lang), abs(len(key) - len(self.key))
        if rules.has_cases and not rules.analyser and difference <= _ENDING:
            return True  # many a form belongs to two nouns, and the dictionary has one lemma for it: pliki
        if (self.is_noun and not rules.compounds) or rules.analyser:
            return not are_known
        if difference <= 2 and is_verb(lemmatize(token, self.lang), self.lang):
            return fold(lemmatize(token, self.lang)) != key  # the dictionary has it as a verb's form only: esposa
        return not are_known or self._shares_form(token)

    def _shares_form(self, token: str) -> bool:
        """A feminine adjective may be listed as a noun of its own, and its plural under the adjective."""
        forms = (token.lower().removesuffix(old) + new for old, new in language(self.lang).endings)
        return any(
            is_word(form, self.lang) and word_key(lemmatize(form, self.lang), self.lang) == self.key for form in forms
        )


@lru_cache(200_000)
def listed_word(word: str, lang: str, pos: str | None) -> ListedWord:
    """`pos` is the entry's; or, of a verb or an adjective, that of its term in the source."""
    key, stem = word_key(word, lang), stemmer(lang)
    if language(lang).capital_nouns and word[0].isupper() and not is_verb(word.lower(), lang) and pos == "VERB":
        pos = None
    verb = verb_stem(word, lang, is_sure=True) if pos == "VERB" or is_verb(word, lang) else None
    keys = listed_keys(word, lang, is_inflected=pos in ("VERB", "ADJ"))
    short = re.sub(language(lang).fleeting, "", key) if language(lang).fleeting else None
    stems = [verb] if verb else []
    for pattern, change in language(lang).stem_changes:
        stems += [changed for text in stems if (changed := re.sub(pattern, change, text, count=1)) != text]
    beginnings = frozenset(" " + text[:BEGINNING] for text in (*keys, *stems))
    cores = frozenset(text[: max(len(text) - _ENDING, BEGINNING)] for text in keys)
    varies = pos in ("VERB", "ADJ") or bool(verb)
    return ListedWord(
        lang,
        key,
        keys,
        stem and stem(key),
        short if short != key else None,
        tuple(stems),
        is_word(word, lang),
        varies,
        pos == "NOUN",
        beginnings,
        cores,
    )
