"""Word alignment and sense induction."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from glossbase import api
from glossbase.commands.options import Name, Replace, Style, group, open_store, stored
from glossbase.commands.output import Format, emit

app = group("Senses from parallel text.")
align = group("Word alignment of parallel text.")

Parallel = Annotated[str, Argument(help="The parallel text.")]


@align.command()
def run(parallel: Parallel, replace: Replace = False) -> None:
    """Align words in both directions with eflomal."""
    with open_store() as store:
        stored(api.align(store, parallel, replace=replace))


@align.command("import")
def import_links(
    parallel: Parallel,
    file: Annotated[Path, Argument(help="Links such as 0-0 1-2, a line for every input pair.")],
    reverse: Annotated[Path | None, Argument(help="The other direction's links, also source first.")] = None,
    replace: Replace = False,
) -> None:
    """Load another aligner's links."""
    with open_store() as store:
        stored(api.import_alignment(store, parallel, file, reverse, replace=replace))


@align.command()
def score(
    parallel: Parallel,
    gold_file: Annotated[Path, Option(help="Sure links, alone on each line or in its last column.")],
    first: Annotated[int, Option(min=1, help="The number of the pair that its first line belongs to.")] = 1,
    style: Style = Format.TABLE,
) -> None:
    """Measure the alignment error rate."""
    with open_store() as store:
        emit(api.score_alignment(store, parallel, gold_file, first=first), style)


@app.command()
def induce(
    name: Name,
    parallel: Annotated[str | None, Option(help="The parallel text, unless the store has just one.")] = None,
    min_score: Annotated[float, Option(min=0, max=1, help="The least alignment probability of a translation.")] = 0.01,
    min_count: Annotated[int, Option(min=1, help="The fewest links of a translation.")] = 11,
    same_pos: Annotated[bool, Option(help="Keep only translations of the same part of speech.")] = True,
    both_directions: Annotated[bool, Option(help="Keep only what both directions align.")] = True,
    replace: Replace = False,
) -> None:
    """Cluster each word's translations into senses; also store them as the dictionary NAME. Aligns first if need be."""
    with open_store() as store:
        stored(
            api.induce_senses(
                store,
                name,
                parallel=parallel,
                filters=api.Filters(min_score, min_count, same_pos, both_directions),
                replace=replace,
            )
        )


@app.command()
def show(name: Name, word: Annotated[str, Argument(help="A source word.")], style: Style = Format.TABLE) -> None:
    """Print a word's senses, with the context words that mark each."""
    with open_store() as store:
        emit(api.show_senses(store, name, word), style)
