"""Translating: one word, or every content word of a sentence."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from glossbase import api
from glossbase.commands.methods import with_settings
from glossbase.commands.options import Encoding, Style, group, open_store
from glossbase.commands.output import Format, Row, emit, printable, say
from glossbase.errors import BadInput, GlossbaseError

app = group()

File = Annotated[Path | None, Option(help="Read sentences from this file, one a line.")]
SpacyModel = Annotated[str | None, Option(help="An installed spaCy model for the text's language.")]


def _lines(file: Path | None, encoding: str) -> Iterator[tuple[int, str]]:
    if file is None and sys.stdin.isatty():
        raise BadInput("give a sentence, or --file, or pipe sentences in")
    return api.read_lines(file or "-", encoding)


def _each(
    lines: Iterable[tuple[int, str]],
    answer: Callable[[str], list[Row]],
    show: Callable[[list[Row]], None],
    style: Format,
    columns: Iterable[str],
) -> None:
    """Answer line by line. A bad line is reported, the rest go on, and the exit status says so."""
    collected: list[Row] = []
    failed, started = False, False
    for number, line in lines:
        try:
            rows = [{"line": number} | row for row in answer(line)]
        except GlossbaseError as error:
            logging.getLogger("glossbase").error(f"Error: line {number}: {error}")
            failed = True
            continue
        if style is Format.JSON:
            collected += rows
        elif style is Format.TABLE:
            say(printable("\n" * started + line))
            show(rows)
        else:
            emit(rows, style, ["line", *columns], header=not started)
        started = True
    if style is Format.JSON:
        emit(collected, style)
    if failed:
        raise Exit(1)


@app.command()
@with_settings
def translate(
    settings: "api.Settings",
    sentence: Annotated[
        str | None, Argument(help="With the word or phrase in [brackets]. [default: lines of standard input]")
    ] = None,
    file: File = None,
    limit: Annotated[int, Option(min=1, help="The most translations to print.")] = 10,
    pos: Annotated[str | None, Option(help="The word's part of speech: noun, verb, adj or adv.")] = None,
    tagger: Annotated[
        str, Option(help="fast guesses the part of speech from neighbours; spacy tags, but starts slowly.")
    ] = "fast",
    spacy_model: SpacyModel = None,
    encoding: Encoding = "utf-8",
    style: Style = Format.TABLE,
) -> None:
    """Rank a word's translations in its context, with evidence and examples."""
    with open_store() as store:

        def answer(text: str) -> list[Row]:
            return api.translate(store, text, settings, limit=limit, pos=pos, tagger=tagger, spacy_model=spacy_model)

        if sentence not in (None, "-"):
            emit(answer(sentence or ""), style, api.TRANSLATE_COLUMNS)
        else:
            _each(
                _lines(file, encoding),
                answer,
                lambda rows: emit(rows, style, api.TRANSLATE_COLUMNS),
                style,
                api.TRANSLATE_COLUMNS,
            )


def interlinear(rows: list[Row], alternatives: int) -> None:
    """Words above their translations, wrapped to the terminal's width."""
    import shutil

    from rich.cells import cell_len, set_cell_size

    blocks: list[list[list[str]]] = [[]]
    room = limit = shutil.get_terminal_size((100, 24)).columns
    for row in rows:
        others = [f"({other})" for other in row["alternatives"]] + [""] * alternatives
        column = [printable(text) for text in (row["word"], row["translation"] or "", *others[:alternatives])]
        width = max(map(cell_len, column)) + 2
        if width > room and blocks[-1]:
            blocks.append([])
            room = limit
        blocks[-1].append([set_cell_size(text, width) for text in column])
        room -= width
    say(
        "\n\n".join(
            "\n".join(filter(None, ("".join(line).rstrip() for line in zip(*block, strict=True)))) for block in blocks
        )
    )


@app.command()
@with_settings
def gloss(
    settings: "api.Settings",
    sentence: Annotated[str | None, Argument(help="A sentence. [default: lines of standard input]")] = None,
    file: File = None,
    alternatives: Annotated[int, Option(min=0, max=4, help="Other translations to print under each word.")] = 2,
    tagger: Annotated[
        str | None, Option(help="spacy or fast. [default: spacy, where the language has a model]")
    ] = None,
    spacy_model: SpacyModel = None,
    encoding: Encoding = "utf-8",
    style: Style = Format.TABLE,
) -> None:
    """Translate all the content words of a sentence together, and print them interlinear."""
    with open_store() as store:

        def answer(text: str) -> list[Row]:
            return api.gloss(store, text, settings, tagger=tagger, spacy_model=spacy_model)

        if sentence in (None, "-"):
            _each(
                _lines(file, encoding), answer, lambda rows: interlinear(rows, alternatives), style, api.GLOSS_COLUMNS
            )
        elif style is Format.TABLE:
            interlinear(answer(sentence or ""), alternatives)
        else:
            emit(answer(sentence or ""), style, api.GLOSS_COLUMNS)
