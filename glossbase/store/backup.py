"""Backups: a ZIP file with a manifest and each table in PostgreSQL's binary COPY format.

It holds data only, so it needs no client programs and moves between servers of different versions. Restoring
an older one builds that revision's tables from nothing, loads them and migrates them, so no revision needs a downgrade.
"""

import json
import os
import shutil
import zipfile
import zlib
from typing import Any

import psycopg
from psycopg import DataError, Error, sql

from glossbase import __version__
from glossbase.errors import BadInput
from glossbase.files import binary_output
from glossbase.progress import note, progress
from glossbase.schema import REVISION, SCHEMA, routine_names
from glossbase.schema.tables import metadata
from glossbase.store import bulk, objects, routines
from glossbase.store.connection import Store, explain
from glossbase.store.migrate import check_known, migrating

_MANIFEST = "manifest.json"
_REBUILT = ("profile", "candidate_cache", "shipped")  # they fill themselves again
_DECISIONS = "SELECT (SELECT count(*) FROM verdict) + (SELECT count(*) FROM accepted_finding)"

# What was made by hand in our schema, or elsewhere on top of it.
_USERS_OWN = f"""
WITH inside AS (
    SELECT tableoid AS class, oid, relname::text AS name FROM pg_class WHERE relnamespace = '{SCHEMA}'::regnamespace
      AND relkind IN ('r', 'p', 'v', 'm', 'f', 'S') AND NOT relispartition
    UNION ALL SELECT tableoid, oid, proname FROM pg_proc WHERE pronamespace = '{SCHEMA}'::regnamespace
    UNION ALL SELECT tableoid, oid, typname FROM pg_type WHERE typnamespace = '{SCHEMA}'::regnamespace
      AND (typtype IN ('d', 'e', 'r') OR typrelid IN (SELECT oid FROM pg_class WHERE relkind = 'c'))
), own AS (
    SELECT class, oid FROM inside
    WHERE name <> ALL (%s)
      AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = inside.oid AND refobjid <> objid AND deptype IN ('a', 'i'))
    UNION SELECT c.tableoid, c.oid FROM inside JOIN pg_depend ON (refclassid, refobjid) = (class, inside.oid)
    JOIN pg_rewrite r ON r.oid = objid JOIN pg_class c ON c.oid = ev_class AND relnamespace <> '{SCHEMA}'::regnamespace
)
SELECT type || ' ' || identity FROM own, pg_identify_object(class, oid, 0) ORDER BY 1
"""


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
        own = store.column(_USERS_OWN, [[*metadata.tables, "alembic_version", *routine_names()]])
    if own:
        note(f"Not in the backup, because Glossbase did not make them: {', '.join(own)}. pg_dump saves such things.")
    return len(held)


def restore(store: Store, file: str | os.PathLike[str], *, replace: bool = False) -> int:
    """Load a backup, whole or not at all. A store that holds anything is refused unless `replace` is set."""
    try:
        with zipfile.ZipFile(file) as archive:
            manifest = json.loads(archive.read(_MANIFEST))
            check_known(manifest["revision"], "this backup")
            with migrating(store.url) as (session, upgrade_to):
                session.execute("LOCK TABLE object IN EXCLUSIVE MODE")
                held, decisions = session.value("SELECT count(*) FROM object"), session.value(_DECISIONS)
                if held or decisions:
                    loss = f"{held:,} objects" + (f" and {decisions:,} review decisions" if decisions else "")
                    if not replace:
                        raise BadInput(
                            f"{store} is not empty: it holds {loss}. Restore into another store, or replace all that",
                            "home",
                            "replace",
                        )
                    note(f"Replacing the {loss} of {store}.")
                objects.drop_everything(session)
                older = manifest["revision"] != REVISION
                if older:
                    _start_over(session)
                    upgrade_to(manifest["revision"])
                with progress("Restoring", len(manifest["parts"])) as advance:
                    for part in manifest["parts"]:
                        _load(session, archive, part)
                        advance(1)
                if older:
                    upgrade_to("head")
                    routines.load(session)
                # Never backwards: a sequence does not roll back with a restore that fails.
                session.execute(
                    "SELECT setval('object_id_seq', greatest(max(id), nextval('object_id_seq'))) FROM object"
                )
                return int(session.value("SELECT count(*) FROM object"))
    except OSError as error:
        raise BadInput(f"{file}: cannot be read ({error.strerror or error})") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, DataError) as error:
        raise BadInput(f"{file} is damaged, or no Glossbase backup ({error}); nothing was changed") from None
    except Error as error:
        raise explain(error) from error


def _start_over(store: Store) -> None:
    routines.unload(store)
    try:
        store.connection.execute(f"DROP TABLE alembic_version, {', '.join(metadata.tables)}")
    except psycopg.errors.DependentObjectsStillExist as error:
        raise routines.in_the_way(error) from None


def _load(store: Store, archive: zipfile.ZipFile, part: dict[str, Any]) -> None:
    if "object" in part:
        bulk.create_partition(store, part["table"], int(part["object"]))
    with (
        archive.open(part["name"]) as member,
        store.connection.cursor().copy(_copy(part["name"], part["columns"], "FROM STDIN")) as rows,
    ):
        shutil.copyfileobj(member, rows, 1 << 20)
    if "object" in part:
        bulk.index_partition(store, part["table"], int(part["object"]))
        bulk.attach_partitions(store, [(part["table"], int(part["object"]))])
