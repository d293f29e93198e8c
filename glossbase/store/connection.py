"""A connection to a store, and the few ways in which the rest of Glossbase talks to it."""

import math
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import quote, urlencode

import psycopg
from psycopg import errors, sql
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import class_row, dict_row

from glossbase.errors import BadInput, Busy, Cancelled, GlossbaseError, NotFound
from glossbase.progress import note
from glossbase.schema import SCHEMA

T = TypeVar("T")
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


def _remedy(report: errors.Diagnostic) -> tuple[list[str], str]:
    """Our SQL's hint lists settings, or says `see` and a command."""
    hint = report.message_hint or ""
    return ([], hint.removeprefix("see ")) if hint.startswith("see ") else (hint.split(), "")


def explain(error: psycopg.Error) -> GlossbaseError:
    """A database error in a user's terms."""
    message = error.diag.message_primary or " ".join(str(error).split())
    # Our SQL raises these three, with messages for users.
    for theirs, ours in ((errors.RaiseException, BadInput), (errors.NoDataFound, NotFound), (errors.ObjectInUse, Busy)):
        if isinstance(error, theirs):
            settings, command = _remedy(error.diag)
            return ours(message, *settings, command=command)
    if isinstance(error, errors.LockNotAvailable | errors.DeadlockDetected):
        return Busy("another command is using this data; nothing was changed. Try again after it")
    if isinstance(error, errors.QueryCanceled):
        return Cancelled("cancelled; what was unfinished is undone")
    if isinstance(error, errors.DiskFull):
        return GlossbaseError(f"the server's disk is full; nothing was changed ({message})")
    if isinstance(error, errors.ReadOnlySqlTransaction):
        return BadInput(f"{message}; SQL of your own changes data only if you allow it", "write")
    if isinstance(error, psycopg.OperationalError) and (error.sqlstate or "08").startswith(("08", "57P")):
        return GlossbaseError(f"lost the server ({message}); what was unfinished is undone. Try again")
    mistaken = isinstance(error, psycopg.ProgrammingError | psycopg.DataError)
    return (BadInput if mistaken else GlossbaseError)(f"the database says: {message}")


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        raise explain(error) from error
    except UnicodeEncodeError:
        raise BadInput("an argument is not valid UTF-8; check the terminal's encoding") from None


def parse_url(url: str) -> dict[str, Any]:
    # libpq's own messages quote the URL, or the part of a password that it mistook for a host.
    malformed = BadInput(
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


def _pass_on(notice: psycopg.errors.Diagnostic) -> None:
    if notice.sqlstate == "GB000":  # one of our SQL's own notes
        settings, command = _remedy(notice)
        note(notice.message_primary or "", *settings, command=command, once=True)


def connection_options(url: str) -> dict[str, Any]:
    defaults = {"connect_timeout": 15, "application_name": "glossbase"}
    return defaults | parse_url(url) | {"client_encoding": "UTF8", "autocommit": True}


class Store:
    """One connection, in autocommit mode. Use it from one thread at a time."""

    def __init__(self, url: str, connection: psycopg.Connection[Any] | None = None, home: Path | None = None) -> None:
        self.url, self.home = url, home
        self.project: str | None = None  # whose resources are used, and whose own becomes what is loaded or saved
        # Work for the last moment of the outermost transaction, and for just after it.
        self.before_commit: list[Callable[[], None]] = []
        self.after_commit: list[Callable[[], None]] = []
        self._depth = 0
        self._stopped: str | None = None
        try:
            self.connection = connection or psycopg.connect(**connection_options(url))
        except psycopg.Error as error:
            cause = " ".join(str(error).split())
            raise GlossbaseError(f"cannot connect to {public_url(url)}: {cause}") from None
        if not connection:
            self.configure()

    def __str__(self) -> str:
        return f"the store in {self.home}" if self.home else f"the store at {public_url(self.url)}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.connection.close()

    @property
    def in_transaction(self) -> bool:
        return self._depth > 0

    @contextmanager
    def for_project(self, name: str | None) -> Iterator[Self]:
        """Work for a project, or for none, inside the block."""
        usual, self.project = self.project, name
        try:
            if name is not None:
                self.execute("SELECT object_id('project', %s)", [name])
            yield self
        finally:
            self.project = usual

    def configure(self) -> None:
        self.execute(_SESSION)
        with suppress(ValueError):
            self.connection.remove_notice_handler(_pass_on)
        self.connection.add_notice_handler(_pass_on)

    def execute(self, query: Query, params: Params = None) -> None:
        with self._checked():
            self.connection.execute(query, params)

    def rows(self, query: Query, params: Params = None, *, binary: bool = False) -> list[Row]:
        with self._checked(), self.connection.cursor(row_factory=dict_row) as cursor:
            return cursor.execute(query, params, binary=binary).fetchall()

    def records(self, kind: type[T], query: Query, params: Params = None) -> list[T]:
        """The rows as a dataclass whose fields are named as the columns are."""
        with self._checked(), self.connection.cursor(row_factory=class_row(kind)) as cursor:
            return cursor.execute(query, params).fetchall()

    def stream(self, query: Query, params: Params = None) -> Iterator[tuple[Any, ...]]:
        """The rows of a large result, fetched a few thousand at a time."""
        with self.transaction(), self.connection.cursor(f"stream_{next(_CURSORS)}", binary=True) as cursor:
            cursor.itersize = 5000
            yield from cursor.execute(query, params)

    def column(self, query: Query, params: Params = None) -> list[Any]:
        with self._checked():
            return [row[0] for row in self.connection.execute(query, params)]

    def value(self, query: Query, params: Params = None) -> Any:
        return next(iter(self.column(query, params)), None)

    def call(self, function: str, /, skip: int = 0, **arguments: Any) -> list[Row]:
        """The rows of a SQL function, after the first `skip`. An argument that is None keeps its default."""
        given = {name: value for name, value in arguments.items() if value is not None}
        named = sql.SQL(", ").join(
            sql.SQL("{} => {}").format(sql.Identifier(name), sql.Placeholder(name)) for name in given
        )
        return self.rows(sql.SQL("SELECT * FROM {}({}) OFFSET {}").format(sql.Identifier(function), named, skip), given)

    @contextmanager
    def transaction(self, *, rollback: bool = False) -> Iterator[None]:
        """A transaction, or a savepoint inside another."""
        earlier = len(self.before_commit), len(self.after_commit)
        kept = False
        self._depth += 1
        try:
            with self._checked(), self.connection.transaction(force_rollback=rollback):
                yield
                while self._depth == 1 and not rollback and self.before_commit:
                    self.before_commit.pop()()
            kept = not rollback
        finally:
            self._depth -= 1
            if not kept:
                del self.before_commit[earlier[0] :], self.after_commit[earlier[1] :]
        while self._depth == 0 and self.after_commit:
            self.after_commit.pop(0)()

    @contextmanager
    def limited(self, seconds: float | None = None, cancel: threading.Event | None = None) -> Iterator[None]:
        """End the block's work with `Cancelled` after so many seconds, or once another thread sets `cancel`."""
        deadline, done = time.monotonic() + (math.inf if seconds is None else seconds), threading.Event()

        def watch() -> None:
            while not done.wait(0.05):
                if cancel and cancel.is_set():
                    self._stopped = "cancelled"
                elif time.monotonic() > deadline:
                    self._stopped = f"stopped at the time limit of {seconds:g} s"
                if self._stopped:  # again and again, since a request between two statements is lost
                    with suppress(psycopg.Error):
                        self.connection.cancel_safe()

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        except Cancelled:
            self.check()
            raise
        finally:
            done.set()
            watcher.join()
            self._stopped = None

    def check(self) -> None:
        """Raise `Cancelled` if `limited` wants the work to end."""
        if self._stopped:
            raise Cancelled(f"{self._stopped}; what was unfinished is undone")

    def _checked(self) -> AbstractContextManager[None]:
        self.check()
        return explained()

    def revision(self) -> str | None:
        if not self.value("SELECT to_regclass(%s)::text", [f"{SCHEMA}.alembic_version"]):
            return None
        found: str | None = self.value("SELECT version_num FROM alembic_version")
        return found
