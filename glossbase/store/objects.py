"""Named things: finding, creating and dropping them.

Whoever resolves a name holds a shared lock on that object until their transaction ends (see object_id in
schema/sql). Drop, replace and append take it exclusively, so no command sees an object change midway.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from psycopg import sql
from psycopg.types.json import Jsonb

from glossbase import __version__, limits
from glossbase.errors import GlossbaseError, choose
from glossbase.progress import note
from glossbase.store import bulk
from glossbase.store.connection import Row, Store

# What becomes of each kind when an input changes: caches are dropped, models are refused until they are
# rebuilt, and data stays readable with a note.
KINDS = {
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
    "encoding": "cache",
}
CACHES = [kind for kind, role in KINDS.items() if role == "cache"]
DROP_WAIT = "10s"


@dataclass(frozen=True)
class Object:
    id: int
    kind: str
    name: str
    settings: dict[str, Any]
    summary: dict[str, Any]
    stale: str | None = None
    owner_id: int | None = None

    def __str__(self) -> str:
        return f"{self.kind} {self.name!r}"


_SELECT = "SELECT id, kind, name, settings, summary, stale, owner_id FROM object"


def lookup(store: Store, kind: str, name: str) -> Object | None:
    """The object of that name, stale or not, if there is one."""
    rows = store.rows(f"{_SELECT} WHERE kind = %s AND name = %s", [kind, name])
    return Object(**rows[0]) if rows else None


def find(store: Store, kind: str, name: str) -> Object:
    """The object of that name, locked against change until the transaction ends."""
    found = Object(**store.rows(f"{_SELECT} WHERE id = (SELECT object_id(%s, %s))", [kind, name])[0])
    if found.stale:
        note(f"Note: {found} is out of date: {found.stale}.")
    return found


def everything(store: Store, kind: str) -> list[Object]:
    return [Object(**row) for row in store.rows(f"{_SELECT} WHERE kind = %s ORDER BY id", [kind])]


def sole(kind: str, fitting: Sequence[Object], wanted: str = "") -> Object:
    """The one object that fits, for an option that was left out. Parts of other objects come last."""
    fitting = [found for found in fitting if not found.owner_id] or fitting
    if not fitting:
        raise GlossbaseError(f"the store has no {kind}{wanted}; see `glossbase list` and `glossbase --help`")
    if len(fitting) > 1:
        raise GlossbaseError(f"choose one with --{kind}: {', '.join(found.name for found in fitting)}")
    return fitting[0]


def find_or_sole(store: Store, kind: str, name: str | None) -> Object:
    return find(store, kind, name or sole(kind, everything(store, kind)).name)


def list_objects(store: Store, kind: str | None = None) -> list[Row]:
    """Everything of one kind, or of all kinds but the caches."""
    if kind:
        choose("kind", kind, KINDS)
    return store.rows(
        "SELECT * FROM catalog WHERE kind = coalesce(%s, kind) AND kind <> ALL (%s) ORDER BY kind, name",
        [kind, [] if kind else CACHES],
    )


@dataclass
class Draft:
    """An object under construction. Nobody else sees it until `creating` commits."""

    store: Store
    id: int
    summary: dict[str, Any] = field(default_factory=dict)
    partitions: set[str] = field(default_factory=set)

    def partition(self, table: str) -> str:
        """This object's part of a partitioned table. It gets its indexes when it is complete."""
        if table not in self.partitions:
            bulk.create_partition(self.store, table, self.id)
            self.partitions.add(table)
        return f"{table}_{self.id}"

    def copy(self, table: str, columns: Mapping[str, str], rows: Iterable[Sequence[Any]]) -> None:
        """Bulk-load this object's partition of `table`."""
        bulk.copy(self.store, self.partition(table), columns, rows)

    def attach(self) -> None:
        bulk.attach_partitions(self.store, sorted(self.partitions), self.id)
        self.partitions.clear()


def claim(store: Store, kind: str, name: str, *, wait: bool = False) -> None:
    """Become the only writer of this name for the rest of the transaction."""
    key = [f"glossbase {kind} {name}"]
    if wait:
        store.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", key)
    elif not store.value("SELECT pg_try_advisory_xact_lock(hashtextextended(%s, 0))", key):
        # The server needs a moment to notice that a writer was killed.
        with _waiting(store, "3s", f"another command is writing {kind} {name!r}; try again after it"):
            store.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", key)


def check_free(store: Store, kind: str, name: str, replace: bool) -> Object | None:
    """Refuse a bad or taken name. Returns the object that is to be replaced."""
    if len(name) > limits.NAME_CHARS or not re.fullmatch(r"\w[\w.+ -]*(?<! )", name):
        raise GlossbaseError(
            f"{name[:120]!r} cannot be a name: use up to {limits.NAME_CHARS} letters, digits, spaces and . _ + -"
        )
    old = lookup(store, kind, name)
    if old and not replace:
        raise GlossbaseError(f"{old} exists already; choose another name, or pass --replace")
    return old


@contextmanager
def creating(
    store: Store,
    kind: str,
    name: str,
    settings: Mapping[str, Any],
    *,
    inputs: Iterable[Object] = (),
    replace: bool = False,
    owner: Draft | None = None,
) -> Iterator[Draft]:
    """Build an object in one transaction: it appears whole, or the store stays as it was."""
    with store.transaction():
        claim(store, kind, name)
        old = check_free(store, kind, name, replace)
        if old and old.owner_id and not owner:
            check_unowned(store, old)
        if old and owner and not old.owner_id:
            raise GlossbaseError(f"{old} exists already and would be overwritten; choose another name")
        # The name comes last: until then it still means the old object.
        draft = Draft(
            store,
            store.value(
                "INSERT INTO object (kind, settings, version, owner_id) VALUES (%s, %s, %s, %s) RETURNING id",
                [kind, Jsonb(dict(settings)), __version__, owner.id if owner else None],
            ),
        )
        for source in {source.id: source for source in inputs}.values():
            if old and source.id == old.id:
                raise GlossbaseError(f"{old} cannot be replaced by something made from it; use another name")
            store.execute("SELECT hold_object(%s)", [source.id])
            store.execute("INSERT INTO dependency VALUES (%s, %s)", [draft.id, source.id])
        yield draft
        draft.attach()
        if old:
            outdate(store, old, f"{old} was replaced")
            store.execute("UPDATE dependency SET input_id = %s WHERE input_id = %s", [draft.id, old.id])
            store.execute("UPDATE verdict SET lexicon_id = %s WHERE lexicon_id = %s", [draft.id, old.id])
            _delete(store, [old.id])
        store.execute("UPDATE object SET name = %s, summary = %s WHERE id = %s", [name, Jsonb(draft.summary), draft.id])


def outdate(store: Store, changed: Object, reason: str) -> None:
    """Lock an object that is changing, drop what was cached from it, and mark what was made from it."""
    _lock(store, [changed.id])
    made = _dependents(store, changed)
    _lock(store, [found.id for found in made])
    _delete(store, [found.id for found in made if found.kind in CACHES])
    store.execute("DELETE FROM profile WHERE corpus_id = %s", [changed.id])
    store.execute("DELETE FROM candidate_cache WHERE %s = ANY (inputs)", [changed.id])
    if kept := [found for found in made if found.kind not in CACHES]:
        store.execute("UPDATE object SET stale = %s WHERE id = ANY (%s)", [reason, [k.id for k in kept]])
        note(f"Now out of date: {', '.join(map(str, kept))}.")


def drop(store: Store, kind: str, name: str, *, cascade: bool = False) -> list[Object]:
    """Drop an object with its parts and caches. What else was made from it goes only with `cascade`."""
    choose("kind", kind, KINDS)
    busy = f"another command is using {kind} {name!r} or its tables; nothing was dropped. Try again after it"
    with store.transaction(), _waiting(store, DROP_WAIT, busy):
        claim(store, kind, name, wait=True)
        target = lookup(store, kind, name) or find(store, kind, name)
        check_unowned(store, target)
        _lock(store, [target.id])
        made = _dependents(store, target)
        _lock(store, [found.id for found in made])
        made = _dependents(store, target)  # with whatever finished while we waited
        needed = [found for found in made if not _is_incidental(found, target)]
        if needed and not cascade:
            raise GlossbaseError(
                f"{target} is needed by {', '.join(map(str, needed))}; drop those first, or pass --cascade"
            )
        _delete(store, [found.id for found in (target, *made)])
    return [target, *needed]


def drop_everything(store: Store) -> None:
    ids = store.column("SELECT id FROM object ORDER BY id")
    _lock(store, ids)
    _delete(store, ids)


def _is_incidental(found: Object, target: Object) -> bool:
    return found.kind in CACHES or found.owner_id == target.id or bool(found.settings.get("automatic"))


def check_unowned(store: Store, part: Object) -> None:
    if part.owner_id:
        owner = Object(**store.rows(f"{_SELECT} WHERE id = %s", [part.owner_id])[0])
        raise GlossbaseError(f"{part} is part of {owner}, and changes only with it")


def _dependents(store: Store, source: Object) -> list[Object]:
    rows = store.rows(f"{_SELECT} WHERE id IN (SELECT dependents(%s)) AND name IS NOT NULL ORDER BY id", [source.id])
    return [Object(**row) for row in rows]


def _lock(store: Store, ids: list[int]) -> None:
    store.execute("SELECT pg_advisory_xact_lock(hashtext('glossbase'), id) FROM unnest(%s::int[]) id", [ids])


def _delete(store: Store, ids: list[int]) -> None:
    parts = store.column("SELECT id FROM object WHERE owner_id = ANY (%s)", [ids])
    for partition in store.column(
        "SELECT name FROM object_partition WHERE object_id = ANY (%s) ORDER BY name", [ids + parts]
    ):
        store.execute(sql.SQL("DROP TABLE {}").format(sql.Identifier(partition)))
    store.execute("DELETE FROM candidate_cache WHERE inputs && %s::int[]", [ids + parts])
    store.execute("DELETE FROM object WHERE id = ANY (%s)", [ids])


@contextmanager
def _waiting(store: Store, timeout: str, message: str) -> Iterator[None]:
    from psycopg.errors import LockNotAvailable

    usual = store.value("SHOW lock_timeout")
    store.execute("SELECT set_config('lock_timeout', %s, true)", [timeout])
    try:
        yield
    except GlossbaseError as error:
        if isinstance(error.__cause__, LockNotAvailable):
            raise GlossbaseError(message) from None
        raise
    store.execute("SELECT set_config('lock_timeout', %s, true)", [usual])
