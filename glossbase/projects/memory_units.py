"""A memory's units, as rows. Its two corpora are an index of their words, which ingest/parallel.py keeps in step."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from psycopg.types.json import Jsonb

from glossbase.errors import NotFound
from glossbase.formats.plain import split_tokens
from glossbase.formats.records import Metadata
from glossbase.lang.tokenizer import Token, found_in, located, tokens_by_character
from glossbase.store import bulk, objects
from glossbase.store.connection import Store
from glossbase.store.objects import Object

_COLUMNS = {"id": "int8", "source": "text", "target": "text", "metadata": "jsonb", "codes": "text[]", "tmx": "text"}
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM memory_unit WHERE memory_id = %s"
_DIGEST = "unit_digest({0}.source, {0}.target, {0}.metadata, {0}.codes)"


@dataclass(frozen=True, slots=True)
class MemoryUnit:
    """A row of the table memory_unit."""

    id: int
    source: str
    target: str
    metadata: Metadata
    codes: list[str | None] | None = None
    tmx: str | None = None


def sides(store: Store, memory: Object) -> list[Object]:
    """Its source's corpus and its target's."""
    return [objects.find(store, "corpus", f"{memory.name}.{memory.settings[side]}") for side in ("source", "target")]


def tokens_as_indexed(memory: Object, corpus: Object, text: str) -> list[Token]:
    """A text's tokens, as one of the memory's corpora would have them."""
    if memory.settings["input_format"] == "tokenized":
        return found_in(text, split_tokens(text))
    lang = corpus.settings["lang"]
    if corpus.has_words:
        return located(text, lang)
    return found_in(text, [token.rstrip(" ") for token in tokens_by_character(text, lang)])


def copy_units(store: Store, table: str, units: Iterable[MemoryUnit]) -> None:
    rows = ((unit.id, unit.source, unit.target, Jsonb(unit.metadata), unit.codes, unit.tmx) for unit in units)
    bulk.copy(store, table, _COLUMNS, rows)


def append_units(store: Store, memory: Object, units: Iterable[MemoryUnit], *, unless_retired: bool = True) -> int:
    """Store those that the memory does not have, and has not had. Returns their number."""
    table = f"memory_unit_{memory.id}"
    store.execute(f"CREATE TEMP TABLE incoming (LIKE {table} INCLUDING DEFAULTS)")
    copy_units(store, "incoming", units)
    store.execute("ANALYZE incoming (source)")
    added = store.value(
        f"WITH known AS (SELECT {_DIGEST.format('old')} AS digest FROM {table} old"
        "                WHERE source IN (SELECT source FROM incoming)"
        "                UNION ALL SELECT digest FROM retired_unit WHERE memory_id = %s AND %s),"
        f" added AS (INSERT INTO {table} SELECT * FROM incoming new"
        f"           WHERE NOT EXISTS (SELECT FROM known WHERE digest = {_DIGEST.format('new')}) RETURNING id)"
        " SELECT count(*) FROM added",
        [memory.id, unless_retired],
    )
    store.execute("DROP TABLE incoming")
    return int(added)


def retire_unit(store: Store, memory: Object, number: int) -> None:
    store.execute(
        "WITH old AS (DELETE FROM memory_unit WHERE memory_id = %s AND id = %s RETURNING *)"
        f" INSERT INTO retired_unit SELECT memory_id, {_DIGEST.format('old')} FROM old ON CONFLICT DO NOTHING",
        [memory.id, number],
    )


def all_units(store: Store, memory: Object) -> Iterator[MemoryUnit]:
    return (MemoryUnit(*row) for row in store.stream(f"{_SELECT} ORDER BY id", [memory.id]))


def units_by_id(store: Store, memory: Object, numbers: Sequence[int]) -> dict[int, MemoryUnit]:
    units = store.records(MemoryUnit, f"{_SELECT} AND id = ANY (%s::bigint[])", [memory.id, list(numbers)])
    return {unit.id: unit for unit in units}


def find_unit(store: Store, memory: Object, number: int) -> MemoryUnit:
    if not (unit := units_by_id(store, memory, [number] if 0 < number < 2**63 else []).get(number)):
        raise NotFound(
            f"memory {memory.name!r} has no unit {number}; a search shows each unit's number", command="memory"
        )
    return unit
