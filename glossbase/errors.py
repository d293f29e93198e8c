"""The one exception that users are meant to see."""

from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")


class GlossbaseError(Exception):
    """An expected failure. The message names the cause and, where there is one, the mend."""


def input_error(source: object, line: int | None, cause: str) -> GlossbaseError:
    return GlossbaseError(f"{source}, line {line}: {cause}" if line else f"{source}: {cause}")


def choose(what: str, name: str, table: Mapping[str, T]) -> T:
    """Look a user's choice up in a table, and list the choices if it is not there."""
    if name not in table:
        raise GlossbaseError(f"unknown {what} {name!r}; choose from {', '.join(table)}")
    return table[name]


def missing_extra(purpose: str, extra: str) -> GlossbaseError:
    return GlossbaseError(
        f"{purpose} needs the optional '{extra}' packages; "
        f'install them with pip install ".[{extra}]" in a clone of Glossbase'
    )
