"""Files out."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from glossbase import api
from glossbase.commands.options import Name, Replace, group, open_store
from glossbase.commands.output import say

app = group("Write runs and corpora as files.")


@app.command()
def answers(run: Name, answer_type: Annotated[str, Option("--type", help="best, oof or oot.")]) -> None:
    """Print a run as a SemEval answer file."""
    with open_store() as store:
        for line in api.answer_lines(store, run, answer_type):
            say(line)


@app.command()
def corpus(
    name: Name,
    file: Annotated[
        Path, Argument(help="Ending in .conllu or .vrt, and perhaps .gz, .bz2 or .xz; - for standard output.")
    ] = Path("-"),
    output_format: Annotated[
        str | None, Option("--output-format", "--format", help="conllu or vertical. [default: by the file's name]")
    ] = None,
    replace: Replace = False,
) -> None:
    """Write a corpus with its tags, spacing and metadata."""
    with open_store() as store:
        api.export_corpus(store, name, file, file_format=output_format, replace=replace)
