"""Whether a term is really part of a longer word: Ventil of Sicherheitsventil, but not Welle of Schwelle."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from glossbase.lang import language
from glossbase.lang.analysers import word_analyser
from glossbase.lang.compounds import SHORTEST_PART, cuts, stems
from glossbase.lang.listed_words import ListedWord
from glossbase.lang.morphology import is_word, lemmatize, stemmer
from glossbase.lang.text import fold, plain
from glossbase.lang.word_forms import PIECES, Keys, readings, word_key

_CACHED = 200_000
_SURELY_WORDS = 6  # so many letters beside a term are taken for the rest of a compound, though no list has them
_LONGEST = 60


def holds_piece(token: str, word: ListedWord) -> bool:
    """Whether hyphens or capitals set the word off in the token: Speicher in Speicher-ID."""
    if affixes := language(word.lang).loose_affixes:
        return re.sub(affixes, "", token) in word.keys and len(word.key) > 1
    return not word.keys.isdisjoint(_pieces(token, word.lang))


def _runs(pieces: Sequence[str]) -> Iterator[str]:
    """Each stretch of neighbouring pieces, as one word."""
    return ("".join(pieces[first:last]) for last in range(len(pieces) + 1) for first in range(last))


@lru_cache(_CACHED)
def _pieces(token: str, lang: str) -> Keys:
    if len(pieces := PIECES.split(plain(token))) == 1:
        return frozenset()
    runs = _runs(pieces)
    return frozenset(key for run in runs if run for key in (*readings(run, lang), *_as_modifier(fold(run), lang)))


@lru_cache(_CACHED)
def holds_part(token: str, word: ListedWord) -> bool:
    """Whether the token is a compound of the word and of others."""
    lang, keys, rules = word.lang, word.keys, language(word.lang)
    if rules.analyser:
        parts = word_analyser(rules.analyser).parts(token)
        return len(parts) > 1 and any(word_key(run, lang) in keys or keys & readings(run, lang) for run in _runs(parts))
    if rules.word_breaks:
        least = 2 if rules.word_breaks == "icu" else 1  # a single letter of an alphabet is no word
        return any(key in token and len(token) - len(key) >= least for key in keys)
    if not rules.compounds or len(token) > _LONGEST:
        return False
    texts = [text for piece in plain(token).split("-") if piece for text in readings(piece, lang)]
    if word.verb and any(text.endswith(word.key) for text in texts):
        return False  # another verb: zurücksetzen, of setzen
    if any(_is_compound_with(text, key, lang) for text in texts for key in keys if len(text) > len(key) + 1):
        return True
    stem = stemmer(lang)
    if not stem or not word.stem or word.is_known:
        return False
    modifier, found, ending = stem(word_key(token, lang)).rpartition(word.stem)
    return bool(found) and len(ending) < 2 and _is_modifier(modifier, lang)


@lru_cache(_CACHED)
def is_compound(token: str, lang: str) -> bool:
    word = fold(token) if language(lang).compounds else ""
    halves = ((word[:at], word[at:]) for at in range(2, min(len(word), _LONGEST) - SHORTEST_PART))
    return "-" in token or any(
        is_word(head.capitalize(), lang) and _is_head(head, lang) and _is_modifier(first, lang)
        for first, head in halves
    )


@lru_cache(_CACHED)
def parts_of(token: str, lang: str) -> Keys:
    """The keys of the words that a token may be a compound of."""
    rules, parts = language(lang), set(_pieces(token, lang))
    if rules.analyser:
        parts.update(word_key(run, lang) for run in _runs(word_analyser(rules.analyser).parts(token)) if run)
    rests = [text for piece in plain(token).split("-") if piece.isalpha() for text in readings(piece, lang)]
    for rest in rests:  # it grows by each head, which may be a compound in its turn
        for modifier, head in cuts(rest, lang):
            if _is_modifier(modifier, lang) and _is_head(head, lang):
                rests += [head] * (head not in parts)
                parts.update([head, *_as_modifier(modifier, lang)])
    return frozenset(parts - readings(token, lang))


def _is_compound_with(word: str, key: str, lang: str) -> bool:
    if (core := key[: max(len(key) - 2, SHORTEST_PART)]) not in word:
        return False
    for start in (start for start in range(len(word)) if word.startswith(core, start)):
        if start and not _is_modifier(word[:start], lang):
            continue
        if start and word[start:] == key:
            return True
        for end in range(start + max(len(key) - 2, 2), min(start + len(key) + 2, len(word) - SHORTEST_PART) + 1):
            if key in _as_modifier(word[start:end], lang) and _is_head(word[end:], lang):
                return True
    return False


def _as_modifier(text: str, lang: str) -> list[str]:
    """The keys that a compound's first part may stand for. A short word keeps its ending: Wel is not Welle."""
    bases = [stem for stem in stems(text, lang) if len(stem) <= len(text) or len(stem) > 5]
    return [*bases, *(readings(text, lang) if language(lang).has_cases and is_word(text, lang) else ())]


@lru_cache(_CACHED)
def _is_modifier(text: str, lang: str) -> bool:
    rules = language(lang)
    if text in rules.prefixes or len(text) < 2:
        return False
    words = (*stems(text, lang), text + rules.infinitive_ending) if len(text) >= SHORTEST_PART else [text]
    return len(text) >= _SURELY_WORDS or any(_inflects(word, lang) for word in words if word not in rules.prefixes)


def _is_head(text: str, lang: str) -> bool:
    if text in language(lang).suffixes:
        return False
    return len(text) >= _SURELY_WORDS + 1 or _inflects(fold(lemmatize(text.capitalize(), lang)), lang)


@lru_cache(_CACHED)
def _inflects(word: str, lang: str) -> bool:
    """Word lists have many abbreviations and scraps, but no other forms of them."""
    rules = language(lang)
    spellings = {word, word.capitalize()} if rules.capital_nouns else {word}
    if len(word) > SHORTEST_PART and any(is_word(text, lang) for text in spellings):
        return True
    endings = [*rules.endings, *(("", ending) for ending in rules.other_endings)]
    forms = [text.removesuffix(old) + new for text in spellings for old, new in endings if text.endswith(old)]
    return any(is_word(form, lang) and fold(lemmatize(form, lang)) == word for form in forms)
