"""Where a glossary's terms stand in a source passage, and where their translations stand in a target."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

from glossbase.lang import language
from glossbase.lang.morphology import is_word, lemmatize
from glossbase.lang.passage import Passage
from glossbase.lang.text import fold
from glossbase.lang.word_forms import has_regular_ending, holds_part, readings, term_words, word_key

Span = tuple[int, ...]  # the indexes of the tokens
Keys = frozenset[str]

_GAP = 2  # tokens that may stand between a translation's words
_ENDING = 3  # letters by which two forms of a word may differ
_LEAST_ODDS = 0.02  # of a term's part of speech. They are low, so that a tagger's slip does not silence a glossary
_PIECES = re.compile(r"-|(?<=[a-z])(?=[A-Z])")
_ALIKE = {"NOUN": {"NOUN"}, "PROPN": {"NOUN"}, "VERB": {"VERB"}, "ADJ": {"ADJ", "ADV"}, "ADV": {"ADJ", "ADV"}}


@dataclass(frozen=True)
class ListedTerm:
    text: str
    pos: str | None = None
    case_sensitive: bool = False
    guessed: bool = False  # its part of speech, which then does not rule out a token that is spelt just as listed

    @property
    def is_cased(self) -> bool:
        """Case always counts in a short abbreviation."""
        return self.case_sensitive or (self.text.isupper() and len(self.text) < 5)


@dataclass
class Rule:
    """What is said of a term."""

    allowed: list[str] = field(default_factory=list)
    forbidden: list[str] = field(default_factory=list)

    def add(self, translation: str, forbidden: bool) -> None:
        (self.forbidden if forbidden else self.allowed).append(translation)


Matches = dict[Span, list[ListedTerm]]  # in the text's order


class TermMatcher:
    def __init__(self, rules: Mapping[ListedTerm, Rule], lang: str) -> None:
        self.rules, self.lang = rules, lang
        self._by_first_word: defaultdict[str, list[tuple[list[Keys], ListedTerm]]] = defaultdict(list)
        for term in rules:
            for spelling in _spellings(term.text, lang):
                for key in spelling[0]:
                    self._by_first_word[key].append((spelling, term))

    def matches(self, passage: Passage, *, inside_words: bool = True) -> Matches:
        """Also those that overlap.

        With `inside_words`, a term may be a piece of a word that is none itself: trigger-based.
        """
        keys = [self._keys(passage, place, inside_words) for place in range(len(passage.tokens))]
        by_span: defaultdict[Span, dict[ListedTerm, None]] = defaultdict(dict)
        for start in range(len(keys)):
            for span, term in self._starting(passage, keys, start):
                if self._is_meant(term, passage, span):
                    by_span[span][term] = None
        return {span: self._nearest(terms, passage, span) for span, terms in sorted(by_span.items())}

    def _nearest(self, terms: Iterable[ListedTerm], passage: Passage, span: Span) -> list[ListedTerm]:
        """Where a term is written just as listed, no other counts; but a mere ban on "pumps" does not hide "pump"."""
        written = fold(" ".join(passage.tokens[place] for place in span))
        as_listed = [term for term in terms if fold(term.text) == written]
        as_listed = [term for term in as_listed if term.is_cased and span[0]] or as_listed
        if any(term.is_cased or self.rules[term].allowed for term in as_listed):
            return as_listed
        return as_listed + sorted((term for term in terms if term not in as_listed), key=lambda term: term.text)

    def allowed(self, term: ListedTerm, nearest: ListedTerm) -> list[str]:
        """A term's translations, but for those that another and nearer term of the same tokens forbids."""
        banned = set(map(fold, self.rules[nearest].forbidden)) if fold(term.text) != fold(nearest.text) else ()
        return [text for text in self.rules[term].allowed if fold(text) not in banned]

    def _keys(self, passage: Passage, place: int, inside_words: bool) -> Keys:
        token = passage.tokens[place]
        keys = readings(token, self.lang) | {passage.lemmas[place]}
        pieces = _PIECES.split(token)
        if inside_words and pieces[1:] and self._by_first_word.keys().isdisjoint(keys):
            keys = keys.union(*(readings(piece, self.lang) for piece in pieces if piece))
        return keys

    def _starting(self, passage: Passage, keys: list[Keys], start: int) -> Iterator[tuple[Span, ListedTerm]]:
        for key in keys[start]:
            for words, term in self._by_first_word.get(key, ()):
                following = keys[start : start + len(words)]
                if len(following) == len(words) and all(map(frozenset.intersection, words, following)):
                    yield tuple(range(start, start + len(words))), term
        if particle := passage.particle(start):
            joined = self._by_first_word.get(word_key(passage.with_particle(start, particle), self.lang), ())
            yield from (((start, particle), term) for words, term in joined if len(words) == 1)

    def _is_meant(self, term: ListedTerm, passage: Passage, span: Span) -> bool:
        """Not "it" for IT, the adjective "light" for the noun, nor the noun "building" for build."""
        tokens = [passage.tokens[place] for place in span]
        if term.is_cased and not has_case_of(term.text, tokens, starts=span[0] == 0):
            return False
        if span[1:] or not passage.pos[span[0]] or (passage.settled != span[0] and not is_word(tokens[0], self.lang)):
            return True  # a tagger only guesses at a word that no list has
        [place], token = span, tokens[0]
        as_listed = word_key(term.text, self.lang) in (word_key(token, self.lang), passage.lemmas[place])
        if not as_listed and not has_regular_ending(token, self.lang) and not language(self.lang).capital_nouns:
            is_other_noun = passage.classes(place, _LEAST_ODDS) == ["NOUN"] and token.isalpha() and token[1:].islower()
            if is_other_noun and len(term_words(term.text, self.lang)) == 1:
                return False
        wanted = _ALIKE.get(term.pos or "")
        if (
            not wanted
            or passage.pos[place] in wanted
            or "-" in token
            or (term.guessed and fold(token) == fold(term.text))
        ):
            return True
        return not wanted.isdisjoint(passage.classes(place, _LEAST_ODDS) or wanted)


def _spellings(term: str, lang: str) -> Iterator[list[Keys]]:
    """As listed, as one word, and with its hyphens as spaces. A single word is not lemmatised: goods is not good."""
    words = term_words(term, lang)
    for spelling in dict.fromkeys([words, ("".join(words),), tuple(" ".join(words).replace("-", " ").split())]):
        if spelling[1:]:
            yield [readings(word, lang) for word in spelling]
        elif any(spelling):
            yield [frozenset([word_key(spelling[0], lang)])]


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


@lru_cache(200_000)
def _translation_keys(word: str, lang: str) -> Keys:
    """A translation that is listed in the plural may stand in the singular."""
    lemma = lemmatize(word, lang)
    is_plural = lemma[0].isupper() == word[0].isupper() and has_regular_ending(word, lang)
    return frozenset(word_key(text, lang) for text in ([word, lemma] if is_plural else [word]))


def translation_spans(translation: str, tokens: Sequence[str], lang: str) -> Iterator[Span]:
    """Where a translation stands, however it is inflected or joined."""
    if not (words := term_words(translation, lang)):
        return
    whole = _translation_keys("".join(words), lang)
    for place, token in enumerate(tokens):
        if whole & readings(token, lang) or holds_part(token, whole, lang):
            yield (place,)
        elif words[1:] and (span := _phrase_from(place, words, tokens, lang)):
            yield span
        else:
            yield from ((place, other) for other in _other_halves(place, words, whole, tokens, lang))


def _phrase_from(start: int, words: Sequence[str], tokens: Sequence[str], lang: str) -> Span | None:
    """A phrase's content words in their order, with small gaps."""
    rules = language(lang)
    first, *others = [word for word in words if fold(word) not in (*rules.of_words, *rules.articles)] or words

    def fits(word: str, token: str) -> bool:
        return bool(readings(word, lang) & readings(token, lang)) or holds_part(
            token, _translation_keys(word, lang), lang
        )

    if not fits(first, tokens[start]):
        return None
    # A verb's words may stand anywhere: zur Verfügung stellen, stellt ... zur Verfügung.
    is_verbal = rules.joins_particles and words[-1].islower() and words[-1].endswith(rules.infinitive_ending)
    places = [start]
    for word in others:
        gap = _GAP + 2 * (word in rules.prepositions or len(word) < 5)
        reach = range(len(tokens)) if is_verbal else range(places[-1] + 1, min(places[-1] + 2 + gap, len(tokens)))
        if (place := next((place for place in reach if fits(word, tokens[place])), None)) is None:
            return None
        places.append(place)
    return tuple(sorted(places))


def _other_halves(start: int, words: Sequence[str], whole: Keys, tokens: Sequence[str], lang: str) -> list[int]:
    """Where the rest of a word stands that is written apart, shares its end (Ein- und Ausgang), or has a particle."""
    token, later = tokens[start], range(start + 1, len(tokens))
    begins = not words[1:] and later and fold(words[0]).startswith(fold(token))
    if begins and whole & readings(token + tokens[start + 1], lang):
        return [start + 1]
    if token.endswith("-") and any(key.startswith(fold(token[:-1])) for key in whole):
        end = min(whole, key=len)[len(token) - 1 :]
        return [place for place in later[:5] if end and any(key.endswith(end) for key in readings(tokens[place], lang))]
    if language(lang).joins_particles and not words[1:] and words[0][-1].islower():
        verbs = [key for key in readings(token.lower(), lang) if any(text.endswith(key) for text in whole)]
        return [place for verb in verbs for place in later if fold(tokens[place]) + verb in whole]
    return []
