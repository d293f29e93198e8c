"""The ARPA format of back-off language models."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from glossbase import limits
from glossbase.formats.records import check_token
from glossbase.formats.sources import Source

_ZERO = -99.0  # the format's stand-in for log 0


class Ngram(NamedTuple):
    line: int
    words: list[str]
    logp: float
    backoff: float


def read_arpa(source: Source) -> Iterator[Ngram]:
    """Every n-gram, lowest order first, checked against the counts in the header."""
    lines = ((number, line.strip(" \t")) for number, line in source.lines() if line.strip(" \t"))
    if not any(line == "\\data\\" for _, line in lines):
        raise source.error(None, "has no \\data\\ line; is it an ARPA file?")
    declared: list[int] = []
    order = seen = number = 0
    for number, line in lines:
        if line.startswith("\\"):
            if order and seen != declared[order - 1]:
                raise source.error(
                    number, f"the header promises {declared[order - 1]:,} {order}-grams, but {seen:,} came"
                )
            if not declared:
                raise source.error(number, "expected ngram 1=COUNT")
            order, seen = order + 1, 0
            expected = f"\\{order}-grams:" if order <= len(declared) else "\\end\\"
            if line != expected:
                raise source.error(number, f"expected {expected}")
            if order > len(declared):
                return
        elif order:
            seen += 1
            yield _ngram(source, number, re.split("[ \t]+", line), order)
        elif (match := re.fullmatch(r"ngram\s+(\d{1,3})\s*=\s*(\d{1,15})", line)) and int(match[1]) == len(
            declared
        ) + 1:
            if len(declared) == limits.LM_ORDER:
                raise source.error(number, f"the order is above the limit of {limits.LM_ORDER}")
            declared.append(int(match[2]))
        else:
            raise source.error(number, f"expected ngram {len(declared) + 1}=COUNT")
    raise source.error(number, "ends without \\end\\; the file is cut short")


def _ngram(source: Source, number: int, fields: list[str], order: int) -> Ngram:
    if len(fields) not in (order + 1, order + 2):
        raise source.error(number, f"expected a log probability, {order} words and at most a back-off weight")
    if order == 1:
        check_token(source, number, fields[1])
    try:
        logp, backoff = float(fields[0]), float(fields[order + 1]) if len(fields) > order + 1 else 0.0
    except ValueError:
        raise source.error(number, "the log probability or the back-off weight is not a number") from None
    # Other tools round a probability of 1 up by a hair.
    if not logp <= 1e-4 or not backoff < 1e6:
        raise source.error(number, "a log probability must be 0 or less, and a back-off weight finite")
    logp, backoff = (_ZERO if value == -math.inf or value < -1e30 else round(value, 20) for value in (logp, backoff))
    return Ngram(number, fields[1 : order + 1], logp, backoff)
