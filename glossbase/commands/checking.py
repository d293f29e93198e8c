"""Checking a translation, and the findings that have been accepted as fine."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from glossbase import api
from glossbase.commands.options import Encoding, Glossaries, Memories, Style, group, listed, open_store
from glossbase.commands.output import Format, emit, error_text
from glossbase.errors import GlossbaseError
from glossbase.progress import note

app = group()
accepted = group("The findings of the check that have been accepted as fine.")

_SHOWN = ("file", "segment", "problem", "term", "expected", "note", "source", "target", "unit", "id")


@app.command()
def check(
    files: Annotated[
        list[Path], Argument(help="XLIFF, TMX or PO files, or a source and a target with a segment a line.")
    ],
    glossary: Glossaries = None,
    memory: Memories = None,
    source: Annotated[str | None, Option(help="The source language. [default: the files', or the glossary's]")] = None,
    target: Annotated[str | None, Option(help="The target language, likewise.")] = None,
    only: Annotated[
        list[str] | None,
        Option(metavar="PROBLEM", help="missing, forbidden, number, placeholder or inconsistent. May be repeated."),
    ] = None,
    accept: Annotated[
        list[str] | None,
        Option(metavar="ID", help="Mark a finding as fine, to keep it quiet. May be repeated."),
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Also write the findings to this .xlsx file, for the translator.")
    ] = None,
    replace: Annotated[bool, Option("--replace", help="Replace that file if it exists.")] = False,
    encoding: Encoding = "utf-8",
    style: Style = Format.TABLE,
) -> None:
    """Find wrong terms, numbers and placeholders, and inconsistencies.

    The exit status is 1 with findings, and 2 after an error.
    """
    try:
        with open_store() as store, store.transaction():
            rows = api.check(
                store,
                files,
                glossaries=listed(glossary),
                memories=listed(memory),
                source=source,
                target=target,
                only=listed(only),
                accept=listed(accept),
                encoding=encoding,
            )
            if output:
                api.export_findings(rows, output, replace=replace)
                note(f"Wrote {output}.")
    except (GlossbaseError, OSError) as error:
        logging.getLogger("glossbase").error(error_text(error))
        raise Exit(2) from None
    if style is Format.TABLE:
        for row in rows:
            row["source"], row["target"] = api.bracketed(row["source_parts"]), api.bracketed(row["target_parts"])
            row["unit"] = api.unit_name(row)
        emit(rows, style, [name for name in _SHOWN if any(row[name] for row in rows)])
    else:
        emit(rows, style, api.CHECK_COLUMNS)
    raise Exit(bool(rows))


@accepted.command("list")
def list_accepted(style: Style = Format.TABLE) -> None:
    """Show them, the latest first."""
    with open_store() as store:
        emit(api.list_accepted(store), style)


@accepted.command()
def remove(ids: Annotated[list[str], Argument(help="The findings' ids.", show_default=False)]) -> None:
    """Let the check report these again."""
    with open_store() as store:
        api.reopen_findings(store, ids)
    note("The check will report them again.")
