"""A dictionary as a table that keeps everything, and loads back the same."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, product
from typing import Any

from glossbase.formats.columns import OWN_ID, Table
from glossbase.formats.entries import TERM_LISTS, Entry, Term, by_standing, filled, parse_weight, status_of
from glossbase.formats.sources import Source
from glossbase.lang.tags import word_class

_JOIN = " | "


def entry_rows(langs: Sequence[str], entries: Iterable[Entry]) -> Iterator[Sequence[Any]]:
    """A dictionary as a table: a row for each pair, and one id for the pairs of a sense."""
    rows = []
    for number, entry in enumerate(entries, 1):
        shared = {name: value for name, value in filled(entry).items() if name not in ("sources", "targets")}
        for pair in product(by_standing(entry.sources), by_standing(entry.targets)):
            own = {
                f"{lang} {name}".removesuffix(" text"): value
                for lang, term in zip(langs, pair, strict=True)
                for name, value in filled(term).items()
            }
            rows.append({OWN_ID: number} | own | shared)
    header = list(dict.fromkeys([OWN_ID, *langs, *(name for row in rows for name in row)]))
    yield header
    for row in rows:
        yield [_JOIN.join(value) if isinstance(value := row.get(name, ""), tuple) else value for name in header]


def own_entries(source: Source, table: Table) -> Iterator[Entry]:
    """The reverse of `entry_rows`. A row without an id is a sense of its own."""
    header = table.header or []
    for _, group in groupby(table.rows, lambda line: line[1][0] or -line[0]):
        sides: tuple[dict[Term, None], dict[Term, None]] = {}, {}
        shared: dict[str, Any] = {}
        for number, row in group:
            said: tuple[dict[str, Any], dict[str, Any]] = {}, {}
            for name, column, text in zip(header, table.columns, row, strict=False):
                key = "text" if column.role == "term" else column.role or name
                value = (
                    status_of(source, number, text)
                    if key == "status"
                    else tuple(text.split(_JOIN))
                    if key in TERM_LISTS
                    else text
                )
                if text and column.side is not None and key in Term._fields:
                    said[column.side][key] = value
                elif text and key == "status":
                    said[1][key] = value
                elif text and key in Entry._fields[2:]:
                    shared[key] = (
                        parse_weight(source, number, text)
                        if key == "weight"
                        else word_class(text)
                        if key == "pos"
                        else value
                    )
            if all("text" in fields for fields in said):
                for side, fields in zip(sides, said, strict=True):
                    side[Term(**fields)] = None
            else:
                source.skip(number, "no translation")
        if sides[0]:
            yield Entry(tuple(sides[0]), tuple(sides[1]), **shared)
