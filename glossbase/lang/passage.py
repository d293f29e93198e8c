"""A sentence that is to be translated or checked: its words, tagged in context, and which belong together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

from glossbase.lang import language
from glossbase.lang.lemmas import lemma_for
from glossbase.lang.tags import Word
from glossbase.lang.text import fold, lemmatize

_LEAST_ODDS = 0.15  # for a second part of speech to count
_CLASSES = {"PROPN": "NOUN"}
_IN_NOUN_PHRASE = ("DET", "ADJ", "NOUN", "NUM", "PRON", "ADV")


@dataclass(frozen=True)
class Passage:
    """Indexes count from 0. A language without a tagger has lemmas, and None for each tag."""

    lang: str
    tokens: Sequence[str]
    lemmas: list[str]  # folded
    pos: list[str | None]
    tags: list[str | None]

    @classmethod
    def of(cls, tokens: Sequence[str], lang: str, model: str | None = None) -> "Passage":
        """By the shipped tagger, or by a spaCy `model`."""
        from glossbase.lang.network import shipped_network

        words = [Word(token, None, None, None) for token in tokens]
        if model:
            from glossbase.lang.taggers import tag_sentences

            [words] = tag_sentences(model, [(list(tokens), [True] * len(tokens))])
        elif len(tokens) > 1 and (network := shipped_network(lang)):
            words = _nouns_after_articles(network.tag(_usual_case(tokens, lang)), lang)
        pos = [_CLASSES.get(word.pos or "", word.pos) if word.pos != "X" else None for word in words]
        return cls(lang, tokens, [fold(lemma_for(word, lang)) for word in words], pos, [word.tag for word in words])

    @classmethod
    def all(cls, sentences: Sequence[Sequence[str]], lang: str) -> list["Passage"]:
        """As `of`, for many sentences at once."""
        import numpy as np

        from glossbase.lang.network import shipped_network

        network, cased = shipped_network(lang), [_usual_case(tokens, lang) for tokens in sentences]
        index: dict[str, int] = {}
        numbers = [index.setdefault(token, len(index)) for tokens in cased for token in tokens]
        forms, labels = list(index), [0] * len(numbers)
        if network and numbers:
            labels = network.tagger(forms)(np.array(numbers), np.array(list(map(len, cased)))).tolist()

        @cache
        def analysis(number: int, label: int) -> tuple[str, str | None, str | None]:
            word = network.word(forms[number], label) if network else Word(forms[number], None, None, None)
            return fold(lemma_for(word, lang)), _CLASSES.get(word.pos or "", word.pos), word.tag

        found = map(analysis, numbers, labels)
        own = (list(islice(found, len(tokens))) for tokens in sentences)
        return [
            cls(lang, tokens, [w[0] for w in words], [w[1] for w in words], [w[2] for w in words])
            for tokens, words in zip(sentences, own, strict=True)
        ]

    def classes(self, index: int) -> list[str] | None:
        """The parts of speech that a token may have, the likeliest first; None for any."""
        from glossbase.lang.network import shipped_network

        if not (own := self.pos[index]):
            return None
        network, odds = shipped_network(self.lang), Counter[str]()
        for pos, share in (network.odds(_usual_case(self.tokens, self.lang), index) if network else {}).items():
            odds[_CLASSES.get(pos, pos)] += share  # type: ignore[assignment]
        likely = [own, *(pos for pos, share in odds.most_common() if share >= _LEAST_ODDS and pos != "X")]
        return list(dict.fromkeys("VERB" if pos == "AUX" else pos for pos in likely))

    def particle(self, index: int) -> int | None:
        """A verb's separated particle."""
        rules = language(self.lang)
        if self.pos[index] not in ("VERB", "AUX") or (
            rules.joins_particles and self.tags[index] not in rules.joins_particles
        ):
            return None
        following = index + 1 < len(self.tokens) and self.pos[index + 1] == "ADP" and fold(self.tokens[index + 1])
        if following and following not in rules.prepositions and not rules.joins_particles:
            # One that words seldom govern is part of the verb, unless that is a participle: look after; stopped by.
            is_part = self.tags[index + 1] == rules.particle_tag or self.tags[index] not in rules.past_tags[-1:]
            return index + 1 if is_part else None
        for place in range(index + 1, min(index + (40 if rules.joins_particles else 6), len(self.tokens))):
            if self.tags[place] == rules.particle_tag:
                return place
            if self.tags[place] in rules.joins_particles if rules.joins_particles else self.pos[place] == "VERB":
                break
        return None

    def with_particle(self, index: int, particle: int) -> str:
        verb, other = self.lemmas[index], fold(self.tokens[particle])
        return other + verb if language(self.lang).joins_particles else f"{verb} {other}"

    def preposition(self, index: int) -> int | None:
        """One that follows the word, perhaps after an adverb or a verb's short object."""
        between = _IN_NOUN_PHRASE if self.pos[index] == "VERB" else ("ADV",)
        for place in range(index + 1, min(index + 5, len(self.tokens))):
            if self.pos[place] == "ADP" or fold(self.tokens[place]) in language(self.lang).prepositions:
                return place
            if self.pos[place] not in between:
                break
        return None


def _usual_case(tokens: Sequence[str], lang: str) -> Sequence[str]:
    """Text in capitals, or German typed without any, gets the dictionary's case, which the tagger relies on."""
    text = "".join(tokens)
    if not text.isupper() and not (language(lang).capital_nouns and text.islower()):
        return tokens
    return [t.capitalize() if lemmatize(t.lower(), lang)[:1].isupper() else t.lower() for t in tokens]


def _nouns_after_articles(words: list[Word], lang: str) -> list[Word]:
    """The tagger has seen some words as verbs only: a red rose."""
    rules, opened = language(lang), False
    for index, word in enumerate(words):
        if opened and word.pos == "VERB" and word.tag not in rules.modifier_tags:
            words[index] = Word(word.form, None, None, "NOUN")
        opened = fold(word.form) in rules.noun_markers or (opened and word.pos in ("ADJ", "ADV"))
    return words
