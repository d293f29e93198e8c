"""Backups: a ZIP file with a manifest and each table in PostgreSQL's binary COPY format.

It holds data only, so it needs no client programs and moves between servers of different versions. Restoring
takes the empty store to the backup's revision, loads it, and migrates on to the newest.
"""

import json
import os
import shutil
import zipfile
import zlib
from typing import Any

from psycopg import DataError, Error, sql

from glossbase import __version__
from glossbase.errors import GlossbaseError
from glossbase.files import binary_output
from glossbase.progress import note, progress
from glossbase.schema import REVISION, SCHEMA
from glossbase.schema.tables import metadata
from glossbase.store import bulk, objects
from glossbase.store.connection import Store, explain
from glossbase.store.migrate import check_known, migrating

_MANIFEST = "manifest.json"
_REBUILT = ("profile", "candidate_cache")  # caches that fill themselves again


def _copy(table: str, columns: list[str], direction: str) -> sql.Composed:
    names = sql.SQL(", ").join(map(sql.Identifier, columns))
    return sql.SQL("COPY {} ({}) {} (FORMAT BINARY)").format(sql.Identifier(SCHEMA, table), names, sql.SQL(direction))


def backup(store: Store, file: str | os.PathLike[str], *, replace: bool = False) -> int:
    """Write everything, as of one moment. Returns the number of objects."""
    with store.transaction(), binary_output(file, replace=replace, private=True) as out:
        store.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        held = store.column("SELECT hold_object(id) FROM object ORDER BY id")
        partitions = store.rows(
            "SELECT * FROM object_partition WHERE object_id = ANY (%s::int[]) ORDER BY object_id", [held]
        )
        parts: list[dict[str, Any]] = []
        for table in metadata.sorted_tables:
            about = {"table": table.name, "columns": list(table.columns.keys())}
            if table.kwargs.get("postgresql_partition_by"):
                parts += [
                    about | {"name": row["name"], "object": row["object_id"]}
                    for row in partitions
                    if row["parent"] == table.name
                ]
            elif table.name not in _REBUILT:
                parts.append(about | {"name": table.name})
        with (
            zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
            progress("Backing up", len(parts)) as advance,
        ):
            archive.writestr(_MANIFEST, json.dumps({"glossbase": __version__, "revision": REVISION, "parts": parts}))
            for part in parts:
                with (
                    archive.open(part["name"], "w", force_zip64=True) as member,
                    store.connection.cursor().copy(_copy(part["name"], part["columns"], "TO STDOUT")) as rows,
                ):
                    buffer = bytearray()
                    for data in rows:
                        buffer += data
                        if len(buffer) > 1 << 20:
                            member.write(buffer)
                            buffer.clear()
                    member.write(buffer)
                advance(1)
        own = store.column(
            "SELECT relname FROM pg_class WHERE relnamespace = %s::regnamespace AND relkind IN ('r', 'p',"
            " 'm') AND NOT relispartition"
            " AND relname <> ALL (%s)",
            [SCHEMA, [*metadata.tables, "alembic_version"]],
        )
    if own:
        note(f"Not in the backup, because Glossbase did not make them: {', '.join(own)}. pg_dump saves such tables.")
    return len(held)


def restore(store: Store, file: str | os.PathLike[str], *, replace: bool = False) -> int:
    """Load a backup, whole or not at all. A store that holds anything is refused unless `replace` is set."""
    try:
        with zipfile.ZipFile(file) as archive:
            manifest = json.loads(archive.read(_MANIFEST))
            check_known(manifest["revision"], "this backup")
            with migrating(store.url) as (session, move):
                session.execute("LOCK TABLE object IN EXCLUSIVE MODE")
                if session.value("SELECT count(*) FROM object") and not replace:
                    raise GlossbaseError(
                        "this store is not empty. Restore into another GLOSSBASE_HOME,"
                        " or pass --replace to drop all it holds"
                    )
                objects.drop_everything(session)
                move(manifest["revision"])
                with progress("Restoring", len(manifest["parts"])) as advance:
                    for part in manifest["parts"]:
                        _load(session, archive, part)
                        advance(1)
                move("head")
                # Never backwards: a sequence does not roll back with a restore that fails.
                session.execute(
                    "SELECT setval('object_id_seq', greatest(max(id), nextval('object_id_seq'))) FROM object"
                )
                return int(session.value("SELECT count(*) FROM object"))
    except OSError as error:
        raise GlossbaseError(f"{file}: cannot be read ({error.strerror or error})") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, DataError) as error:
        raise GlossbaseError(f"{file} is damaged, or no Glossbase backup ({error}); nothing was changed") from None
    except Error as error:
        raise explain(error) from error


def _load(store: Store, archive: zipfile.ZipFile, part: dict[str, Any]) -> None:
    if "object" in part:
        bulk.create_partition(store, part["table"], int(part["object"]))
    with (
        archive.open(part["name"]) as member,
        store.connection.cursor().copy(_copy(part["name"], part["columns"], "FROM STDIN")) as rows,
    ):
        shutil.copyfileobj(member, rows, 1 << 20)
    if "object" in part:
        bulk.attach_partitions(store, [part["table"]], int(part["object"]))
