"""The exceptions that users are meant to see: one class for each thing that a caller can do about it."""

from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")


class GlossbaseError(Exception):
    """An expected failure. The message names the cause and, where there is one, the mend, in the user's terms.

    `settings` are the parameters that would mend it, perhaps with a value: encoding=cp1252. `command` is another
    command that would. The command line shows them as its options, and a page as its controls.
    """

    def __init__(self, message: str, *settings: str, command: str = "") -> None:
        super().__init__(message)
        self.settings, self.command = settings, command


class BadInput(GlossbaseError):
    """A file, query or option is wrong or ambiguous, or conflicts with what is stored."""


class NotFound(GlossbaseError):
    """Nothing has that name."""


class Busy(GlossbaseError):
    """Other work is using the same thing. Nothing was changed, and a later try may succeed."""


class Cancelled(GlossbaseError):
    """The work was cancelled or passed its time limit. What was unfinished is undone."""


def input_error(source: object, line: int | None, cause: str, *settings: str) -> BadInput:
    return BadInput(f"{source}, line {line}: {cause}" if line else f"{source}: {cause}", *settings)


def choose(what: str, name: str, table: Mapping[str, T]) -> T:
    """Look a user's choice up in a table, and list the choices if it is not there."""
    if name not in table:
        raise BadInput(f"unknown {what} {name!r}; choose from {', '.join(table)}")
    return table[name]


def missing_extra(purpose: str, extra: str, command: str = "") -> GlossbaseError:
    return GlossbaseError(
        f"{purpose} needs the optional '{extra}' packages; "
        f'install them with pip install ".[{extra}]" in a clone of Glossbase',
        command=command,
    )
