"""Concordances."""

from collections.abc import Sequence
from typing import Any

from psycopg import sql

from glossbase.query.explore.arguments import Filter, compile_filter, compile_query, find_corpus, page
from glossbase.store.connection import Row, Store
from glossbase.store.objects import Object


def _arguments(
    store: Store,
    query: str,
    corpus: str | None = None,
    limit: int | None = None,
    offset: int = 0,
    where: Filter = None,
    literal: bool = False,
    **shown: Any,
) -> tuple[Object, dict[str, Any]]:
    found = find_corpus(store, corpus)
    asked = {
        "corpus": found.name,
        "query": compile_query(store, found, query, literal),
        "filter": compile_filter(store, found, where),
    }
    return found, asked | shown | page((shown.get("sample") or 50) if limit is None else limit, offset)


def kwic(
    store: Store,
    query: str,
    *,
    corpus: str | None = None,
    limit: int | None = None,
    offset: int = 0,
    width: int = 8,
    context: int | None = None,
    sort: str = "position",
    sample: int | None = None,
    seed: int = 0,
    where: Filter = None,
    literal: bool = False,
) -> list[Row]:
    """Concordance lines for words or CQL: 50, or the whole sample; a limit of 0 gives all.

    `width` tokens stand on each side; or, with `context`, the whole sentence and so many around it.
    """
    found, arguments = _arguments(store, query, corpus, limit, offset, where, literal, sample=sample)
    rows = store.call("concordance", width=width, context=context, sort=sort, seed=seed, **arguments)
    return (
        rows if "aligned_with" in found.settings else [{k: v for k, v in row.items() if k != "aligned"} for row in rows]
    )


def kwic_sql(store: Store, query: str, *, count: bool = False, **options: Any) -> str:
    """The SQL that gives the lines of `kwic` with these options, or their number, for use in psql."""
    _, arguments = _arguments(store, query, **options)
    skip, function = arguments.pop("skip"), "kwic" if arguments.get("context") is None else "concordance"
    if count:
        skip, function, arguments = 0, "match_count", {name: arguments[name] for name in ("corpus", "query", "filter")}
    named = sql.SQL(", ").join(
        sql.SQL(name + " => {}").format(value) for name, value in arguments.items() if value is not None
    )
    return f"SELECT * FROM glossbase.{function}({named.as_string(store.connection)}){f' OFFSET {skip}' * bool(skip)};"


def count_matches(
    store: Store, query: str, *, corpus: str | None = None, where: Filter = None, literal: bool = False
) -> int:
    _, arguments = _arguments(store, query, corpus, where=where, literal=literal)
    return int(store.value("SELECT match_count(%(corpus)s, %(query)s, %(filter)s)", arguments))


def with_metadata_columns(rows: Sequence[Row]) -> list[Row]:
    """Lines for a spreadsheet, with a column for each metadata key."""
    keys = dict.fromkeys(key for row in rows for key in row["metadata"])
    return [
        {name: value for name, value in row.items() if name != "metadata"}
        | {f"metadata {key}" if key in row else key: row["metadata"].get(key) for key in keys}
        for row in rows
    ]
