"""Evidence from a term's parts: how far the parts of a target term are their translations."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from glossbase.lang import language
from glossbase.lang.compounds import joining_forms, splits, words_head_last
from glossbase.lang.morphology import lemmatize
from glossbase.lang.text import fold
from glossbase.train.lexicon.terms import Side

Options = dict[str, float]  # a part's translations, the best weighing 1

_SHORTEST = 3
_SAME_SPELLING = 0.7


class Matches(NamedTuple):
    """Source term x target term."""

    whole: Any  # every part is translated, and nothing is left over
    head: Any
    modifier: Any
    bare: Any  # the target is the translation of some of the parts alone
    pieces: dict[tuple[int, int], tuple[str, ...]]  # of the whole ones


class Parts:
    """The seed's translations of single words, and those that its phrases show: Nenn- for rated."""

    def __init__(self, pairs: Iterable[tuple[str, str, float]], langs: tuple[str, str], words: Container[str]) -> None:
        """Only the phrases with one of these `words` are read."""
        self.langs, self.rules = langs, language(langs[1])
        self.listed: defaultdict[str, Options] = defaultdict(dict)
        self.phrases: defaultdict[str, list[tuple[bool, str, str]]] = defaultdict(list)  # is it the head, and with what
        self.options, self._shapes = cache(self._options), cache(self._with_links)
        for source, target, weight in pairs:
            own = source.split()
            if len(own) > 3 or (own[1:] and own[0] not in words and own[-1] not in words):
                continue
            spelt = target if target.isalpha() else "".join(words_head_last(target.strip("…-. "), langs[1]))
            if len(own := words_head_last(source, langs[0]) if own[1:] else own) == 1 and len(spelt) > 1:
                self.listed[source][spelt] = self.listed[source].get(spelt, 0) + weight
            elif len(own) == 2:
                self.phrases[own[0]].append((False, own[1], spelt))
                self.phrases[own[1]].append((True, own[0], spelt))

    def _shown(self, word: str) -> Iterator[tuple[str, str]]:
        """What is left of a phrase's translation without that of its other word; and that word."""
        for is_head, other, spelt in self.phrases.get(word, ()):
            for known in self.listed.get(other, ()):
                if len(known) >= _SHORTEST and len(spelt) - len(known) >= _SHORTEST:
                    if is_head and spelt.startswith(known):
                        yield from ((spelt[len(known) :].removeprefix(link), other) for link in ("", *self.rules.links))
                    elif not is_head and spelt.endswith(known):
                        yield spelt[: -len(known)], other

    def _options(self, word: str) -> Options:
        found = {word: _SAME_SPELLING}
        for key in {word, fold(lemmatize(word, self.langs[0]))}:
            own = self.listed.get(key, {})
            best = max(own.values(), default=1)
            for target, weight in own.items():
                found[target] = max(found.get(target, 0), (weight / best) ** 0.3)
            for target, partners in Counter(target for target, _ in set(self._shown(key))).items():
                found[target] = max(found.get(target, 0), partners / (partners + 2))
        return found

    def _with_links(self, word: str) -> Options:
        """Its translations as they may stand first in a compound."""
        found: Options = {}
        for text, weight in sorted(self.options(word).items(), key=lambda option: option[1]):
            found |= dict.fromkeys(joining_forms(text, self.langs[1]), weight)
        return found

    def of(self, text: str) -> list[str]:
        words = words_head_last(text, self.langs[0])
        return words if words[1:] else next(iter(splits(text, self.langs[0], self.listed.__contains__)), [])

    def _cover(self, text: str, modifiers: Sequence[str]) -> tuple[float, tuple[str, ...]]:
        first = self._shapes(modifiers[0])
        if len(modifiers) == 1:
            return first.get(text, 0), (text,)
        cuts = [
            (cut, *self._cover(text[cut:], modifiers[1:])) for cut in range(2, len(text) - 1) if text[:cut] in first
        ]
        return max(((first[text[:cut]] * rest, (text[:cut], *pieces)) for cut, rest, pieces in cuts), default=(0, ()))

    def matches(self, source: Side, target: Side) -> Matches:
        spelt = ["".join(words_head_last(term.key, target.lang)) for term in target.terms]
        ending: defaultdict[str, list[int]] = defaultdict(list)
        beginning: defaultdict[str, list[int]] = defaultdict(list)
        for number, text in enumerate(spelt):
            for cut in range(len(text) - _SHORTEST + 1):
                ending[text[cut:]].append(number)
                beginning[text[: len(text) - cut]].append(number)

        @cache
        def places(word: str, last: bool) -> list[tuple[int, str, float]]:
            """The target terms that end or begin with one of its translations, each with the rest of it."""
            return [
                (column, spelt[column][: -len(text)] if last else spelt[column][len(text) :], weight)
                for text, weight in sorted(self.options(word).items(), key=lambda option: option[1])
                for column in (ending if last else beginning).get(text, ())
            ]

        empty = sparse.lil_matrix((len(source.terms), len(spelt)), dtype=np.float32)
        found = Matches(empty, empty.copy(), empty.copy(), empty.copy(), {})
        for row, term in enumerate(source.terms):
            if not (words := self.of(fold(term.text))):
                continue
            *modifiers, head = words
            firsts = sorted((place for word in modifiers for place in places(word, False)), key=lambda place: place[2])
            whole: dict[int, float] = {}
            bare = {column: weight / 2 for column, rest, weight in firsts if not rest}
            for column, rest, weight in places(head, True):
                covered, pieces = self._cover(rest, modifiers) if rest else (0, ())
                if (score := (weight * covered) ** (1 / len(words))) > whole.get(column, 0):
                    whole[column], found.pieces[row, column] = score, (*pieces, spelt[column][len(rest) :])
                elif not rest or (modifiers[1:] and any(rest in self._shapes(word) for word in modifiers)):
                    bare[column] = weight
            heads, starts = ({column: weight for column, _, weight in own} for own in (places(head, True), firsts))
            for matrix, cells in zip(found[:4], (whole, heads, starts, bare), strict=True):
                matrix.rows[row], matrix.data[row] = sorted(cells), [cells[column] for column in sorted(cells)]
        return found
