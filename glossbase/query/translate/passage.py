"""A word in its sentence, prepared for ranking: tokens, lemmas and the part of speech that it may have."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from glossbase import limits
from glossbase.errors import BadInput
from glossbase.lang import language
from glossbase.lang.tags import word_class
from glossbase.lang.text import fold, lemmatize, tokenize

_MARK = re.compile(r"\[([^\[\]]*[^\[\]\s][^\[\]]*)\]")
_EDGES = frozenset(["'s", *".,;:!?¿¡()\"'“”„‘‚«»"])


@dataclass(frozen=True)
class Passage:
    """The SQL type of the same name. `first` and `last` count from 1."""

    forms: list[str]
    lemmas: list[str]
    first: int
    last: int
    word: str
    pos: list[str] | None

    @property
    def head(self) -> str:
        return _spelt(self.forms[self.first - 1 : self.last])

    @property
    def spellings(self) -> list[str]:
        """What to look up: the lemma, the form as written, a phrasal verb's infinitive, and an abbreviation."""
        infinitive = _spelt([self.lemmas[self.first - 1], *self.forms[self.first : self.last]])
        return [self.word, self.head, infinitive, self.head + "." * (self.forms[self.last : self.last + 1] == ["."])]


def _spelt(forms: Sequence[str]) -> str:
    return re.sub(r" (?='s\b|'(?: |$)|n't\b|,)", "", " ".join(forms))


@dataclass(frozen=True)
class Marked:
    """A text and the span of it to translate."""

    text: str
    start: int
    end: int

    @classmethod
    def parse(cls, sentence: str) -> "Marked":
        """From `the river [bank]`. A single word needs no brackets."""
        if "\0" in sentence:
            raise BadInput("the sentence holds a NUL byte")
        if len(sentence) > limits.CONTEXT_CHARS:
            raise BadInput(f"the context is longer than the limit of {limits.CONTEXT_CHARS:,} characters")
        marks = list(_MARK.finditer(sentence))
        if not marks and len(sentence.split()) == 1 and "[" not in sentence:
            return cls(sentence.strip(), 0, len(sentence.strip()))
        if len(marks) != 1:
            raise BadInput(
                f'mark {"only " if marks else ""}one word or phrase with brackets, as in "the river [bank]"; '
                "`glossbase gloss` translates every word"
            )
        [mark] = marks
        return cls(sentence[: mark.start()] + mark[1] + sentence[mark.end() :], mark.start(), mark.end() - 2)


def analyse(marked: Marked, lang: str, *, pos: str | None = None, model: str | None = None) -> Passage:
    """Without `pos`, the word's part of speech comes from the spaCy `model`, or else from cheap cues."""
    text, reach = marked.text, limits.CONTEXT_CHARS
    before, head, after = (
        tokenize(part, lang)
        for part in (text[: marked.start][-reach:], text[marked.start : marked.end], text[marked.end :][:reach])
    )
    if len(" ".join(head)) > limits.TOKEN_CHARS:
        raise BadInput(f"the marked part is longer than the limit of {limits.TOKEN_CHARS} characters")
    tokens = before + head + after
    # Quotation marks, punctuation or a possessive that got inside the brackets are no part of the word.
    inner = [i for i, token in enumerate(head) if fold(token) not in _EDGES]
    first, last = len(before) + 1 + min(inner, default=0), len(before) + 1 + max(inner, default=len(head) - 1)
    lemmas, tags = lemmas_and_tags(tokens, lang, model)
    wanted = None
    if pos:
        if not (found := word_class(pos)):
            raise BadInput(f"unknown part of speech {pos!r}; use noun, verb, adj or adv")
        wanted = [found]
    elif first == last:
        wanted = [tags[first - 1]] if tags and len(tokens) > 1 else cued_pos(tokens, first - 1, lang)
    forms = [fold(token) for token in tokens]
    # In a phrase only the head inflects, mostly: central banks, pales de rotor.
    inflected = last if language(lang).head_last else first
    word = _spelt([(lemmas if place == inflected else forms)[place - 1] for place in range(first, last + 1)])
    return Passage(forms, lemmas, first, last, word, wanted)


def cued_pos(tokens: Sequence[str], index: int, lang: str) -> list[str] | None:
    """The parts of speech that are left open without a tagger, which takes seconds to load; None for all."""
    cues = language(lang).cues
    return cues(tokens, index) if cues else None


def lemmas_and_tags(tokens: Sequence[str], lang: str, model: str | None) -> tuple[list[str], list[str] | None]:
    lemmas = [fold(lemmatize(token, lang)) for token in tokens]
    if model is None:
        return lemmas, None
    from glossbase.lang.taggers import tag_sentences

    [words] = tag_sentences(model, [(list(tokens), [True] * len(tokens))])
    return lemmas, ["NOUN" if word.pos == "PROPN" else word.pos or "X" for word in words]


def for_item(marked: Marked, item: str, lang: str) -> Passage:
    """A task's instance, whose item (bank.n) gives the lemma and the part of speech."""
    word, _, pos = item.rpartition(".")
    word = re.sub(r"\.[a-z]$", "", word).replace("_", " ")
    found = word_class(pos)
    return replace(analyse(marked, lang), word=word, pos=[found] if found else None)
