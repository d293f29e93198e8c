"""Files out."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from glossbase import api
from glossbase.commands.options import Name, OutputFormat, Replace, group, open_store
from glossbase.commands.output import say

app = group("Write what the store holds as files.")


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
    output_format: OutputFormat = None,
    replace: Replace = False,
) -> None:
    """Write a corpus with its tags, spacing and metadata."""
    with open_store() as store:
        api.export_corpus(store, name, file, file_format=output_format, replace=replace)


@app.command()
def dictionary(
    name: Name,
    file: Annotated[Path, Argument(help="Ending in .tbx, .xlsx, .csv or .tsv; - for standard output.")] = Path("-"),
    output_format: OutputFormat = None,
    replace: Replace = False,
) -> None:
    """Write a dictionary or a glossary, with all that it says."""
    with open_store() as store:
        api.export_dictionary(store, name, file, file_format=output_format, replace=replace)


@app.command()
def parallel(
    name: Name,
    file: Annotated[Path, Argument(help="Ending in .tmx or .xlf; or the source lines' file.")] = Path("-"),
    target_file: Annotated[Path | None, Argument(help="The target lines' file.")] = None,
    output_format: OutputFormat = None,
    replace: Replace = False,
) -> None:
    """Write parallel text as TMX, XLIFF or line pairs."""
    with open_store() as store:
        api.export_parallel(store, name, file, target_file, file_format=output_format, replace=replace)
