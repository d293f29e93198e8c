"""Loading a glossary's file, or a newer version of it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

from glossbase.errors import BadInput
from glossbase.formats.dictionaries import read_entries
from glossbase.formats.sources import PathLike, sources
from glossbase.lang.codes import language_pair
from glossbase.lang.text import fold
from glossbase.progress import note
from glossbase.projects import glossary_loads
from glossbase.projects.glossary_pairs import last_loaded, pairs_of, write_change
from glossbase.store import objects, ownership
from glossbase.store.connection import Row, Store


def ingest_glossary(
    store: Store,
    name: str,
    file: PathLike,
    *,
    source: str | None = None,
    target: str | None = None,
    input_format: str | None = None,
    columns: str | None = None,
    sheets: Sequence[str] = (),
    statuses: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    replace: bool = False,
    overwrite: bool = False,
    dry_run: bool = False,
) -> list[Row]:
    """Store a glossary. For one that exists, returns what the file adds, changes and removes, and what conflicts.

    The user's edits stay, and with `overwrite` all but those that conflict. A file that shares no term with the last
    one needs `replace`. The languages are by default the glossary's, or the project's.
    """
    [read] = sources(file, encoding, folders=True, columns=columns, sheets=sheets, statuses=statuses or {})
    with store.transaction(rollback=dry_run):
        objects.claim(store, "glossary", name, wait=True)
        if replace and objects.lookup(store, "dictionary", name):  # it becomes the glossary
            glossary_loads.convert_dictionary(
                store, ownership.take_over(store, objects.find(store, "dictionary", name))
            )
        if old := objects.lookup(store, "glossary", name):
            ownership.take_over(store, objects.find(store, "glossary", name))
        tags = ownership.language_tags(store, source, target, old)
        langs = language_pair(*tags)
        if old:
            glossary_loads.check_same_languages(old, langs)
        entries = read_entries(read, tags, input_format)
        is_turned = old and old.settings["source"] != langs[0]
        pairs = pairs_of(entry.reversed() if is_turned else entry for entry in entries)
        if not old:
            glossary = glossary_loads.begin_glossary(store, name, tags, file=read.name)
            write_change(store, glossary, "load", read.name, [], pairs, origin="file", loaded=pairs)
            report = []
            note(f"{'Would store' if dry_run else 'Stored'} {glossary}: {len(pairs):,} pairs.")
        else:
            before = {fold(pair.source.text) for pair in last_loaded(store, old, "file")} if not replace else set()
            if before and before.isdisjoint(fold(pair.source.text) for pair in pairs):
                raise BadInput(
                    f"{old} exists already, and its last file shares no term with this one; "
                    "choose another name, or replace it",
                    "replace",
                )
            report = glossary_loads.load_pairs(store, old, pairs, "file", read.name, overwrite=overwrite)
            glossary_loads.tell(old, report)
    if dry_run:
        note("Nothing was changed.")
    return list(map(asdict, report))
