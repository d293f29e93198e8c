"""Notes and progress bars. Both go to standard error; bars appear on a terminal only."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Advance = Callable[[float], None]

_COLLECTED: ContextVar[list[str] | None] = ContextVar("notes", default=None)


def note(text: str) -> None:
    """Tell the user something beside the result."""
    logging.getLogger("glossbase").info(text)
    if (collected := _COLLECTED.get()) is not None:
        collected.append(text)


@contextmanager
def notes() -> Iterator[list[str]]:
    """A list that gathers the notes of the calls inside the block, and of no other thread's."""
    collected: list[str] = []
    token = _COLLECTED.set(collected)
    try:
        yield collected
    finally:
        _COLLECTED.reset(token)


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Advance]:
    """Show a bar, and yield the function that advances it."""
    if not sys.stderr.isatty():
        yield lambda _amount: None
        return
    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    columns = (*Progress.get_default_columns(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total)
        yield lambda amount: bar.advance(task, amount)
