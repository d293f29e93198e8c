"""A sentence that is to be translated or checked: its words, tagged in context, and which belong together."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import accumulate, count, islice, pairwise

import numpy as np

from glossbase.lang import language
from glossbase.lang.analysis import Analyser, SentenceTagger, Tagger, as_read, lacks_case, usual_case
from glossbase.lang.lemmas import lemma_for
from glossbase.lang.morphology import lemmatize
from glossbase.lang.network import NetworkTagger, shipped_network
from glossbase.lang.taggers import model_for, tag_sentences
from glossbase.lang.tags import CONTENT_POS, UNKNOWN, Word
from glossbase.lang.text import fold
from glossbase.lang.tokenizer import tokenize

_CLASSES = {"PROPN": "NOUN", UNKNOWN: None}
_IN_NOUN_PHRASE = ("DET", "ADJ", "NOUN", "NUM", "PRON", "ADV")


def passages(texts: Iterable[str], lang: str, model: str | None = None) -> list["Passage"]:
    texts = list(texts)
    own = tagged([tokenize(text, lang) for text in texts], lang, model)
    return [replace(passage, written=text) for passage, text in zip(own, texts, strict=True)]


def tagged(sentences: Sequence[Sequence[str]], lang: str, model: str | None = None) -> list["Passage"]:
    """By the language's usual tagger, or by a spaCy `model`. `none` goes without one that must be loaded."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    forms = [token for sentence in sentences for token in _as_prose(sentence, lang)]
    tokens = np.array([numbers[form] for form in forms], np.int32)
    lengths, network = [len(sentence) for sentence in sentences], shipped_network(lang)
    model = model_for(lang, model) if model or not network else None
    spaces = np.full(len(tokens), not language(lang).word_breaks)
    tagger: Tagger | None = (
        SentenceTagger(partial(tag_sentences, model)) if model else NetworkTagger(network) if network else None
    )
    analyser = Analyser(lang, list(numbers), tagger)
    stream = analyser(tokens, np.array(lengths, np.int32), spaces).tolist()
    lemmas = [fold(word.lemma or "") for word in analyser.words]
    classes = [_CLASSES.get(word.pos or UNKNOWN, word.pos) for word in analyser.words]
    results = []
    for sentence, (start, end) in zip(sentences, pairwise([0, *accumulate(lengths)]), strict=True):
        words = stream[start:end]
        tags = [analyser.words[word].tag for word in words]
        results.append(Passage(lang, sentence, [lemmas[w] for w in words], [classes[w] for w in words], tags))
    return results


def is_headline(tokens: Sequence[str]) -> bool:
    """Whether Each Word Has a Capital, which then says nothing."""
    longer = (token for token in islice(tokens, 1, None) if len(token) > 3 and token.isalpha())
    return next(longer, "").istitle() and all(token[0].isupper() for token in longer)


def _as_prose(tokens: Sequence[str], lang: str) -> Sequence[str]:
    """A tagger takes a headline's words for names."""
    if language(lang).capital_nouns or not is_headline(tokens):
        return tokens
    return [tokens[0], *(usual_case(token, lang) if token.istitle() else token for token in tokens[1:])]


@dataclass(frozen=True)
class Passage:
    """Indexes count from 0. A language without a tagger has lemmas, and None for each part of speech."""

    lang: str
    tokens: Sequence[str]
    lemmas: list[str]  # folded
    pos: list[str | None]
    tags: list[str | None]
    settled: int | None = None  # the token whose part of speech the user has given
    written: str | None = None

    @property
    def text(self) -> str:
        return self.written or " ".join(self.tokens)

    def retagged(self, index: int, pos: str | None) -> "Passage":
        """With a token's part of speech as the user says; or with none."""
        lemmas, classes = list(self.lemmas), list(self.pos)
        if not pos or pos != classes[index]:
            lemmas[index], classes[index] = fold(lemmatize(self.tokens[index], self.lang)), pos
        return replace(self, lemmas=lemmas, pos=classes, settled=index)

    def classes(self, index: int, least_odds: float = 0.15) -> list[str] | None:
        """The parts of speech that a token may have, the likeliest first; None for any, as for a word alone."""
        if not (own := self.pos[index]) or index == self.settled:
            return [own] if own else None
        if len(self.tokens) == 1:
            return None
        odds = self.odds(index)
        likely = [pos for pos in sorted(odds, key=lambda pos: -odds[pos]) if odds[pos] >= least_odds]
        return list(dict.fromkeys(["VERB" if own == "AUX" else own, *likely]))

    def odds(self, index: int) -> dict[str, float]:
        """The shipped tagger's, by part of speech."""
        if index in self._odds:
            return self._odds[index]
        odds = self._odds[index] = defaultdict[str, float](float)
        if network := shipped_network(self.lang):
            for pos, share in network.odds(self._as_tagged, index).items():
                odds[{"PROPN": "NOUN", "AUX": "VERB"}.get(pos, pos)] += share
        odds.pop(UNKNOWN, None)
        return odds

    def other_readings(self, index: int, least_odds: float = 0.01) -> list[tuple[str, str]]:
        """Beside its lemma in its `classes`: other lemmas, each with its part of speech."""
        if index == self.settled or not (classes := self.classes(index)):
            return []
        odds, token = self.odds(index), self.tokens[index]
        lemmas = {
            pos: fold(lemma_for(Word(token, None, UNKNOWN, pos), self.lang))
            for pos, share in odds.items()
            if pos in CONTENT_POS and pos != classes[0] and share >= least_odds
        }
        return [(lemma, pos) for pos, lemma in lemmas.items() if pos not in classes or lemma != self.lemmas[index]]

    @cached_property
    def _odds(self) -> dict[int, dict[str, float]]:
        return {}

    @cached_property
    def _as_tagged(self) -> Sequence[str]:
        text, forms = "".join(self.tokens), [as_read(token, self.lang) for token in _as_prose(self.tokens, self.lang)]
        if lacks_case(text != text.lower(), any(map(str.islower, text)), self.lang):
            return [usual_case(form, self.lang) for form in forms]
        return forms

    def particle(self, index: int) -> int | None:
        """A verb's separated particle."""
        rules = language(self.lang)
        if self.pos[index] not in ("VERB", "AUX") or (
            rules.joins_particles and self.tags[index] not in rules.joins_particles
        ):
            return None
        following = index + 1 < len(self.tokens) and self.pos[index + 1] == "ADP" and fold(self.tokens[index + 1])
        if following in rules.particles and following not in rules.prepositions and not rules.joins_particles:
            return index + 1  # taggers take it for a preposition, which it seldom is
        for place in range(index + 1, min(index + (40 if rules.joins_particles else 6), len(self.tokens))):
            if self.tags[place] == rules.particle_tag:
                return place
            if self.tags[place] in rules.joins_particles if rules.joins_particles else self.pos[place] == "VERB":
                break
        return None

    def with_particle(self, index: int, particle: int) -> str:
        verb, other = self.lemmas[index], fold(self.tokens[particle])
        return other + verb.removeprefix(other) if language(self.lang).joins_particles else f"{verb} {other}"

    def preposition(self, index: int) -> int | None:
        """One that follows the word, perhaps after an adverb or a verb's short object."""
        between = _IN_NOUN_PHRASE if self.pos[index] == "VERB" else ("ADV",)
        for place in range(index + 1, min(index + 5, len(self.tokens))):
            if self.pos[place] == "ADP" or fold(self.tokens[place]) in language(self.lang).prepositions:
                return place
            if self.pos[place] not in between:
                break
        return None
