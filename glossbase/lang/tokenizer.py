"""Cutting text into words, placeholders and markup."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

from glossbase import limits
from glossbase.lang import language
from glossbase.lang.accelerators import unhidings
from glossbase.lang.placeholders import codes_in
from glossbase.lang.rules import Language
from glossbase.lang.word_breaks import BREAKERS, UNSPACED

# \w lacks combining marks, which many scripts write inside words, and the invisible characters.
_LETTER = r"[\w\u00ad\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670\u0900-\u0963\u0966-\u0dff\u200b-\u200d\u2060]"
_RUN = limits.TOKEN_CHARS // 10
_RUN_START = re.compile(f"[{UNSPACED}]")
_NEEDLESS_SPACE = re.compile(f"(?<=[{UNSPACED}]) (?=[{UNSPACED}])")
_SPECIAL = re.compile(r"[%{<&_~$\\]")  # text without these has no codes, entities or accelerator keys
_IDEOGRAPHS = re.compile(r"(?:[\u3040-\u30ff\u3400-\u9fff]|[^ \u3040-\u30ff\u3400-\u9fff]+) ?")
_ENTITY = re.compile(r"&#?\w{1,31};")
_PIECES = re.compile(rf"[^ ]{{1,{limits.TOKEN_CHARS}}}| ")


class Token(NamedTuple):
    text: str
    start: int
    end: int


@cache
def token_pattern(lang: str) -> re.Pattern[str]:
    """Matches a token with the space after it, in text whose white space is single spaces.

    Every repeat is bounded, so an overlong string becomes several glued tokens and loses nothing.
    """
    rules = language(lang)
    letter = rf"(?:(?![{UNSPACED}]){_LETTER})" if rules.word_breaks else _LETTER
    inner, special = r"[-\u2010\u2011'’]", ""
    if rules.clitics:
        special = rf"|(?<=\w){rules.clitics}|{rules.before_clitic}".rstrip("|")
        inner = rf"(?!{rules.clitics}){inner}"
    if rules.word_breaks:  # a library cuts the whole run
        special += rf"|[{UNSPACED}]{{1,{8 * _RUN}}}"
    if rules.elides:
        special += r"|[^\W\d]{1,6}['’](?=\w)"
    # An underscore at a word's edge marks italics.
    word = rf"(?!_){letter}{{1,{2 * _RUN}}}(?:{inner}{letter}{{1,{_RUN}}}){{0,5}}(?<!_)"
    return re.compile(
        rf"(?:(?:https?://|www\.)[^ ]{{1,{8 * _RUN}}}(?<![.,;:!?)\]\"'>”“»«])"
        rf"|(?:[^\W\d]\.){{2,8}}|\d{{1,30}}(?:[.,:]\d{{1,30}}){{1,8}}(?:{_ordinal_stop(rules, date=True)})?{special}"
        rf"|{word}(?:(?=[^ ])(?:{'|'.join(_tails(rules))}))?|\.{{2,{_RUN}}}|_{{2,{_RUN}}}|[^ ]) ?"
    )


def _goes_on(rules: Language) -> str:
    """After a full stop: neither the text's end, nor a word that mostly begins a sentence."""
    return rf"(?! ?$|\.| [„\"“»]?(?:{'|'.join(rules.starters) or '(?!)'})\b)"


def _ordinal_stop(rules: Language, *, date: bool = False) -> str:
    numbers = (
        [r"(?<=\b\d\.\d\.)", r"(?<=\b\d\d\.\d\.)", r"(?<=\b\d\.\d\d\.)", r"(?<=\b\d\d\.\d\d\.)"]
        if date
        else [rf"(?<=(?<![\w/,.–-]){digits}{{{size}}}\.)" for digits in (r"\d", "[IVX]") for size in (1, 2, 3)]
    )
    return rf"\.(?:{'|'.join(numbers)}){_goes_on(rules)}" if rules.dotted_ordinals else "(?!)"


def _tails(rules: Language) -> Iterator[str]:
    """What stays on a word: the rest of an e-mail address, an abbreviation's or an ordinal's stop, a hanging hyphen."""
    yield r"[\w.+-]{0,30}@[\w-]{1,40}(?:\.[\w-]{1,16}){1,4}"
    yield _ordinal_stop(rules)
    # An initial, or a part of "z. B.". A look-behind has one length, so the abbreviations go by theirs.
    yield rf"\.(?<=(?<![^ (\[„“\"/])[^\W\dI_]\.){_goes_on(rules)}|\.(?<=\b[^\W\d_]\. [^\W\d_]\.)(?!\.)"
    spellings = {
        spelt
        for text in (*rules.abbreviations, *rules.final_abbreviations)
        for spelt in (text, text[0].upper() + text[1:])
    }
    for _, alike in groupby(sorted(spellings, key=lambda text: (len(text), text)), len):
        yield rf"\.(?<=\b(?:{'|'.join(alike)})\.)(?!\.)"
    if rules.compounds and rules.conjunctions:
        yield rf"[-\u2010](?=,| (?:{'|'.join(rules.conjunctions)})\b)"
    if rules.word_tail:
        yield rules.word_tail


def is_unspaced(token: str) -> bool:
    """Whether it is in a script that has no spaces between words."""
    return not token.isascii() and _RUN_START.match(token) is not None


def _cut(text: str, lang: str) -> list[str]:
    """Text without codes, whose white space is single spaces. Each token has the space after it."""
    tokens = token_pattern(lang).findall(text)
    if not (breaker := BREAKERS.get(language(lang).word_breaks)):
        return tokens
    words = list[str]()
    for token in tokens:
        words += breaker(token.rstrip(" ")) if is_unspaced(token) else [token.rstrip(" ")]
        words[-1] += " " * token.endswith(" ")
    return words


def _as_read(text: str, start: int, end: int, lang: str) -> tuple[str, Sequence[int]]:
    """A stretch without entities, accelerator keys and extra spaces; and where each of its characters starts."""
    pieces, places, at = [], list[int](), start
    for first, last, meant in (*unhidings(text[start:end], lang), (end - start, end - start, "")):
        pieces += [text[at : start + first], meant]
        places += [*range(at, start + first), *[start + first] * len(meant)]
        at = start + last
    read = "".join(pieces)
    kept = [n for n, char in enumerate(read) if not (char.isspace() and n and read[n - 1].isspace())]
    return re.sub(r"\s+", " ", read), [*(places[n] for n in kept), end]


def _spans(text: str, words: Iterable[str]) -> list[tuple[int, int]]:
    spans, end = [], 0
    for word in words:
        start = max(text.find(word, end), end)
        spans.append((start, end := start + len(word)))
    return spans


def found_in(text: str, words: Sequence[str]) -> list[Token]:
    """Tokens that the text has letter for letter, in this order."""
    return [Token(word, *span) for word, span in zip(words, _spans(text, words), strict=True)]


def token_spans(text: str, lang: str, tokens: Sequence[str]) -> list[tuple[int, int]]:
    """Where the tokens stand that `tokenize` has given."""
    return [token[1:] for token in located(text, lang)] if _SPECIAL.search(text) else _spans(text, tokens)


def located(text: str, lang: str) -> list[Token]:
    """The tokens of composed text, as they are read: Printer for Pr&inter, <a> for <a href="x">."""
    if not _SPECIAL.search(text):
        return found_in(text, tokenize(text, lang))
    tokens, start = [], 0
    for code in (*(code for code in codes_in(text) if code.text and code.text[0] != "("), None):
        read, places = _as_read(text, start, code.start if code else len(text), lang)
        at = 0
        for token in _cut(read, lang):
            word = token.rstrip(" ")
            first, at = (at := read.index(word, at)), at + len(word)
            last = text.index(";", places[at - 1]) if _ENTITY.match(text, places[at - 1]) else places[at - 1]
            tokens.append(Token(word, places[first], last + 1))
        if code:
            tokens.append(Token(code.short, code.start, code.end))
            start = code.end
    return tokens or found_in(text, text.split())  # an accelerator key alone is all that there is


def tokenize(text: str, lang: str) -> list[str]:
    """The tokens as they are read."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if _SPECIAL.search(text):
        return [token.text for token in located(text, lang)]
    return [token.rstrip(" ") for token in _cut(text, lang)]


def written_tokens(text: str, lang: str) -> list[str]:
    """The tokens as they are written, each with the space after it. Together they have all that the text has."""
    text = " ".join(text.split()) + " "
    if not _SPECIAL.search(text):
        return _cut(text, lang)
    bounds = sorted({0, *(bound for token in located(text, lang) for bound in token[1:]), len(text)})
    tokens = list[str]()
    for piece in (piece for start, end in pairwise(bounds) for piece in _PIECES.findall(text, start, end)):
        if piece != " ":
            tokens.append(piece)
        elif tokens:
            tokens[-1] += " "
    return tokens


def tokens_by_character(text: str, lang: str) -> list[str]:
    """As `written_tokens`, for a corpus of format 0002: each ideograph is a token, and each sign of a placeholder."""
    tokens = token_pattern(lang).findall(" ".join(text.split()) + " ")
    return [piece for token in tokens for piece in _IDEOGRAPHS.findall(token)] if language(lang).word_breaks else tokens


def readable(text: str, lang: str) -> str:
    """The text with its tokens as they are read."""
    if not _SPECIAL.search(text):
        return text
    tokens = located(text, lang)
    gaps = (text[one.end : other.start] for one, other in pairwise(tokens))
    spaces = [" " * bool(re.search(r"\s|&", re.sub(r"[&_~](?!\w+;|#)", "", gap))) for gap in gaps]
    return "".join(token.text + space for token, space in zip(tokens, [*spaces, ""], strict=False))


def closed_up(phrase: str) -> str:
    """A phrase's tokens with spaces between them, as their script writes them."""
    return phrase if phrase.isascii() else _NEEDLESS_SPACE.sub("", phrase)


def marked_parts(text: str, spans: Iterable[tuple[int, int]]) -> list[str]:
    """A text as plain and marked parts in turn. The spans to mark are in order, and do not overlap."""
    return [text[start:end] for start, end in pairwise([0, *(bound for span in spans for bound in span), len(text)])]


def bracketed(parts: Sequence[str]) -> str:
    return "".join(f"[{part}]" if number % 2 else part for number, part in enumerate(parts))
