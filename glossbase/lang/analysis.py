"""From tokens to words with their tags and lemmas: the one path for corpora, questions, documents and segments."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, pairwise
from typing import Protocol

import numpy as np

from glossbase.lang import language
from glossbase.lang.accelerators import unhidden
from glossbase.lang.lemmas import lemma_for, particle_verb
from glossbase.lang.morphology import lemmatize
from glossbase.lang.network import Numbers
from glossbase.lang.placeholders import is_code, stand_in
from glossbase.lang.tags import UNKNOWN, Word

Sentence = tuple[list[str], list[bool]]  # forms, and whether a space follows each

_LABELS = 1 << 16  # more than any tagger has


class Tagger(Protocol):
    def add(self, forms: Sequence[str]) -> None:
        """Number more forms, after those so far."""

    def __call__(self, tokens: Numbers, lengths: Numbers, spaces: Numbers) -> Numbers:
        """A label for each token of sentences that stand end to end, as the numbers of their forms."""

    def word(self, form: str, label: int) -> Word: ...


def spelt_out(forms: Sequence[str], tokens: Numbers, lengths: Numbers, spaces: Numbers) -> Iterator[Sentence]:
    for start, end in pairwise([0, *np.cumsum(lengths).tolist()]):
        yield [forms[token] for token in tokens[start:end].tolist()], spaces[start:end].tolist()


class SentenceTagger:
    """`tag` runs the model, here or on workers."""

    def __init__(self, tag: Callable[[Iterator[Sentence]], Iterable[list[Word]]]) -> None:
        self.tag, self.forms = tag, list[str]()
        self.labels: defaultdict[tuple[str | None, str | None], int] = defaultdict(count().__next__)
        self.lemmas: defaultdict[tuple[str, int], Counter[str | None]] = defaultdict(Counter)

    def add(self, forms: Sequence[str]) -> None:
        self.forms += forms

    def __call__(self, tokens: Numbers, lengths: Numbers, spaces: Numbers) -> Numbers:
        labels = []
        words = chain.from_iterable(self.tag(spelt_out(self.forms, tokens, lengths, spaces)))
        for token, word in zip(tokens.tolist(), words, strict=True):
            labels.append(self.labels[word.tag, word.pos])
            self.lemmas[self.forms[token], labels[-1]][word.lemma] += 1
        return np.array(labels, np.int32)

    def word(self, form: str, label: int) -> Word:
        return Word(form, self.lemmas[form, label].most_common(1)[0][0], *list(self.labels)[label])


def usual_case(form: str, lang: str) -> str:
    return form.capitalize() if lemmatize(form.lower(), lang)[:1].isupper() else form.lower()


def lacks_case(has_capitals: Numbers | bool, has_small: Numbers | bool, lang: str) -> Numbers:
    """Text in capitals, or German typed without any, is tagged in the dictionary's case, which taggers rely on."""
    return np.asarray(np.not_equal(has_capitals, has_small) & np.logical_or(has_capitals, language(lang).capital_nouns))


def _is_code(form: str, lang: str) -> bool:
    return len(form) > 1 and not form.isalnum() and is_code(unhidden(form, lang))


def as_read(form: str, lang: str) -> str:
    """What a tagger is shown."""
    return form if form.isalnum() else stand_in(form) if _is_code(form, lang) else unhidden(form, lang)


class Analyser:
    """Turns sentences of `types` into sentences of `words`, which grow as needed. A bare form is yet to be tagged.

    `form_counts` are the whole text's, and `known` has the lemmas that its forms got earlier, by form and tag.
    """

    def __init__(
        self,
        lang: str,
        types: Sequence[Word | str],
        tagger: Tagger | None,
        form_counts: Mapping[str, int] | None = None,
        known: Iterable[Word] = (),
    ) -> None:
        self.lang, self.rules, self.types, self.tagger = lang, language(lang), types, tagger
        self.form_counts, self.words = form_counts, list[Word]()
        self.known = {(word.form, word.tag): word.lemma for word in known if word.tag not in self.rules.joins_particles}
        self.forms = [as_read(word, lang) if isinstance(word, str) else word.form for word in types]
        self.bare = np.array([isinstance(word, str) for word in types], bool)
        self._capitals = np.array([form != form.lower() for form in self.forms], bool)
        self._small = np.array([any(map(str.islower, form)) for form in self.forms], bool)
        self._recased: dict[int, int] = {}  # a type's usual case, as a further form
        self._type_of = list(range(len(types)))  # of each form
        self._numbers: dict[int, int] = {}  # a word's, by its form's number and its label
        self._joined: dict[tuple[int, str], int] = {}
        self._tags = np.zeros(0, np.int8)  # of each word: 1 for a verb that may have a particle, 2 for a particle
        if tagger:
            tagger.add(self.forms)

    def __call__(self, tokens: Numbers, lengths: Numbers, spaces: Numbers) -> Numbers:
        rows, bare = np.repeat(np.arange(len(lengths)), lengths), self.bare[tokens]

        def sentences_with(marked: Numbers) -> Numbers:
            return np.asarray(np.bincount(rows, marked, len(lengths)) > 0)

        forms, labels, wanted = tokens.astype(np.int64), np.zeros(len(tokens), np.int64), sentences_with(bare)
        if self.tagger and wanted.any():
            caseless = lacks_case(
                sentences_with(self._capitals[tokens]), sentences_with(self._small[tokens]), self.lang
            )
            places = caseless[rows] & bare
            forms[places] = self._in_usual_case(tokens[places].tolist(), self.tagger)
            labels[wanted[rows]] = self.tagger(forms[wanted[rows]], lengths[wanted], spaces[wanted[rows]])
        codes, index = np.unique(forms * _LABELS + labels * bare, return_inverse=True)
        for code in codes.tolist():
            if code not in self._numbers:
                self._numbers[code] = len(self.words)
                self.words.append(self._word(*divmod(code, _LABELS)))
        words = np.array([self._numbers[code] for code in codes.tolist()], np.int32)[index]
        if self.rules.joins_particles:
            self._join_particles(words, rows, bare)
        return words

    def untagged(self) -> list[Word]:
        """The word of each type, where there is no tagger."""
        return [self._word(form, 0) for form in range(len(self.types))]

    def _in_usual_case(self, tokens: list[int], tagger: Tagger) -> list[int]:
        new = [token for token in dict.fromkeys(tokens) if token not in self._recased]
        if forms := [usual_case(self.forms[token], self.lang) for token in new]:
            self._recased |= zip(new, count(len(self.forms)), strict=False)
            self._type_of += new
            self.forms += forms
            tagger.add(forms)
        return [self._recased[token] for token in tokens]

    def _word(self, form: int, label: int) -> Word:
        read = self.types[self._type_of[form]]
        if isinstance(read, Word):
            word, written = read, read.form
        else:
            tagged = self.tagger and self.tagger.word(self.forms[form], label)
            word, written = tagged or Word(self.forms[form], None, UNKNOWN, UNKNOWN), read
            if _is_code(read, self.lang):
                return Word(read, read, *(("SYM", "SYM") if tagged else (UNKNOWN, UNKNOWN)))
        if isinstance(read, Word) and read.lemma:
            return read
        lemma = self.known.get((written, word.tag)) or lemma_for(word, self.lang, self.form_counts)
        return word._replace(form=written, lemma=lemma)

    def _join_particles(self, words: Numbers, rows: Numbers, wanted: Numbers) -> None:
        """Gives a verb whose particle stands apart the lemma of both: fängt ... an, anfangen."""
        new = [word.tag for word in self.words[len(self._tags) :]]
        kinds = [(tag in self.rules.joins_particles) + 2 * (tag == self.rules.particle_tag) for tag in new]
        self._tags = np.append(self._tags, kinds)
        kind = self._tags[words] * wanted
        free: list[tuple[int, str]] = []  # this sentence's verbs so far
        for place in np.flatnonzero((kind > 0) & np.isin(rows, rows[kind == 2])).tolist():
            word = self.words[words[place]]
            free = [verb for verb in free if rows[verb[0]] == rows[place]]
            if kind[place] == 1:
                free.insert(0, (place, word.lemma or ""))
            elif verb := particle_verb(word.form, free, self.lang):
                free = [other for other in free if other[0] != verb[0]]
                key = int(words[verb[0]]), verb[1]
                if key not in self._joined:
                    self._joined[key] = len(self.words)
                    self.words.append(self.words[key[0]]._replace(lemma=verb[1]))
                words[verb[0]] = self._joined[key]
