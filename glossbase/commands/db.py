"""The server and the store as a whole: db, list, drop and sql."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from glossbase.commands.options import Name, Replace, Style, group, location, open_store
from glossbase.commands.output import Format, emit, say
from glossbase.errors import GlossbaseError
from glossbase.progress import note

app = group("The database server, and backups.")
top = group()


@app.command()
def status(style: Style = Format.TABLE) -> None:
    """Show where the store is, its versions and its size. Creates a first store, but leaves a stopped server so."""
    from glossbase.schema import REVISION
    from glossbase.store.connection import public_url
    from glossbase.store.server import EmbeddedServer

    if not location.url and (server := EmbeddedServer(location.home)).cluster.exists() and not server.pid():
        emit([{"server": "embedded", "state": "stopped", "url": server.url()}], style)
        return
    with open_store(migrate=not location.url) as store:
        [row] = store.rows(
            "SELECT current_setting('server_version') AS postgresql,"
            " (SELECT extversion FROM pg_extension WHERE extname = 'vector') AS pgvector,"
            " pg_size_pretty(pg_database_size(current_database())) AS size"
        )
        about = {"server": "external" if location.url else "embedded", "state": "running", "url": public_url(store.url)}
        emit([about | row | {"revision": store.revision(), "newest": REVISION}], style)


@app.command()
def url() -> None:
    """Print the URL for psql and other clients, without any password."""
    from glossbase.store.connection import public_url

    with open_store() as store:
        say(public_url(store.url))


@app.command()
def upgrade() -> None:
    """Create the schema, or migrate it to the newest format. Every other command does so too."""
    with open_store() as store:
        note(f"The store is at revision {store.revision()}.")


@app.command()
def stop() -> None:
    """Stop the embedded server. The next command starts it again."""
    from glossbase.store.server import EmbeddedServer

    if location.url:
        raise GlossbaseError("this store is on your own server, which Glossbase does not stop")
    note("Stopped." if EmbeddedServer(location.home).stop() else "The server was not running.")


@app.command()
def shell(arguments: Annotated[list[str] | None, Argument(help="Options for psql, after --.")] = None) -> None:
    """Open psql on the store."""
    import shutil

    from glossbase.store.connection import parse_url, public_url
    from glossbase.store.programs import postgres_bin

    with open_store() as store:
        path = store.value("SHOW search_path").replace(" ", "\\ ")
    environment = os.environ | {"PGOPTIONS": f"-c search_path={path} -c jit=off", "PGCLIENTENCODING": "UTF8"}
    if password := parse_url(store.url).get("password"):
        environment["PGPASSWORD"] = password  # other users can read a command line
    psql = (location.url and shutil.which("psql")) or str(postgres_bin() / "psql")
    os.execve(psql, [psql, "--dbname", public_url(store.url), *(arguments or ())], environment)


@app.command()
def backup(file: Annotated[Path, Argument(help="The file to write.")], replace: Replace = False) -> None:
    """Save the whole store in one file."""
    from glossbase.store.backup import backup

    with open_store() as store:
        note(f"Saved {backup(store, file, replace=replace)} objects in {file}.")


@app.command()
def restore(
    file: Annotated[Path, Argument(help="A file that `db backup` wrote.")],
    replace: Annotated[bool, Option("--replace", help="Drop everything that the store holds now.")] = False,
) -> None:
    """Load a backup, whole or not at all."""
    from glossbase.store.backup import restore

    with open_store() as store:
        note(f"Restored {restore(store, file, replace=replace)} objects.")


@top.command("list")
def list_objects(
    kind: Annotated[str | None, Argument(help="Only this kind; also space or encoding.")] = None,
    style: Style = Format.TABLE,
) -> None:
    """List what the store holds. JSON adds each thing's settings."""
    from glossbase.store import objects

    with open_store() as store:
        emit(objects.list_objects(store, kind), style, ["kind", "name", "sentences", "tokens", "inputs", "stale"])


@top.command()
def drop(
    kind: Annotated[str, Argument(help="As `list` shows it: corpus, dictionary, task, gold, run, lm, ...")],
    name: Name,
    cascade: Annotated[bool, Option("--cascade", help="Also drop what was made from it.")] = False,
) -> None:
    """Drop a named thing."""
    from glossbase.store import objects

    with open_store() as store:
        note(f"Dropped {', '.join(map(str, objects.drop(store, kind, name, cascade=cascade)))}.")


@top.command()
def sql(
    query: Annotated[str, Argument(help="One SQL statement.")],
    write: Annotated[bool, Option("--write", help="Allow it to change data.")] = False,
    style: Style = Format.TABLE,
) -> None:
    """Run SQL, read-only unless asked otherwise."""
    from glossbase.query.explore import run_sql

    with open_store() as store:
        columns, rows = run_sql(store, query, write=write)
    emit(rows, style, columns, digits=None)
