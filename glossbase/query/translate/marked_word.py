"""A word in its sentence, prepared for ranking: tokens, lemmas and the part of speech that it may have."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from glossbase import limits
from glossbase.errors import BadInput
from glossbase.lang import language
from glossbase.lang.morphology import lemmatize
from glossbase.lang.passage import Passage, tagged
from glossbase.lang.tags import named_class, word_class
from glossbase.lang.text import fold, plain
from glossbase.lang.tokenizer import tokenize
from glossbase.lang.word_roles import starts_clause
from glossbase.projects.stored_drafts import Draft
from glossbase.query.translate.suggestions import Offer

_AROUND = 40
_MARK = re.compile(r"\[([^\[\]]*[^\[\]\s][^\[\]]*)\]")
_EDGES = frozenset(["'s", *".,;:!?¿¡()\"'“”„‘‚«»"])


@dataclass(frozen=True)
class MarkedText:
    """A text and the span of it to translate."""

    text: str
    start: int
    end: int

    @property
    def marked(self) -> str:
        return self.text[self.start : self.end]

    @classmethod
    def parse(cls, sentence: str) -> "MarkedText":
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
                "or have every word glossed",
                command="gloss",
            )
        [mark] = marks
        return cls(sentence[: mark.start()] + mark[1] + sentence[mark.end() :], mark.start(), mark.end() - 2)


@dataclass(frozen=True)
class MarkedWord:
    """The SQL type of the same name, and what it comes from. `first` and `last` count from 1."""

    forms: list[str]
    lemmas: list[str]
    first: int
    last: int
    word: str
    pos: list[str] | None
    tags: list[str | None]
    passage: Passage
    text: MarkedText
    written: list[str]
    governing: str | None = None
    around: list[str] | None = None
    terms: Sequence[dict[str, Any]] = ()
    capitals: str | None = None  # the word as written, if it may be an abbreviation
    phrasal: tuple[str, str] | None = None  # a verb with its separated particle: as it is listed, and as it stands
    offers: Sequence[Offer] = ()
    known: str | None = None  # its passage's context words in SQL, where several of its words are asked for
    readings: Sequence[dict[str, Any]] = ()
    neighbours: Sequence[str] = ()  # the sentences that `around` comes from
    draft: Draft | None = None

    @property
    def head(self) -> str:
        return _spelt(self.forms[self.first - 1 : self.last])

    @property
    def spellings(self) -> list[str]:
        """What to look up: the lemma, the form as written, a phrasal verb's infinitive, and an abbreviation."""
        infinitive = _spelt([self.lemmas[self.first - 1], *self.forms[self.first : self.last]])
        dotted = self.head + "." * (self.forms[self.last : self.last + 1] == ["."])
        # A verb's lemma is settled, though its form may be a verb too: found, bore.
        first = [self.word, self.word if self.pos == ["VERB"] else self.head, infinitive, self.head, dotted]
        # An abbreviation is typed with and without its spaces: z. B., z.B.
        return first + [dotted.replace(". ", "."), re.sub(r"\. ?(?=.)", ". ", dotted)] * ("." in dotted[:-1])


def _spelt(forms: Sequence[str]) -> str:
    return re.sub(r" (?='s\b|'(?: |$)|n't\b|,)", "", " ".join(forms))


def analyse(
    marked: MarkedText,
    lang: str,
    *,
    pos: str | None = None,
    model: str | None = None,
    around: Sequence[str] = (),
    offers: Sequence[Offer] = (),
) -> MarkedWord:
    """Without `pos`, the word's part of speech comes from the spaCy `model`, or else from the shipped tagger."""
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
    passage = replace(tagged([tokens], lang, model)[0], written=text[max(marked.start - reach, 0) : marked.end + reach])
    word = word_at(passage, first, last, named_class(pos))
    return replace(word, text=marked, around=nearby_lemmas(around, lang), neighbours=around, offers=offers)


def nearby_lemmas(sentences: Sequence[str], lang: str) -> list[str]:
    """The commonest longer words of the sentences around."""
    tokens = (token for text in sentences for token in tokenize(text[: limits.CONTEXT_CHARS], lang) if len(token) > 3)
    return [lemma for lemma, _ in Counter(fold(lemmatize(token, lang)) for token in tokens).most_common(_AROUND)]


def word_at(passage: Passage, first: int, last: int, pos: str | None = None) -> MarkedWord:
    """The tokens from `first` to `last`. `pos` overrules the tagger."""
    index, tokens = first - 1, passage.tokens
    if first == last and (pos or len(tokens) == 1):
        passage = passage.retagged(index, pos)
    forms, lemmas = [fold(token) for token in tokens], passage.lemmas
    # In a phrase only the head inflects, mostly: central banks, pales de rotor.
    inflected = last if language(passage.lang).head_last else first
    spelling = _spelt([(lemmas if place == inflected else forms)[place - 1] for place in range(first, last + 1)])
    start = sum(len(token) + 1 for token in tokens[:index])
    text = MarkedText(" ".join(tokens), start, len(" ".join(tokens[:last])))
    word = MarkedWord(
        forms, lemmas, first, last, spelling, [pos] if pos else None, passage.pos, passage, text, [*tokens]
    )
    if first != last:
        is_nominal = passage.pos[inflected - 1] == "NOUN" and "VERB" not in passage.pos[index:last]
        return replace(word, pos=word.pos or (["NOUN"] if is_nominal and len(tokens) > last - index else None))
    particle, preposition = passage.particle(index), passage.preposition(index)
    written = (" " if particle == first else " … ").join([tokens[index], tokens[particle or 0]])
    return replace(
        word,
        pos=passage.classes(index),
        readings=[{"word": lemma, "pos": other} for lemma, other in passage.other_readings(index)],
        governing=f"{spelling} {forms[preposition]}" if preposition else None,
        capitals=as_abbreviation(tokens, index),
        phrasal=(passage.with_particle(index, particle), written) if particle else None,
    )


def without_article(word: MarkedWord) -> MarkedWord | None:
    """None if it begins with none. Inside a clause, a capital is part of a name, unless all are: the A pillar."""
    case_counts = not (starts_clause(word.passage, word.first - 1) or word.text.marked.isupper())
    start = plain((word.written if case_counts else word.forms)[word.first - 1])
    if word.first == word.last or start not in language(word.passage.lang).article_forms:
        return None
    bare = word_at(word.passage, word.first + 1, word.last, word.pos[0] if word.pos else None)
    return replace(bare, around=word.around, neighbours=word.neighbours, offers=word.offers, draft=word.draft)


def as_abbreviation(tokens: Sequence[str], index: int) -> str | None:
    """A word with several capitals, unless all around it is in capitals too."""
    shouted = len(tokens) > 2 and "".join(tokens).isupper()
    return tokens[index] if sum(map(str.isupper, tokens[index])) > 1 and not shouted else None


def for_item(marked: MarkedText, item: str, lang: str) -> MarkedWord:
    """A task's instance, whose item (bank.n) gives the lemma and the part of speech."""
    word, _, pos = item.rpartition(".")
    word = re.sub(r"\.[a-z]$", "", word).replace("_", " ")
    found = word_class(pos)
    return replace(analyse(marked, lang), word=word, pos=[found] if found else None, readings=())
