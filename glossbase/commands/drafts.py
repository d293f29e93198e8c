"""The drafts that engines have made."""

from typing import Annotated

from typer import Argument, Option

from glossbase import api
from glossbase.commands.options import Limit, Style, group, open_store
from glossbase.commands.output import Format, emit
from glossbase.progress import note

app = group("The draft translations that engines have made. Each project has its own.")

Sentence = Annotated[str | None, Argument(help="Only this sentence's.")]
Engine = Annotated[str | None, Option(help="Only this engine's.")]


def _whose(store: "api.Store") -> str:
    return f"of the project {store.project!r}" if store.project else "outside any project"


@app.command("list")
def list_drafts(
    sentence: Sentence = None, engine: Engine = None, limit: Limit = 50, style: Style = Format.TABLE
) -> None:
    """List the stored drafts, the latest first."""
    with open_store() as store:
        rows = api.list_drafts(store, sentence, engine=engine, limit=limit)
        if not rows:
            note(f"There is no such draft {_whose(store)}. Each project has its own.", "project")
    emit(rows, style, ["sentence", "draft", "engine", "source", "target", "made_at"])


@app.command()
def delete(sentence: Sentence = None, engine: Engine = None) -> None:
    """Delete stored drafts. The engine makes them anew when they are needed."""
    with open_store() as store:
        gone = api.delete_drafts(store, sentence, engine=engine)
        note(f"Deleted {gone:,} draft{'s' * (gone != 1)} {_whose(store)}.")
