"""Files in."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from glossbase import api
from glossbase.commands.options import (
    Encoding,
    Name,
    Overwrite,
    Processes,
    Replace,
    Scheduler,
    Seed,
    SourceLang,
    Style,
    TargetLang,
    assignments,
    group,
    open_store,
    stored,
    with_options,
)
from glossbase.commands.output import Format, emit_changes
from glossbase.errors import BadInput

app = group("Load files into the store.")

Files = Annotated[list[Path], Argument(help="Plain, .gz, .bz2 or .xz; - for standard input.", show_default=False)]
Tagger = Annotated[
    str,
    Option(help="fast: a small network that has learnt from spaCy. spacy: spaCy itself."),
]
Model = Annotated[str | None, Option(help="An installed spaCy model, or none. [default: the small one for en and de]")]
Task = Annotated[str | None, Option(help="The task, unless the store has just one.")]


@app.command()
def corpus(
    name: Name,
    files: Annotated[
        list[Path] | None, Argument(help="Files, folders or archives; .gz, .bz2 and .xz too. [default: standard input]")
    ] = None,
    lang: Annotated[str | None, Option(help="The language, such as de. Required unless appending.")] = None,
    input_format: Annotated[
        str | None,
        Option(
            help=(
                "text, wrapped, sentences, tokenized, vertical, conllu, leipzig, jsonl, docx, odt, pptx, pdf, html, "
                "markdown, subtitles, tmx, xliff or po. [default: by name and content]"
            )
        ),
    ] = None,
    columns: Annotated[str | None, Option(help="Vertical text's columns, such as form,tag,-,lemma.")] = None,
    tagger: Tagger = "fast",
    spacy_model: Model = None,
    append: Annotated[bool, Option("--append", help="Add to an existing corpus, tagged as that was.")] = False,
    drop_repeats: Annotated[bool, Option("--drop-repeats", help="Keep only the first of identical sentences.")] = False,
    encoding: Encoding = "utf-8",
    seed: Seed = 0,
    processes: Processes = None,
    scheduler: Scheduler = None,
    replace: Replace = False,
) -> None:
    """Load text, and tag it if it has no tags."""
    import sys

    if not files and sys.stdin.isatty():
        raise BadInput("name the files to load, or pipe text in")
    if append and (replace or tagger != "fast" or spacy_model):
        raise BadInput("--append keeps the corpus and its tagger; leave out --replace, --tagger and --spacy-model")
    if not append and not lang:
        raise BadInput("name the corpus's language, as in --lang de")
    shared: dict[str, Any] = {
        "lang": lang,
        "input_format": input_format,
        "columns": columns,
        "encoding": encoding,
        "drop_repeats": drop_repeats,
        "processes": processes,
        "scheduler": scheduler,
    }
    with open_store() as store:
        if append:
            stored(api.append_corpus(store, name, files or "-", **shared))
        else:
            stored(
                api.ingest_corpus(
                    store,
                    name,
                    files or "-",
                    tagger=tagger,
                    spacy_model=spacy_model,
                    seed=seed,
                    replace=replace,
                    **shared,
                )
            )


@app.command()
def domain(
    name: Name,
    corpus: Annotated[str, Option(help="The general corpus to draw from.")],
    core: Annotated[str, Option(help="A small corpus on the subject.")],
    threshold: Annotated[float, Option(min=0, max=1, help="The least cosine between a document and the core.")] = 0.1,
    top: Annotated[int | None, Option(min=1, help="At most so many documents.")] = None,
    replace: Replace = False,
) -> None:
    """Draw a corpus on one subject from a general one."""
    with open_store() as store:
        stored(api.draw_domain(store, name, corpus=corpus, core=core, threshold=threshold, top=top, replace=replace))


def _word_list(
    source: SourceLang = None,
    target: TargetLang = None,
    input_format: Annotated[
        str | None, Option(help="ding, dictcc, wordlist, xlsx, ods, tei, dictd or tbx. [default: by name and content]")
    ] = None,
    columns: Annotated[str | None, Option(help="A table's columns, such as source,target,-,status.")] = None,
    sheet: Annotated[list[str] | None, Option(help="A workbook's sheet; may be repeated.")] = None,
    status: Annotated[
        list[str] | None,
        Option(metavar="WORD=STATUS", help="What a word means: preferred, admitted, unreviewed, forbidden or none."),
    ] = None,
    encoding: Encoding = "utf-8",
) -> dict[str, Any]:
    langs, statuses = {"source": source, "target": target}, assignments(status, "--status")
    layout = {"input_format": input_format, "columns": columns, "sheets": sheet or (), "statuses": statuses}
    return langs | layout | {"encoding": encoding}


@app.command()
@with_options("reading", _word_list)
def dictionary(
    reading: dict[str, Any],
    name: Name,
    file: Annotated[Path, Argument(help="The dictionary's file, folder or archive.")],
    replace: Replace = False,
) -> None:
    """Load a dictionary. It serves both directions."""
    with open_store() as store:
        stored(api.ingest_dictionary(store, name, file, replace=replace, **reading))


@app.command()
@with_options("reading", _word_list)
def glossary(
    reading: dict[str, Any],
    name: Name,
    file: Annotated[Path, Argument(help="The glossary's file, in any format that a dictionary may have.")],
    replace: Annotated[bool, Option("--replace", help="Load it though it shares no term with the last file.")] = False,
    overwrite: Overwrite = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only show what would change.")] = False,
    style: Style = Format.TABLE,
) -> None:
    """Load a glossary; or a newer version, which keeps your edits and shows what it changes."""
    with open_store() as store:
        rows = api.ingest_glossary(store, name, file, replace=replace, overwrite=overwrite, dry_run=dry_run, **reading)
    emit_changes(rows, style)


@app.command()
def task(name: Name, files: Files, replace: Replace = False) -> None:
    """Load words in context, from SemEval XML."""
    with open_store() as store:
        stored(api.ingest_task(store, name, files, replace=replace))


@app.command()
def gold(name: Name, files: Files, task: Task = None, encoding: Encoding = "utf-8", replace: Replace = False) -> None:
    """Load a task's gold translations."""
    with open_store() as store:
        stored(
            api.ingest_gold(
                store,
                name,
                files,
                task=api.find_or_default(store, "task", task).name,
                encoding=encoding,
                replace=replace,
            )
        )


@app.command()
def answers(
    name: Name,
    files: Files,
    answer_type: Annotated[str, Option("--type", help="best, oof or oot.")],
    task: Task = None,
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> None:
    """Load another system's answer files as a run."""
    with open_store() as store:
        task = api.find_or_default(store, "task", task).name
        stored(
            api.ingest_answers(
                store, name, files, answer_type=answer_type, task=task, encoding=encoding, replace=replace
            )
        )


@app.command()
def parallel(
    name: Name,
    files: Annotated[
        list[Path], Argument(help="Source, target, source, target, ...; or TMX, XLIFF or PO; or archives.")
    ],
    source: SourceLang = None,
    target: TargetLang = None,
    input_format: Annotated[
        str | None, Option(help="sentences, tokenized, tmx, xliff or po. [default: by name]")
    ] = None,
    tagger: Tagger = "fast",
    source_model: Model = None,
    target_model: Model = None,
    max_ratio: Annotated[float, Option(min=1, help="Align no pair with one side over so many times as long.")] = 3.0,
    encoding: Encoding = "utf-8",
    seed: Seed = 0,
    processes: Processes = None,
    scheduler: Scheduler = None,
    replace: Replace = False,
    append: Annotated[bool, Option("--append", help="Add the units that the memory does not have yet.")] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="With --replace, give up your edits of its units.")] = False,
) -> None:
    """Load a translation memory, or other parallel text. Its sides become the corpora NAME.en and NAME.de."""
    with open_store() as store:
        stored(
            api.ingest_parallel(
                store,
                name,
                files,
                source=source,
                target=target,
                input_format=input_format,
                encoding=encoding,
                tagger=tagger,
                source_model=source_model,
                target_model=target_model,
                max_ratio=max_ratio,
                overwrite=overwrite,
                append=append,
                seed=seed,
                processes=processes,
                scheduler=scheduler,
                replace=replace,
            )
        )
