"""Which store is meant, and opening it: as one connection, or as a pool of them."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from glossbase.errors import BadInput, Busy, GlossbaseError
from glossbase.schema import REVISION
from glossbase.store import bulk, objects, routines
from glossbase.store.connection import Store, connection_options
from glossbase.store.server import EmbeddedServer


def locate(url: str | None = None, home: Path | None = None) -> str | EmbeddedServer:
    """What the caller names beats the environment, where GLOSSBASE_DB beats GLOSSBASE_HOME."""
    if url is not None and home is not None:
        raise BadInput("name one store: a URL or a folder, not both", "db", "home")
    if url == "":
        raise BadInput("the database URL is empty; give one, or leave it out", "db")
    return url or (home is None and os.environ.get("GLOSSBASE_DB")) or EmbeddedServer(home and Path(home))


def connect(
    url: str | None = None, *, home: Path | None = None, migrate: bool = True, project: str | None = None
) -> Store:
    """Open the store that `url` or `home` names, else the environment's, creating and migrating it as needed.

    With `project`, all work is for that project.
    """
    place = locate(url, home)
    if isinstance(place, str):
        store = Store(place)
    else:
        try:
            store = Store(place.url(), home=place.home)
        except GlossbaseError:
            place.start()
            store = Store(place.url(), home=place.home)
    try:
        if migrate:
            upgrade(store)
            bulk.sweep(store)
        if project is not None:
            store.project = objects.find(store, "project", project).name
    except BaseException:
        store.close()
        raise
    return store


def upgrade(store: Store) -> str:
    """Create the schema, or bring it up to date. Returns its revision."""
    if store.revision() != REVISION or not routines.are_current(store):
        from glossbase.store.migrate import migrate  # Alembic is slow to import

        migrate(store)
    return REVISION


class Pool:
    """Connections to one store, for threads to share."""

    def __init__(self, url: str | None = None, *, home: Path | None = None, size: int = 8, wait: float = 30) -> None:
        from psycopg_pool import ConnectionPool

        with connect(url, home=home) as first:
            self.url, self.home = first.url, first.home
        self._pool = ConnectionPool(
            kwargs=connection_options(self.url),
            min_size=1,
            max_size=size,
            timeout=wait,
            open=True,
            configure=lambda connection: Store(self.url, connection).configure(),
            check=ConnectionPool.check_connection,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._pool.close()

    @contextmanager
    def store(self, seconds: float | None = None, cancel: threading.Event | None = None) -> Iterator[Store]:
        """Borrow a connection, under `Store.limited`. Raises `Busy` if none comes free in time."""
        from psycopg_pool import PoolTimeout

        try:
            connection = self._pool.getconn()
        except PoolTimeout:
            raise Busy("no connection to the store came free in time; try again") from None
        try:
            store = Store(self.url, connection, self.home)
            with store.limited(seconds, cancel):
                yield store
        finally:
            self._pool.putconn(connection)
