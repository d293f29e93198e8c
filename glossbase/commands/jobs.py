"""A translator's job: a document's terms, and what the memory says."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from glossbase import api
from glossbase.commands.options import (
    Corpus,
    Dictionaries,
    Encoding,
    Engine,
    Glossaries,
    Lexicons,
    Limit,
    Memories,
    Replace,
    Style,
    group,
    listed,
    location,
    open_store,
)
from glossbase.commands.output import Format, emit

app = group()


@app.command()
def terms(
    files: Annotated[list[Path], Argument(help="Documents, folders or archives.")],
    lang: Annotated[str | None, Option(help="Their language, such as en. [default: the project's source]")] = None,
    target: Annotated[str | None, Option(help="Translate into this language. [default: the project's]")] = None,
    limit: Limit = 200,
    save: Annotated[str | None, Option(metavar="NAME", help="Store them as a lexicon, to review and export.")] = None,
    reference: Annotated[str | None, Option(help="A general corpus, in place of general word frequencies.")] = None,
    glossary: Glossaries = None,
    memory: Memories = None,
    lexicon: Lexicons = None,
    dictionary: Dictionaries = None,
    corpus: Corpus = None,
    engine: Engine = None,
    encoding: Encoding = "utf-8",
    replace: Replace = False,
    style: Style = Format.TABLE,
) -> None:
    """List a document's terms, best first, and their translations for a project or with --target."""
    with open_store() if target or save or reference or location.project else nullcontext() as store:
        settings = api.Settings(
            corpus,
            listed(dictionary),
            listed(glossary),
            memories=listed(memory),
            lexicons=listed(lexicon),
            engine=engine,
        )
        rows = api.terms(
            store,
            files,
            lang=lang,
            target=target,
            limit=limit,
            reference=reference,
            settings=settings,
            save=save,
            encoding=encoding,
            replace=replace,
        )
    columns = ["term", "translations", "source", "frequency", "score", "forms", "sentence", "guess"]
    if not (target or location.project):
        columns = [name for name in columns if name not in ("translations", "source", "guess")]
    elif style is Format.TABLE:
        rows, columns = [row | {"source": "guess"} if row["guess"] else row for row in rows], columns[:-1]
    emit(rows, style, columns)


@app.command()
def memory(
    text: Annotated[str, Argument(help="A word, a phrase or a sentence.")],
    memory: Memories = None,
    source: Annotated[str | None, Option(help="The text's language. [default: the one that has its words]")] = None,
    limit: Limit = 10,
    pairs: Annotated[int, Option(min=1, help="Pairs to show for each translation.")] = 3,
    style: Style = Format.TABLE,
) -> None:
    """Show how the memory translates a word or a phrase, or a sentence's fuzzy matches."""
    with open_store() as store:
        rows = api.search_memory(store, text, memories=listed(memory), source=source, limit=limit, pairs=pairs)
    names = ("translation", "count", "match", "source", "instead", "target", "date", "file", "memory", "unit")
    emit(rows, style, [name for name in names if any(row[name] for row in rows)])
