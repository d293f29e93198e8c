"""Whether a translator's rewording explains a compound, or a term that the target has less often than the source."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from glossbase.lang import language
from glossbase.lang.compound_parts import is_compound
from glossbase.lang.morphology import is_word
from glossbase.lang.network import is_shipped
from glossbase.lang.passage import Passage, tagged
from glossbase.lang.text import fold
from glossbase.lang.translation_matching import Span
from glossbase.lang.word_forms import PIECES
from glossbase.lang.word_roles import QUOTES, may_be_command, modifier_of

_LABEL = 4  # words of a label, such as a menu has
_NEAR = 3  # tokens between two uses of a term that may share one translation: input file and output file
_TOKENS_A_NOUN = 20  # in so many, a translation gains or loses a noun anyway
_SENTENCE = 80  # tokens past which a count of nouns says nothing of any one place


class Rewording:
    def __init__(self, source: Passage, tokens: Sequence[str], lang: str) -> None:
        self.source, self.tokens, self.lang = source, tokens, lang

    def has_compound(self, spans: Sequence[Span], place: int) -> bool:
        """Whether the source has the target's compound at this place, for the term at these.

        One that no dictionary has is made up on the spot, and is no concept of its own.
        """
        if language(self.lang).compounds and not is_word(self.tokens[place].rpartition("-")[2], self.lang):
            return True
        return any(self._has_modifier(span, place) for span in spans[:20])

    def may_paraphrase_compound(self) -> bool:
        """Whether the source has a noun for a compound's other part: the name that the user chose, Benutzername."""
        return self._spare_nouns is not None and self._spare_nouns + len(self.tokens) // _TOKENS_A_NOUN >= 0

    def unsaid(self, spans: Sequence[Span]) -> int:
        """How many of a term's uses may be without a word of their own in the target."""
        between = (self.source.pos[one[-1] + 1 : min(other[0], one[-1] + _NEAR + 2)] for one, other in pairwise(spans))
        shared = sum(len(classes) <= _NEAR and "CCONJ" in classes and "VERB" not in classes for classes in between)
        inside_words = sum(self.source.tokens[span[0]].count("-") > 1 for span in spans)  # 7-year-old, siebenjährig
        omitted = (self._spare_nouns or 0) if len(self.tokens) >= _TOKENS_A_NOUN else 0  # in fewer, a tagger's slip
        return shared + inside_words + max(self._spare_pronouns, omitted)

    def keeps_name(self, span: Span) -> bool:
        """Whether the term is part of a longer name or code that the target leaves as it is: importScripts()."""
        tokens, first, last = self.source.tokens, span[0], span[-1]
        if len(span) == 1 and PIECES.search(tokens[first]):
            return tokens[first] in self._copied and len(self.tokens) > 1
        if not self._copied.issuperset(tokens[first : last + 1]) or self._words[1] <= last - first + 2:
            return False
        if first and tokens[first - 1] in QUOTES and tokens[last + 1 : last + 2] and tokens[last + 1] in QUOTES:
            return True
        beside = [tokens[place] for place in (first - 1, last + 1) if 0 < place < len(tokens)]
        is_title = tokens[first][0].isupper() and not language(self.lang).capital_nouns  # there, loanwords look so too
        return is_title and any(token.istitle() and token in self._copied for token in beside)

    @cached_property
    def _copied(self) -> set[str]:
        """The target's tokens, and what they have before a last hyphen."""
        return {*self.tokens, *(token.rpartition("-")[0] for token in self.tokens if token.count("-") > 1)}

    def _has_modifier(self, span: Span, place: int) -> bool:
        modifier = modifier_of(self.source, span[0], span[-1])
        if modifier == "VERB":  # Print preview, Druckvorschau; but Insert sheet, Datenblatt einfügen
            return self._words[0] > _LABEL or self._words[1] < self._words[0]
        if modifier == "ADJ" and self._target:  # the target has the adjective too: a new sheet, ein neues Datenblatt
            return _adjectives_before(self._target, place) < max(_adjectives_before(self.source, span[0]), 1)
        return bool(modifier)

    @cached_property
    def _words(self) -> list[int]:
        return [sum(token[0].isalpha() for token in tokens) for tokens in (self.source.tokens, self.tokens)]

    @cached_property
    def _target(self) -> Passage | None:
        return tagged([self.tokens], self.lang)[0] if is_shipped(self.lang) else None

    @cached_property
    def _spare_nouns(self) -> int | None:
        """Those that the source has more than the target, where a compound counts twice. None without tags."""
        if len(self.tokens) > _SENTENCE or not self._target or not any(self.source.pos):
            return None
        return _nouns(self.source) - _nouns(self._target)

    @cached_property
    def _spare_pronouns(self) -> int:
        """Those that the target has more than the source."""
        return max(_pronouns(self.tokens, self.lang) - _pronouns(self.source.tokens, self.source.lang), 0)


def _nouns(passage: Passage) -> int:
    places = (place for place, pos in enumerate(passage.pos) if pos == "NOUN")
    nouns = [passage.tokens[place] for place in places if place or not may_be_command(passage, place)]
    return len(nouns) + sum(is_compound(noun, passage.lang) for noun in nouns)


def _pronouns(tokens: Sequence[str], lang: str) -> int:
    rules = language(lang)
    text = " ".join(tokens if rules.capital_nouns else map(fold, tokens))
    text = re.sub(r"(?:^|[.!?:] )\w(?!ie )", lambda start: start[0].lower(), text)  # Sie is mostly the polite form
    return len(re.findall(rules.pronouns, f" {text} ")) if rules.pronouns else 0


def _adjectives_before(passage: Passage, place: int) -> int:
    before = passage.pos[max(place - 4, 0) : place][::-1]
    return next((count for count, pos in enumerate(before) if pos != "ADJ"), len(before))
