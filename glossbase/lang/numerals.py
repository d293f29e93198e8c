"""Numbers as languages write them: in digits of any script, and in words. The facts are ICU's."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any

from glossbase.lang import language
from glossbase.lang.morphology import stemmer
from glossbase.lang.placeholders import ADDRESS
from glossbase.lang.text import fold
from glossbase.lang.word_forms import readings, word_key

_DIGITS = r"\d{1,100}"
_NUMERAL = re.compile(
    rf"{ADDRESS}|(?P<digits>(?:(?<![\w.,])\.(?=\d))?(?:\d{{1,3}}(?:\s\d{{3}}(?!\d)){{1,12}}|{_DIGITS})"
    rf"(?:[.,:'’٫٬，．]{_DIGITS}){{0,12}})"
    r"|(?P<sign>[¼-¾⅐-⅞]|[⁰¹²³⁴-⁹₀-₉]{1,9})"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([., ])\d{2,3}(?:\1\d{2,3})*)(?<=\d{3})")  # India has groups of two
_MARKS = str.maketrans("'’٬٫，．", "   .,.")
_SCALE_WORD = re.compile(r"[\s-]?([^\W\d_]{1,20})")
_FORMS = (
    "numbering",
    *(f"{k}{g}" for k in ("cardinal", "ordinal") for g in ("", "-masculine", "-feminine", "-neuter")),
)
_ROMAN = [tens + ones for tens in ("", "X", "XX", "XXX") for ones in ",I,II,III,IV,V,VI,VII,VIII,IX".split(",")]


@dataclass(frozen=True, eq=False)
class Numeral:
    start: int
    end: int
    digits: str  # in ASCII, with their separators
    values: tuple[Decimal, ...]  # what it may be as one quantity, the language's own reading first; none for 1.2.3
    scale: int  # 1000 before the word thousand
    is_scale_sure: bool  # "m" may be metres as well

    @property
    def pieces(self) -> list[int]:
        return [int(piece) for piece in re.findall(r"\d+", self.digits)]


@cache
def _format(pattern: str, tag: str) -> Any:
    from icu4py.messageformat import MessageFormat

    return MessageFormat(f"{{n, {pattern}}}", tag.replace("-", "_"))


def _formatted(pattern: str, tag: str, value: int | float | date) -> str:
    return str(_format(pattern, tag).format({"n": value}))


@cache
def _decimal_mark(tag: str) -> str:
    return _formatted("number", tag, 0.5)[1].translate(_MARKS)


@cache
def _scales(lang: str) -> dict[str, int]:
    """The words and signs for thousands and more."""
    scales = {}
    for power in (3, 4, 5, 6, 7, 8, 9, 12):
        for width, times in ((width, times) for width in ("short", "long") for times in (1, 2, 5)):
            text = _formatted(f"number, ::compact-{width} numbering-system/latn", lang, times * 10**power)
            if found := re.fullmatch(rf"{times}\s?([^\W\d_]+)\.?", text):
                scales[fold(found[1])] = 10**power
    return scales | dict(language(lang).scales)


def _scale_after(text: str, place: int, lang: str) -> tuple[int, bool]:
    """Several words multiply: mil millones."""
    scale, is_sure, scales = 1, False, _scales(lang)
    while found := _SCALE_WORD.match(text, place):
        is_sign = not found[1].isascii() and found[1][0] in scales and not found[1][0].islower()
        keys = [found[1][0]] if is_sign else [fold(found[1]), *sorted(readings(found[1], lang))]
        if not (key := next((key for key in keys if key in scales), None)):
            break
        scale, is_sure, place = scale * scales[key], is_sign or len(key) > 3, found.start(1) + len(key)
        place = place if is_sign else found.end()
    return scale, is_sure


def _values(digits: str, tag: str) -> tuple[Decimal, ...]:
    """1,500 has two readings, 1,000.5 and 1 000,5 have the same."""
    as_whole = [Decimal(re.sub(r"\D", "", digits))] if digits.isdigit() or _GROUPED.fullmatch(digits) else []
    found = re.fullmatch(r"(.*)([.,])(\d+)", digits)
    if not found or found[2] in found[1] or not (re.fullmatch(r"\d*", found[1]) or _GROUPED.fullmatch(found[1])):
        return tuple(as_whole)
    fraction = Decimal(re.sub(r"\D", "", found[1]) + "." + found[3])
    return (fraction, *as_whole) if found[2] == _decimal_mark(tag) else (*as_whole, fraction)


def numerals(text: str, tag: str) -> Iterator[Numeral]:
    """Those in digits, but for a web address's. The language's tag may name a region."""
    for found in _NUMERAL.finditer(text):
        written = unicodedata.normalize("NFKC", found["sign"] or "") or found["digits"] or ""
        digits = re.sub(r"\d", lambda digit: str(int(digit[0])), re.sub(r"\s", " ", written).translate(_MARKS))
        if digits:
            scale = _scale_after(text, found.end(), tag.partition("-")[0])
            values = (Decimal(str(unicodedata.numeric(found[0]))),) if "⁄" in digits else _values(digits, tag)
            yield Numeral(found.start(), found.end(), digits, values, *scale)


@lru_cache(10_000)
def spellings(number: int, lang: str) -> frozenset[tuple[str, ...]]:
    """A number in words, as a cardinal and as an ordinal."""
    texts = {_formatted(f"spellout,%spellout-{form}", lang, number) for form in _FORMS}
    if number in (100, 1000, 10**6):  # a hundred, for one hundred
        texts |= {text.removeprefix(one[0]) for text in texts for one in spellings(1, lang)}
    texts |= set(language(lang).number_words.get(number, ()))
    split = (tuple(word_key(word, lang) for word in re.split(r"[\s-]+", text) if word) for text in texts)
    return frozenset(words for words in split if words and not any(map(str.isdigit, words)))


@cache
def small_numbers(lang: str) -> dict[str, int]:
    """The cardinals from two to twelve. "One" is mostly an article or a pronoun."""
    texts = ((_formatted(f"spellout,%spellout-{form}", lang, n), n) for n in range(2, 13) for form in _FORMS[:5])
    return {fold(text): number for text, number in texts}


@cache
def _month_names(month: int, lang: str) -> frozenset[str]:
    names = (_formatted(f"date, {pattern}", lang, date(2001, month, 15)) for pattern in ("MMMM", "LLLL", "MMM"))
    return frozenset(word_key(name.rstrip("."), lang) for name in names)


class NumberWords:
    """The numbers that a text has in words."""

    def __init__(self, tokens: Sequence[str], lang: str) -> None:
        self.lang, self.rules, self.tokens = lang, language(lang), set(tokens)
        pieces = {piece for token in self.tokens for piece in token.split("-") if piece}
        self.keys = {key for piece in pieces for key in readings(piece, lang)}
        self._stem = stemmer(lang) or str
        self._stems = set(map(self._stem, self.keys))
        self._text = ("" if self.rules.word_breaks else " ").join(["", *map(fold, tokens)]).replace("-", " ")

    def has(self, number: int) -> bool:
        if 1 < number < len(_ROMAN) and any(re.fullmatch(f"{_ROMAN[number]}[^A-Z]{{0,3}}", t) for t in self.tokens):
            return True
        if number == 2 and self.rules.dual and any(re.search(self.rules.dual, token) for token in self.tokens):
            return True
        return number < 10**12 and any(
            all(self._has_word(word, number) for word in words) for words in spellings(number, self.lang)
        )

    def _has_word(self, word: str, number: int) -> bool:
        if self.rules.word_breaks:
            return word in self._text
        begins_word = number > 1 and len(word) > 2 and f" {word}" in self._text  # dreimal
        return word in self.keys or begins_word or (len(word) > 3 and self._stem(word) in self._stems)

    def has_month(self, number: int) -> bool:
        if not 0 < number <= 12:
            return False
        names = _month_names(number, self.lang)
        return any(name in self._text for name in names) if self.rules.word_breaks else not self.keys.isdisjoint(names)
