"""Where a glossary's terms stand in a source passage."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

from glossbase.lang import language
from glossbase.lang.morphology import is_word, regular_bases
from glossbase.lang.passage import Passage
from glossbase.lang.placeholders import is_code
from glossbase.lang.text import fold
from glossbase.lang.translation_matching import Span
from glossbase.lang.word_forms import PIECES, Keys, listed_keys, readings, term_words, word_key
from glossbase.lang.word_roles import (
    begins_noun_term,
    is_gerund_noun,
    is_only_noun,
    is_other_verb,
    may_be,
    starts_clause,
)

_JOINED = 6  # tokens that one listed word may be, in a language whose word breaks vary
_ENDING = 3  # letters by which two forms of a word may differ


class ListedTerm(NamedTuple):
    text: str
    pos: str | None = None
    case_sensitive: bool = False
    guessed: bool = False  # its part of speech, which then does not rule out a token that is spelt just as listed
    is_name: bool = False  # or a key, plainly so, though its entry does not say that case counts

    @property
    def is_cased(self) -> bool:
        """Case always counts in a short abbreviation."""
        return self.case_sensitive or self.is_name or (self.text.isupper() and len(self.text) < 5)


@dataclass
class Rule:
    """What is said of a term."""

    allowed: list[str] = field(default_factory=list)
    forbidden: list[str] = field(default_factory=list)

    def add(self, translation: str, forbidden: bool) -> None:
        (self.forbidden if forbidden else self.allowed).append(translation)


Matches = dict[Span, list[ListedTerm]]  # in the text's order
_Phrase = tuple[tuple[str, ...], ListedTerm]  # a term with its words


class TermMatcher:
    def __init__(self, rules: Mapping[ListedTerm, Rule], lang: str) -> None:
        self.rules, self.lang = rules, lang
        self._breaks_vary = language(lang).word_breaks or language(lang).spaces_vary
        self._by_word = defaultdict[str, list[ListedTerm]](list)
        self._by_first_word = defaultdict[str, list[_Phrase]](list)
        self._by_two_words: dict[str, dict[str, list[_Phrase]]] = {}  # filled for the first words that texts have
        self._keys_of: dict[tuple[str, str, bool], Keys] = {}
        for term in rules:
            words = term_words(term.text, lang)
            for key in self._listed_keys("".join(words)) if words else ():
                self._by_word[key].append(term)
            # As listed, and with its hyphens as spaces.
            for spelling in {words, tuple(" ".join(words).replace("-", " ").split())}:
                for key in self._first_keys(spelling[0]) if spelling[1:] else ():
                    self._by_first_word[key].append((spelling, term))

    def _listed_keys(self, word: str) -> Keys:
        """Where nouns have no cases, a listed word is not lemmatised: goods is not good."""
        rules = language(self.lang)
        inflects = rules.has_cases or rules.without_clitics or rules.word_breaks
        return listed_keys(word, self.lang) if inflects else frozenset([word_key(word, self.lang)])

    def _first_keys(self, word: str) -> Iterable[str]:
        """Where only a phrase's last word inflects, the dictionary need not be asked about its first."""
        if language(self.lang).inflects_last:
            return {word_key(text, self.lang) for text in (word, *regular_bases(fold(word), self.lang)) if text}
        return readings(word, self.lang)

    def _phrases_after(self, key: str) -> dict[str, list[_Phrase]]:
        """Those that begin with this word, by their second."""
        if key not in self._by_two_words:
            self._by_two_words[key] = by_second = defaultdict[str, list[_Phrase]](list)
            for phrase in self._by_first_word[key]:
                for second in readings(phrase[0][1], self.lang):
                    by_second[second].append(phrase)
        return self._by_two_words[key]

    def matches(self, passage: Passage, *, inside_words: bool = True) -> Matches:
        """Also those that overlap.

        With `inside_words`, a term may be a piece of a word that is none itself: trigger-based.
        """
        keys = [self._keys(*word, inside_words) for word in zip(passage.tokens, passage.lemmas, strict=True)]
        by_span: defaultdict[Span, dict[ListedTerm, None]] = defaultdict(dict)
        for span, term in chain(self._words(passage, keys), self._phrases(keys)):
            if term not in by_span.get(span, ()) and self._is_meant(term, passage, span):
                by_span[span][term] = None
        return {span: self._nearest(terms, passage, span) for span, terms in sorted(by_span.items())}

    def _nearest(self, terms: Collection[ListedTerm], passage: Passage, span: Span) -> list[ListedTerm]:
        """Where a term is written just as listed, no other counts; but a mere ban on "pumps" does not hide "pump"."""
        if len(terms) == 1:
            return list(terms)
        written = fold(" ".join(passage.tokens[place] for place in span))
        as_listed = [term for term in terms if fold(term.text) == written]
        as_listed = [term for term in as_listed if term.is_cased and span[0]] or as_listed
        if any(term.is_cased or self.rules[term].allowed for term in as_listed):
            return as_listed
        return as_listed + sorted((term for term in terms if term not in as_listed), key=lambda term: term.text)

    def allowed(self, term: ListedTerm, nearest: ListedTerm) -> list[str]:
        """A term's translations, but for those that another and nearer term of the same tokens forbids."""
        if fold(term.text) == fold(nearest.text):
            return self.rules[term].allowed
        banned = set(map(fold, self.rules[nearest].forbidden))
        return [text for text in self.rules[term].allowed if fold(text) not in banned]

    def _keys(self, token: str, lemma: str, inside_words: bool) -> Keys:
        if (keys := self._keys_of.get((token, lemma, inside_words))) is None:
            keys, pieces = readings(token, self.lang) | {lemma}, PIECES.split(token)
            is_listed = any(key in self._by_word or key in self._by_first_word for key in keys)
            if inside_words and pieces[1:] and not is_listed and not is_code(token) and "/" not in token:
                keys = keys.union(*(readings(piece, self.lang) for piece in pieces if piece))
            self._keys_of[token, lemma, inside_words] = keys
        return keys

    def _words(self, passage: Passage, keys: list[Keys]) -> Iterator[tuple[Span, ListedTerm]]:
        """The terms that one token is; or a verb with its particle, or a word that is cut in several."""
        by_word = self._by_word
        for start, own in enumerate(keys):
            for key in own:
                if key in by_word:
                    yield from (((start,), term) for term in by_word[key])
            if passage.pos[start] in ("VERB", "AUX") and (particle := passage.particle(start)):
                joined = word_key(passage.with_particle(start, particle), self.lang)
                yield from (((start, particle), term) for term in by_word.get(joined, ()))
            before = ""
            for end in range(start + 1, min(start + _JOINED, len(keys))) if self._breaks_vary else ():
                before += word_key(passage.tokens[end - 1], self.lang)
                terms = (term for key in keys[end] for term in by_word.get(before + key, ()))
                yield from ((tuple(range(start, end + 1)), term) for term in terms)

    def _phrases(self, keys: list[Keys]) -> Iterator[tuple[Span, ListedTerm]]:
        for start, (firsts, seconds) in enumerate(pairwise(keys)):
            for first in firsts:
                if first not in self._by_first_word:
                    continue
                by_second = self._phrases_after(first)
                for words, term in (
                    phrase for second in seconds if second in by_second for phrase in by_second[second]
                ):
                    rest = zip(words[2:], keys[start + 2 : start + len(words)], strict=False)
                    if start + len(words) <= len(keys) and all(readings(word, self.lang) & own for word, own in rest):
                        yield tuple(range(start, start + len(words))), term

    def _is_meant(self, term: ListedTerm, passage: Passage, span: Span) -> bool:
        """Not "it" for IT, the adjective "light" for the noun, nor the noun "building" for build."""
        tokens = [passage.tokens[place] for place in span]
        if term.is_cased and not has_case_of(term.text, tokens, starts=starts_clause(passage, span[0])):
            return False
        if span[1:] and term.pos == "NOUN" and not term.text.endswith(tokens[-1][-_ENDING:].lower()):
            return not self._is_derived(term, passage, span[-1])
        if span[1:] or not passage.pos[span[0]] or (passage.settled != span[0] and not self._is_known(tokens[0])):
            return True  # a tagger only guesses at a word that no list has
        [place], token = span, tokens[0]
        if term.is_name:
            return self._is_name(term, passage, place)
        key = word_key(term.text, self.lang)
        if key != word_key(token, self.lang):
            if term.pos == "VERB" and "-" in token and key != passage.lemmas[place]:  # sign-in
                return False
            if self._is_derived(term, passage, place):
                return False
        if term.pos in (None, "VERB") and fold(token) != fold(term.text) and is_gerund_noun(passage, place):
            return False
        if term.pos in (None, "VERB") and key in readings(token, self.lang) and is_other_verb(passage, place):
            return place == passage.settled
        return (term.guessed and fold(token) == fold(term.text)) or may_be(passage, place, term.pos)

    def _is_derived(self, term: ListedTerm, passage: Passage, place: int) -> bool:
        """Whether the token's ending makes another word of the term: building of build, banking of bank."""
        rules, token = language(self.lang), passage.tokens[place]
        if not (rules.gerund_tag and token.endswith(rules.other_endings) and token.isalpha()):
            return False
        if term.pos == "NOUN" and not term.guessed:
            return True
        if word_key(term.text, self.lang) == passage.lemmas[place] or term_words(term.text, self.lang)[1:]:
            return False
        if begins_noun_term(passage, place):
            return True
        return (term.pos == "NOUN" and not starts_clause(passage, place)) or is_only_noun(passage, place)

    def _is_known(self, token: str) -> bool:
        return all(is_word(piece, self.lang) for piece in token.split("-"))

    def _is_name(self, term: ListedTerm, passage: Passage, place: int) -> bool:
        """A name that is an ordinary word too has no plural, and a sentence's capital does not show it: Word count."""
        token = passage.tokens[place]
        if not term.text.istitle() or not is_word(fold(term.text), self.lang):
            return True
        is_modifier = starts_clause(passage, place) and passage.pos[place + 1 : place + 2] == ["NOUN"]
        return (token == term.text or language(self.lang).has_cases or "-" in token) and not is_modifier


def with_names(rules: Mapping[ListedTerm, Rule], target: str, *, whole: bool) -> dict[ListedTerm, Rule]:
    """Marks the terms that are plainly names or keys: GitHub, SHIFT, and Word where it stays Word.

    A capital shows nothing in a glossary that gives all its terms one. Only a `whole` glossary tells whether it does.
    """
    translated = [term.text for term, rule in rules.items() if rule.allowed and term.text not in rule.allowed]
    is_shouted = len(translated) > 3 and sum(map(str.isupper, translated)) > 0.8 * len(translated)
    capitals = [text[0].isupper() for text in translated if not text.isupper()]
    is_capitalised = not whole or 2 * sum(capitals) > len(capitals)

    def is_name(term: ListedTerm, rule: Rule) -> bool:
        if term.text.islower() or term.case_sensitive:
            return False
        if term.text.isupper():
            return whole and not is_shouted
        if has_inner_capital(term.text):
            return " " not in term.text or rule.allowed == [term.text]
        is_kept = term.text[0].isupper() and rule.allowed == [term.text]
        return is_kept and not (is_capitalised and all(is_word(word, target) for word in term.text.split()))

    return {term._replace(is_name=True) if is_name(term, rule) else term: rule for term, rule in rules.items()}


def has_inner_capital(text: str) -> bool:
    return any(one.islower() and other.isupper() for one, other in pairwise(text))


def longest_matches(matches: Matches) -> Matches:
    """Of terms that overlap, the longest."""
    taken, longest = set[int](), []
    for span in sorted(matches, key=len, reverse=True):
        if taken.isdisjoint(span):
            taken.update(span)
            longest.append(span)
    return {span: matches[span] for span in sorted(longest)}


def beginnings(passage: Passage, places: Iterable[int]) -> list[str]:
    """How the folded words of any term that matches these tokens begin. A store finds such terms by its index."""
    variable = [re.sub(r"\\\d", "", spelling) for _, spelling in language(passage.lang).respellings]
    starts = set()
    for place in places:
        token = passage.tokens[place]
        joined = passage.with_particle(place, particle) if (particle := passage.particle(place)) else ""
        words = {
            fold(token),
            fold(token).partition("-")[0],
            passage.lemmas[place],
            joined,
            *readings(token, passage.lang),
        }
        for word in filter(None, words.union(*(respelt(word, passage.lang) for word in words))):
            ends = [len(word) - _ENDING * word.isalpha(), *(word.find(text, _ENDING) for text in variable)]
            start = word[: max(min((end for end in ends if end >= 0), default=0), _ENDING)]
            starts.add(start)
            starts.update(start[:cut] + gap + start[cut] for cut in range(1, len(start)) for gap in " -")  # wind farm
    return sorted(start for start in starts if not any(start[:size] in starts for size in range(1, len(start))))


def respelt(text: str, lang: str) -> set[str]:
    """With each of the language's plain changes of spelling made throughout, both ways: Fuß and Fuss."""
    return {text.replace(old, new) for old, new in _plain_changes(lang)}


@cache
def _plain_changes(lang: str) -> list[tuple[str, str]]:
    """The respellings that are letters alone once their look-arounds are gone."""
    changes = [(re.sub(r"\(\?.*?\)", "", pattern), spelling) for pattern, spelling in language(lang).respellings]
    return [change for old, new in changes if (old + new).isalpha() for change in ((old, new), (new, old))]


def has_case_of(term: str, tokens: Sequence[str], *, starts: bool) -> bool:
    """As far as their letters agree. A sentence that `starts` with a term may give it a capital."""
    listed, written = (re.sub("[ -]", "", text) for text in (term, "".join(tokens)))
    if (inside := written.lower().find(listed.lower())) > 0:  # a compound's later part may have lost its capital
        return written[inside + 1 :].startswith(listed[1:])
    if starts and written[:1].isupper():
        listed = listed[:1].upper() + listed[1:]
    return all(ours == theirs for ours, theirs in zip(listed, written, strict=False) if fold(ours) == fold(theirs))
