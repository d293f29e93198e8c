"""Whether a token is a form of a word that a glossary lists."""

from dataclasses import dataclass
from functools import lru_cache

from glossbase.lang import language
from glossbase.lang.morphology import is_verb, is_word, lemmatize, stemmer
from glossbase.lang.text import fold
from glossbase.lang.word_forms import Keys, listed_keys, readings, verb_stem, word_key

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
    verb: str | None  # of a verb: what is left without its ending
    is_known: bool  # to the language's dictionary
    varies: bool  # all words with its stem are forms of it, as with an adjective or a verb
    beginnings: frozenset[str]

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
        if self.verb and self._has_verb_form(
            token, key.removeprefix(rules.negation) if key[0] != self.key[0] else key, self.verb
        ):
            return True
        if loosely and self.verb and len(key) >= _SURE_STEM and self.verb.startswith(key):
            return True
        return self._shares_stem(token, key, loosely)

    def _has_verb_form(self, token: str, key: str, verb: str) -> bool:
        """Its verbal noun and its other aspect count; another verb that begins alike does not: comprar, comprobar."""
        if not key.startswith(verb) or len(key) - len(verb) > _LONGEST_ENDING:
            return False
        if not is_word(token, self.lang):
            return len(verb) >= _SURE_STEM or len(key) - len(verb) <= _ENDING + 1
        lemma = lemmatize(token, self.lang)
        if is_verb(lemma, self.lang):
            return verb_stem(lemma, self.lang) == verb
        return len(verb) > _SURE_STEM or len(key) - len(verb) <= _ENDING

    def _shares_stem(self, token: str, key: str, loosely: bool) -> bool:
        are_known, stem = self.is_known and is_word(token, self.lang), stemmer(self.lang)
        if not stem:  # a guess, then: they differ in a short ending
            shared = max(len(self.key) - 1, len(key) - _ENDING, BEGINNING + 1)
            return (self.varies or not are_known) and len(key) >= shared and key[:shared] == self.key[:shared]
        if stem(key) != self.stem:
            return False
        if self.varies or loosely:
            return True
        if abs(len(key) - len(self.key)) <= 2 and is_verb(lemmatize(token, self.lang), self.lang):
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
    """`pos` is the entry's, or that of its term in the source."""
    key, stem = word_key(word, lang), stemmer(lang)
    if language(lang).capital_nouns and word[0].isupper() and not is_verb(word.lower(), lang) and pos == "VERB":
        pos = "NOUN"
    verb = verb_stem(word, lang, is_sure=True) if pos == "VERB" or is_verb(word, lang) else None
    keys = listed_keys(word, lang, is_inflected=pos in ("VERB", "ADJ"))
    beginnings = frozenset(text[:BEGINNING] for text in (*keys, verb) if text)
    varies = pos in ("VERB", "ADJ") or bool(verb)
    return ListedWord(lang, key, keys, stem and stem(key), verb, is_word(word, lang), varies, beginnings)
