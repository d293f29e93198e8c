"""The server and the store as a whole: db, list, drop and sql."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from glossbase import api
from glossbase.commands.options import Name, Replace, Style, group, location, open_store
from glossbase.commands.output import Format, emit, say
from glossbase.errors import BadInput
from glossbase.progress import note

app = group("The database server, and backups.", in_project=False)
top, in_project = group(in_project=False), group()


@app.command()
def status(style: Style = Format.TABLE) -> None:
    """Show where the store is, its versions, size and caches. Leaves a stopped server stopped."""
    emit([api.status(location.url, home=location.home)], style)


@app.command()
def url() -> None:
    """Print the URL for psql and other clients, without any password."""
    with open_store(in_project=False) as store:
        say(api.client_url(store))


@app.command()
def upgrade() -> None:
    """Create the schema, or migrate it to the newest format. Every other command does so too."""
    with open_store(in_project=False) as store:
        note(f"The store is at revision {api.upgrade(store)}.")


@app.command()
def stop() -> None:
    """Stop the embedded server. The next command starts it again."""
    note("Stopped." if api.stop_server(location.url, home=location.home) else "The server was not running.")


@app.command()
def shell(arguments: Annotated[list[str] | None, Argument(help="Options for psql, after --.")] = None) -> None:
    """Open psql on the store."""
    with open_store(migrate=False) as store:
        try:
            api.upgrade(store)
        except BadInput as error:  # psql is where the user can mend that
            note(f"Not upgraded: {error}", *error.settings)
        command, environment = api.psql_command(store)
    os.execve(command[0], [*command, *(arguments or ())], environment)


@app.command()
def backup(file: Annotated[Path, Argument(help="The file to write.")], replace: Replace = False) -> None:
    """Save the whole store in one file."""
    with open_store(in_project=False) as store:
        note(f"Saved {api.backup(store, file, replace=replace)} objects in {file}.")


@app.command()
def restore(
    file: Annotated[Path, Argument(help="A file that `db backup` wrote.")],
    replace: Annotated[bool, Option("--replace", help="Drop everything that the store holds now.")] = False,
) -> None:
    """Load a backup, whole or not at all."""
    with open_store(in_project=False) as store:
        note(f"Restored {api.restore(store, file, replace=replace)} objects.")


@in_project.command("list")
def list_objects(
    kind: Annotated[str | None, Argument(help="Only this kind; also space or encoding.")] = None,
    style: Style = Format.TABLE,
) -> None:
    """List what the store holds. JSON adds each thing's settings."""
    with open_store() as store:
        emit(
            api.list_objects(store, kind), style, ["kind", "name", "sentences", "tokens", "inputs", "stale", "project"]
        )


@in_project.command()
def drop(
    kind: Annotated[str, Argument(help="As `list` shows it: project, glossary, parallel, corpus, lexicon, ...")],
    name: Name,
    cascade: Annotated[
        bool, Option("--cascade", help="Also drop what was made from it, or a project's own things.")
    ] = False,
    with_decisions: Annotated[bool, Option("--with-decisions", help="Also drop review decisions and edits.")] = False,
) -> None:
    """Drop a named thing."""
    with open_store() as store:
        api.drop(store, kind, name, cascade=cascade, with_decisions=with_decisions)


@top.command()
def sql(
    query: Annotated[str, Argument(help="One SQL statement.")],
    write: Annotated[bool, Option("--write", help="Allow it to change data.")] = False,
    style: Style = Format.TABLE,
) -> None:
    """Run SQL, read-only unless asked otherwise."""
    with open_store(in_project=False) as store:
        columns, rows = api.run_sql(store, query, write=write)
    emit(rows, style, columns, digits=None)
