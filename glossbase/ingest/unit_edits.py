"""Adding, correcting and removing single units of a memory."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from glossbase import limits
from glossbase.errors import BadInput
from glossbase.formats.codes import as_xml, from_markers, parsed, text_seg, with_markers
from glossbase.formats.inline import plain_text
from glossbase.formats.tmx import corrected_tu
from glossbase.ingest.corpus import remove_sentence
from glossbase.ingest.parallel import changed, create_memory, index_units
from glossbase.ingest.tagging import Tagging
from glossbase.lang.tokenizer import tokenize
from glossbase.progress import note
from glossbase.projects.glossary_edits import typed
from glossbase.projects.memory_units import MemoryUnit, append_units, copy_units, find_unit, retire_unit, sides
from glossbase.store import objects, ownership
from glossbase.store.connection import Row, Store
from glossbase.store.objects import Object
from glossbase.workers import Workers


def _now() -> str:
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"


def _side(text: str) -> str:
    return typed(text, "each side of a unit", limits.CONTEXT_CHARS)


def _as_stored(texts: Sequence[str], settings: dict[str, Any]) -> Sequence[str]:
    """A unit's two sides, in running text, for the memory with these settings."""
    if settings["input_format"] != "tokenized":
        return texts
    return [" ".join(tokenize(text, settings[side])) for text, side in zip(texts, ("source", "target"), strict=True)]


def _for_editing(store: Store, name: str) -> Object:
    objects.claim(store, "parallel", name, wait=True)
    memory = objects.find(store, "parallel", name)
    objects.check_not_foreign(store, memory)
    return memory


def _shown(memory: str, unit: MemoryUnit) -> Row:
    source, target = (with_markers(seg) for seg in _segs(unit))
    about = {key: unit.metadata.get(key) for key in ("date", "file")}
    return {"memory": memory, "unit": unit.id, "source": source, "target": target, **about, "metadata": unit.metadata}


def _segs(unit: MemoryUnit) -> list[str]:
    return [
        seg or text_seg(text) for seg, text in zip(unit.codes or (None, None), (unit.source, unit.target), strict=True)
    ]


def show_unit(store: Store, memory: str, number: int) -> Row:
    """Its inline codes stand as <1/>, <2/> and so on."""
    return _shown(memory, find_unit(store, objects.find(store, "parallel", memory), number))


def add_unit(store: Store, memory: str, source: str, target: str) -> Row:
    """In the memory's direction. For a project, a memory that is missing is begun."""
    unit = MemoryUnit(1, _side(source), _side(target), {"date": _now()})

    def only_this(_: dict[str, Any], counts: Counter[str]) -> list[MemoryUnit]:
        counts.update(sentences=1, read=1, edits=1)
        return [unit]

    with store.transaction(), Workers(1) as workers:
        objects.claim(store, "parallel", memory, wait=True)
        if store.project and not objects.lookup(store, "parallel", memory):
            tags = ownership.language_tags(store, None, None)
            taggings = [Tagging.chosen(tag, "fast", None, 0) for tag in tags]
            create_memory(store, memory, tags, taggings, {"input_format": None, "max_ratio": 3.0}, only_this, workers)
            note(f"Began memory {memory!r}.")
            return _shown(memory, unit)
        stored = ownership.take_over(store, _for_editing(store, memory))
        source, target = _as_stored([unit.source, unit.target], stored.settings)
        unit = replace(unit, id=stored.summary["read"] + 1, source=source, target=target)
        if not append_units(store, stored, [unit], unless_retired=False):
            query = "SELECT max(id) FROM memory_unit WHERE (memory_id, source, target) = (%s, %s, %s)"
            note("The memory has this unit already.")
            return show_unit(store, memory, store.value(query, [stored.id, unit.source, unit.target]))
        index_units(store, stored, unit.id, unit.id, workers)
        changed(store, stored, "has grown", sentences=1, read=1, edits=1)
    return _shown(memory, unit)


def correct_unit(
    store: Store, memory: str, number: int, target: str | None = None, *, source: str | None = None
) -> Row:
    """Give a unit another target, or source. It keeps its number and its properties, and the codes that are marked.

    The marks of a side without codes stand for those of the other.
    """
    if target is None and source is None:
        raise BadInput("give the new target, or the new source", "source")
    with store.transaction(), Workers(1) as workers:
        stored = ownership.take_over(store, _for_editing(store, memory))
        old = find_unit(store, stored, number)
        texts, segs = [old.source, old.target], _segs(old)
        for side, text in enumerate((source, target)):
            if text is not None:
                has_codes = len(parsed(segs[side])) > 0
                seg, left_out = from_markers(_side(text), segs[side if has_codes else 1 - side])
                texts[side], segs[side] = _side(plain_text(seg)), as_xml(seg)
                if left_out and has_codes:
                    note(f"{left_out} inline codes are gone. Marks such as <1/> keep them.", command="unit show")
        codes = [seg if seg != text_seg(text) else None for seg, text in zip(segs, texts, strict=True)]
        spelt = _as_stored(texts, stored.settings)
        texts = [old.source if source is None else spelt[0], old.target if target is None else spelt[1]]
        date, metadata = _now(), {key: value for key, value in old.metadata.items() if key != "author"}
        tmx = old.tmx and corrected_tu(old.tmx, stored.settings["tags"], segs, date)
        unit = MemoryUnit(number, texts[0], texts[1], metadata | {"date": date}, codes if any(codes) else None, tmx)
        documents = _unindex(store, stored, number)
        copy_units(store, f"memory_unit_{stored.id}", [unit])
        index_units(store, stored, number, number, workers)
        for corpus, document in documents:  # it stays among its neighbours
            query = "UPDATE sentence SET document_id = coalesce(%s, document_id) WHERE corpus_id = %s AND id = %s"
            store.execute(query, [document, corpus.id, number])
        changed(store, stored, "has been corrected", edits=1)
    return _shown(memory, unit)


def remove_unit(store: Store, memory: str, number: int) -> Row:
    """Returns the unit as it was."""
    with store.transaction():
        stored = _for_editing(store, memory)
        unit = find_unit(store, stored, number)
        _unindex(store, stored, number)
        if not sides(store, stored)[0].summary["sentences"]:
            raise BadInput(f"this is the last unit of {stored}; drop the memory instead", command="drop parallel")
        changed(store, stored, "has lost a unit", sentences=-1, edits=1)
    return _shown(memory, unit)


def _unindex(store: Store, memory: Object, number: int) -> list[tuple[Object, int | None]]:
    """Takes the unit out. Returns each side with the document that had it."""
    retire_unit(store, memory, number)
    return [(corpus, remove_sentence(store, corpus, number)) for corpus in sides(store, memory)]
