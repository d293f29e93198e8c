"""Experiments: predict, tune, score, compare, coverage and report."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from glossbase import api
from glossbase.commands.methods import with_settings
from glossbase.commands.options import (
    Encoding,
    Gold,
    Name,
    Replace,
    Rounds,
    Seed,
    Style,
    assignments,
    group,
    listed,
    open_store,
    stored,
)
from glossbase.commands.output import Format, emit
from glossbase.errors import BadInput
from glossbase.files import text_output
from glossbase.progress import note

app = group()

Run = Annotated[str, Argument(help="A run.")]
Metrics = Annotated[
    list[str] | None, Option("--metric", help="Such as oot, best_mode, best1 or votes; or all. [default: best, oof]")
]


@app.command()
@with_settings
def predict(
    settings: "api.Settings",
    task: Annotated[str, Argument(help="The task.")],
    run: Annotated[str, Option(help="The name for its answers.")],
    guesses: Annotated[int, Option(min=1, max=1000, help="How many answers count as Best guesses.")] = 1,
    grid: Annotated[
        list[str] | None, Option(metavar="OPTION=A,B", help="Make a run, RUN-A, RUN-B, for each combination.")
    ] = None,
    replace: Replace = False,
) -> None:
    """Rank the candidates of every instance of a task, and store them as a run."""
    values = {key: listed([text]) for key, text in assignments(grid, "--grid").items()}
    with open_store() as store:
        for found in api.predict_grid(store, task, run, values, settings, guesses=guesses, replace=replace):
            stored(found)


@app.command()
@with_settings
def tune(
    settings: "api.Settings",
    name: Name,
    task: Annotated[str | None, Option(help="The task.")] = None,
    gold: Annotated[str | None, Option(help="Its gold, whose votes the weights are fitted to.")] = None,
    file: Annotated[Path | None, Option(help="Or a table of words in context: sentence, right and wrong.")] = None,
    from_memory: Annotated[str | None, Option(help="Or parallel text, whose translations are the gold.")] = None,
    run: Annotated[str | None, Option(help="Also store answers that are cross-validated by word.")] = None,
    folds: Annotated[int, Option(min=2, help="Groups of words to cross-validate over.")] = 20,
    without: Annotated[list[str] | None, Option(help="Features to leave out.")] = None,
    replace: Replace = False,
    style: Style = Format.TABLE,
) -> None:
    """Fit the ranker's weights to a gold, for use as --ranker NAME."""
    with open_store() as store:
        found = api.tune(
            store,
            name,
            task=task,
            gold=gold,
            file=file,
            from_memory=from_memory,
            settings=settings,
            folds=folds,
            without=listed(without),
            run=run,
            replace=replace,
        )
    emit([{"feature": feature, "weight": weight} for feature, weight in found.summary["weights"].items()], style)


@app.command()
def score(
    run: Annotated[str | None, Argument(help="A stored run.")] = None,
    gold: Gold = None,
    answers: Annotated[list[Path] | None, Option(help="An answer file, in place of a run; may be repeated.")] = None,
    gold_file: Annotated[list[Path] | None, Option(help="Its gold file; may be repeated.")] = None,
    answer_type: Annotated[str | None, Option("--type", help="The answer file's type: best, oof or oot.")] = None,
    metric: Metrics = None,
    perfect: Annotated[
        bool, Option("--perfect", help="Score a perfect ranking of the run's candidates, or of the gold's.")
    ] = False,
    encoding: Annotated[str, Option(help="The encoding of the answer files.")] = "utf-8",
    gold_encoding: Annotated[str, Option(help="The encoding of the gold files.")] = "utf-8",
    style: Style = Format.TABLE,
) -> None:
    """Score a run or an answer file: precision and recall in percent, by word and for all."""
    with open_store() as store:
        if answers or gold_file:
            if not (answers and gold_file and answer_type) or run or gold or perfect:
                raise BadInput("score either RUN --gold NAME, or --answers FILE --gold-file FILE --type TYPE")
            rows = api.score_files(
                store,
                answers,
                gold_file,
                answer_type,
                metrics=listed(metric),
                encoding=encoding,
                gold_encoding=gold_encoding,
            )
            signature = api.run_signature(store, None, answers=[path.name for path in answers], type=answer_type)
        else:
            rows = api.score(store, run, gold, metrics=listed(metric) or listed([answer_type or ""]), perfect=perfect)
            signature = api.run_signature(store, run, gold=gold, perfect=perfect or None)
    emit(
        [row | {"settings": signature} for row in rows],
        style,
        list(rows[0]) if rows and style is Format.TABLE else None,
        digits=2,
    )
    if style is Format.TABLE:
        note(signature)


@app.command()
def compare(
    first: Run,
    second: Run,
    gold: Gold = None,
    metric: Metrics = None,
    rounds: Rounds = 10_000,
    seed: Seed = 0,
    style: Style = Format.TABLE,
) -> None:
    """Print the second run's lead over the first, with a paired test and a 95% interval."""
    with open_store() as store:
        emit(api.compare(store, first, second, gold, metrics=listed(metric), rounds=rounds, seed=seed), style)


@app.command()
def coverage(
    dictionary: Annotated[str | None, Option(help="The dictionary, unless the store has just one.")] = None,
    gold: Gold = None,
    corpus: Annotated[
        str | None, Option(help="Instead, count the gold's words by their frequency in this corpus.")
    ] = None,
    style: Style = Format.TABLE,
) -> None:
    """Show how many of a gold's words and votes a dictionary has."""
    with open_store() as store:
        emit(api.frequency_bins(store, corpus, gold) if corpus else api.coverage(store, gold, dictionary), style)


@app.command()
def report(
    runs: Annotated[
        list[str] | None, Argument(help="Runs of one task; the first is shown instance by instance.")
    ] = None,
    gold: Gold = None,
    baseline: Annotated[
        str | None, Option(help="A run to compare with. [default: the prior on the same resources]")
    ] = None,
    lexicon: Annotated[list[str] | None, Option(help="Report on this lexicon instead; may be repeated.")] = None,
    gold_file: Annotated[Path | None, Option(help="Right translations, for a lexicon's report.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="The page. [default: standard output; report.html on a terminal]")
    ] = None,
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> None:
    """Write one self-contained HTML page on runs or lexicons."""
    if bool(runs) == bool(lexicon):
        raise BadInput("name either runs, or --lexicon")
    file = output or Path("report.html" if sys.stdout.isatty() else "-")
    with open_store() as store, text_output(file, replace=replace) as out:
        out.write(
            api.run_report(store, runs, gold, baseline)
            if runs
            else api.lexicon_report(store, lexicon or [], gold_file, encoding)
        )
    if str(file) != "-":
        note(f"Wrote {file}.")
