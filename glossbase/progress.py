"""Notes and progress bars. Both go to standard error; bars appear on a terminal only."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

note = logging.getLogger("glossbase").info

Advance = Callable[[float], None]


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
