"""First steps: the demo, and the workbench."""

from pathlib import Path
from typing import Annotated

from typer import Option

from glossbase import api
from glossbase.commands.options import Project, Replace, group, location, open_store
from glossbase.commands.output import Format, emit, say

app = group(in_project=False)


@app.command()
def demo(
    keep: Annotated[bool, Option("--keep", help="Leave the sample in the store, as the project demo.")] = False,
    remove: Annotated[bool, Option("--remove", help="Only take the kept sample out of the store.")] = False,
    report: Annotated[Path | None, Option(help="Also write the HTML report to this file.")] = None,
    replace: Replace = False,
) -> None:
    """Load a made-up sample, translate, predict and score. Nothing stays in the store."""
    with open_store(in_project=False) as store:
        if remove:
            api.remove_sample(store)
            return
        translations, totals = api.demo(store, keep=keep, report=report, replace=replace)
    for sentence, rows in translations.items():
        say(f"\n{sentence}")
        emit(rows, Format.TABLE, ["translation", "score", "evidence", "example"], digits=2)
    say("\nScores on the made-up task, with dictionary candidates. They show the pipeline, and measure nothing.")
    emit(totals, Format.TABLE, digits=2)


@app.command()
def serve(
    port: Annotated[int, Option(min=0, max=65535, help="The port on this machine; 0 takes a free one.")] = 8642,
    browser: Annotated[bool, Option("--browser/--no-browser", help="Open the link.")] = True,
    project: Project = None,
) -> None:
    """Open the workbench in the browser, and answer the HTTP API."""
    from glossbase.web.server import serve

    serve(location.url, location.home, port, browser, say, project or location.project)
