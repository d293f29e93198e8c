"""Translating: one word, or every content word of a sentence."""

import logging
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import chain, groupby, pairwise, starmap
from pathlib import Path
from typing import Annotated, NamedTuple

from typer import Argument, Exit, Option

from glossbase import api
from glossbase.commands.methods import with_settings
from glossbase.commands.options import Dictionaries, Encoding, Glossaries, Style, group, listed, open_store
from glossbase.commands.output import Format, Row, emit, error_text, printable, say
from glossbase.errors import BadInput, GlossbaseError

app = group()

_EXAMPLE_CHARS = 300

File = Annotated[Path | None, Option(help="A text file with a sentence a line, or a document of any format.")]
SpacyModel = Annotated[str | None, Option(help="An installed spaCy model for the text's language.")]


Draft = Annotated[str | None, Option(help="Your own translation of the sentence, as evidence.")]
Drafts = Annotated[Path | None, Option(help="A file with your translation of each sentence, a line each.")]


class _Line(NamedTuple):
    number: int
    text: str
    draft: str | None = None


def _is_single(sentence: str | None, draft: str | None, drafts: Path | None) -> bool:
    """Whether the sentence is given, and not to be read."""
    is_single = sentence not in (None, "-")
    if is_single and drafts:
        raise BadInput("a file of drafts goes with a file of sentences; one sentence takes one draft", "draft", "file")
    if not is_single and draft is not None:
        raise BadInput("one draft goes with one sentence; several take a file of drafts", "drafts")
    return is_single


def _lines(
    store: "api.Store", file: Path | None, drafts: Path | None, settings: "api.Settings", encoding: str, *, marked: bool
) -> Iterator[_Line]:
    """Standard input is answered as it comes. A file is read first, so that the engine can draft it in batches."""
    if file is None and sys.stdin.isatty():
        raise BadInput("give a sentence, or --file, or pipe sentences in")
    read = api.read_lines(store, file or "-", settings, encoding)
    if not (file or drafts):
        yield from starmap(_Line, read)
        return
    texts = dict(read)
    own = api.read_drafts(drafts, list(texts), encoding) if drafts else {}
    drafted = {index for index, number in enumerate(texts) if number in own}
    api.draft_sentences(store, list(texts.values()), settings, marked=marked, without=drafted)
    yield from (_Line(number, text, own.get(number)) for number, text in texts.items())


def _say_draft(row: Row, text: str) -> None:
    origin = {"user": "Your draft", "memory": "From the memory"}.get(row["draft_origin"], "Draft")
    say(printable(f"{origin}: {text}"))


@contextmanager
def _notes_on_line(number: int) -> Iterator[None]:
    def name_line(record: logging.LogRecord) -> bool:
        record.msg = f"line {number}: {record.msg}"
        return True

    logging.getLogger("glossbase").addFilter(name_line)
    try:
        yield
    finally:
        logging.getLogger("glossbase").removeFilter(name_line)


def _each(
    lines: Iterable[_Line],
    answer: Callable[[str, str | None], list[Row]],
    show: Callable[[list[Row]], None],
    style: Format,
    columns: Iterable[str],
) -> None:
    """Answer line by line. A bad line is reported, the rest go on, and the exit status says so."""
    collected: list[Row] = []
    failed, started = False, False
    for number, line, draft in lines:
        if style is Format.TABLE:  # first, so that its notes stand under it
            say(printable("\n" * (started or failed) + line))
        try:
            with nullcontext() if style is Format.TABLE else _notes_on_line(number):
                rows = [{"line": number} | row for row in answer(line, draft)]
        except GlossbaseError as error:
            logging.getLogger("glossbase").error(error_text(error, f"line {number}: "))
            failed = True
            continue
        if style is Format.JSON:
            collected += rows
        elif style is Format.TABLE:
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
    draft: Draft = None,
    drafts: Drafts = None,
    limit: Annotated[int, Option(min=1, help="The most translations to print.")] = 10,
    pos: Annotated[str | None, Option(help="The word's part of speech: noun, verb, adj or adv.")] = None,
    tagger: Annotated[str, Option(help="fast is the tagger that comes with Glossbase; spacy starts slowly.")] = "fast",
    spacy_model: SpacyModel = None,
    encoding: Encoding = "utf-8",
    style: Style = Format.TABLE,
) -> None:
    """Rank a word's translations in its context, with evidence and examples."""
    is_single = _is_single(sentence, draft, drafts)
    with open_store() as store, api.notes():

        def answer(text: str, own: str | None) -> list[Row]:
            return api.translate(
                store, text, settings, limit=limit, pos=pos, tagger=tagger, spacy_model=spacy_model, draft=own
            )

        def show(rows: list[Row]) -> None:
            columns = list(api.TRANSLATE_COLUMNS)
            if style is Format.TABLE and rows:
                if rows[0]["draft"]:
                    _say_draft(rows[0], rows[0]["draft"])
                marked = (
                    rows[0]["span"] if len({row["span"] for row in rows}) == 1 and " " not in rows[0]["span"] else None
                )
                rows = [_for_table(row) | {"span": None if marked else row["span"]} for row in rows]
                columns = [
                    name
                    for name in (*columns[:2], "notes", "span", "sense", *columns[2:6], "memory")
                    if any(row[name] not in (None, "", []) for row in rows)
                ]
            emit(rows, style, columns)

        if is_single:
            show(answer(sentence or "", draft))
        else:
            _each(
                _lines(store, file, drafts, settings, encoding, marked=True),
                answer,
                show,
                style,
                api.TRANSLATE_COLUMNS,
            )


def _for_table(row: Row) -> Row:
    example = row["example"]
    if example and len(example) > _EXAMPLE_CHARS:
        example = example[:_EXAMPLE_CHARS] + "…"
    return row | {"notes": _remarks(row), "example": example}


def _remarks(row: Row, prefix: str = "") -> str:
    gender, usage, labels, status = (row[prefix + key] for key in ("gender", "usage", "labels", "status"))
    status = "guess" if row.get("guess") else status
    return " ".join(
        filter(
            None, (gender and f"{{{gender}}}", usage, *(f"[{label}]" for label in labels), status and status.upper())
        )
    )


def _written(row: Row, prefix: str = "") -> str:
    text, forms, short = row[prefix[:-1] or "translation"], row[prefix + "forms"], row[prefix + "abbreviations"]
    parts = [
        row[prefix + "usage"] or text,
        _remarks(row | {prefix + "usage": None}, prefix),
        forms and f"({', '.join(forms)})",
        short and f"/{', '.join(short)}/",
    ]
    return " ".join(filter(None, parts))


@app.command()
def lookup(
    word: Annotated[str, Argument(help="A word or a phrase, in any form.")],
    source: Annotated[str | None, Option(help="The word's language. [default: both directions]")] = None,
    dictionary: Dictionaries = None,
    glossary: Glossaries = None,
    corpus: Annotated[str | None, Option(help="For frequencies. [default: the first listed, or the largest]")] = None,
    style: Style = Format.TABLE,
) -> None:
    """Print a word's dictionary entry, by sense. It needs no corpus."""
    with open_store() as store:
        rows = api.lookup(
            store, word, source=source, dictionaries=listed(dictionary), glossaries=listed(glossary), corpus=corpus
        )
    if style is not Format.TABLE:
        emit(rows, style)
        return
    lines = []
    for (source, target, name), own in groupby(rows, lambda row: (row["source"], row["target"], row["dictionary"])):
        lines += ["", f"{source} → {target}, {name}"]
        for number, same in groupby(own, lambda row: row["sense"]):
            first, *_ = sense = list(same)
            about = [
                first["pos"] and first["pos"].lower(),
                first["gloss"] and f"({first['gloss']})",
                first["synonyms"] and f"= {'; '.join(first['synonyms'])}",
            ]
            lines.append(f"{number:3}. " + "  ".join([_written(first, "word_"), *filter(None, about)]))
            for row in sense:
                lines.append(f"     → {_written(row)}" + (f"  ×{row['frequency']:,}" if row["frequency"] else ""))
            said = dict.fromkeys([first["definition"], *(row["note"] for row in sense), *first["examples"]])
            lines += [f"         {text}" for text in said if text]
    say(printable("\n".join(lines[1:])))


def interlinear(rows: list[Row], alternatives: int) -> None:
    """Words above their translations, wrapped to the terminal's width."""
    import shutil

    from rich.cells import cell_len, set_cell_size

    blocks: list[list[list[str]]] = [[]]
    room = limit = shutil.get_terminal_size((100, 24)).columns
    for row in rows:
        others = [f"({other})" for other in row["alternatives"]] + [""] * alternatives
        best = (row["translation"] or "") + " (guess)" * row["guess"]
        column = [printable(text) for text in (row["word"], best, *others[:alternatives])]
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
    for text, row in {"".join(row["draft_parts"]): row for row in rows if row["draft"]}.items():
        _say_draft(row, text)


@app.command()
@with_settings
def gloss(
    settings: "api.Settings",
    sentence: Annotated[str | None, Argument(help="A sentence. [default: lines of standard input]")] = None,
    file: File = None,
    draft: Draft = None,
    drafts: Drafts = None,
    alternatives: Annotated[int, Option(min=0, max=4, help="Other translations to print under each word.")] = 2,
    tagger: Annotated[str | None, Option(help="fast or spacy. [default: fast]")] = None,
    spacy_model: SpacyModel = None,
    encoding: Encoding = "utf-8",
    style: Style = Format.TABLE,
) -> None:
    """Translate all the content words of a sentence, and print them interlinear."""
    is_single = _is_single(sentence, draft, drafts)
    with open_store() as store, api.notes():
        before: deque[str] = deque(maxlen=2)
        after: list[str] = []

        def answer(text: str, own: str | None) -> list[Row]:
            around = [*before, *after] if file else []
            before.append(text)
            return api.gloss(store, text, settings, tagger=tagger, spacy_model=spacy_model, around=around, draft=own)

        def with_next(lines: Iterator[_Line]) -> Iterator[_Line]:
            for line, following in pairwise(chain(lines, [_Line(0, "")])):
                after[:] = [following.text]
                yield line

        if not is_single:
            _each(
                (with_next if file else iter)(_lines(store, file, drafts, settings, encoding, marked=False)),
                answer,
                lambda rows: interlinear(rows, alternatives),
                style,
                api.GLOSS_COLUMNS,
            )
        elif style is Format.TABLE:
            interlinear(answer(sentence or "", draft), alternatives)
        else:
            emit(answer(sentence or "", draft), style, api.GLOSS_COLUMNS)
