"""Options that several commands share, and opening the store."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from glossbase import api
from glossbase.commands.output import Format
from glossbase.errors import BadInput
from glossbase.progress import note

Command = Callable[..., None]

Name = Annotated[str, Argument(help="The name in the store.", show_default=False)]
Style = Annotated[Format, Option("--format", help="How to print rows.")]
Replace = Annotated[bool, Option("--replace", help="Replace what has this name, once the new one is complete.")]
Encoding = Annotated[str, Option(help="The encoding of the input files.")]
Corpus = Annotated[str | None, Option(help="The corpus. [default: the first listed, or the only one that fits]")]
Gold = Annotated[str | None, Option(help="The gold, unless the store has just one that fits.")]
Seed = Annotated[int, Option(min=0, max=2**31 - 1, help="The seed of whatever is drawn at random.")]
Limit = Annotated[int, Option(min=0, help="The most rows to print; 0 for all.")]
Offset = Annotated[int, Option(min=0, help="Rows to pass over first, for paging.")]
OutputFormat = Annotated[
    str | None, Option("--output-format", "--format", help="In place of the one that the suffix names.")
]
Processes = Annotated[int | None, Option(min=1, help="Local processes. [default: one a core, up to 8]")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run the shards on this Dask scheduler.")]
SourceLang = Annotated[str | None, Option("--source", help="The source language, such as en. [default: the project's]")]
TargetLang = Annotated[str | None, Option("--target", help="The target language, such as de. [default: the project's]")]
Project = Annotated[
    str | None,
    Option(metavar="NAME", help="Use just what this project lists, and store for it. [default: GLOSSBASE_PROJECT]"),
]
Glossaries = Annotated[list[str] | None, Option("--glossary", help="May be repeated; or none. [default: those listed]")]
Memories = Annotated[list[str] | None, Option("--memory", help="May be repeated; or none. [default: those listed]")]
Lexicons = Annotated[list[str] | None, Option("--lexicon", help="May be repeated; or none. [default: those listed]")]
Dictionaries = Annotated[
    list[str] | None, Option("--dictionary", help="May be repeated; or none. [default: those listed, or all that fit]")
]
Engine = Annotated[
    str | None,
    Option(
        metavar="NAME|FOLDER|URL",
        help="What drafts each sentence: best, a Hugging Face model, a folder, a chat server's address with perhaps"
        " #MODEL, or none. [default: the one listed]",
    ),
]
Overwrite = Annotated[bool, Option("--overwrite", help="Where a term conflicts, let this win over the glossary.")]
Rounds = Annotated[int, Option(min=1, help="Rounds of resampling.")]


@dataclass
class Location:
    """Where the store is, and the project, from the global options."""

    url: str | None = None
    home: Path | None = None
    project: str | None = None


location = Location()


def open_store(*, migrate: bool = True, in_project: bool = True) -> "api.Store":
    project = location.project if in_project and migrate else None
    return api.connect(location.url, home=location.home, migrate=migrate, project=project)


class _ProjectGroup(Typer):
    """Each of its commands takes --project."""

    def command(self, *names: Any, **options: Any) -> Any:
        def choose_project(project: Project = None) -> None:
            if project == "":
                raise BadInput("the project's name is empty; give one, or leave the option out", "project")
            location.project = project or location.project

        register = super().command(*names, **options)
        return lambda command: register(with_options(None, choose_project)(command))


def group(description: str = "", *, in_project: bool = True) -> Typer:
    return (_ProjectGroup if in_project else Typer)(help=description, no_args_is_help=True, rich_markup_mode=None)


def stored(found: "api.Object") -> None:
    note(f"Stored {found}" + (f": {found.counts}." if found.counts else "."))


def listed(values: list[str] | None) -> list[str]:
    """The values of an option that may be repeated, or given with commas."""
    return [part.strip() for value in values or () for part in value.split(",") if part.strip()]


def assignments(values: list[str] | None, option: str) -> dict[str, str]:
    if any("=" not in value for value in values or ()):
        raise BadInput(f"{option} takes KEY=VALUE")
    pairs = [value.split("=", 1) for value in values or ()]
    if len(dict(pairs)) < len(pairs):
        raise BadInput(f"{option} takes each key once")
    return dict(pairs)


def with_options(name: str | None, build: Callable[..., Any]) -> Callable[[Command], Command]:
    """Give a command all of `build`'s options, and pass it what `build` returns as the parameter `name`."""
    shared = inspect.signature(build).parameters

    def decorate(command: Command) -> Command:
        own = [parameter for parameter in inspect.signature(command).parameters.values() if parameter.name != name]
        parameters = [parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in (*own, *shared.values())]

        @functools.wraps(command)
        def wrapper(**arguments: Any) -> None:
            built = build(**{key: arguments.pop(key) for key in shared})
            command(**arguments, **({name: built} if name else {}))

        wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return wrapper

    return decorate
