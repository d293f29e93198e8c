"""A lexicon as a file."""

import csv
from collections.abc import Sequence
from itertools import groupby
from typing import IO

from glossbase.errors import choose
from glossbase.files import spreadsheet_safe, text_output
from glossbase.formats.sources import PathLike
from glossbase.query.terms.entries import settled, show_lexicon
from glossbase.store import objects
from glossbase.store.connection import Row, Store

_TBX_STATUS = {
    "accepted": "preferredTerm-admn-sts",
    "proposed": "admittedTerm-admn-sts",
    "rejected": "deprecatedTerm-admn-sts",
}


def export_lexicon(
    store: Store, name: str, file: PathLike, *, file_format: str | None = None, top: int = 1, replace: bool = False
) -> None:
    """Write every decision, and the `top` proposals of each term, as TSV or TBX."""
    guessed = "tbx" if ".tbx" in str(file).lower() else "tsv"
    write = choose("format", file_format or guessed, {"tsv": _write_tsv, "tbx": _write_tbx})
    langs, rows = (objects.find(store, "lexicon", name).settings["langs"], settled(show_lexicon(store, name), top))
    with text_output(file, replace=replace) as out:
        write(out, langs, rows)


def _write_tsv(out: IO[str], langs: Sequence[str], rows: list[Row]) -> None:
    writer = csv.writer(out, delimiter="\t", lineterminator="\n")
    writer.writerow([*langs, "status", "rank", "score"])
    writer.writerows(
        [spreadsheet_safe(row["source"]), spreadsheet_safe(row["target"]), row["status"], row["rank"], row["score"]]
        for row in rows
    )


def _write_tbx(out: IO[str], langs: Sequence[str], rows: list[Row]) -> None:
    """TBX-Basic in the 2008 form, which translation tools read most widely."""
    from lxml import etree
    from lxml.builder import E

    def lang(code: str) -> dict[str, str]:
        return {"{http://www.w3.org/XML/1998/namespace}lang": code}

    def term(text: str, status: str | None = None) -> object:
        notes = [E.termNote(_TBX_STATUS[status], type="administrativeStatus"), E.note(status)] if status else []
        printable = "".join(letter for letter in text if letter >= " " and letter not in "\ufffe\uffff")
        return E.tig(E.term(printable), E.termNote("noun", type="partOfSpeech"), *notes)

    concepts = [
        E.termEntry(
            E.langSet(term(source), lang(langs[0])),
            E.langSet(*(term(row["target"], row["status"]) for row in group), lang(langs[1])),
            id=f"c{number}",
        )
        for number, (source, group) in enumerate(groupby(rows, lambda row: row["source"]), 1)
    ]
    header = E.martifHeader(E.fileDesc(E.sourceDesc(E.p("Extracted by Glossbase"))))
    root = E.martif(header, E.text(E.body(*concepts)), lang(langs[0]), type="TBX-Basic")
    out.write('<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(root, encoding="unicode", pretty_print=True))
