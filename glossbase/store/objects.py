"""Named things: finding, locking and dropping them.

Whoever resolves a name holds a shared lock on that object until their transaction ends (see object_id in
schema/sql). Drop, replace and append take it exclusively, so no command sees an object change midway.
Dropping deletes the object's row, which hides its partitions; bulk.sweep frees their space afterwards.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from psycopg import sql
from psycopg.types.json import Jsonb

from glossbase.errors import BadInput, Busy, GlossbaseError, choose
from glossbase.progress import note
from glossbase.store import bulk
from glossbase.store.connection import Row, Store

# What becomes of each kind when an input changes: caches are dropped, models are refused until they are
# rebuilt, and data stays readable with a note.
KINDS = {
    "project": "data",
    "glossary": "data",
    "corpus": "data",
    "dictionary": "data",
    "task": "data",
    "gold": "data",
    "run": "data",
    "parallel": "data",
    "lexicon": "data",
    "ranker": "data",
    "alignment": "model",
    "senses": "model",
    "lm": "model",
    "vectors": "model",
    "space": "cache",
}
CACHES = [kind for kind, role in KINDS.items() if role == "cache"]
# The kinds that a project lists, and the role of each.
ROLES = {
    "glossary": "glossary",
    "parallel": "memory",
    "lexicon": "lexicon",
    "dictionary": "dictionary",
    "corpus": "corpus",
}
DROP_WAIT = "10s"
_USERS_WORK = """
SELECT format('%%s %%L holds %%s %%s', kind, name, size, what) FROM object o, LATERAL (
    SELECT count(*), 'review decisions' FROM verdict WHERE lexicon_id = o.id
    UNION ALL SELECT count(*), 'edits' FROM glossary_change WHERE glossary_id = o.id AND origin IS NULL AND NOT undone
    UNION ALL SELECT count(*), 'accepted findings' FROM accepted_finding WHERE project_id = o.id
    UNION ALL SELECT (summary -> 'edits')::bigint, 'edits of units') work (size, what)
WHERE id = ANY (%s) AND size > 0 ORDER BY 1
"""


@dataclass(frozen=True)
class Object:
    id: int
    kind: str
    name: str
    settings: dict[str, Any]
    summary: dict[str, Any]
    stale: str | None = None
    owner_id: int | None = None  # what it is a part of
    project_id: int | None = None  # whose own it is

    def __str__(self) -> str:
        return f"{self.kind} {self.name!r}"

    @property
    def counts(self) -> str:
        return ", ".join(f"{n:,} {key.replace('_', ' ')}" for key, n in self.summary.items() if type(n) is int)

    @property
    def langs(self) -> frozenset[str]:
        """A corpus's language, or both of a bilingual thing's."""
        keys = ["lang"] if self.kind == "corpus" else ["source", "target"]
        return frozenset(self.settings.get("langs") or (self.settings[key] for key in keys))

    @property
    def has_words(self) -> bool:
        """False for a corpus that format 0002 has cut into characters and signs. Tagging it again cuts it anew."""
        return bool(self.settings.get("word_breaks"))

    @property
    def is_demo(self) -> bool:
        return self.kind == "project" and "demo" in self.settings


_SELECT = "SELECT id, kind, name, settings, summary, stale, owner_id, project_id FROM object"


def _where(store: Store, condition: str, *values: object) -> list[Object]:
    return store.records(Object, f"{_SELECT} WHERE {condition}", values)


def lookup(store: Store, kind: str, name: str) -> Object | None:
    """The object of that name, stale or not, if there is one."""
    return next(iter(_where(store, "kind = %s AND name = %s", kind, name)), None)


def find(store: Store, kind: str, name: str) -> Object:
    """The object of that name, locked against change until the transaction ends."""
    return by_ids(store, [store.value("SELECT object_id(%s, %s)", [kind, name])])[0]


def by_ids(store: Store, ids: list[int]) -> list[Object]:
    """In this order, with a note on each that is out of date."""
    things = _where(store, "id = ANY (%s::int[]) ORDER BY array_position(%s::int[], id)", ids, ids) if ids else []
    for thing in things:
        if thing.stale:
            note(f"Note: {thing} is out of date: {thing.stale}.", once=True)
    return things


def everything(store: Store, kind: str) -> list[Object]:
    return _where(store, "kind = %s ORDER BY id", kind)


def list_objects(store: Store, kind: str | None = None) -> list[Row]:
    """Everything of one kind, or of all kinds but the caches. In a project, only what it lists or owns."""
    if kind:
        choose("kind", kind, KINDS)
    return store.rows(
        "SELECT * FROM catalog WHERE kind = coalesce(%(kind)s, kind) AND kind <> ALL (%(hidden)s)"
        " AND (%(project)s::text IS NULL OR project = %(project)s OR (kind, name) IN ("
        "     SELECT kind, name FROM listing l JOIN object o ON object_id IN (o.id, o.owner_id)"
        "     WHERE l.project_id = object_id('project', %(project)s))) ORDER BY kind, name",
        {"kind": kind, "hidden": [] if kind else CACHES, "project": store.project},
    )


def current_project(store: Store) -> Object | None:
    return find(store, "project", store.project) if store.project else None


def project_of(store: Store, thing: Object) -> Object | None:
    return by_ids(store, [thing.project_id])[0] if thing.project_id else None


def check_not_foreign(store: Store, thing: Object) -> None:
    """Work for one project changes nothing of another's."""
    owner = project_of(store, thing)
    if store.project and owner and owner.name != store.project:
        raise BadInput(f"{thing} belongs to {owner}, not to {store.project!r}; check the project and the name")


def claim(store: Store, kind: str, name: str, *, wait: bool = False) -> None:
    """Become the only writer of this name for the rest of the transaction."""
    key = [f"glossbase {kind} {name}"]
    if wait:
        store.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", key)
    elif not store.value("SELECT pg_try_advisory_xact_lock(hashtextextended(%s, 0))", key):
        # The server needs a moment to notice that a writer was killed.
        with _waiting(store, "3s", f"another command is writing {kind} {name!r}; try again after it"):
            store.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", key)


def outdate(store: Store, changed: Object, reason: str) -> None:
    """Lock an object that is changing, drop what was cached from it, and mark what was made from it."""
    _lock(store, [changed.owner_id or changed.id, changed.id])  # a whole before its part, as readers do
    made = dependents(store, changed)
    _lock(store, [found.id for found in made])
    delete(store, [found.id for found in made if found.kind in CACHES])
    with_parts = [changed.id, *(found.id for found in made if found.owner_id == changed.id)]
    store.execute("DELETE FROM profile WHERE corpus_id = ANY (%s)", [with_parts])
    # Cached candidates name their inputs' editions, so those of this one are never read again.
    store.execute("UPDATE object SET edition = edition + 1 WHERE id = ANY (%s)", [with_parts])
    mark_stale(store, changed, reason)


def update(store: Store, thing: Object, **added: int) -> None:
    """Store its settings as they are now, and add to the counts of its summary."""
    store.execute(
        "UPDATE object SET settings = %s, summary = summary || (SELECT coalesce(jsonb_object_agg("
        "    key, coalesce((summary -> key)::bigint, 0) + value::bigint), '{}') FROM jsonb_each(%s)) WHERE id = %s",
        [Jsonb(thing.settings), Jsonb(added), thing.id],
    )


def mark_stale(store: Store, changed: Object, reason: str) -> None:
    made = [thing for thing in dependents(store, changed) if thing.owner_id != changed.id and not thing.stale]
    if made:
        store.execute("UPDATE object SET stale = %s WHERE id = ANY (%s)", [reason, [thing.id for thing in made]])
        note(f"Now out of date: {', '.join(map(str, made))}.")


def drop(store: Store, kind: str, name: str, *, cascade: bool = False, with_decisions: bool = False) -> list[Object]:
    """Drop an object with its parts and caches.

    What else was made from it goes only with `cascade`, and what users have decided or typed only `with_decisions`.
    """
    choose("kind", kind, KINDS)
    busy = f"another command is using {kind} {name!r}; nothing was dropped. Try again after it"
    with store.transaction(), _waiting(store, DROP_WAIT, busy):
        claim(store, kind, name, wait=True)
        target = lookup(store, kind, name) or find(store, kind, name)
        check_unowned(store, target)
        check_not_foreign(store, target)
        _lock(store, [target.id])
        made = dependents(store, target)
        _lock(store, [found.id for found in made])
        made = dependents(store, target)  # with whatever finished while we waited
        ids = [found.id for found in (target, *made)]
        needed = [found for found in made if not _is_incidental(found, target) and found.owner_id not in ids]
        if needed and not cascade:
            raise BadInput(
                f"{target} is needed by {', '.join(map(str, needed))}; drop those first, or with it", "cascade"
            )
        if not with_decisions and (work := store.column(_USERS_WORK, [ids])):
            raise BadInput(f"{', '.join(work)}; nothing was dropped. Export them, or drop them too", "with_decisions")
        delete(store, ids)
    note(f"Dropped {', '.join(map(str, [target, *needed]))} from {store}.")
    return [target, *needed]


def drop_everything(store: Store) -> None:
    """For a restore, which needs the ids and so the partitions' names."""
    _lock(store, store.column("SELECT id FROM object ORDER BY id"))
    for partition in store.column("SELECT name FROM object_partition ORDER BY name"):
        store.execute(sql.SQL("DROP TABLE {}").format(sql.Identifier(partition)))
    store.execute("DELETE FROM object; DELETE FROM accepted_finding; DELETE FROM engine; DELETE FROM draft")


def _is_incidental(found: Object, target: Object) -> bool:
    is_demos = target.is_demo and found.project_id == target.id
    return is_demos or found.kind in CACHES or found.owner_id == target.id or bool(found.settings.get("automatic"))


def check_unowned(store: Store, part: Object) -> None:
    if part.owner_id:
        [owner] = _where(store, "id = %s", part.owner_id)
        raise BadInput(f"{part} is part of {owner}, and changes only with it")


def dependents(store: Store, source: Object) -> list[Object]:
    return _where(store, "id IN (SELECT dependents(%s)) AND name IS NOT NULL ORDER BY id", source.id)


def _lock(store: Store, ids: list[int]) -> None:
    store.execute("SELECT pg_advisory_xact_lock(hashtext('glossbase'), id) FROM unnest(%s::int[]) id", [ids])


def delete(store: Store, ids: list[int]) -> None:
    if ids:
        store.execute("DELETE FROM object WHERE id = ANY (%s)", [ids])
        store.after_commit.append(partial(bulk.sweep, store))


@contextmanager
def _waiting(store: Store, timeout: str, message: str) -> Iterator[None]:
    from psycopg.errors import LockNotAvailable

    usual = store.value("SHOW lock_timeout")
    store.execute("SELECT set_config('lock_timeout', %s, true)", [timeout])
    try:
        yield
    except GlossbaseError as error:
        if isinstance(error.__cause__, LockNotAvailable):
            raise Busy(message) from None
        raise
    store.execute("SELECT set_config('lock_timeout', %s, true)", [usual])
