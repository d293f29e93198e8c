"""Numbers that a translation has lost or changed, whatever the two languages' ways of writing them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property

from glossbase.lang import language
from glossbase.lang.numerals import NumberWords, Numeral, month_names, numerals, small_numbers
from glossbase.lang.placeholders import codes_in
from glossbase.lang.word_forms import word_key
from glossbase.query.check.branches import by_branch
from glossbase.query.check.findings import Finding, Mark, Pair, Side

_ANY_DIGIT = re.compile(r"[\d¼-¾²³]")
_CLOCK = re.compile(r"\s?(?:(?P<half>[ap])\.?\s?m\b|o'clock|uhr|h\b|時|点|點|时|시)", re.IGNORECASE)
_MINUS = re.compile(r"(?:^|[\s(=~≈:])[-−–]$")
_DASH = re.compile(r"[-−–‑－]\s?[^\w\s]?$|\b(?:minus|moins|menos|meno|минус|minder)\s$|[零负負]\w?$", re.IGNORECASE)
_SCALE_CHARS = 12  # of a word such as million, with its spaces
_TRIED = 5  # equal numbers that are tried for one, so that a segment full of them takes no longer
_MONTH_CHARS = 14
_WORD_BEFORE = re.compile(r"\b([^\W\d_]{3,})\.?,? $")
_WORD_AFTER = re.compile(r"(?:\.|[a-z]{2}|º)? (?:of |de )?([^\W\d_]{3,})")
_CONVERSIONS = (7, 7.5, 10, 12, 24, 60)  # two weeks are 14 days, or quinze jours
_DATE_MARKS = frozenset("/-.年月년월")


class _Numbers:
    """A side's numerals, and which of them are yet to be accounted for."""

    def __init__(self, side: Side, beside: Side) -> None:
        self.side, pieces, at = side, [], 0
        for code in codes_in(side.text, beside.text):
            if code.kind != "qt" or not language(side.lang).percent_first or code.text in beside.text:
                pieces += [side.text[at : code.start], "\0" * (code.end - code.start)]
                at = code.end
        self.text = re.sub(r"&#\w+;|\b24/7\b", lambda idiom: "\0" * len(idiom[0]), "".join([*pieces, side.text[at:]]))
        self.all = list(numerals(self.text, side.tag))
        self.left = dict.fromkeys(self.all)

    @cached_property
    def words(self) -> NumberWords:
        return NumberWords(self.side.tokens, self.side.lang)

    @cached_property
    def has_times(self) -> bool:
        return any(":" in one.digits or _CLOCK.match(self.text, one.end) for one in self.all)

    @cached_property
    def has_dates(self) -> bool:
        return any(map(_is_date, self.all))

    @cached_property
    def months(self) -> dict[int, tuple[int, int]]:
        """Those that are named beside a number, and where."""
        names, months = month_names(self.side.lang), {}
        for one in self.all:
            start = max(one.start - _MONTH_CHARS, 0)
            for beside in (_WORD_BEFORE.search(self.text, start, one.start), _WORD_AFTER.match(self.text, one.end)):
                is_name = beside and (beside[1][0].isupper() or not language(self.side.lang).capital_months)
                if beside and is_name and (month := names.get(word_key(beside[1], self.side.lang))):
                    months[month] = beside.span(1)
        return months

    def before(self, numeral: Numeral) -> str:
        return self.text[max(numeral.start - 8, 0) : numeral.start]

    def is_negative(self, numeral: Numeral) -> bool:
        """Not a list's dash, nor a range's."""
        return bool(_MINUS.search(before := self.before(numeral))) and not re.search(r"\d\s?.$", before)

    def has_dash(self, numeral: Numeral) -> bool:
        return bool(_DASH.search(self.before(numeral))) or self.text[numeral.end : numeral.end + 1] == "-"

    def is_in_word(self, numeral: Numeral) -> bool:
        """As in B2B or Covid-19, which a translation may put otherwise."""
        is_before_capitals = re.match(r"[A-Z]{2}\b", self.text[numeral.end : numeral.end + 3]) and numeral.digits == "2"
        return bool(re.search(r"[A-Za-z]-?$", self.before(numeral)) or is_before_capitals)

    def is_in_date(self, numeral: Numeral) -> bool:
        beside = self.before(numeral)[-1:] + self.text[numeral.end : numeral.end + 1]
        return _is_date(numeral) or not _DATE_MARKS.isdisjoint(beside)

    def written(self, numeral: Numeral) -> str:
        return self.side.text[numeral.start - self.is_negative(numeral) : numeral.scale_end]


def check_numbers(pairs: Sequence[Pair]) -> Iterator[Finding]:
    for pair in by_branch(pairs):
        if pair.source.text != pair.target.text and (_ANY_DIGIT.search(pair.source.text) or _small_words(pair.source)):
            yield from _Comparison(pair).findings()


def _small_words(side: Side) -> dict[int, int]:
    """The small numbers that it has in words, by their token."""
    numbers = small_numbers(side.lang)
    text = side.text.lower()
    if language(side.lang).word_breaks or not any(word in text for word in numbers):
        return {}
    places = {place: numbers[token] for place, token in enumerate(map(str.lower, side.tokens)) if token in numbers}
    # Not the parts of a larger one: twenty one, treinta y dos.
    return {place: n for place, n in places.items() if not any(place + step in places for step in (-2, -1, 1, 2))}


def _is_date(numeral: Numeral) -> bool:
    sizes = [len(piece) for piece in numeral.digits.split(".")]
    return len(sizes) == 3 and (max(sizes) == sizes[2] == 2 or (4 in (sizes[0], sizes[2]) and sum(sizes) <= 8))


def _quantities(numeral: Numeral) -> list[Decimal]:
    return [value * scale for value in numeral.values for scale in dict.fromkeys((numeral.scale, 1))]


class _Comparison:
    def __init__(self, pair: Pair) -> None:
        self.pair = pair
        self.source, self.target = _Numbers(pair.source, pair.target), _Numbers(pair.target, pair.source)

    def findings(self) -> Iterator[Finding]:
        source, target = self.source, self.target
        self._pair_off(lambda one: [one.digits], lambda one: [one.digits])
        if source.left:
            self._pair_off(_quantities, _quantities)
            self._pair_off(self._other_ways, lambda one: [*one.values, tuple(one.pieces)])
            self._sum_up(source, target)
            self._sum_up(target, source)
            self._piece_together()
        changed = [one for one in target.left if not self._has_in_words(source, one)]
        if lost := [one for one in source.left if not self._may_go(one, bool(changed))]:
            yield from self._lost(lost, changed)
        else:
            yield from self._changed_word(changed)
            yield from self._changed_month()

    def _agree(self, ours: Numeral, theirs: Numeral) -> bool:
        """In their sign, their reading and their scale: 1,500 is not German 1,500, nor 5 billion 5 Billionen."""
        sides = (self.source, ours), (self.target, theirs)
        if any(a.is_negative(one) and not b.has_dash(other) for (a, one), (b, other) in (sides, sides[::-1])):
            return False
        if not (ours.values and theirs.values):
            return True
        if any(value * ours.scale == other * theirs.scale for value in ours.values for other in theirs.values):
            return True
        if ours.digits == theirs.digits and set(ours.values).isdisjoint(theirs.values):
            return False
        return not any(
            one.is_scale_sure and (other.is_scale_sure or not (other.scale > 1 or side.words.has_scale()))
            for (_, one), (side, other) in (sides, sides[::-1])
        )

    def _pair_off(
        self, ours: Callable[[Numeral], Iterable[Hashable]], theirs: Callable[[Numeral], Iterable[Hashable]]
    ) -> None:
        by_key = defaultdict[Hashable, list[Numeral]](list)
        for other in reversed(self.target.left):
            for key in theirs(other):
                by_key[key].append(other)
        for one in list(self.source.left):
            for others in map(by_key.__getitem__, ours(one)):
                fitting = (
                    n
                    for n in range(len(others))[::-1][:_TRIED]
                    if others[n] in self.target.left and self._agree(one, others[n])
                )
                if (number := next(fitting, None)) is not None:
                    del self.source.left[one], self.target.left[others.pop(number)]
                    break

    def _other_ways(self, one: Numeral) -> list[Hashable]:
        """A version with other separators; an hour of the other clock; a decade without its century."""
        if len(one.pieces) > 1:
            return [tuple(one.pieces)] if not one.values else []
        return [one.pieces[0], *self._other_numbers(one)]

    def _other_numbers(self, one: Numeral) -> list[int]:
        return [] if one.pieces[1:] else self._alike(one.pieces[0], one)[1:]

    def _alike(self, piece: int, one: Numeral) -> list[int]:
        source, target = self.source, self.target
        alike = [piece, *self._other_hour(one)] if piece == one.pieces[0] else [piece]
        is_decade = piece % 10 == 0 and re.match("'?s|er", source.text[one.end : one.end + 2])
        if is_decade or source.is_in_date(one) or target.has_dates:
            alike += [piece % 100] if 1000 <= piece < 2100 else [1900 + piece, 2000 + piece] if piece < 100 else []
        shift = language(target.side.lang).year_shift - language(source.side.lang).year_shift
        return alike + [piece + shift] * (shift != 0 and 1800 < piece < 2700)

    def _other_hour(self, one: Numeral) -> list[int]:
        """By the other clock. A morning's hour has none, but for midnight's."""
        hour, clock = one.pieces[0], _CLOCK.match(self.source.text, one.end)
        is_time = clock or ":" in one.digits or (self.target.has_times and not self.source.is_in_date(one))
        is_morning = clock and (clock["half"] or "").lower() == "a"
        return [(hour + 12) % 24] if is_time and hour <= 24 and (not is_morning or hour == 12) else []

    def _sum_up(self, whole: _Numbers, parted: _Numbers) -> None:
        """15,000 as 1万5000, or 1,200,000 as 1 million 200 thousand."""
        by_value, run = {value: one for one in whole.left for value in _quantities(one)}, list[Numeral]()
        for one in list(parted.left):
            run = (
                [*run, one] if run and run[-1].scale > one.scale and one.start - run[-1].end <= _SCALE_CHARS else [one]
            )
            total = sum((part.values[0] * part.scale for part in run if part.values), Decimal(0))
            if run[1:] and (other := by_value.get(total)) in whole.left and other:
                del whole.left[other]
                for part in run:
                    parted.left.pop(part, None)

    def _piece_together(self) -> None:
        """Dates and times, whose parts may be written apart, in another order, or as a month's name."""
        source, target = self.source, self.target
        wanted = Counter(n for one in source.left for piece in one.pieces for n in self._alike(piece, one))
        wanted.update(source.months.keys())
        pool = defaultdict[int, list[Numeral]](list)
        for other in target.left:
            # 10.30 may be a time and 12.3. a date; but 5 is not in 5.5.
            is_time = other.digits.endswith("00") and len(other.pieces) == 2 and source.has_times
            is_wanted = all(wanted[n] >= times for n, times in Counter(other.pieces[: -is_time or None]).items())
            if len(other.pieces) == 1 or not other.values or is_wanted:
                for piece in other.pieces:
                    pool[piece].append(other)
        for one in list(source.left):
            used = self._pieces_for(one, pool)
            if used is not None:
                del source.left[one]
                for piece, other in used:
                    pool[piece].remove(other)
                    target.left.pop(other, None)

    def _pieces_for(self, one: Numeral, pool: dict[int, list[Numeral]]) -> list[tuple[int, Numeral]] | None:
        is_quantity, is_date = one.values and len(one.pieces) > 1 and " " not in one.digits, self.source.is_in_date(one)
        if not one.values and ":" not in one.digits and "." in one.digits and not _is_date(one):
            return None  # a version
        used = list[tuple[int, Numeral]]()
        for place, piece in enumerate(one.pieces):
            options = ((n, other) for n in self._alike(piece, one) for other in pool[n][:_TRIED])
            fitting = (
                (n, other)
                for n, other in options
                if not (is_quantity and other.values and other.pieces[1:])
                and (one.pieces[1:] or self._agree(one, other))
            )
            if found := next(
                (option for option in fitting if used.count(option) < option[1].pieces.count(option[0])), None
            ):
                used.append(found)
            elif not (
                (is_date and self.target.words.has_month(piece)) or (place and not piece and self.source.has_times)
            ):
                return None
        return used

    def _has_in_words(self, side: _Numbers, numeral: Numeral) -> bool:
        values = [int(value) for value in _quantities(numeral) if value == int(value)]
        if Decimal("0.5") in (value % 1 for value in numeral.values[:1] if value < 10):
            values.append(2)  # the word for half is listed under two
        return any(side.words.has(value) or (side is self.source and side.words.has_month(value)) for value in values)

    def _may_go(self, one: Numeral, has_changed: bool) -> bool:
        """Where the target has a number that the source lacks, the benefit of the doubt ends."""
        if has_changed:
            values = [int(value) for value in one.values if value == int(value) and value > 1]  # 1 is an article too
            return any(self.target.words.has(value, surely=True) for value in values)
        if self._has_in_words(self.target, one) or any(map(self.target.words.has, self._other_numbers(one))):
            return True
        is_count = one.digits == "1" and (self.pair.plural or self.pair.branch)
        is_repeated_year = re.fullmatch(r"(19|20)\d\d", one.digits) and one.digits in self.target.text
        return bool(is_count or is_repeated_year or self.source.is_in_word(one))

    def _lost(self, lost: Sequence[Numeral], changed: Sequence[Numeral]) -> Iterator[Finding]:
        for number, one in enumerate(lost):
            others = changed[number : number + 1] if len(changed) >= len(lost) or number == 0 else []
            written, found = self.source.written(one), next(map(self.target.written, others), None)
            said = f"{written} has become {found}" if found else f"{written} is missing"
            said = f"{written} is another number in the target's language" if found == written else said
            marks = [(one.start, one.scale_end)], [(other.start, other.scale_end) for other in others]
            yield Finding(self.pair.index, "number", written, said, [written], found, *marks)

    def _changed_word(self, changed: Sequence[Numeral]) -> Iterator[Finding]:
        """A small number in words, where the target has another in its place."""
        source, target = self.pair.source, self.pair.target
        if not (ours := _small_words(source)):
            return
        theirs, said = _small_words(target), {*ours.values(), *(n for one in self.source.all for n in one.pieces)}
        has = {*theirs.values(), *(piece for one in self.target.all for piece in one.pieces)}
        new = {(one.start, one.end): one.pieces[0] for one in changed if not one.pieces[1:] and 1 < one.pieces[0] < 100}
        in_digits = {piece for one in self.source.all for piece in one.pieces}  # thirty (30)
        for place, number in theirs.items():
            if number not in said and len(target.tokens[place]) > 2 and not self.source.words.has(number):
                new[target.marks([place])[0]] = number
        for place, number in ours.items() if new else ():
            mark, other = next(iter(new.items()))
            is_converted = max(number, other) / min(number, other) in _CONVERSIONS and not (
                number % 10 == other % 10 == 0
            )
            if (number not in has or number in in_digits) and not self.target.words.has(number) and not is_converted:
                yield self._finding(source.marks([place])[0], mark)
                return

    def _changed_month(self) -> Iterator[Finding]:
        """One that the source names, where the target has another."""
        target = self.target
        for month, mark in self.source.months.items():
            if target.words.has_month(month) or any(month in one.pieces for one in target.all):
                continue
            named = [span for other, span in target.months.items() if other not in self.source.months]
            if others := named or [(one.start, one.end) for one in target.all if _is_date(one)]:
                yield self._finding(mark, others[0])

    def _finding(self, ours: Mark, theirs: Mark) -> Finding:
        word, found = self.pair.source.text[slice(*ours)], self.pair.target.text[slice(*theirs)]
        return Finding(self.pair.index, "number", word, f"{word} has become {found}", [word], found, [ours], [theirs])
