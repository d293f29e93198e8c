"""Notes and progress bars. Both go to standard error; bars appear on a terminal only."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Advance = Callable[[float], None]

_COLLECTED: ContextVar[tuple[list[str] | None, bool]] = ContextVar("notes", default=(None, False))
_WATCHER: ContextVar[Callable[[str, float | None], None] | None] = ContextVar("watcher", default=None)


def note(text: str, *settings: str, command: str = "", once: bool = False) -> None:
    """Tell the user something beside the result. With `once`, not if it is among the notes being gathered.

    `settings` and `command` are as in GlossbaseError.
    """
    collected, silent = _COLLECTED.get()
    if once and collected is not None and text in collected:
        return
    if not silent:
        logging.getLogger("glossbase").info(text, extra={"settings": settings, "command": command})
    if collected is not None:
        collected.append(text)


@contextmanager
def notes(*, silent: bool = False) -> Iterator[list[str]]:
    """Gathers this thread's notes inside the block. They are logged too, unless `silent`."""
    collected: list[str] = []
    token = _COLLECTED.set((collected, silent))
    try:
        yield collected
    finally:
        _COLLECTED.reset(token)


@contextmanager
def watching(report: Callable[[str, float | None], None]) -> Iterator[None]:
    """Inside the block, this thread's progress goes to `report`: the step, and the share done. It may raise."""
    token = _WATCHER.set(report)
    try:
        yield
    finally:
        _WATCHER.reset(token)


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Advance]:
    """Show a bar, and yield the function that advances it."""
    if report := _WATCHER.get():
        done = 0.0

        def advance(amount: float) -> None:
            nonlocal done
            done += amount
            report(description, min(done / total, 1) if total else None)

        advance(0)
        yield advance
        return
    if not sys.stderr.isatty() or _COLLECTED.get()[1]:
        yield lambda _amount: None
        return
    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    columns = (*Progress.get_default_columns(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total)
        yield lambda amount: bar.advance(task, amount)
