"""Binary COPY, and the partitions that big objects are loaded into."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from psycopg import sql

from glossbase.errors import BadInput, Busy, Cancelled
from glossbase.store.connection import Store, explained

# Another sweep may have been quicker.
_DROP_AT_ONCE = (
    "DO $$ BEGIN LOCK TABLE ONLY {parent}, {name} NOWAIT; DROP TABLE {name};"
    " EXCEPTION WHEN undefined_table THEN NULL; END $$"
)


def copy(store: Store, table: str, columns: Mapping[str, str], rows: Iterable[Sequence[Any]]) -> None:
    """Load rows; `columns` maps names to types. Type bytea passes on values that wire.py has encoded.

    The connection is busy meanwhile, so `rows` must not query the store.
    """
    names = sql.SQL(", ").join(map(sql.Identifier, columns))
    statement = sql.SQL("COPY {} ({}) FROM STDIN (FORMAT BINARY)").format(sql.Identifier(table), names)
    with explained(), store.connection.cursor() as cursor, cursor.copy(statement) as stream:
        stream.set_types(list(columns.values()))
        write = stream.write_row
        for row in rows:
            write(row)


def refresh_statistics(store: Store, *tables: str) -> None:
    """Tell the planner of rows just added to shared tables. It would take them for none, and plan accordingly."""
    store.execute(sql.SQL("ANALYZE (SKIP_LOCKED) {}").format(sql.SQL(", ").join(map(sql.Identifier, tables))))


def create_partition(store: Store, table: str, object_id: int) -> None:
    """A bare table shaped like `table`, whose partition column fills itself in."""
    partition = sql.Identifier(f"{table}_{object_id}")
    key = sql.Identifier(
        store.value(
            "SELECT attname FROM pg_partitioned_table JOIN pg_attribute"
            " ON attrelid = partrelid AND attnum = partattrs[0] WHERE partrelid = %s::regclass",
            [table],
        )
    )
    # The CHECK spares ATTACH a scan of the whole table.
    store.execute(
        sql.SQL(
            "CREATE TABLE {partition} (LIKE {table} INCLUDING DEFAULTS INCLUDING STORAGE, CHECK ({key} = {id}));"
            "ALTER TABLE {partition} ALTER {key} SET DEFAULT {id}"
        ).format(partition=partition, table=sql.Identifier(table), key=key, id=object_id)
    )


def index_partition(store: Store, table: str, object_id: int) -> None:
    for definition in store.column(
        "SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indrelid = %s::regclass", [table]
    ):
        store.execute(re.sub(r"INDEX \S+ ON ONLY \S+", f"INDEX ON {table}_{object_id}", definition))
    # Statistics on arrays' elements take seconds, and serve only a search through an index.
    columns = store.column(
        "SELECT attname FROM pg_attribute WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped"
        " AND (attndims = 0 OR EXISTS (SELECT FROM pg_index WHERE indrelid = attrelid AND attnum = ANY (indkey)))",
        [table],
    )
    names = sql.SQL(", ").join(map(sql.Identifier, columns))
    store.execute(sql.SQL("ANALYZE {} ({})").format(sql.Identifier(f"{table}_{object_id}"), names))


def attach_partitions(store: Store, partitions: Iterable[tuple[str, int]]) -> None:
    """Readers never notice, but others who attach must wait for the commit: so do it last, and in one order."""
    for table, object_id in sorted(partitions):
        store.execute(
            sql.SQL("ALTER TABLE {} ATTACH PARTITION {} FOR VALUES IN ({})").format(
                sql.Identifier(table), sql.Identifier(f"{table}_{object_id}"), object_id
            )
        )


def sweep(store: Store) -> None:
    """Drop the partitions of objects that are gone, where that keeps nobody waiting.

    Dropping a partition needs its whole table for an instant. If anyone is using that, a later sweep gets it.
    """
    busy = set()
    with suppress(Cancelled):
        for row in store.rows("SELECT parent, name FROM abandoned_partition WHERE can_change()"):
            if row["parent"] not in busy:
                names = {key: sql.Identifier(name) for key, name in row.items()}
                try:
                    store.execute(sql.SQL(_DROP_AT_ONCE).format(**names))
                except (Busy, BadInput):  # or a user's view rests on it, or this role does not own it
                    busy.add(row["parent"])
