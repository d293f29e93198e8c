"""A glossary's "a, b" and "a / b": several terms, or one?"""

import re
from collections.abc import Sequence

from glossbase.formats.annotations import split_outside_notes
from glossbase.formats.sources import Source
from glossbase.lang import language
from glossbase.lang.frequencies import form_frequencies
from glossbase.lang.morphology import is_word
from glossbase.lang.text import fold

_SEPARATORS = ",/、，،"
_LIST = re.compile(f"[{_SEPARATORS}&+]")
_MORE_WORDS = 2  # that a translation may have than its term
_FUNCTION_WORD = 2e-4  # of all words; such a one after a comma begins a clause
_UNSPACED_PART = 4  # letters on each side of a slash without spaces: not km/h


def has_separator(text: str) -> bool:
    return any(separator in text for separator in _SEPARATORS)


def alternatives(source: Source, line: int | None, text: str, others: Sequence[str], langs: Sequence[str]) -> list[str]:
    """The terms of a cell, beside the `others` of its row; its own language comes first. The load says which."""
    parts = [part.strip() for part in split_outside_notes(text, _SEPARATORS)]
    if len(parts) == 1:
        return [text]
    are_plain = _are_plain(text, parts, others, langs)
    if are_plain:
        source.skips.add("as alternatives", f"{' | '.join(parts)[:60]} in line {line}", "Read")
    elif re.search(r",\s|\s/\s", text):
        reason = "as one term, despite a comma or a slash; a semicolon parts alternatives"
        source.skips.add(reason, f"{text[:60]!r} in line {line}", "Read")
    return parts if are_plain else [text]


def _are_plain(text: str, parts: Sequence[str], others: Sequence[str], langs: Sequence[str]) -> bool:
    """Not "Ein/Aus" for on/off, "Ventil, elektrisch", "Acme, Inc.", nor a sentence."""
    rules, words = language(langs[0]), [re.sub(r"\s*[(\[{].*?[)\]}]", "", part).split() for part in parts]
    size = max((len(other.split()) for other in others), default=0)
    conjunctions = set(language(langs[1]).conjunctions[:2])
    if not size or any(_LIST.search(other) or conjunctions & set(fold(other).split()) for other in others):
        return False
    if not all(words) or re.search(r"[\d!?:…。]|\.$", text) or max(map(len, words)) > size + _MORE_WORDS:
        return False
    if re.search(r"\S/|/\S", text):
        is_whole = (len(part) >= _UNSPACED_PART and is_word(part, langs[0]) for part in parts)
        return size == 1 and all(is_whole) and len({part[0].isupper() for part in parts}) == 1
    begins_clause = any(own[1:] and _is_function_word(own[0], langs[0]) for own in words[1:])
    if begins_clause and "/" not in text and not (words[0][1:] and _is_function_word(words[0][0], langs[0])):
        return False
    if "/" in text:
        return True
    # After a comma may stand the rest of an inverted term. It is shorter than a term, and is no noun.
    if rules.capital_nouns:
        return size == 1 or len({any(map(str.istitle, own)) for own in words}) == 1
    return size == 1 or rules.compounds or bool(rules.word_breaks) or sum(map(len, words)) > size


def _is_function_word(word: str, lang: str) -> bool:
    rules = language(lang)
    return fold(word) not in rules.reflexive and form_frequencies(lang).get(fold(word), 0) > _FUNCTION_WORD
