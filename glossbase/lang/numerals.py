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
from glossbase.lang.morphology import is_word, stemmer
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
_SCALE_WORD = re.compile(r"[\s-]?((?:[^\W\d_]|[\u0900-\u0dff]){1,20})")
_FORMS = (
    "numbering",
    *(f"{k}{g}" for k in ("cardinal", "ordinal") for g in ("", "-masculine", "-feminine", "-neuter")),
)
_SHORT = 3  # letters of a word that may well be another too: sei
_ROMAN = [tens + ones for tens in ("", "X", "XX", "XXX") for ones in ",I,II,III,IV,V,VI,VII,VIII,IX".split(",")]


@dataclass(frozen=True, eq=False)
class Numeral:
    start: int
    end: int
    digits: str  # in ASCII, with their separators
    values: tuple[Decimal, ...]  # what it may be as one quantity, which is mostly one thing; nothing for 1.2.3
    scale: int  # 1000 before the word thousand
    is_scale_sure: bool  # "m" may be metres as well
    scale_end: int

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
def _marks(tag: str) -> tuple[str, str]:
    """The marks for thousands and for decimals. Empty for a language whose regions differ, unless it names one."""
    if "-" not in tag and language(tag).marks_vary:
        return "", ""
    marks = re.findall(r"\D", _formatted("number", tag, 123456.5).translate(_MARKS))
    return marks[0], marks[-1]


@cache
def _scales(lang: str) -> dict[str, int]:
    """The words and signs for thousands and more."""
    scales = {}
    for power in (3, 4, 5, 6, 7, 8, 9, 12):
        for width, times in ((width, times) for width in ("short", "long") for times in (1, 2, 5)):
            text = _formatted(f"number, ::compact-{width} numbering-system/latn", lang, times * 10**power)
            if found := re.fullmatch(rf"{times}\s?([^\d\s.]+)\.?", text):
                scales[fold(found[1])] = 10**power
    return scales | dict(language(lang).scales)


def _scale_after(text: str, place: int, lang: str) -> tuple[int, bool, int]:
    """With where its words end. Several multiply: mil millones. Korean's 만 may be a particle."""
    scale, is_sure, scales = 1, False, _scales(lang)
    while found := _SCALE_WORD.match(text, place):
        is_sign = not found[1].isascii() and found[1][0] in scales and not found[1][0].islower()
        keys = [found[1][0]] if is_sign else [fold(found[1]), *sorted(readings(found[1], lang))]
        if not (key := next((key for key in keys if key in scales), None)):
            break
        scale, is_sure, place = (
            scale * scales[key],
            (is_sign and not language(lang).spaces_vary) or len(key) > 3,
            found.start(1) + len(key),
        )
        place = place if is_sign else found.end()
    return scale, is_sure, place


def _values(digits: str, tag: str) -> tuple[Decimal, ...]:
    """1,000.5 and 1 000,5 are the same. What 1,500 is depends on the language."""
    as_whole = [Decimal(re.sub(r"\D", "", digits))] if digits.isdigit() or _GROUPED.fullmatch(digits) else []
    found = re.fullmatch(r"(.*)([.,])(\d+)", digits)
    if not found or found[2] in found[1] or not (re.fullmatch(r"\d*", found[1]) or _GROUPED.fullmatch(found[1])):
        return tuple(as_whole)
    fraction = Decimal(re.sub(r"\D", "", found[1]) + "." + found[3])
    if not as_whole or found[2] == _marks(tag)[1]:
        return (fraction,)
    return tuple(as_whole) if found[2] == _marks(tag)[0] else (*as_whole, fraction)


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
    """The cardinals from two to twenty, and the tens. "One" is mostly an article or a pronoun."""
    numbers = (*range(2, 20), *range(20, 100, 10))
    texts = ((_formatted(f"spellout,%spellout-{form}", lang, n), n) for n in numbers for form in _FORMS[:5])
    return {fold(text): number for text, number in texts}


@cache
def month_names(lang: str) -> dict[str, int]:
    """By their keys; none where months go by their numbers."""
    patterns = ("MMM", "MMMM", "LLLL")
    names = ((_formatted(f"date, {form}", lang, date(2001, n, 15)), n) for form in patterns for n in range(1, 13))
    return {word_key(name.rstrip("."), lang): n for name, n in names if not any(map(str.isdigit, name))}


class NumberWords:
    """The numbers that a text has in words."""

    def __init__(self, tokens: Sequence[str], lang: str) -> None:
        self.lang, self.rules, distinct = lang, language(lang), set(tokens)
        pieces = {piece for token in distinct for piece in token.split("-") if piece}
        self._keys = {key for piece in pieces for key in readings(piece, lang)}
        self._stem = stemmer(lang) or str
        self._stems = set(map(self._stem, self._keys))
        self._text = "".join(map(fold, tokens)) if self.rules.word_breaks else " " + " ".join(map(fold, pieces))
        self._roman = {found[1] for token in distinct if (found := re.fullmatch("([IVX]{2,6}|[VX])[^A-Z]{0,3}", token))}
        self._has_dual = bool(self.rules.dual) and any(re.search(self.rules.dual, token) for token in distinct)
        self._answers: dict[tuple[int, bool], bool] = {}

    def has(self, number: int, *, surely: bool = False) -> bool:
        """`surely`, by a word that is hardly anything else."""
        if (number, surely) not in self._answers:
            is_roman = 0 < number < len(_ROMAN) and _ROMAN[number] in self._roman
            spelt = spellings(number, self.lang) if number < 10**12 else ()
            self._answers[number, surely] = (
                is_roman
                or (number == 2 and self._has_dual and not surely)
                or any(all(self._has_word(word, surely) for word in words) for words in spelt)
            )
        return self._answers[number, surely]

    def _has_word(self, word: str, surely: bool) -> bool:
        if surely:
            return len(word) > _SHORT and word in self._keys
        if self.rules.word_breaks:
            return word in self._text
        if word in self._keys or (len(word) > _SHORT and self._stem(word) in self._stems):
            return len(word) > 1 or any(word in listed for listed in self.rules.number_words.values())
        if len(word) < _SHORT or word in self.rules.prefixes:
            return False
        rests = re.findall(rf" {re.escape(word)}(\w{{3,}})", self._text)  # dreimal, but not Achtung
        return any(
            len(rest) > _SHORT + 1 or (is_word(rest, self.lang) and rest not in self.rules.suffixes) for rest in rests
        )

    def has_scale(self) -> bool:
        """Whether any word is one for thousands or more, perhaps shortened."""
        names = [name for name in _scales(self.lang) if len(name) > 1 or not name.isascii()]
        return any((name if self.rules.word_breaks else f" {name[:_SHORT]}") in self._text for name in names)

    def has_month(self, number: int) -> bool:
        names = [name for name, month in month_names(self.lang).items() if month == number]
        return any(name in self._text for name in names) if self.rules.word_breaks else not self._keys.isdisjoint(names)
