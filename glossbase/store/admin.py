"""The store as a whole: its state, its server, and SQL of the user's own."""

import os
import shutil
from pathlib import Path

from glossbase.errors import BadInput
from glossbase.programs import postgres_bin
from glossbase.progress import note
from glossbase.schema import REVISION
from glossbase.store.connection import Row, Store, explained, parse_url, public_url
from glossbase.store.opening import connect, locate
from glossbase.store.server import EmbeddedServer


def status(url: str | None = None, *, home: Path | None = None) -> Row:
    """Where the store is, its versions and its sizes. Creates a first store, but leaves a stopped server so."""
    place = locate(url, home)
    embedded = isinstance(place, EmbeddedServer)
    if isinstance(place, EmbeddedServer) and place.cluster.exists() and not place.pid():
        return {"server": "embedded", "state": "stopped", "url": place.url()}
    with connect(url, home=home, migrate=embedded) as store:
        about = {"server": "embedded" if embedded else "external", "state": "running", "url": client_url(store)}
        [sizes] = store.rows(
            "SELECT current_setting('server_version') AS postgresql,"
            " (SELECT extversion FROM pg_extension WHERE extname = 'vector') AS pgvector,"
            " pg_size_pretty(pg_database_size(current_database())) AS size"
        )
        if store.revision() == REVISION:
            query = "SELECT cache, format('%s in %s', entries, pg_size_pretty(bytes)) AS held FROM cache_size"
            sizes |= {row["cache"]: row["held"] for row in store.rows(query)}
        return about | sizes | {"revision": store.revision(), "newest": REVISION}


def client_url(store: Store) -> str:
    """The URL for psql and other clients, without any password."""
    return public_url(store.url)


def stop_server(url: str | None = None, *, home: Path | None = None) -> bool:
    """Stop the embedded server, and say whether it was running."""
    place = locate(url, home)
    if isinstance(place, str):
        raise BadInput("this store is on your own server, which Glossbase does not stop")
    return place.stop()


def psql_command(store: Store) -> tuple[list[str], dict[str, str]]:
    """The arguments and the environment that open psql on the store."""
    path = store.value("SHOW search_path").replace(" ", "\\ ")
    environment = os.environ | {"PGOPTIONS": f"-c search_path={path} -c jit=off", "PGCLIENTENCODING": "UTF8"}
    if password := parse_url(store.url).get("password"):
        environment["PGPASSWORD"] = password  # other users can read a command line
    own = not store.home and shutil.which("psql")
    psql = own or (EmbeddedServer(store.home).programs() if store.home else postgres_bin()) / "psql"
    return [str(psql), "--dbname", client_url(store)], environment


def run_sql(store: Store, query: str, *, write: bool = False) -> tuple[list[str], list[Row]]:
    """One statement's column names and rows. Unless `write` is set, it can change nothing."""
    with store.transaction(rollback=not write), explained():
        if write:
            note(f"Running this on {store}.")
        else:
            store.execute("SET TRANSACTION READ ONLY")
        # A prepared statement is a single one, so none can end the read-only transaction and go on.
        cursor = store.connection.execute(query, prepare=not write)
        names: list[str] = []
        for column in cursor.description or ():
            names.append(f"{column.name}_{len(names) + 1}" if column.name in names else column.name)
        return names, [dict(zip(names, row, strict=True)) for row in cursor] if names else []
