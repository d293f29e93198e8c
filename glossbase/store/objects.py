"""Named things: finding, creating and dropping them.

Whoever resolves a name holds a shared lock on that object until their transaction ends (see object_id in
schema/sql). Drop, replace and append take it exclusively, so no command sees an object change midway.
Dropping deletes the object's row, which hides its partitions; bulk.sweep frees their space afterwards.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from psycopg import sql
from psycopg.types.json import Jsonb

from glossbase import __version__, limits
from glossbase.errors import BadInput, Busy, Cancelled, GlossbaseError, choose
from glossbase.lang.codes import language_tag, primary_language
from glossbase.progress import note, progress
from glossbase.store import bulk, listing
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
    "encoding": "cache",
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
_SHARING_NAMES = {"dictionary": "glossary", "glossary": "dictionary"}  # an option may name either
DROP_WAIT = "10s"
# What passes from an object to the one that replaces it.
_HEIRLOOMS = (("dependency", "input_id"), ("verdict", "lexicon_id"), ("listing", "object_id"))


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
    def is_demo(self) -> bool:
        return self.kind == "project" and "demo" in self.settings


SELECT = "SELECT id, kind, name, settings, summary, stale, owner_id, project_id FROM object"


def lookup(store: Store, kind: str, name: str) -> Object | None:
    """The object of that name, stale or not, if there is one."""
    rows = store.rows(f"{SELECT} WHERE kind = %s AND name = %s", [kind, name])
    return Object(**rows[0]) if rows else None


def find(store: Store, kind: str, name: str) -> Object:
    """The object of that name, locked against change until the transaction ends."""
    return by_ids(store, [store.value("SELECT object_id(%s, %s)", [kind, name])])[0]


def by_ids(store: Store, ids: Sequence[int | None]) -> list[Object]:
    """In this order, with a note on each that is out of date."""
    query = f"{SELECT} WHERE id = ANY (%(ids)s::int[]) ORDER BY array_position(%(ids)s::int[], id)"
    things = store.records(Object, query, {"ids": list(ids)})
    for thing in things:
        if thing.stale:
            note(f"Note: {thing} is out of date: {thing.stale}.", once=True)
    return things


def everything(store: Store, kind: str) -> list[Object]:
    return [Object(**row) for row in store.rows(f"{SELECT} WHERE kind = %s ORDER BY id", [kind])]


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


def language_tags(store: Store, source: str | None, target: str | None, old: Object | None = None) -> tuple[str, str]:
    """The languages of a load: as given, or else those of what it is loaded into, or of the project."""
    usual = old or current_project(store)
    if not (source and target):
        if not usual:
            raise BadInput("name the source and the target language", "source", "target")
        first, second = usual.settings["tags"]
        langs = primary_language(source or first), primary_language(target or second)
        if langs[0] == usual.settings["target"] or langs[1] == usual.settings["source"]:
            first, second = second, first
        source, target = source or first, target or second
    return language_tag(source), language_tag(target)


def check_not_foreign(store: Store, thing: Object) -> None:
    """Work for one project changes nothing of another's."""
    owner = project_of(store, thing)
    if store.project and owner and owner.name != store.project:
        raise BadInput(f"{thing} belongs to {owner}, not to {store.project!r}; check the project and the name")


def take_over(store: Store, thing: Object, project: Object | None = None) -> None:
    """Before a project's words go into a thing, it becomes that project's own; unless others use it.

    The project is by default the store's. Outside any, a thing of the demo's becomes the user's.
    """
    project, owner = project or current_project(store), project_of(store, thing)
    if project:
        with store.for_project(project.name):
            check_not_foreign(store, thing)
    if not project and owner and owner.is_demo:
        set_project(store, thing, None)
    if not project or owner:
        return
    if project.is_demo:
        raise BadInput(f"{thing} is your own, and the demo needs its name; drop it, or use another store")
    if others := listing.other_users(store, thing.id, project.id):
        raise BadInput(f"{thing} is used by {', '.join(others)}, where the words of {project} would be seen")
    set_project(store, thing, project.id)
    note(f"From now on, {thing} belongs to {project}.")
    if thing.kind in ROLES:
        listing.add_own(store, project.id, ROLES[thing.kind], thing.id)


def set_project(store: Store, thing: Object, project_id: int | None) -> None:
    """With its parts, and what was made from it and has the same owner."""
    store.execute(
        "UPDATE object SET project_id = %s WHERE project_id IS NOT DISTINCT FROM %s"
        " AND (id = %s OR id IN (SELECT dependents(%s)))",
        [project_id, thing.project_id, thing.id, thing.id],
    )


def before_editing(store: Store, thing: Object) -> None:
    """Work for a project may edit a shared glossary or lexicon, if the project lists it."""
    project = current_project(store)
    if not project or thing.project_id or thing.id not in listing.listed(store, project.id, thing.kind):
        take_over(store, thing)
    elif others := listing.other_users(store, thing.id, project.id):
        note(f"Note: {thing} is shared, so this counts for {', '.join(others)} too.", once=True)


def _project_for(store: Store, kind: str, inputs: Sequence[Object], old: Object | None) -> int | None:
    """Data that is loaded or saved for a project is its own, and so is all that is made from a project's own."""
    if kind == "project":
        return None
    if (KINDS[kind] == "data" or not inputs) and (project := current_project(store)):
        return project.id
    owners = [project_of(store, thing) for thing in (*inputs, *filter(None, [old]))]
    if client := next((owner for owner in owners if owner and not owner.is_demo), None):
        return client.id
    from_demo_alone = inputs and all(owners[: len(inputs)]) and kind != "lexicon"
    return inputs[0].project_id if from_demo_alone else None


@dataclass
class Draft:
    """An object under construction. Nobody else sees it until `creating` commits."""

    store: Store
    id: int
    name: str
    old: Object | None  # what it replaces
    settings: dict[str, Any]
    project_id: int | None = None
    summary: dict[str, Any] = field(default_factory=dict)
    partitions: set[str] = field(default_factory=set)
    parts: list["Draft"] = field(default_factory=list)

    def partition(self, table: str) -> str:
        """This object's part of a partitioned table. It gets its indexes when it is complete."""
        if table not in self.partitions:
            bulk.create_partition(self.store, table, self.id)
            self.partitions.add(table)
        return f"{table}_{self.id}"

    def copy(self, table: str, columns: Mapping[str, str], rows: Iterable[Sequence[Any]]) -> None:
        """Bulk-load this object's partition of `table`."""
        bulk.copy(self.store, self.partition(table), columns, rows)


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
        raise BadInput(
            f"{name[:120]!r} cannot be a name: use up to {limits.NAME_CHARS} letters, digits, spaces and . _ + -"
        )
    old = lookup(store, kind, name)
    if twin := kind in _SHARING_NAMES and lookup(store, _SHARING_NAMES[kind], name):
        raise BadInput(f"{twin} has this name; choose another, or replace it", "replace")
    if old:
        check_not_foreign(store, old)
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
    owner: Draft | None = None,
) -> Iterator[Draft]:
    """Build an object in one transaction: it appears whole, or the store stays as it was."""
    with store.transaction():
        claim(store, kind, name)
        old = check_free(store, kind, name, replace)
        if old and old.owner_id and not owner:
            check_unowned(store, old)
        if old and owner and not old.owner_id:
            raise BadInput(f"{old} exists already and would be overwritten; choose another name")
        inputs = list(inputs)
        project_id = owner.project_id if owner else _project_for(store, kind, inputs, old)
        if old and not owner and KINDS[kind] == "data":
            heir = by_ids(store, [project_id])[0] if project_id else None
            take_over(store, old, heir if heir and not heir.is_demo else None)
        # The name comes last: until then it still means the old object.
        number = store.value(
            "INSERT INTO object (kind, settings, version, owner_id, project_id)"
            " VALUES (%s, %s, %s, %s, %s) RETURNING id",
            [kind, Jsonb(dict(settings)), __version__, owner and owner.id, project_id],
        )
        draft, project = Draft(store, number, name, old, dict(settings), project_id), current_project(store)
        project = project if kind in ROLES and not owner else None  # which will list it
        if project and not (langs := Object(number, kind, name, draft.settings, {}).langs) <= project.langs:
            raise BadInput(
                f"{project} is for {'-'.join(project.settings['tags'])}, and {'-'.join(sorted(langs))} does not fit"
            )
        made_from_old = {old.id, *(found.id for found in dependents(store, old))} if old else set()
        for source in {source.id: source for source in inputs}.values():
            if source.id in made_from_old:
                raise BadInput(f"{old} cannot be replaced by something made from it; use another name")
            store.execute("SELECT hold_object(%s)", [source.id])
            store.execute("INSERT INTO dependency VALUES (%s, %s)", [draft.id, source.id])
        yield draft
        with progress("Indexing") if kind not in CACHES else nullcontext():
            _index(draft)
        if owner:
            owner.parts.append(draft)
        else:
            _publish(draft, cache=kind in CACHES)
        if project:
            listing.add_own(store, project.id, ROLES[kind], number)


@contextmanager
def remaking(store: Store, old: Object) -> Iterator[Draft]:
    """Build an object anew from its own data. It keeps its name, its inputs and its owners."""
    with store.transaction():
        claim(store, old.kind, old.name)
        number = store.value(
            "INSERT INTO object (kind, settings, version, owner_id, project_id, stale)"
            " VALUES (%s, '{}', %s, %s, %s, %s) RETURNING id",
            [old.kind, __version__, old.owner_id, old.project_id, old.stale],
        )
        store.execute(
            "INSERT INTO dependency SELECT %s, input_id FROM dependency WHERE object_id = %s", [number, old.id]
        )
        draft = Draft(store, number, old.name, old, dict(old.settings), old.project_id, dict(old.summary))
        yield draft
        _index(draft)
        _publish(draft, cache=False)


def change_kind(store: Store, old: Object, kind: str, settings: Mapping[str, Any]) -> Object:
    """An empty object of another kind in the place of this one."""
    number = store.value(
        "INSERT INTO object (kind, settings, version, project_id) VALUES (%s, %s, %s, %s) RETURNING id",
        [kind, Jsonb(dict(settings)), __version__, old.project_id],
    )
    _publish(Draft(store, number, old.name, old, dict(settings)), cache=False, quietly=True)
    return find(store, kind, old.name)


def _index(draft: Draft) -> None:
    for table in sorted(draft.partitions):
        bulk.index_partition(draft.store, table, draft.id)


def _publish(whole: Draft, *, cache: bool, quietly: bool = False) -> None:
    """Give an object and its parts their names. Whatever may wait comes before attaching, which others wait for."""
    store, drafts = whole.store, [whole, *whole.parts]
    if whole.old:
        outdate(store, whole.old, f"{whole.old} was replaced")
        for draft in drafts:
            for table, column in _HEIRLOOMS if draft.old else ():
                query = f"UPDATE {table} SET {column} = %s WHERE {column} = %s"
                store.execute(query, [draft.id, draft.old and draft.old.id])
        _delete(store, [whole.old.id])
        if not quietly:
            store.after_commit.append(partial(note, f"Replaced {whole.old} in {store}."))
    for draft in drafts:
        store.execute(
            "UPDATE object SET name = %s, settings = %s, summary = %s WHERE id = %s",
            [draft.name, Jsonb(draft.settings), Jsonb(draft.summary), draft.id],
        )
    attach = partial(bulk.attach_partitions, store, [(table, d.id) for d in drafts for table in d.partitions])
    if cache:  # it is built in the middle of longer work, and read by its partitions' own names
        store.before_commit.append(attach)
        store.after_commit.append(partial(_trim_caches, store))
    else:
        attach()


def _trim_caches(store: Store) -> None:
    """Drop the oldest spaces and encodings that nobody is using, beyond the limit."""
    with suppress(Cancelled), store.transaction():
        query = "SELECT id FROM surplus_caches() id WHERE pg_try_advisory_xact_lock(hashtext('glossbase'), id)"
        _delete(store, store.column(query))


def outdate(store: Store, changed: Object, reason: str) -> None:
    """Lock an object that is changing, drop what was cached from it, and mark what was made from it."""
    _lock(store, [changed.owner_id or changed.id, changed.id])  # a whole before its part, as readers do
    made = dependents(store, changed)
    _lock(store, [found.id for found in made])
    _delete(store, [found.id for found in made if found.kind in CACHES])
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

    What else was made from it goes only with `cascade`, and a lexicon's review decisions only `with_decisions`.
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
        reviewed = store.column(
            "SELECT format('lexicon %%L holds %%s review decisions', name, count(*))"
            " FROM verdict JOIN object o ON o.id = lexicon_id WHERE o.id = ANY (%s) GROUP BY name ORDER BY name",
            [ids],
        )
        if reviewed and not with_decisions:
            raise BadInput(
                f"{', '.join(reviewed)}; nothing was dropped. Export them, or drop them too",
                "with_decisions",
                command="lexicon export",
            )
        _delete(store, ids)
    note(f"Dropped {', '.join(map(str, [target, *needed]))} from {store}.")
    return [target, *needed]


def drop_everything(store: Store) -> None:
    """For a restore, which needs the ids and so the partitions' names."""
    _lock(store, store.column("SELECT id FROM object ORDER BY id"))
    for partition in store.column("SELECT name FROM object_partition ORDER BY name"):
        store.execute(sql.SQL("DROP TABLE {}").format(sql.Identifier(partition)))
    store.execute("DELETE FROM object")


def _is_incidental(found: Object, target: Object) -> bool:
    is_demos = target.is_demo and found.project_id == target.id
    return is_demos or found.kind in CACHES or found.owner_id == target.id or bool(found.settings.get("automatic"))


def check_unowned(store: Store, part: Object) -> None:
    if part.owner_id:
        owner = Object(**store.rows(f"{SELECT} WHERE id = %s", [part.owner_id])[0])
        raise BadInput(f"{part} is part of {owner}, and changes only with it")


def dependents(store: Store, source: Object) -> list[Object]:
    rows = store.rows(f"{SELECT} WHERE id IN (SELECT dependents(%s)) AND name IS NOT NULL ORDER BY id", [source.id])
    return [Object(**row) for row in rows]


def _lock(store: Store, ids: list[int]) -> None:
    store.execute("SELECT pg_advisory_xact_lock(hashtext('glossbase'), id) FROM unnest(%s::int[]) id", [ids])


def _delete(store: Store, ids: list[int]) -> None:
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
