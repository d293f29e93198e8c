"""Entities and accelerator keys, which hide words: Pr&inter, _File, d&rsquo;eau."""

import html
import re
from collections.abc import Iterator
from html.entities import html5

from glossbase.lang.morphology import is_word
from glossbase.lang.placeholders import ADDRESS

_ENTITY = r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,30});"
_LETTERS = r"[^\W\d_]"
_HIDING = re.compile(
    rf"{ADDRESS}|(?P<entity>{_ENTITY})|(?P<key>\(\s?[&_~]\w\s?\))"
    rf"|(?<![\w&~/=?])(?P<before>{_LETTERS}{{0,40}})(?P<mark>(?!{_ENTITY})[&_~])(?P<after>{_LETTERS}{{1,40}})(?![\w=@])"
)


def unhidings(text: str, lang: str) -> Iterator[tuple[int, int, str]]:
    """The stretches to replace, each with what it stands for."""
    marks = "&~_" if text.count("_") == 1 else "&~"  # more underscores are those of italics, or of an identifier
    for found in _HIDING.finditer(text) if re.search("[&_~]", text) else ():
        if found["key"]:
            yield *found.span(), ""
        elif (entity := found["entity"]) and (entity[1] == "#" or entity[1:] in html5):
            yield *found.span(), html.unescape(entity)
        elif (mark := found["mark"]) and mark in marks and _is_key(found["before"], mark, found["after"], lang):
            yield *found.span("mark"), ""


def _is_key(before: str, mark: str, after: str, lang: str) -> bool:
    """Not in R&D, rock&roll or max_size."""
    if not before:
        return True
    word = before + after
    if _is_known(word, lang):
        return after[0].islower() or len(word) > 3
    are_words = min(len(before), len(after)) > 2 and _is_known(before, lang) and _is_known(after, lang)
    return after[0].islower() and mark != "_" and (word[0].isupper() or not are_words)


def _is_known(word: str, lang: str) -> bool:
    return any(is_word(text, lang) for text in (word, word.lower(), word.capitalize()))


def unhidden(form: str, lang: str) -> str:
    """The word that a token stands for."""
    for start, end, text in reversed(list(unhidings(form, lang))):
        form = (form[:start] + text + form[end:]).strip() or form
    return form
