"""The glossbase command: global options, error handling, and the command groups put together."""

import atexit
import gc
import io
import logging
import os
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option, Typer
from typer.core import TyperGroup

from glossbase import __version__, api
from glossbase.commands import (
    checking,
    db,
    demo,
    drafts,
    editing,
    experiments,
    explore,
    export,
    ingest,
    jobs,
    languages,
    lexicon,
    lm,
    projects,
    senses,
    train,
    translate,
)
from glossbase.commands.options import Project, location
from glossbase.commands.output import error_text, with_options_named
from glossbase.errors import GlossbaseError

# The commands by the user's job, in the order of --help.
JOBS = {
    "Start": "serve demo project ingest use list language",
    "Translate": "translate gloss drafts lookup memory check accepted glossary unit",
    "Terminology": "terms lexicon senses align",
    "Explore a corpus": "kwic freq collocates sketch similar keywords metadata lm",
    "The store": "export retag drop sql db",
    "Research": "train predict tune score compare coverage report",
}


class _ByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for job, names in JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(name, self.commands[name].get_short_help_str(200)) for name in names.split()])


app = Typer(name="glossbase", cls=_ByJob, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
for commands in (
    demo.app,
    translate.app,
    jobs.app,
    checking.app,
    explore.app,
    experiments.app,
    db.top,
    db.in_project,
    projects.top,
):
    app.add_typer(commands)
for name, commands in {
    "project": projects.app,
    "ingest": ingest.app,
    "glossary": editing.glossary,
    "unit": editing.unit,
    "drafts": drafts.app,
    "accepted": checking.accepted,
    "language": languages.app,
    "export": export.app,
    "train": train.app,
    "lm": lm.app,
    "align": senses.align,
    "senses": senses.app,
    "lexicon": lexicon.app,
    "db": db.app,
}.items():
    app.add_typer(commands, name=name)


class _Notes(logging.Handler):
    """Writes to whatever standard error is now: a progress bar replaces it for a while."""

    def emit(self, record: logging.LogRecord) -> None:
        print(with_options_named(record.getMessage(), record), file=sys.stderr)


def _version(asked: bool) -> None:
    if asked:
        print(f"glossbase {__version__}")
        raise Exit


@app.callback()
def options(
    db: Annotated[
        str | None,
        Option(metavar="URL", help="Your own PostgreSQL. [default: GLOSSBASE_DB, unless --home is given]"),
    ] = None,
    home: Annotated[Path | None, Option(help="The embedded store's folder. [default: GLOSSBASE_HOME]")] = None,
    project: Project = None,
    quiet: Annotated[bool, Option("--quiet", "-q", help="Print no notes.")] = False,
    version: Annotated[bool, Option("--version", callback=_version, is_eager=True, help="Print the version.")] = False,
) -> None:
    """Pick a word's translation in context, and find translations that no dictionary has, from your own text."""
    location.url, location.home = db, home
    location.project = os.environ.get("GLOSSBASE_PROJECT") or None if project is None else project
    logger = logging.getLogger("glossbase")
    logger.handlers, logger.propagate = [_Notes()], False
    logger.setLevel(logging.ERROR if quiet else logging.INFO)
    logging.lastResort = logging.NullHandler()  # the libraries' own warnings mean nothing to users


def main() -> None:
    gc.set_threshold(500_000)  # imports and loads make many objects that stay, which each collection would walk again
    atexit.register(gc.freeze)  # and so would the last
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale: results are users' text
    try:
        with api.notes():
            app()
    except (GlossbaseError, OSError, MemoryError) as error:
        sys.exit(error_text(error))
    except Exception as error:
        import psycopg

        if not isinstance(error, psycopg.Error):
            raise
        sys.exit(error_text(api.explain(error)))
