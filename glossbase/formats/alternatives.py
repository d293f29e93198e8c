"""A glossary's "a, b" and "a / b": several terms, or one?"""

import re
from collections.abc import Sequence

from glossbase.formats.annotations import split_outside_notes
from glossbase.formats.entries import GENDERS
from glossbase.formats.sources import Source
from glossbase.lang import language
from glossbase.lang.frequencies import form_frequencies
from glossbase.lang.morphology import is_verb
from glossbase.lang.tags import word_class
from glossbase.lang.text import fold

_SEPARATORS = ",/、，،"
_LIST = re.compile(f"[{_SEPARATORS}&+]")
_MORE_WORDS = 2  # that a translation may have than its term
_FUNCTION_WORD = 2e-4  # of all words; such a one after a comma begins a clause
_SHORTEST = 3  # letters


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
    elif re.search(r",\s|\s/\s|\w{4}/\w{4}", text):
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
    if words[0][-1].endswith("-") or any(_is_remark(" ".join(own), langs[0]) for own in words[1:]):
        return False
    if re.search(r"\S/|/\S", text):  # it mostly means "per", or joins a pair
        return all(is_verb(part, langs[0]) for part in parts)
    begins_clause = any(own[1:] and _is_function_word(own[0], langs[0]) for own in words[1:])
    if begins_clause and "/" not in text and not (words[0][1:] and _is_function_word(words[0][0], langs[0])):
        return False
    # After a comma may stand the rest of an inverted term: an adjective, or fewer words than a term has.
    if rules.capital_nouns:
        return "/" in text or len({any(map(str.istitle, own)) for own in words}) == 1
    return "/" in text or size == 1 or rules.compounds or bool(rules.word_breaks) or sum(map(len, words)) > size


def _is_remark(part: str, lang: str) -> bool:
    """A gender, an article, an ending, or a company's form: Pumpe, f; Tank, -s; Acme, Inc."""
    is_short = len(part) < _SHORTEST and not language(lang).word_breaks and not language(lang).spaces_vary
    labels = (*GENDERS, *language(lang).articles, *map(fold, language("en").final_abbreviations), "gmbh", "llc")
    return is_short or part != part.strip("-") or fold(part) in labels or word_class(part) is not None


def _is_function_word(word: str, lang: str) -> bool:
    rules = language(lang)
    return fold(word) not in rules.reflexive and form_frequencies(lang).get(fold(word), 0) > _FUNCTION_WORD
