"""Projects, and what each uses."""

from typing import Annotated

from typer import Argument, Option

from glossbase import api
from glossbase.commands.options import Engine, Name, Style, group, listed, location, open_store
from glossbase.commands.output import Format, emit
from glossbase.errors import BadInput
from glossbase.progress import note

app = group("A project for each client: a language pair, and the lists of what it uses.", in_project=False)
top = group()

Names = Annotated[list[str] | None, Option(help="May be repeated; the first counts most.")]


@app.command()
def create(
    name: Name,
    source: Annotated[str, Option(help="The source language, such as en.")],
    target: Annotated[str, Option(help="The target language, such as de.")],
    dictionary: Names = None,
    corpus: Names = None,
    glossary: Names = None,
    memory: Names = None,
) -> None:
    """Begin a project that uses just what you list, and say what else would fit."""
    with open_store(in_project=False) as store:
        project = api.create_project(
            store,
            name,
            source=source,
            target=target,
            dictionaries=listed(dictionary),
            corpora=listed(corpus),
            glossaries=listed(glossary),
            memories=listed(memory),
        )
    note(f"Created {project}.")


@app.command("list")
def list_projects(style: Style = Format.TABLE) -> None:
    """List the projects."""
    with open_store(in_project=False) as store:
        rows = api.list_projects(store)
    emit(rows, style, ["name", "source", "target", "glossary", "memory", "lexicon", "dictionary", "corpus", "engine"])


@app.command()
def show(
    name: Annotated[str | None, Argument(envvar="GLOSSBASE_PROJECT", help="The project.")] = None,
    style: Style = Format.TABLE,
) -> None:
    """Show what a project will use, in order."""
    if not (name := name or location.project):
        raise BadInput("name the project", command="project list")
    with open_store(in_project=False) as store:
        emit(api.show_project(store, name), style, ["role", "name", "languages", "owner", "holds", "remark"])


@top.command()
def use(
    corpus: Names = None,
    dictionary: Names = None,
    glossary: Annotated[list[str] | None, Option(help="May be repeated. A dictionary named here becomes one.")] = None,
    memory: Names = None,
    lexicon: Names = None,
    engine: Engine = None,
    add: Annotated[bool, Option("--add", help="Keep what is listed, and put these after it.")] = False,
    forget: Annotated[
        list[str] | None, Option(help="Clear corpus, dictionary, glossary, memory, lexicon, engine or all.")
    ] = None,
    style: Style = Format.TABLE,
) -> None:
    """Set what a project uses, or what commands use outside any. Alone, show that."""
    with open_store() as store:
        rows = api.use(
            store,
            corpus=listed(corpus),
            dictionaries=listed(dictionary),
            glossaries=listed(glossary),
            memories=listed(memory),
            lexicons=listed(lexicon),
            engine=engine,
            forget=listed(forget),
            add=add,
        )
    emit(rows, style, ["role", "languages", "name"])
