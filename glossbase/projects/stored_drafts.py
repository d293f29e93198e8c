"""A project's engine, and the drafts that engines have made for it. No project sees another's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from psycopg.types.json import Jsonb

from glossbase.errors import NotFound
from glossbase.store import listing, objects
from glossbase.store.connection import Row, Store

_OWN = "project_id IS NOT DISTINCT FROM object_id('project', %(project)s)"
_FIND = """
SELECT sentence, (d).engine AS origin, (d).translation AS text, (d).analysis FROM (
    SELECT sentence, draft_of(object_id('project', %(project)s), %(engine)s, %(source)s, %(target)s, sentence) AS d
    FROM unnest(%(sentences)s::text[]) sentence OFFSET 0) found
WHERE (d).key IS NOT NULL
"""
_INSERT = """
INSERT INTO draft (project_id, engine, source, target, key, sentence, translation, analysis)
VALUES (object_id('project', %(project)s), %(engine)s, %(source)s, %(target)s, sentence_key(%(sentence)s),
        %(sentence)s, %(text)s, %(analysis)s)
"""
_CHOSEN = f"""{_OWN} AND (%(engines)s::text[] IS NULL OR engine = ANY (%(engines)s))
AND (%(sentence)s::text IS NULL OR translate(key, '[]', '') = sentence_key(translate(%(sentence)s, '[]', '')))"""
_DELETE = f"DELETE FROM draft WHERE {_CHOSEN} RETURNING 1"


@dataclass(frozen=True)
class Draft:
    origin: str  # user, memory, or an engine's name
    text: str
    analysis: Mapping[str, Any]  # as schema/sql/context/6_draft.sql describes it


@dataclass(frozen=True)
class DraftShelf:
    """One engine's drafts in one direction, for the store's project."""

    store: Store
    engine: str
    source: str
    target: str

    def _params(self, **more: Any) -> dict[str, Any]:
        return {
            "project": self.store.project,
            "engine": self.engine,
            "source": self.source,
            "target": self.target,
        } | more

    def find(self, sentences: Sequence[str]) -> dict[str, Draft]:
        rows = self.store.rows(_FIND, self._params(sentences=list(sentences)))
        return {row.pop("sentence"): Draft(**row) for row in rows}

    def is_empty(self) -> bool:
        query = f"SELECT NOT EXISTS (SELECT FROM draft WHERE {_OWN} AND engine = %(engine)s)"
        return bool(self.store.value(query, self._params()))

    def clear(self) -> None:
        """Of all directions. A session that may only read leaves them."""
        if self.store.value("SELECT can_change()"):
            self.store.execute(_DELETE, self._params(engines=[self.engine], sentence=None))

    def keep(self, drafts: Mapping[str, Draft]) -> None:
        """By sentence. A session that may only read keeps none."""
        if not self.store.value("SELECT can_change()"):
            return
        with self.store.transaction():
            for sentence, draft in drafts.items():
                self.store.execute(
                    _INSERT, self._params(sentence=sentence, text=draft.text, analysis=Jsonb(draft.analysis))
                )


def listed_engine(store: Store) -> str | None:
    names = store.column(f"SELECT name FROM engine WHERE {_OWN}", {"project": store.project})
    return names[0] if names else None


def list_engine(store: Store, name: str | None) -> None:
    project = objects.current_project(store)
    listing.take_turn(store, project.id if project else None)
    store.execute(f"DELETE FROM engine WHERE {_OWN}", {"project": store.project})
    if name:
        store.execute("INSERT INTO engine VALUES (%s, %s)", [project.id if project else None, name])


def _chosen(store: Store, engine: str | None, sentence: str | None) -> dict[str, Any]:
    """The sentence may have a word in brackets still."""
    from glossbase.engines.choice import is_named

    params: dict[str, Any] = {"project": store.project, "engines": None, "sentence": sentence}
    if engine:
        stored = store.column(f"SELECT DISTINCT engine FROM draft WHERE {_OWN}", params)
        params["engines"] = [name for name in stored if is_named(name, engine)]
    return params


def list_drafts(store: Store, sentence: str | None = None, *, engine: str | None = None, limit: int = 50) -> list[Row]:
    """Those of the store's project, the latest first."""
    query = (
        "SELECT sentence, translation AS draft, engine, source, target, made_at"
        f" FROM draft WHERE {_CHOSEN} ORDER BY made_at DESC LIMIT %(limit)s"
    )
    return store.rows(query, _chosen(store, engine, sentence) | {"limit": limit or None})


def delete_drafts(store: Store, sentence: str | None = None, *, engine: str | None = None) -> int:
    """All those of the store's project, or those of one sentence or engine. Returns their number."""
    with store.transaction():
        gone = len(store.column(_DELETE, _chosen(store, engine, sentence)))
    if not gone and (engine or sentence):
        where = f"for the project {store.project!r}" if store.project else "outside the projects"
        raise NotFound(f"no such draft is stored {where}", command="drafts list")
    return gone
