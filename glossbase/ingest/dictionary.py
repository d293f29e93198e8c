"""Loading a dictionary."""

from collections.abc import Iterable, Iterator
from dataclasses import replace as with_fields
from typing import Any

from glossbase.errors import BadInput
from glossbase.formats.dictionaries import read_dictionary
from glossbase.formats.records import Entry
from glossbase.formats.sources import PathLike, sources
from glossbase.lang.codes import language_pair
from glossbase.progress import progress
from glossbase.store import objects
from glossbase.store.connection import Store
from glossbase.store.dictionaries import Pair, write_dictionary
from glossbase.store.objects import Object

SUB_ENTRY_WEIGHT = 0.5
MAX_ENTRY_PAIRS = 100_000


def ingest_dictionary(
    store: Store,
    name: str,
    file: PathLike,
    *,
    source: str,
    target: str,
    input_format: str | None = None,
    encoding: str = "utf-8",
    replace: bool = False,
) -> Object:
    """Store a dictionary. It serves both directions; source and target say how a word list's columns read."""
    [found] = sources(file, encoding)
    langs = language_pair(source, target)
    settings: dict[str, Any] = {
        "source": langs[0],
        "target": langs[1],
        "file": found.name,
        "input_format": input_format,
    }
    with objects.creating(store, "dictionary", name, settings, replace=replace) as draft:
        with progress("Reading", found.size or None) as advance:
            entries = read_dictionary(with_fields(found, advance=advance), langs, input_format)
            write_dictionary(draft, langs, _pairs(entries))
        if not draft.summary["pairs"]:
            raise found.error(None, f"holds no {'-'.join(langs)} entries")
    return objects.find(store, "dictionary", name)


def _pairs(entries: Iterable[Entry]) -> Iterator[Pair]:
    """Every source with every target. The nth synonym weighs 1/n as a translation."""
    for entry in entries:
        if len(entry.sources) * len(entry.targets) > MAX_ENTRY_PAIRS:
            raise BadInput(f"the entry for {entry.sources[0][:40]!r} has over {MAX_ENTRY_PAIRS:,} pairs")
        weight = entry.weight * (1 if entry.headword else SUB_ENTRY_WEIGHT)
        for i, source in enumerate(filter(None, entry.sources), 1):
            for j, target in enumerate(filter(None, entry.targets), 1):
                yield Pair(source, target, entry.pos, weight / j, weight / i, entry.headword)
