"""Loading a dictionary: its senses whole, and the pairs that lead to them."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from glossbase.errors import BadInput
from glossbase.formats.dictionaries import read_entries
from glossbase.formats.entries import STANDING, Entry, by_standing
from glossbase.formats.sources import PathLike, sources
from glossbase.ingest.glossary import ingest_glossary
from glossbase.lang.codes import language_pair
from glossbase.lang.morphology import is_word
from glossbase.lang.text import fold, term_key
from glossbase.store import creation, objects, ownership
from glossbase.store.connection import Store
from glossbase.store.creation import Pending
from glossbase.store.dictionaries import Pair, write_dictionary
from glossbase.store.dictionary_senses import sense_json
from glossbase.store.objects import Object

SUB_ENTRY_WEIGHT = 0.5
ALIAS_WEIGHT = 0.5
MAX_ENTRY_PAIRS = 100_000
_SENSE_COLUMNS = {"id": "int4", "parent": "int4", "data": "bytea"}


def ingest_dictionary(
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
) -> Object:
    """Store a dictionary. It serves both directions; source and target say how a word list's columns read.

    To replace one that has become a glossary is to load that glossary's newer version.
    """
    reading: dict[str, Any] = {"columns": columns, "sheets": sheets, "statuses": statuses or {}, "encoding": encoding}
    if replace and objects.lookup(store, "glossary", name):
        ingest_glossary(
            store, name, file, source=source, target=target, input_format=input_format, replace=True, **reading
        )
        return objects.find(store, "glossary", name)
    [read], tags = sources(file, folders=True, **reading), ownership.language_tags(store, source, target)
    langs = language_pair(*tags)
    settings = {"source": langs[0], "target": langs[1], "tags": tags, "file": read.name, "input_format": input_format}
    with creation.creating(store, "dictionary", name, settings, replace=replace) as pending:
        write_entries(pending, langs, read_entries(read, tags, input_format))
    return objects.find(store, "dictionary", name)


def write_entries(pending: Pending, langs: tuple[str, str], entries: Iterable[Entry]) -> None:
    with tempfile.TemporaryFile() as waiting:  # the senses, while the pairs are loaded

        def pairs() -> Iterator[Pair]:
            parent = None
            for number, entry in enumerate(entries, 1):
                parent = number if entry.kind == "headword" else parent
                if entry.sources and entry.targets:
                    waiting.write(f"{number} {0 if parent == number else parent or 0} {sense_json(entry)}\n".encode())
                    yield from entry_pairs(entry, number, langs)

        write_dictionary(pending, langs, pairs())
        waiting.seek(0)
        lines = (line.split(b" ", 2) for line in waiting)
        # The binary form of jsonb is a version byte and the text.
        pending.copy(
            "dictionary_sense", _SENSE_COLUMNS, ((int(n), int(up) or None, b"\1" + data) for n, up, data in lines)
        )


def _short_key(text: str, lang: str) -> str:
    """An abbreviation that would pass for a word keeps its capitals: WHO, AIDS."""
    return text if text != fold(text) and (len(text) < 3 or is_word(fold(text), lang)) else fold(text)


def entry_pairs(entry: Entry, number: int | None, langs: tuple[str, str]) -> Iterator[Pair]:
    """Every source with every target. The nth synonym weighs 1/n as a translation, and status multiplies that."""
    if len(entry.sources) * len(entry.targets) > MAX_ENTRY_PAIRS:
        raise BadInput(f"the entry for {entry.sources[0].text[:40]!r} has over {MAX_ENTRY_PAIRS:,} pairs")
    headword, pos = entry.kind == "headword", entry.pos
    weight = entry.weight * (1 if headword else SUB_ENTRY_WEIGHT)
    left, right = (
        [
            (
                term,
                term.text,
                key,
                weight / n * 4 ** max(STANDING[term.status], 0),
                STANDING[term.status],
                (*term.aliases, term.text) if key != fold(term.text) else term.aliases,
            )
            for n, term in enumerate(by_standing(terms) if len(terms) > 1 else terms, 1)
            for key in [term_key(term.text, lang)]
        ]
        for terms, lang in zip((entry.sources, entry.targets), langs, strict=True)
    )
    for one, source, source_key, back, back_standing, source_aliases in left:
        for other, target, target_key, there, standing, target_aliases in right:
            pair = Pair(
                source, target, pos, there, back, headword, standing, back_standing, number, source_key, target_key
            )
            yield pair
            for alias in source_aliases:
                yield pair._replace(source_key=fold(alias), weight=there * ALIAS_WEIGHT, back_weight=0)
            for alias in target_aliases:
                yield pair._replace(target_key=fold(alias), weight=0, back_weight=back * ALIAS_WEIGHT)
            # An abbreviation leads to the other side's words, and first to its abbreviations.
            for short in one.abbreviations:
                abbreviated = pair._replace(source_key=_short_key(short, langs[0]), back_weight=0, headword=True)
                yield abbreviated
                for theirs in other.abbreviations:
                    yield abbreviated._replace(target=theirs, target_key=fold(theirs), weight=2 * there)
            for short in other.abbreviations:
                abbreviated = pair._replace(target_key=_short_key(short, langs[1]), weight=0, headword=True)
                yield abbreviated
                for theirs in one.abbreviations:
                    yield abbreviated._replace(source=theirs, source_key=fold(theirs), back_weight=2 * back)
