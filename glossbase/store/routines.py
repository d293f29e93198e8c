"""Loading the types, functions and views of schema/sql, and the data that they read.

They hold nothing of a user's, so they are no part of any migration: a store whose digest differs gets them anew.
Whatever can go is dropped first, which leaves a migration free to change any column. What a user's own view, index
or grant hangs on stays in place, is emptied meanwhile, and is then replaced.
"""

from importlib.resources import files

import psycopg
from psycopg.types.json import Jsonb

from glossbase import schema
from glossbase.errors import BadInput, GlossbaseError
from glossbase.schema import SCHEMA
from glossbase.store.connection import Store

# Everything in the schema that a routine's name may mean, in the order of dropping.
_FOUND = f"""
SELECT 'VIEW' AS kind, relname::text AS name, oid::regclass::text AS identity, relacl IS NOT NULL AS granted,
       format('CREATE OR REPLACE VIEW %%s AS SELECT %%s', oid::regclass, (
           SELECT string_agg(format('NULL::%%s%%s AS %%I', format_type(atttypid, atttypmod),
                                    ' COLLATE ' || nullif(attcollation, 0)::regcollation, attname),
                             ', ' ORDER BY attnum)
           FROM pg_attribute WHERE attrelid = pg_class.oid)) AS emptying
FROM pg_class WHERE relnamespace = '{SCHEMA}'::regnamespace AND relkind = 'v' AND relname = ANY (%(names)s)
UNION ALL
SELECT 'FUNCTION', proname, oid::regprocedure::text, proacl IS NOT NULL, CASE WHEN prosqlbody IS NOT NULL THEN format(
           'CREATE OR REPLACE FUNCTION %%I(%%s) RETURNS %%s LANGUAGE plpgsql AS $$BEGIN RAISE ''upgrading''; END$$',
           proname, pg_get_function_arguments(oid), pg_get_function_result(oid)) END
FROM pg_proc WHERE pronamespace = '{SCHEMA}'::regnamespace AND proname = ANY (%(names)s)
UNION ALL
SELECT 'TYPE', relname, oid::regclass::text, false, NULL
FROM pg_class WHERE relnamespace = '{SCHEMA}'::regnamespace AND relkind = 'c' AND relname = ANY (%(names)s)
"""


def are_current(store: Store) -> bool:
    return bool(store.value("SELECT data #>> '{}' = %s FROM shipped WHERE name = 'digest'", [schema.digest()]))


def _installed(store: Store) -> list[str]:
    """The names of the routines that the store has from us. Format 0001 did not record them."""
    if store.revision() in (None, "0001"):
        listed = files("glossbase") / "migrations" / "routines-0001.txt"
        return listed.read_text().split() if store.revision() else []
    return list(store.value("SELECT data FROM shipped WHERE name = 'routines'") or ())


def unload(store: Store) -> None:
    ours, coming = _installed(store), schema.routine_names()
    for taken in store.rows(_FOUND, {"names": sorted(set(coming) - set(ours))}):
        raise BadInput(f"Glossbase now needs the name of your {taken['kind'].lower()} {taken['identity']}; rename it")
    found = store.rows(_FOUND, {"names": ours})
    store.execute(";".join(row["emptying"] for row in found if row["emptying"]))
    for trigger in store.column(
        "SELECT format('%%I ON %%s', tgname, tgrelid::regclass) FROM pg_trigger JOIN pg_proc p ON p.oid = tgfoid"
        " WHERE pronamespace = %s::regnamespace AND proname = ANY (%s)",
        [SCHEMA, ours],
    ):
        store.execute(f"DROP TRIGGER {trigger}")
    for row in found:
        if row["kind"] != "TYPE" and not (row["granted"] and row["name"] in coming):
            _drop(store, row["kind"], row["identity"], may_stay=row["name"] in coming)
    if types := [row["identity"] for row in found if row["kind"] == "TYPE"]:
        # Functions that take these types are internal, so a grant does not keep them.
        for function in store.column(
            "SELECT DISTINCT objid::regprocedure::text FROM pg_depend WHERE classid = 'pg_proc'::regclass"
            " AND refobjid = ANY (%s::regtype[]::oid[]) AND (SELECT proname FROM pg_proc WHERE oid = objid) = ANY (%s)",
            [[*types, *(f"{name}[]" for name in types)], ours],
        ):
            _drop(store, "FUNCTION", function)
        _drop(store, "TYPE", ", ".join(types))


def _drop(store: Store, kind: str, identity: str, *, may_stay: bool = False) -> None:
    try:
        with store.transaction():
            store.execute(f"DROP {kind} {identity}")
    except GlossbaseError as error:
        if not isinstance(error.__cause__, psycopg.errors.DependentObjectsStillExist):
            raise
        if not may_stay:
            raise in_the_way(error.__cause__) from None


def in_the_way(error: psycopg.Error) -> BadInput:
    return BadInput(
        f"something of yours rests on Glossbase's internals, which must change: {error.diag.message_detail}. "
        "Nothing was touched. Drop it, and build it on what docs/schema.md calls stable",
        command="db shell",
    )


def load(store: Store) -> None:
    store.execute("TRUNCATE shipped, profile, candidate_cache")  # the caches hold what the old routines computed
    shipped = schema.shipped() | {"routines": schema.routine_names(), "digest": schema.digest()}
    store.execute("INSERT INTO shipped SELECT * FROM jsonb_each(%s)", [Jsonb(shipped)])
    store.execute(schema.routine_sql())
    # A user's index on fold() holds the old function's values.
    for index in store.column(
        "SELECT DISTINCT indexrelid::regclass::text FROM pg_index JOIN pg_depend ON objid = indexrelid"
        " JOIN pg_proc p ON p.oid = refobjid JOIN pg_class c ON c.oid = indexrelid"
        " WHERE pronamespace = %s::regnamespace AND pg_has_role(c.relowner, 'USAGE') AND c.relkind = 'i'",
        [SCHEMA],
    ):
        store.execute(f"REINDEX INDEX {index}")
