"""Lexicons, glossaries and dictionaries as files."""

from glossbase.files import compressed_output, output_format
from glossbase.formats.dictionaries import DICTIONARY_WRITERS
from glossbase.formats.records import Unit
from glossbase.formats.sources import PathLike
from glossbase.formats.tables import TABLE_WRITERS
from glossbase.formats.tbx import write_tbx
from glossbase.formats.tmx import write_tmx
from glossbase.progress import note
from glossbase.projects.glossary_pairs import concepts_of, read_pairs
from glossbase.projects.lexicons import TERMBASE_STATUSES, as_entries, termbase_pairs
from glossbase.projects.resolver import chosen
from glossbase.query.terms.review_sheets import review_sheet
from glossbase.store import objects
from glossbase.store.connection import Store
from glossbase.store.dictionary_senses import stored_entries


def export_lexicon(
    store: Store,
    name: str,
    file: PathLike,
    *,
    file_format: str | None = None,
    top: int | None = None,
    replace: bool = False,
) -> None:
    """Write a sheet to review (XLSX, CSV), with every decision and the `top` proposals of each term, by default one.

    Or write a termbase (TBX, TSV, TMX), with what is accepted or forbidden, and proposals only if `top` asks for
    them. TMX has no way to forbid a pair, and so leaves those out.
    """
    kind = output_format(file, file_format, (*TABLE_WRITERS, "tbx", "tmx"))
    with store.transaction(), compressed_output(file, replace=replace) as out:
        lexicon = objects.find(store, "lexicon", name)
        if kind in ("xlsx", "csv"):
            TABLE_WRITERS[kind](out, review_sheet(store, lexicon, 1 if top is None else top))
            return
        langs, pairs = lexicon.settings["langs"], termbase_pairs(store, lexicon, top or 0)
        if kind == "tbx":
            write_tbx(out, langs, as_entries(pairs))
        elif kind == "tmx":
            allowed = (pair for pair in pairs if pair.status != "forbidden")
            units = (
                Unit(
                    [(langs[0], pair.source), (langs[1], pair.target)],
                    None,
                    {"x-status": TERMBASE_STATUSES[pair.status]},
                )
                for pair in allowed
            )
            write_tmx(out, langs, units)
        else:
            rows = ([pair.source, pair.target, pair.status, pair.rank, pair.score, pair.pos] for pair in pairs)
            TABLE_WRITERS[kind](out, [[*langs, "status", "rank", "score", "pos"], *rows])
    if not pairs:
        note(f"The file is empty: {lexicon} has no accepted term. Review it, or ask for its proposals.", "top=1")


def export_dictionary(
    store: Store, name: str, file: PathLike, *, file_format: str | None = None, replace: bool = False
) -> None:
    """Write TBX, XLSX, CSV or TSV, with all that a dictionary or a glossary says."""
    write = DICTIONARY_WRITERS[output_format(file, file_format, ("tsv", *sorted(DICTIONARY_WRITERS.keys() - {"tsv"})))]
    with store.transaction(), compressed_output(file, replace=replace) as out, store.for_project(None):
        [words] = chosen(store, "dictionary", [name])
        langs = words.settings.get("tags") or [words.settings[side] for side in ("source", "target")]
        write(
            out,
            langs,
            concepts_of(read_pairs(store, words)) if words.kind == "glossary" else stored_entries(store, words),
        )
