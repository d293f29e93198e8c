"""An ICU message as the texts that a user may get to see, so that each of its branches is checked by itself."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from glossbase.lang.placeholders import codes_in
from glossbase.query.check.findings import Pair, Side

Branches = dict[str, tuple[int, int]]  # of one choice, by their keywords: where each starts and ends

_MOST_KEYWORDS = 12


def by_branch(pairs: Sequence[Pair]) -> Iterator[Pair]:
    """A pair for each keyword of the target, with the other branches blanked out. All else keeps its place."""
    for pair in pairs:
        has_choices = "{" in pair.source.text and _choices(pair.source.text)
        choices = _choices(pair.target.text) if has_choices else []
        keywords = list(dict.fromkeys(keyword for choice in choices for keyword in choice))
        if not 0 < len(keywords) <= _MOST_KEYWORDS:
            yield pair
            continue
        for keyword in keywords:
            yield replace(pair, source=_only(pair.source, keyword), target=_only(pair.target, keyword), branch=keyword)


def _choices(text: str) -> list[Branches]:
    """Empty if the message is broken."""
    choices, opened = list[Branches](), list[tuple[Branches, str | None]]()
    for code in codes_in(text):
        if code.kind == "broken":
            return []
        if code.kind == "choice":
            choices.append({})
            opened.append((choices[-1], None))
        elif code.kind == "branch":
            opened[-1] = opened[-1][0], (keyword := code.short[:-1])
            opened[-1][0][keyword] = code.start, code.end
        elif code.kind == "end":
            choice, within = opened.pop()
            if within:
                choice[within] = choice[within][0], code.end
                opened.append((choice, None))
    return choices


def _only(side: Side, keyword: str) -> Side:
    return Side(_blanked(side.text, keyword), side.tag, _blanked(side.coded, keyword))


def _blanked(text: str, keyword: str) -> str:
    """A choice without this keyword shows its branch `other`."""
    spans = []
    for choice in _choices(text):
        kept = next((one for one in (keyword, "other", *choice) if one in choice), None)
        spans += [span for one, span in choice.items() if one != kept]
    bounds = [0]
    for start, end in sorted(spans):
        bounds += [start, end] if start >= bounds[-1] else []
    pieces = (text[start:end] for start, end in pairwise([*bounds, len(text)]))
    return "".join(" " * len(piece) if number % 2 else piece for number, piece in enumerate(pieces))
