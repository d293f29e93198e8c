"""Creating and replacing named things: each is built out of sight, and appears whole."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from psycopg.types.json import Jsonb

from glossbase import __version__, limits
from glossbase.errors import BadInput, Cancelled
from glossbase.progress import note, progress
from glossbase.store import bulk, listing, objects
from glossbase.store.connection import Store
from glossbase.store.objects import CACHES, KINDS, ROLES, Object
from glossbase.store.ownership import project_for, take_over

_SHARING_NAMES = {"dictionary": "glossary", "glossary": "dictionary"}  # an option may name either
# What passes from an object to the one that replaces it.
_HEIRLOOMS = (("dependency", "input_id"), ("verdict", "lexicon_id"), ("listing", "object_id"))


@dataclass
class Pending:
    """An object under construction. Nobody else sees it until `creating` commits."""

    store: Store
    id: int
    name: str
    old: Object | None  # what it replaces
    settings: dict[str, Any]
    project_id: int | None = None
    summary: dict[str, Any] = field(default_factory=dict)
    partitions: set[str] = field(default_factory=set)
    parts: list["Pending"] = field(default_factory=list)

    def partition(self, table: str) -> str:
        """This object's part of a partitioned table. It gets its indexes when it is complete."""
        if table not in self.partitions:
            bulk.create_partition(self.store, table, self.id)
            self.partitions.add(table)
        return f"{table}_{self.id}"

    def copy(self, table: str, columns: Mapping[str, str], rows: Iterable[Sequence[Any]]) -> None:
        """Bulk-load this object's partition of `table`."""
        bulk.copy(self.store, self.partition(table), columns, rows)


def check_free(store: Store, kind: str, name: str, replace: bool) -> Object | None:
    """Refuse a bad or taken name. Returns the object that is to be replaced."""
    if len(name) > limits.NAME_CHARS or not re.fullmatch(r"\w[\w.+ -]*(?<! )", name):
        raise BadInput(
            f"{name[:120]!r} cannot be a name: use up to {limits.NAME_CHARS} letters, digits, spaces and . _ + -"
        )
    old = objects.lookup(store, kind, name)
    if twin := kind in _SHARING_NAMES and objects.lookup(store, _SHARING_NAMES[kind], name):
        raise BadInput(f"{twin} has this name; choose another, or replace it", "replace")
    if old:
        objects.check_not_foreign(store, old)
    if old and not replace and kind in ("corpus", "parallel"):
        raise BadInput(f"{old} exists already; choose another name, append to it or replace it", "append", "replace")
    if old and not replace:
        raise BadInput(f"{old} exists already; choose another name, or replace it", "replace")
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
    owner: Pending | None = None,
) -> Iterator[Pending]:
    """Build an object in one transaction: it appears whole, or the store stays as it was."""
    with store.transaction():
        objects.claim(store, kind, name)
        old = check_free(store, kind, name, replace)
        if old and old.owner_id and not owner:
            objects.check_unowned(store, old)
        if old and owner and not old.owner_id:
            raise BadInput(f"{old} exists already and would be overwritten; choose another name")
        inputs = list(inputs)
        project_id = owner.project_id if owner else project_for(store, kind, inputs, old)
        if old and not owner and KINDS[kind] == "data":
            heir = objects.by_ids(store, [project_id])[0] if project_id else None
            take_over(store, old, heir if heir and not heir.is_demo else None)
        pending = _begin(store, kind, name, old, settings, owner.id if owner else None, project_id)
        project = objects.current_project(store) if kind in ROLES and not owner else None  # which will list it
        if project and not (langs := Object(pending.id, kind, name, pending.settings, {}).langs) <= project.langs:
            raise BadInput(
                f"{project} is for {'-'.join(project.settings['tags'])}, and {'-'.join(sorted(langs))} does not fit"
            )
        made_from_old = {old.id, *(found.id for found in objects.dependents(store, old))} if old else set()
        for source in {source.id: source for source in inputs}.values():
            if source.id in made_from_old:
                raise BadInput(f"{old} cannot be replaced by something made from it; use another name")
            store.execute("SELECT hold_object(%s)", [source.id])
            store.execute("INSERT INTO dependency VALUES (%s, %s)", [pending.id, source.id])
        yield pending
        with progress("Indexing") if kind not in CACHES else nullcontext():
            _index(pending)
        if owner:
            owner.parts.append(pending)
        else:
            _publish(pending, cache=kind in CACHES)
        if project:
            listing.add_own(store, project.id, ROLES[kind], pending.id)


@contextmanager
def remaking(store: Store, old: Object) -> Iterator[Pending]:
    """Build an object anew from its own data. It keeps its name, its inputs and its owners."""
    with store.transaction():
        objects.claim(store, old.kind, old.name)
        pending = _begin(store, old.kind, old.name, old, old.settings, old.owner_id, old.project_id)
        pending.summary = dict(old.summary)
        store.execute("UPDATE object SET stale = %s WHERE id = %s", [old.stale, pending.id])
        query = "INSERT INTO dependency SELECT %s, input_id FROM dependency WHERE object_id = %s"
        store.execute(query, [pending.id, old.id])
        yield pending
        _index(pending)
        _publish(pending, cache=False)


def change_kind(store: Store, old: Object, kind: str, settings: Mapping[str, Any]) -> Object:
    """An empty object of another kind in the place of this one."""
    _publish(_begin(store, kind, old.name, old, settings, None, old.project_id), cache=False, quietly=True)
    return objects.find(store, kind, old.name)


def _begin(
    store: Store,
    kind: str,
    name: str,
    old: Object | None,
    settings: Mapping[str, Any],
    owner_id: int | None,
    project_id: int | None,
) -> Pending:
    """The name comes last: until then it still means the old object."""
    number = store.value(
        "INSERT INTO object (kind, settings, version, owner_id, project_id) VALUES (%s, %s, %s, %s, %s) RETURNING id",
        [kind, Jsonb(dict(settings)), __version__, owner_id, project_id],
    )
    return Pending(store, number, name, old, dict(settings), project_id)


def _index(pending: Pending) -> None:
    for table in sorted(pending.partitions):
        bulk.index_partition(pending.store, table, pending.id)


def _publish(whole: Pending, *, cache: bool, quietly: bool = False) -> None:
    """Give an object and its parts their names. Whatever may wait comes before attaching, which others wait for."""
    store, all_pending = whole.store, [whole, *whole.parts]
    if whole.old:
        objects.outdate(store, whole.old, f"{whole.old} was replaced")
        for pending in all_pending:
            for table, column in _HEIRLOOMS if pending.old else ():
                query = f"UPDATE {table} SET {column} = %s WHERE {column} = %s"
                store.execute(query, [pending.id, pending.old and pending.old.id])
        objects.delete(store, [whole.old.id])
        if not quietly:
            store.after_commit.append(partial(note, f"Replaced {whole.old} in {store}."))
    for pending in all_pending:
        store.execute(
            "UPDATE object SET name = %s, settings = %s, summary = %s WHERE id = %s",
            [pending.name, Jsonb(pending.settings), Jsonb(pending.summary), pending.id],
        )
    attach = partial(bulk.attach_partitions, store, [(table, d.id) for d in all_pending for table in d.partitions])
    if cache:  # it is built in the middle of longer work, and read by its partitions' own names
        store.before_commit.append(attach)
        store.after_commit.append(partial(_trim_caches, store))
    else:
        attach()


def _trim_caches(store: Store) -> None:
    """Drop the oldest spaces and encodings that nobody is using, beyond the limit."""
    with suppress(Cancelled), store.transaction():
        query = "SELECT id FROM surplus_caches() id WHERE pg_try_advisory_xact_lock(hashtext('glossbase'), id)"
        objects.delete(store, store.column(query))
