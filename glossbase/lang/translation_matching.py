"""Where a term's translation stands in a translated text, however it is inflected or joined."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from glossbase.lang import language
from glossbase.lang.compound_parts import holds_part, holds_piece
from glossbase.lang.listed_words import BEGINNING, ListedWord, listed_word
from glossbase.lang.morphology import is_verb, is_word, lemmatize
from glossbase.lang.placeholders import is_code
from glossbase.lang.text import fold, plain
from glossbase.lang.word_forms import PIECES, bare_forms, readings, term_words, verb_stem, word_key

Span = tuple[int, ...]  # the indexes of the tokens

_GAP = 2  # tokens that may stand between a phrase's words
_CLAUSE = 25  # and between a verb's
_WITHOUT_UMLAUTS = str.maketrans("äöü", "aou")
_STOPS = frozenset(".!?;。！？")
_PAUSES = _STOPS | frozenset(",:()–—")


class _Wording(NamedTuple):
    """One way to have a translation."""

    words: tuple[str, ...]
    whole: ListedWord  # as one word
    content: tuple[str, ...]  # of a phrase: its words but for articles and the like


@lru_cache(200_000)
def _wordings(translation: str, lang: str, pos: str | None) -> list[_Wording]:
    """As listed; and without a verb that only makes a verb of the rest."""
    rules, spellings, wordings = language(lang), [translation], []
    for verb in rules.light_verbs:
        apart = "" if rules.word_breaks or rules.analyser else " "
        bare = [translation.removesuffix(apart + verb), translation.removeprefix(verb + apart)]
        spellings += [text for text in bare[: 1 + (not rules.analyser)] if len(text.strip()) > 1]
    for text in dict.fromkeys(spellings):
        if words := tuple(word for word in term_words(text, lang) if word not in ("...", "…", ",")):
            content = tuple(word for word in words if fold(word) not in (*rules.of_words, *rules.articles)) or words
            whole = listed_word("".join(words), lang, None if words[1:] else pos)
            wordings.append(_Wording(words, whole, content if words[1:] else ()))
            if pos == "VERB" and rules.word_breaks and not rules.analyser and len(text) == 4 and not words[1:]:
                wordings.append(_Wording(words, whole, (text[:2], text[2:])))  # 身份验证 as 验证身份
    return wordings


@lru_cache(200_000)
def _spellings(token: str, lang: str) -> str:
    """Enough of a token's spellings, each after a space, to have the beginning of any word that it may be, or hold."""
    rules, key = language(lang), word_key(token, lang)
    if not token.isalpha() or rules.analyser or PIECES.search(token) or bare_forms(token, lang)[1:]:
        pieces = () if is_code(token) else {token, *filter(None, PIECES.split(plain(token)))}
        texts = {text for piece in pieces for text in readings(piece, lang)}
    elif is_word(token, lang):  # all of its readings are dearer by far
        lemmas = {lemmatize(token, lang), lemmatize(token.lower(), lang)}
        lemmas |= {lemmatize(lemma, lang) for lemma in lemmas if lemma != token and lemma.islower()}
        texts = {key, *[word_key(lemma, lang) for lemma in lemmas]}
    else:
        texts = {key, key.translate(_WITHOUT_UMLAUTS)}
    if rules.negation or rules.loose_affixes:
        texts.add(re.sub(rules.loose_affixes or f"^{rules.negation}", "", key))
    return f" {' '.join(texts)}\n"


@lru_cache(200_000)
def _is_or_has(token: str, word: ListedWord, loosely: bool) -> bool:
    return word.has_form(token, loosely=loosely) or holds_piece(token, word)


class Translation:
    """A translated text, indexed so that a search takes no longer for the text being long."""

    def __init__(self, tokens: Sequence[str], lang: str) -> None:
        self.tokens, self.lang, self.rules = tokens, lang, language(lang)
        self._places: defaultdict[str, list[int]] = defaultdict(list)  # by token
        for place, token in enumerate(tokens):
            self._places[token].append(place)
        self._words = list(self._places)
        spellings = [_spellings(token, lang) for token in self._words]
        self._spellings, self._ends = "".join(spellings), list(accumulate(map(len, spellings)))

    def uses(self, translation: str, pos: str | None = None, *, loosely: bool = False) -> list[Span]:
        """In the text's order, none overlapping. `loosely`, a word of the same family will do."""
        found = list[Span]()
        for wording in _wordings(translation, self.lang, pos):
            if self._may_have(wording):
                found += self._uses(wording, pos, loosely)
        if len(found) < 2:
            return found
        taken, spans = set[int](), []
        for span in sorted(found, key=len, reverse=True):
            if taken.isdisjoint(span):
                taken.update(span)
                spans.append(span)
        return sorted(spans)

    def compounds(self, translation: str) -> list[Span]:
        """The longer words that it is part of, and that may stand for other concepts."""
        words = [wording.whole for wording in _wordings(translation, self.lang, None)]
        tokens = {token for word in words for token in self._holding(word.cores) if holds_part(token, word)}
        return sorted((place,) for token in tokens for place in self._places[token])

    def separated_verb(self, place: int) -> tuple[str, int] | None:
        """If the token is a verb whose particle ends its clause: the lemma of both, and the particle's place."""
        token = self.tokens[place]
        if not self.rules.separates_verbs or (place and not token.islower()):
            return None
        verb, last = lemmatize(token.lower(), self.lang), self._clause_end(place) - 1
        whole = self.tokens[last] + verb
        if last > place and whole.islower() and is_verb(verb, self.lang) and lemmatize(whole, self.lang) == whole:
            return (whole, last) if is_word(whole, self.lang) else None
        return None

    def _may_have(self, wording: _Wording) -> bool:
        """A quick test, which most translations that the text lacks fail."""
        if wording.content or self.rules.verb_root or self.rules.word_breaks:
            return True
        for text in wording.whole.beginnings:
            if text in self._spellings or text[1:3] in self._by_key or text[1:2] in self._by_key:
                return True
        return False

    def _uses(self, wording: _Wording, pos: str | None, loosely: bool) -> list[Span]:
        words, whole, content = wording
        spans: list[Span] = [(place,) for place in self._word_places(whole, loosely)]
        spans += self._written_apart(whole)
        if self.rules.word_breaks and not self.rules.analyser:
            spans += self._cut_wrongly("".join(words))
        if not content:
            return [*spans, *self._with_particle(whole)] if self.rules.separates_verbs and whole.verb else spans
        if loosely and pos == "VERB":  # its state may go without the verb: käytössä, of ottaa käyttöön
            spans += [(place,) for place in self._word_places(listed_word(max(content, key=len), self.lang, "ADJ"))]
        return [*spans, *self._phrases(content, pos)]

    def _holding(self, beginnings: frozenset[str]) -> set[str]:
        """The tokens that have one of these texts in one of their readings."""
        tokens = set()
        for text in beginnings:
            at = self._spellings.find(text)
            while at >= 0:
                tokens.add(self._words[number := bisect_right(self._ends, at)])
                at = self._spellings.find(text, self._ends[number])
        return tokens

    def _word_places(self, word: ListedWord, loosely: bool = False, *, in_compounds: bool = False) -> list[int]:
        tokens = self._holding(word.beginnings)
        if word.verb and self.rules.verb_root:
            tokens.update(self._by_root.get(self.rules.verb_root(word.verb), ()))
        tokens = {token for token in tokens if _is_or_has(token, word, loosely)}
        if in_compounds and (len(word.key) > BEGINNING or not self.rules.compounds):
            tokens.update(token for token in self._holding(word.cores) if holds_part(token, word))
        places = [place for token in tokens for place in self._places[token]]
        if word.verb and (self.rules.separates_verbs or self.rules.sure_particles):
            return [place for place in places if not self._is_other_verb(place, word)]
        if self.rules.word_breaks:  # its opposite: 非表示
            return [place for place in places if not place or self.tokens[place - 1] not in self.rules.prefixes]
        return places

    @cached_property
    def _by_root(self) -> dict[str, list[str]]:
        by_root, root = defaultdict[str, list[str]](list), self.rules.verb_root or str
        for token in self._words:
            for key in readings(token, self.lang):
                by_root[root(key)].append(token)
        return {root: tokens for root, tokens in by_root.items() if len(root) > 1}

    def _is_other_verb(self, place: int, word: ListedWord) -> bool:
        """Whether a particle at its clause's end makes another verb of it: Sperren Sie die Tür auf."""
        if not self.rules.separates_verbs:
            return any(token in self.rules.sure_particles for token in self.tokens[place + 1 : place + 2])
        particle = self._last_particle(place)
        return bool(particle) and any(is_word(particle + key, self.lang) for key in word.keys)

    def _last_particle(self, place: int) -> str:
        """The one that ends the clause of the verb at this place, if any."""
        last = self._clause_end(place) - 1
        return self.tokens[last] if last > place and self.tokens[last] in self.rules.prefixes else ""

    def _clause_end(self, place: int) -> int:
        later = range(place + 1, min(place + _CLAUSE, len(self.tokens)))
        ends = (n for n in later if self.tokens[n] in _PAUSES or self.tokens[n] in self.rules.conjunctions[:2])
        return next(ends, later.stop)

    def _written_apart(self, word: ListedWord) -> Iterator[Span]:
        """A word as several tokens, or with an end that it shares: Ein- und Ausgang."""
        for key in word.keys:
            for size in (size for size in range(1, len(key)) if key[:size] in self._by_key):
                for token in self._by_key[key[:size]]:
                    goes_on = self._sharing_end if token.endswith("-") else self._continued
                    yield from (span for place in self._places[token] for span in goes_on(place, key[size:]))

    @cached_property
    def _by_key(self) -> dict[str, list[str]]:
        by_key = defaultdict[str, list[str]](list)
        for token in self._words:
            by_key[word_key(token, self.lang)].append(token)
        return by_key

    def _continued(self, start: int, rest: str) -> Iterator[Span]:
        for place in range(start + 1, len(self.tokens)):
            if rest in readings(self.tokens[place], self.lang):
                yield tuple(range(start, place + 1))
            if not rest.startswith(key := word_key(self.tokens[place], self.lang)) or not (rest := rest[len(key) :]):
                return

    def _sharing_end(self, start: int, end: str) -> Iterator[Span]:
        for place in range(start + 1, min(start + 6, len(self.tokens))):
            if any(key.endswith(end) for key in readings(self.tokens[place], self.lang)):
                yield start, place
                return

    def _cut_wrongly(self, text: str) -> Iterator[Span]:
        """Word breaks err, and three characters in a row are seldom there by chance. Two may be: 使用|户外."""
        whole, starts = self._unspaced
        for found in re.finditer(re.escape(fold(text)), whole) if len(text) > 2 else ():
            span = tuple(range(bisect_right(starts, found.start()) - 1, bisect_left(starts, found.end())))
            has_whole_token = any(found.start() <= starts[n] and starts[n + 1] <= found.end() for n in span)
            if span[1:] and has_whole_token:
                yield span

    @cached_property
    def _unspaced(self) -> tuple[str, list[int]]:
        keys = list(map(fold, self.tokens))
        return "".join(keys), [0, *accumulate(map(len, keys))]

    def _with_particle(self, word: ListedWord) -> Iterator[Span]:
        """A verb whose particle stands apart: Schalten Sie die Pumpe aus."""
        for key in word.keys:
            for size in range(2, len(key) - BEGINNING):
                if not (particles := self._places.get(key[:size])):
                    continue
                forms = self._holding(frozenset([key[size:]]))
                for token in (token for token in forms if key[size:] in readings(token.lower(), self.lang)):
                    for place in self._places[token]:
                        later = particles[bisect_right(particles, place) : bisect_left(particles, place + 2 * _CLAUSE)]
                        is_free = self._last_particle(place) in ("", key[:size])  # aus may be a preposition
                        if later and is_free and _STOPS.isdisjoint(self.tokens[place : later[0]]):
                            yield place, later[0]

    def _phrases(self, words: Sequence[str], pos: str | None) -> Iterator[Span]:
        """A phrase's words in their order, with small gaps; a verb's anywhere in its sentence."""
        places = []
        for word in words:
            is_verb = pos == "VERB" and verb_stem(word, self.lang)
            listed = listed_word(word, self.lang, "VERB" if is_verb else "ADJ")
            own = self._word_places(listed, in_compounds=True)
            if self.rules.inflects_last and pos != "VERB" and not word.endswith(self.rules.other_endings):
                own = [place for place in own if not self.tokens[place].endswith(self.rules.other_endings)]  # heating
            places.append(sorted(own))
            if not places[-1]:
                return
        is_verbal = pos == "VERB" or (self.rules.separates_verbs and verb_stem(words[-1], self.lang))
        for start in places[0]:
            span = [start]
            for word, own in zip(words[1:], places[1:], strict=True):
                reach = _CLAUSE if is_verbal else 1 + _GAP + 2 * (len(word) < 5 or word in self.rules.prepositions)
                least = span[-1] - reach if is_verbal or self.rules.has_cases else span[-1]
                near = own[bisect_left(own, least) : bisect_right(own, span[-1] + reach)]
                if not (free := [place for place in near if place not in span]):
                    break
                span.append(min(free, key=lambda place: abs(place - span[-1] - 0.4)))
            else:
                if _STOPS.isdisjoint(set(self.tokens[min(span) : max(span)]) - set(words)):
                    yield tuple(sorted(span))
