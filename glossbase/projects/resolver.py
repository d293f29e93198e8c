"""From the store's project and the options to the things that a command uses.

The rules are those of the SQL functions `chosen` and `resolve`, so that SQL and Python cannot disagree.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from glossbase.errors import NotFound
from glossbase.lang.codes import language_code
from glossbase.progress import note
from glossbase.projects.stored_drafts import listed_engine
from glossbase.store import objects
from glossbase.store.connection import Store
from glossbase.store.objects import Object

_SEVERAL = ("glossaries", "memories", "lexicons", "dictionaries", "subject_corpora")
_SINGLE = ("corpus", "vectors", "lm")
_RESOLVE = f"""
SELECT r::text AS literal, lang AS source, target_lang AS target, {", ".join(_SEVERAL + _SINGLE)}
FROM resolve(%s, %s, %s, %s, %s::text[], %s::text[], %s::text[], %s::text[], %s, %s) r
"""


@dataclass(frozen=True)
class Resources:
    """All that a text is translated with. Inside a transaction, none of it is dropped or replaced."""

    source: str
    target: str
    glossaries: tuple[Object, ...]
    memories: tuple[Object, ...]
    lexicons: tuple[Object, ...]
    dictionaries: tuple[Object, ...]
    corpus: Object | None
    vectors: Object | None
    lm: Object | None
    subject_corpora: tuple[Object, ...]
    engine: str | None
    literal: str  # the same as a value of the SQL type resources

    @property
    def bilingual(self) -> tuple[Object, ...]:
        return *self.dictionaries, *self.glossaries, *self.memories, *self.lexicons

    @property
    def inputs(self) -> list[Object]:
        return [
            thing for thing in (self.corpus, *self.subject_corpora, *self.bilingual, self.lm, self.vectors) if thing
        ]


def resolve(
    store: Store,
    *,
    source: str | None = None,
    target: str | None = None,
    corpus: str | None = None,
    dictionaries: Sequence[str] = (),
    glossaries: Sequence[str] = (),
    memories: Sequence[str] = (),
    lexicons: Sequence[str] = (),
    vectors: str | None = None,
    lm: str | None = None,
    engine: str | None = None,
) -> Resources:
    """What is left out is chosen, and "none" goes without."""
    langs = [language_code(lang) if lang else None for lang in (source, target)]
    lists = map(list, (dictionaries, glossaries, memories, lexicons))
    [row] = store.rows(_RESOLVE, [store.project, *langs, corpus or None, *lists, vectors, lm])
    ids = [number for role in _SEVERAL for number in row[role]] + [row[role] for role in _SINGLE]
    things = {thing.id: thing for thing in objects.by_ids(store, ids)}
    row |= {role: tuple(map(things.get, row[role])) for role in _SEVERAL}
    row |= {role: things.get(row[role]) for role in _SINGLE}
    if engine not in (None, "none"):
        from glossbase.engines.choice import engine_name

        return Resources(**row, engine=engine_name(engine or "", row["source"], row["target"]))
    return Resources(**row, engine=None if engine else listed_engine(store))


def chosen(
    store: Store,
    role: str,
    names: Sequence[str] = (),
    langs: Iterable[str] = (),
    *,
    beside: Iterable[Object] = (),
    alone: bool = False,
) -> list[Object]:
    """The things that fill one role, for a command that needs no direction. `alone` is for one that works on them."""
    arguments = [role, store.project, list(names), list(langs), [thing.id for thing in beside], alone]
    return objects.by_ids(store, store.value("SELECT chosen(%s, %s, %s::text[], %s::text[], %s::int[], %s)", arguments))


def the_one(
    store: Store, role: str, name: str | None = None, langs: Iterable[str] = (), *, beside: Iterable[Object] = ()
) -> Object:
    """The thing that is named, or else the first that is listed, or else the only one that fits."""
    if name:
        return objects.find(store, store.value("SELECT kind_of(%s)", [role]), name)
    things = chosen(store, role, (), langs, beside=beside, alone=True)
    if not things:
        raise lacking(store, role)
    if things[1:]:
        note(f"Using {things[0]}, and not {', '.join(other.name for other in things[1:])}.", role, once=True)
    return things[0]


def lacking(store: Store, role: str, langs: Iterable[str] = ()) -> NotFound:
    wanted = f"{role} for {'-'.join(langs)}" if langs else role
    if store.project:
        return NotFound(f"project {store.project!r} lists no {wanted}; load one, or list one", command="use")
    has_projects = any(not project.is_demo for project in objects.everything(store, "project"))
    return NotFound(f"there is no {wanted} to use; name one, or load one" + ", or name a project" * has_projects, role)


def newest_model(store: Store, kind: str, corpus: Object) -> Object | None:
    return next(iter(objects.by_ids(store, [store.value("SELECT newest_model(%s, %s)", [kind, corpus.id])])), None)


def find_or_default(store: Store, kind: str, name: str | None) -> Object:
    """The thing of that kind and name, or else the one that a command would take."""
    return the_one(store, objects.ROLES.get(kind, kind), name)
