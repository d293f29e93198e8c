"""Lexicons and dictionaries as files."""

from collections.abc import Iterator
from itertools import groupby

from glossbase.files import compressed_output, output_format
from glossbase.formats.dictionaries import DICTIONARY_WRITERS
from glossbase.formats.entries import Entry, Term
from glossbase.formats.records import Unit
from glossbase.formats.sources import PathLike
from glossbase.formats.tables import TABLE_WRITERS
from glossbase.formats.tbx import write_tbx
from glossbase.formats.tmx import write_tmx
from glossbase.query.terms.lexicon_entries import LEXICON_STATUSES, lexicon_terms, settled, show_lexicon
from glossbase.query.terms.review_sheets import review_sheet
from glossbase.store import objects
from glossbase.store.connection import Row, Store
from glossbase.store.dictionary_senses import stored_entries


def export_lexicon(
    store: Store, name: str, file: PathLike, *, file_format: str | None = None, top: int = 1, replace: bool = False
) -> None:
    """Write every decision, and the `top` proposals of each term. TMX has no status, so it lacks the rejected."""
    chosen = output_format(file, file_format, (*TABLE_WRITERS, "tbx", "tmx"))
    langs, rows = objects.find(store, "lexicon", name).settings["langs"], settled(show_lexicon(store, name), top)
    with compressed_output(file, replace=replace) as out:
        if chosen == "tbx":
            write_tbx(out, langs, _concepts(rows))
        elif chosen == "tmx":
            units = (
                Unit(
                    list(zip(langs, (row["source"], row["target"]), strict=True)),
                    None,
                    {"x-status": LEXICON_STATUSES[row["status"]]},
                )
                for row in rows
                if row["status"] != "rejected"
            )
            write_tmx(out, langs, units)
        elif chosen != "tsv":
            bare = [term for term in lexicon_terms(store, name) if term["target"] is None]
            TABLE_WRITERS[chosen](out, review_sheet(langs, rows, bare))
        else:
            cells = ([row[key] for key in ("source", "target", "status", "rank", "score")] for row in rows)
            TABLE_WRITERS[chosen](out, [[*langs, "status", "rank", "score"], *cells])


def _concepts(rows: list[Row]) -> Iterator[Entry]:
    for source, group in groupby(rows, lambda row: row["source"]):
        targets = (
            Term(
                row["target"],
                LEXICON_STATUSES[row["status"]],
                note=row["note"] or row["status"].replace("proposed", "unreviewed"),
            )
            for row in group
        )
        yield Entry((Term(source),), tuple(targets), "NOUN")


def export_dictionary(
    store: Store, name: str, file: PathLike, *, file_format: str | None = None, replace: bool = False
) -> None:
    """Write TBX, XLSX, CSV or TSV, with all that the dictionary says."""
    write = DICTIONARY_WRITERS[output_format(file, file_format, ("tsv", *sorted(DICTIONARY_WRITERS.keys() - {"tsv"})))]
    with store.transaction(), compressed_output(file, replace=replace) as out:
        dictionary = objects.find(store, "dictionary", name)
        langs = dictionary.settings.get("tags") or [dictionary.settings[side] for side in ("source", "target")]
        write(out, langs, stored_entries(store, dictionary))
