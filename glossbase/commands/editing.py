"""Editing a glossary's pairs and a memory's units."""

from typing import Annotated

from typer import Argument, Option

from glossbase import api
from glossbase.commands.options import Limit, Offset, Style, group, open_store
from glossbase.commands.output import Format, emit, emit_changes

glossary = group("Edit a glossary. Every change is kept, and can be undone.")
unit = group("Edit the units of a memory.")

Glossary = Annotated[str, Argument(help="The glossary.", show_default=False)]
Term = Annotated[str, Argument(help="The source term.", show_default=False)]
Pos = Annotated[str | None, Option(help="The term's part of speech: noun, verb, adj or adv.")]
TermLang = Annotated[str | None, Option(help="The term's language. [default: the project's source, or the glossary's]")]
Memory = Annotated[str, Argument(help="The memory.", show_default=False)]
Number = Annotated[int, Argument(help="The unit's number, as `memory` shows it.", show_default=False)]

_UNIT_COLUMNS = ("unit", "source", "target", "date", "file")


@glossary.command()
def add(
    name: Glossary,
    term: Term,
    translation: Annotated[str, Argument(help="Its translation.", show_default=False)],
    forbidden: Annotated[bool, Option("--forbidden", help="Forbid this translation.")] = False,
    pos: Pos = None,
    case_sensitive: Annotated[
        bool | None, Option("--case-sensitive/--ignore-case", help="Whether its capitals and small letters count.")
    ] = None,
    note: Annotated[str | None, Option(help="A note on the pair.")] = None,
    replace: Annotated[bool, Option("--replace", help="Remove the term's other allowed translations.")] = False,
    source: TermLang = None,
    target: Annotated[
        str | None, Option(help="The translation's language, to begin a glossary outside a project.")
    ] = None,
    style: Style = Format.TABLE,
) -> None:
    """Make a translation the term's preferred one, or forbid it. It counts at once."""
    with open_store() as store:
        rows = api.add_to_glossary(
            store,
            name,
            (source, target),
            term,
            translation,
            forbidden=forbidden,
            pos=pos,
            case_sensitive=case_sensitive,
            note=note,
            replace=replace,
        )
    emit_changes(rows, style)


@glossary.command()
def remove(
    name: Glossary,
    term: Term,
    translation: Annotated[str | None, Argument(help="Only this translation.")] = None,
    pos: Pos = None,
    source: TermLang = None,
    style: Style = Format.TABLE,
) -> None:
    """Remove a term, or one of its translations."""
    with open_store() as store:
        emit_changes(api.remove_from_glossary(store, name, term, translation, lang=source, pos=pos), style)


@glossary.command()
def show(
    name: Glossary,
    term: Annotated[str | None, Argument(help="Only this term, in either language.")] = None,
    limit: Limit = 0,
    offset: Offset = 0,
    style: Style = Format.TABLE,
) -> None:
    """Print a glossary's pairs."""
    with open_store() as store:
        rows = api.show_glossary(store, name, term, limit=limit, offset=offset)
    emit(rows, style, ["source", "target", "status", "pos", "case_sensitive", "note"])


@glossary.command()
def history(
    name: Glossary,
    change: Annotated[int | None, Argument(help="Show what this change did to each pair.")] = None,
    style: Style = Format.TABLE,
) -> None:
    """List every change, with its time."""
    with open_store() as store:
        rows = api.glossary_history(store, name, change)
    (emit if change is None else emit_changes)(rows, style)


@glossary.command()
def undo(name: Glossary, style: Style = Format.TABLE) -> None:
    """Take the latest change back; again, the one before it."""
    with open_store() as store:
        emit_changes(api.undo_glossary(store, name), style)


@unit.command("add")
def add_unit(
    memory: Memory,
    source: Annotated[str, Argument(help="The source text.", show_default=False)],
    target: Annotated[str, Argument(help="Its translation.", show_default=False)],
    style: Style = Format.TABLE,
) -> None:
    """Add a unit. In a project, this can begin a memory."""
    with open_store() as store:
        emit([api.add_unit(store, memory, source, target)], style, _UNIT_COLUMNS)


@unit.command("show")
def show_unit(memory: Memory, number: Number, style: Style = Format.TABLE) -> None:
    """Print a unit, with <1/>, <2/> and so on for its inline codes. JSON adds its properties."""
    with open_store() as store:
        emit([api.show_unit(store, memory, number)], style, _UNIT_COLUMNS)


@unit.command()
def correct(
    memory: Memory,
    number: Number,
    target: Annotated[str | None, Argument(help="The new translation, with the codes that `show` marks.")] = None,
    source: Annotated[str | None, Option(help="The new source text.")] = None,
    style: Style = Format.TABLE,
) -> None:
    """Correct a unit. It keeps its number and its properties."""
    with open_store() as store:
        emit([api.correct_unit(store, memory, number, target, source=source)], style, _UNIT_COLUMNS)


@unit.command("remove")
def remove_unit(memory: Memory, number: Number, style: Style = Format.TABLE) -> None:
    """Remove a unit, and print it as it was."""
    with open_store() as store:
        emit([api.remove_unit(store, memory, number)], style, _UNIT_COLUMNS)
