"""The unit that is so like a sentence that its translation may serve as a draft."""

from collections.abc import Sequence
from dataclasses import dataclass

from glossbase.lang.tokenizer import Token
from glossbase.projects.memory_units import sides, tokens_as_indexed, units_by_id
from glossbase.query.memory.fuzzy_match import differences, fuzzy_matches, words_with
from glossbase.store.connection import Store
from glossbase.store.objects import Object

CLOSE = 75  # the match from which translation tools offer a unit
_LEAST_TOKENS = 4  # a shorter text is a term, which the memory answers as such


@dataclass(frozen=True)
class CloseMatch:
    match: int
    translation: str
    changed: Sequence[Token]  # the sentence's tokens that the unit lacks
    replaced: Sequence[str]  # the unit's words that the sentence lacks

    def lacks(self, token: Token) -> bool:
        return any(one.start < token.end and token.start < one.end for one in self.changed)


def close_match(store: Store, memories: Sequence[Object], lang: str, sentence: str) -> CloseMatch | None:
    """The closest; of equals, the first memory's."""
    matches = []
    for memory in memories:
        is_forwards = memory.settings["source"] == lang
        corpus = sides(store, memory)[not is_forwards]
        tokens = tokens_as_indexed(memory, corpus, sentence)
        if len(texts := [token.text for token in tokens]) < _LEAST_TOKENS:
            continue
        closest = fuzzy_matches(store, memory, corpus, texts, words_with(store, corpus, texts), CLOSE, 1)
        for number, unit in units_by_id(store, memory, list(closest)).items() if closest else ():
            ours, theirs = (unit.source, unit.target) if is_forwards else (unit.target, unit.source)
            runs, replaced = differences([token.text for token in tokens_as_indexed(memory, corpus, ours)], texts)
            changed = [tokens[place] for run in runs for place in run]
            matches.append(CloseMatch(closest[number], theirs, changed, " ".join(replaced).split()))
    return max(matches, key=lambda one: one.match, default=None)
