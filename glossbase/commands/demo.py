"""The whole pipeline on a small made-up sample."""

from pathlib import Path
from typing import Annotated

from typer import Option

from glossbase.commands.options import Replace, group, open_store
from glossbase.commands.output import Format, emit, say
from glossbase.progress import note

app = group()

_SENTENCES = (
    "I'll buy a train or [coach] ticket.",
    "The team thanked its [coach] after the match.",
    "We sat on the [bank] of the river and watched the boats.",
    "The [central bank] raised interest rates.",
)


@app.command()
def demo(
    keep: Annotated[bool, Option("--keep", help="Leave the sample in the store, under the name demo.")] = False,
    report: Annotated[Path | None, Option(help="Also write the HTML report to this file.")] = None,
    replace: Replace = False,
) -> None:
    """Load a made-up sample, translate, predict and score. Nothing stays in the store."""
    import secrets

    from glossbase.files import text_output
    from glossbase.query import predict, scoring, translate
    from glossbase.query.settings import Settings
    from glossbase.sample import load_sample

    name = "demo" if keep else f"demo-{secrets.token_hex(3)}"
    with open_store() as store, store.transaction(rollback=not keep):
        note("Loading a made-up German corpus, dictionary, task and gold.")
        load_sample(store, name, replace=replace)
        for sentence in _SENTENCES:
            say(f"\n{sentence}")
            rows = translate.translate(store, sentence, Settings(name, [name]), limit=3)
            emit(rows, Format.TABLE, ["translation", "score", "evidence", "example"], digits=2)
        totals = []
        for method in ("prior", "vsm", "bayes", "default"):
            predict.predict(
                store, name, f"{name}-{method}", Settings(name, [name], method=method), connections=1, replace=replace
            )
            scores = scoring.score(store, f"{name}-{method}", name)
            totals.append({"method": method} | {row["metric"]: row["recall"] for row in scores if row["word"] == "all"})
        say("\nScores on the made-up task, with dictionary candidates. They show the pipeline, and measure nothing.")
        emit(totals, Format.TABLE, digits=2)
        if report:
            from glossbase.query.report import run_report

            with text_output(report, replace=replace) as out:
                out.write(run_report(store, [f"{name}-default", f"{name}-vsm"], name, f"{name}-prior"))
