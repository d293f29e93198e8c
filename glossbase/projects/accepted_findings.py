"""The findings of the check that the user has accepted as fine. Each project has its own."""

from collections.abc import Sequence

from glossbase.errors import NotFound
from glossbase.store import objects
from glossbase.store.connection import Row, Store

_SAID = ("id", "problem", "term", "source", "target", "file", "unit")
_OWN = "project_id IS NOT DISTINCT FROM %s::int"


def _project_id(store: Store) -> int | None:
    return project.id if (project := objects.current_project(store)) else None


def accept_findings(store: Store, rows: Sequence[Row]) -> None:
    """Keep these rows of `check` quiet, for as long as their segments' two texts stay as they are."""
    insert = (
        f"INSERT INTO accepted_finding (project_id, {', '.join(_SAID)})"
        f" VALUES (%s{', %s' * len(_SAID)}) ON CONFLICT DO NOTHING"
    )
    with store.transaction():
        project = _project_id(store)
        for row in rows:
            store.execute(insert, [project, *(row[name] for name in _SAID)])


def accepted_ids(store: Store) -> set[str]:
    return set(store.column(f"SELECT id FROM accepted_finding WHERE {_OWN}", [_project_id(store)]))


def list_accepted(store: Store) -> list[Row]:
    """The latest first."""
    query = f"SELECT {', '.join(_SAID)}, accepted_at FROM accepted_finding WHERE {_OWN} ORDER BY accepted_at DESC, id"
    with store.transaction():
        return store.rows(query, [_project_id(store)])


def reopen_findings(store: Store, ids: Sequence[str]) -> None:
    """Let the check report them again: all of them, or none."""
    wanted = [one.lower() for one in ids]
    with store.transaction():
        query = f"DELETE FROM accepted_finding WHERE {_OWN} AND id = ANY (%s::text[]) RETURNING id"
        if unknown := set(wanted).difference(store.column(query, [_project_id(store), wanted])):
            raise NotFound(f"no finding with the id {min(unknown)!r} has been accepted", command="accepted list")
