"""The table listing: what a project uses in each role, in order. No project stands for the defaults."""

from collections.abc import Sequence

from glossbase.store.connection import Store

_LIST = "project_id IS NOT DISTINCT FROM %s AND role = %s"


def listed(store: Store, project_id: int | None, role: str) -> list[int]:
    return store.column(f"SELECT object_id FROM listing WHERE {_LIST} ORDER BY place", [project_id, role])


def take_turn(store: Store, project_id: int | None) -> None:
    """Before reading a list in order to change it."""
    store.execute("SELECT pg_advisory_xact_lock(hashtext('listing'), %s)", [project_id or 0])


def rewrite(store: Store, project_id: int | None, role: str, ids: Sequence[int]) -> None:
    take_turn(store, project_id)
    store.execute(f"DELETE FROM listing WHERE {_LIST}", [project_id, role])
    store.execute(
        "INSERT INTO listing SELECT %s, %s, id, place FROM unnest(%s::int[]) WITH ORDINALITY listed (id, place)",
        [project_id, role, list(dict.fromkeys(ids))],
    )


def add(store: Store, project_id: int | None, role: str, object_id: int, *, first: bool = False) -> None:
    """At the end, unless it is listed; or `first`, wherever it was."""
    take_turn(store, project_id)
    ids = listed(store, project_id, role)
    rewrite(store, project_id, role, [object_id, *ids] if first else [*ids, object_id])


def add_own(store: Store, project_id: int, role: str, object_id: int) -> None:
    """A project's own words go before those that it shares. Its corpus goes last."""
    take_turn(store, project_id)
    ids = listed(store, project_id, role)
    if object_id not in ids:
        own = store.column("SELECT id FROM object WHERE project_id = %s", [project_id])
        last_own = max((place for place, number in enumerate(ids, 1) if number in own), default=0)
        ids.insert(len(ids) if role == "corpus" else last_own, object_id)
        rewrite(store, project_id, role, ids)


def other_users(store: Store, object_id: int, project_id: int | None) -> list[str]:
    """For a message: who else lists a thing, a part of it, or something made from it."""
    return store.column(
        "SELECT DISTINCT coalesce('project ' || quote_literal(name), 'the defaults') FROM listing l"
        " LEFT JOIN object p ON p.id = l.project_id WHERE (object_id = %s OR object_id IN (SELECT dependents(%s)))"
        " AND l.project_id IS DISTINCT FROM %s ORDER BY 1",
        [object_id, object_id, project_id],
    )
