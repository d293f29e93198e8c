"""Searching a translation memory: how it translates a word or a phrase, and its units that are like a text."""

import math
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from glossbase import limits
from glossbase.errors import BadInput
from glossbase.lang import language
from glossbase.lang.codes import language_code
from glossbase.lang.text import fold
from glossbase.lang.tokenizer import Token, bracketed, closed_up, marked_parts, tokenize
from glossbase.progress import note
from glossbase.projects.memory_units import MemoryUnit, sides, tokens_as_indexed, units_by_id
from glossbase.projects.resolver import chosen, lacking
from glossbase.query.memory.fuzzy_match import LEAST_MATCH, StoredWord, differences, fuzzy_matches, words_with
from glossbase.query.memory.term_uses import SAMPLE, Use, translations
from glossbase.store.connection import Row, Store
from glossbase.store.objects import Object

_PHRASE_TOKENS = 4
_WHOLE = 99  # the match of a unit that is the text itself, but for case


@dataclass(frozen=True)
class Hit:
    """A unit that has the text as a term, or is like it, or both."""

    unit: int
    match: int | None
    use: Use | None = None
    translation: str | None = None
    count: int = 0


@dataclass(frozen=True)
class _Search:
    memory: Object
    source: Object
    target: Object
    tokens: list[str]
    words: list[StoredWord]

    @property
    def knows_all(self) -> bool:
        return set(map(fold, self.tokens)) <= {word.key for word in self.words}

    @property
    def likelihood(self) -> float:
        """That the text is in this side's language."""
        counts = Counter[str]()
        for word in self.words:
            counts[word.key] += word.count
        return sum(math.log(0.1 + counts[fold(token)]) for token in self.tokens)


def search_memory(
    store: Store, text: str, *, memories: Sequence[str] = (), source: str | None = None, limit: int = 10, pairs: int = 3
) -> list[Row]:
    """Up to `limit` fuzzy matches; and for a word or a phrase, so many translations with so many `pairs` each.

    A unit that is the text itself comes first, then the translations, then the other matches. What is marked stands
    in [brackets]; `source_parts` and `target_parts` have it as plain and marked text in turn.
    """
    if not 0 < len(text.strip()) <= limits.CONTEXT_CHARS or "\0" in text:
        raise BadInput(f"give a word, a phrase or a sentence of up to {limits.CONTEXT_CHARS:,} characters")
    text, langs, rows = unicodedata.normalize("NFC", text), [language_code(source)] if source else [], []
    with store.transaction():
        if not (listed := chosen(store, "memory", memories, langs, alone=True)):
            raise lacking(store, "memory", langs)
        for memory in listed:
            likeliest, *others = _searches(store, memory, text, langs)
            hits = [(likeliest, hit) for hit in _hits(store, likeliest, limit or None, pairs)]
            shown = {hit.unit for _, hit in hits}
            hits += [
                (other, hit) for other in others for hit in _whole(store, other, limit or None) if hit.unit not in shown
            ]
            units = units_by_id(store, memory, [hit.unit for _, hit in hits])
            rows += [_row(search, hit, units[hit.unit]) for search, hit in hits]
    if not rows:
        note(f"The memory does not have it, and nothing that matches by {LEAST_MATCH}% or more.")

    def order(row: Row) -> tuple[int, int]:
        is_whole = (row["match"] or 0) >= _WHOLE
        return (1, 0) if row["count"] and not is_whole else (0 if is_whole else 2, -row["match"])

    return sorted(rows, key=order)


def _searches(store: Store, memory: Object, text: str, langs: Sequence[str]) -> list[_Search]:
    """From the language that is named, or else from both; first the one that has the text's words most."""
    corpora, searches = sides(store, memory), []
    for source, target in (corpora, corpora[::-1]):
        if not langs or source.settings["lang"] in langs:
            cuts = [[token.text for token in tokens_as_indexed(memory, source, text)]]
            if memory.settings["input_format"] == "tokenized":
                cuts.append(tokenize(text, source.settings["lang"]))
            elif not source.has_words and language(source.settings["lang"]).word_breaks:
                note(f"{source} is cut into characters; tagging it again finds its words.", command="retag", once=True)
            for tokens in cuts:
                search = _Search(memory, source, target, tokens, words_with(store, source, tokens))
                if search.knows_all:
                    break
            searches.append(search)
    return sorted(searches, key=lambda search: -search.likelihood)


def _whole(store: Store, search: _Search, limit: int | None) -> list[Hit]:
    """The units that are the text itself."""
    if not search.knows_all:
        return []
    matches = fuzzy_matches(store, search.memory, search.source, search.tokens, search.words, _WHOLE, limit)
    return [Hit(unit, match) for unit, match in matches.items()]


def _hits(store: Store, search: _Search, limit: int | None, pairs: int) -> list[Hit]:
    tokens, hits = search.tokens, []
    is_term = len(tokens) <= _PHRASE_TOKENS and not (len(tokens) > 2 and tokens[-1] in ".!?")
    matches = fuzzy_matches(store, search.memory, search.source, tokens, search.words, most=None if is_term else limit)
    if is_term:
        counted = translations(store, search.memory, search.source, search.target, tokens)
        if sum(len(translation.uses) for translation in counted) == SAMPLE:
            note(f"The counts are those of a sample of {SAMPLE} pairs.")
        for translation in counted[:limit]:
            whole_first = sorted(translation.uses, key=lambda use: matches.get(use.unit, 0) < _WHOLE)
            size = len(translation.uses)
            hits += [Hit(use.unit, matches.get(use.unit), use, translation.text, size) for use in whole_first[:pairs]]
    shown = {hit.unit for hit in hits}
    return hits + [Hit(unit, match) for unit, match in list(matches.items())[:limit] if unit not in shown]


def _marked(text: str, tokens: Sequence[Token], runs: Sequence[range]) -> list[str]:
    spans = ((tokens[run[0]].start, tokens[run[-1]].end) for run in runs if run and run.stop <= len(tokens))
    return marked_parts(text, spans)


def _row(search: _Search, hit: Hit, unit: MemoryUnit) -> Row:
    forwards = search.source.settings["lang"] == search.memory.settings["source"]
    texts = (unit.source, unit.target) if forwards else (unit.target, unit.source)
    ours, theirs = (
        tokens_as_indexed(search.memory, side, text)
        for text, side in zip(texts, (search.source, search.target), strict=True)
    )
    runs, instead = ([hit.use.source], []) if hit.use else differences(search.tokens, [one.text for one in ours])
    source, target = _marked(texts[0], ours, runs), _marked(texts[1], theirs, [hit.use.target] if hit.use else [])
    return {
        "translation": hit.translation,
        "count": hit.count,
        "match": hit.match,
        "source": bracketed(source),
        "target": bracketed(target),
        "instead": list(map(closed_up, instead)),
        "date": unit.metadata.get("date"),
        "file": unit.metadata.get("file"),
        "memory": search.memory.name,
        "unit": unit.id,
        "sentence": unit.id,
        "source_parts": source,
        "target_parts": target,
    }
