"""A connection to a store, and the few ways in which the rest of Glossbase talks to it."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote, urlencode

import psycopg
from psycopg import errors, sql
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import dict_row

from glossbase.errors import GlossbaseError
from glossbase.schema import REVISION, SCHEMA
from glossbase.store.server import EmbeddedServer

Row = dict[str, Any]
Query = str | sql.SQL | sql.Composed
Params = Sequence[Any] | Mapping[str, Any] | None

LOCK_SECONDS = 30
_CURSORS = count()

_SESSION = f"""
SELECT set_config('search_path', concat_ws(', ', '{SCHEMA}',
           (SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'vector')), false),
       set_config('lock_timeout', '{LOCK_SECONDS}s', false),
       set_config('jit', 'off', false),
       set_config('work_mem', '128MB', false),
       set_config('maintenance_work_mem', '512MB', false),
       set_config('random_page_cost', '1.1', false),
       set_config('synchronize_seqscans', 'off', false),
       -- The server abandons the query of a killed client, and so frees its locks.
       CASE WHEN version() LIKE '%linux%' THEN set_config('client_connection_check_interval', '500', false) END
"""


def explain(error: psycopg.Error) -> GlossbaseError:
    """A database error in a user's terms."""
    message = error.diag.message_primary or " ".join(str(error).split())
    if isinstance(error, errors.RaiseException):
        return GlossbaseError(message)
    if isinstance(error, errors.LockNotAvailable | errors.DeadlockDetected):
        return GlossbaseError("another command is using this data; nothing was changed. Try again after it")
    if isinstance(error, errors.DiskFull):
        return GlossbaseError(f"the server's disk is full; nothing was changed ({message})")
    if isinstance(error, errors.ReadOnlySqlTransaction):
        return GlossbaseError(f"{message}; `glossbase sql` changes data only with --write")
    if isinstance(error, psycopg.OperationalError) and (error.sqlstate or "08").startswith(("08", "57P")):
        return GlossbaseError(f"lost the server ({message}); what was unfinished is undone. Try again")
    return GlossbaseError(f"the database says: {message}")


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        raise explain(error) from error
    except UnicodeEncodeError:
        raise GlossbaseError("an argument is not valid UTF-8; check the terminal's encoding") from None


def parse_url(url: str) -> dict[str, Any]:
    # libpq's own messages quote the URL, or the part of a password that it mistook for a host.
    malformed = GlossbaseError(
        "the database URL is malformed. It reads postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
        "with @, / and % in the password written as %40, %2F and %25"
    )
    try:
        parts = conninfo_to_dict(url)
    except psycopg.ProgrammingError:
        raise malformed from None
    host, port, database = (str(parts.get(key, "")) for key in ("host", "port", "dbname"))
    if ("@" in host and host[0] != "/") or "@" in database or port.strip("0123456789,"):
        raise malformed
    return parts


def public_url(url: str) -> str:
    """The URL without its secrets."""
    parts = {key: value for key, value in parse_url(url).items() if "password" not in key}
    user = f"{quote(parts.pop('user'), safe='')}@" if "user" in parts else ""
    database = quote(parts.pop("dbname", ""), safe="")
    query = urlencode(parts, quote_via=quote, safe="/")
    return f"postgresql://{user}/{database}" + (f"?{query}" if query else "")


class Store:
    """One connection, in autocommit mode. Use it from one thread at a time."""

    def __init__(self, url: str) -> None:
        self.url = url
        options: dict[str, Any] = {"connect_timeout": 15, "application_name": "glossbase", **parse_url(url)}
        options["client_encoding"] = "UTF8"
        try:
            self.connection = psycopg.connect(autocommit=True, **options)
        except psycopg.Error as error:
            cause = " ".join(str(error).split())
            raise GlossbaseError(f"cannot connect to {public_url(url)}: {cause}") from None
        self.configure()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.connection.close()

    def configure(self) -> None:
        self.execute(_SESSION)

    def execute(self, query: Query, params: Params = None) -> None:
        with explained():
            self.connection.execute(query, params)

    def rows(self, query: Query, params: Params = None, *, binary: bool = False) -> list[Row]:
        with explained(), self.connection.cursor(row_factory=dict_row) as cursor:
            return cursor.execute(query, params, binary=binary).fetchall()

    def stream(self, query: Query, params: Params = None) -> Iterator[tuple[Any, ...]]:
        """The rows of a large result, fetched a few thousand at a time."""
        with self.transaction(), self.connection.cursor(f"stream_{next(_CURSORS)}", binary=True) as cursor:
            cursor.itersize = 5000
            yield from cursor.execute(query, params)

    def column(self, query: Query, params: Params = None) -> list[Any]:
        with explained():
            return [row[0] for row in self.connection.execute(query, params)]

    def value(self, query: Query, params: Params = None) -> Any:
        return next(iter(self.column(query, params)), None)

    def call(self, function: str, /, **arguments: Any) -> list[Row]:
        """The rows of a SQL function. An argument that is None keeps the function's default."""
        given = {name: value for name, value in arguments.items() if value is not None}
        named = sql.SQL(", ").join(
            sql.SQL("{} => {}").format(sql.Identifier(name), sql.Placeholder(name)) for name in given
        )
        return self.rows(sql.SQL("SELECT * FROM {}({})").format(sql.Identifier(function), named), given)

    @contextmanager
    def transaction(self, *, rollback: bool = False) -> Iterator[None]:
        with explained(), self.connection.transaction(force_rollback=rollback):
            yield

    def revision(self) -> str | None:
        if not self.value("SELECT to_regclass(%s)::text", [f"{SCHEMA}.alembic_version"]):
            return None
        found: str | None = self.value("SELECT version_num FROM alembic_version")
        return found


def connect(url: str | None = None, *, home: Path | None = None, migrate: bool = True) -> Store:
    """Open the store at `url` or GLOSSBASE_DB, else the embedded one, creating and migrating it as needed."""
    url = url or (None if home else os.environ.get("GLOSSBASE_DB"))
    if url:
        store = Store(url)
    else:
        server = EmbeddedServer(home)
        try:
            store = Store(server.url())
        except GlossbaseError:
            server.start()
            store = Store(server.url())
    if migrate and store.revision() != REVISION:
        from glossbase.store.migrate import upgrade

        try:
            upgrade(store)
        except BaseException:
            store.close()
            raise
    return store
