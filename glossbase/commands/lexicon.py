"""Bilingual lexicons from comparable corpora."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from glossbase import api
from glossbase.commands.options import (
    Encoding,
    Limit,
    Name,
    Offset,
    OutputFormat,
    Overwrite,
    Replace,
    Rounds,
    Seed,
    Style,
    group,
    listed,
    open_store,
    stored,
    with_options,
)
from glossbase.commands.output import Format, emit, emit_changes, printable, say
from glossbase.errors import BadInput
from glossbase.progress import note

app = group("Terms with proposed translations: extract, review and hand them on.")

GoldFile = Annotated[Path, Option(help="Right translations, one pair a line.")]
Word = Annotated[str, Argument(help="A source term.")]
Targets = Annotated[list[str], Argument(help="Translations; they need not be among those proposed.")]
Top = Annotated[int, Option(min=0, help="Proposals to include for each term that has no accepted translation.")]


def _extraction(
    source: Annotated[str, Option(help="The source-language corpus.")],
    target: Annotated[str, Option(help="The target-language corpus.")],
    senses: Annotated[str | None, Option(help="The seed, unless the store has just one sense inventory.")] = None,
    dictionary: Annotated[str | None, Option(help="A dictionary as the seed, in place of senses.")] = None,
    min_count: Annotated[
        int | None, Option(min=1, help="A term's least frequency. [default: 2 to 50, by size]")
    ] = None,
    min_target_count: Annotated[
        int | None, Option(min=1, help="A translation's least frequency. [default: --min-count, or by size]")
    ] = None,
    min_weight: Annotated[float, Option(min=0, help="The article's methods: drop weaker source features.")] = 0.005,
    second_order: Annotated[bool, Option("--second-order", help="Disambiguate a feature by its own contexts.")] = False,
    source_idf: Annotated[str | None, Option(help="A larger corpus for the source's document frequencies.")] = None,
    target_idf: Annotated[str | None, Option(help="A larger corpus for the target's document frequencies.")] = None,
    keep: Annotated[int, Option(min=1, max=100, help="Translations to keep for each term.")] = 50,
    general: Annotated[
        list[str] | None, Option(help="A general corpus in each language, or none. [default: the largest]")
    ] = None,
    memory: Annotated[
        list[str] | None, Option(help="Parallel text that adds to the seed. [default: those listed]")
    ] = None,
    encoder: Annotated[str | None, Option(help="A Hugging Face model or a folder, for --method encoder.")] = None,
) -> "api.Extraction":
    return api.Extraction(
        source,
        target,
        senses,
        dictionary,
        "mf",
        min_count,
        min_target_count,
        min_weight,
        second_order,
        source_idf,
        target_idf,
        keep,
        listed(general),
        listed(memory),
        encoder or api.Extraction.encoder,
    )


with_extraction = with_options("settings", _extraction)


@app.command()
@with_extraction
def extract(
    settings: "api.Extraction",
    name: Name,
    method: Annotated[
        str, Option(help="default, encoder, or the article's mf, clmf, cl-n, cl-na or cl-nav.")
    ] = "default",
    hold_out: Annotated[
        Path | None,
        Option(metavar="GOLD_FILE", help="Take this file's source terms, and all that has them, out of the seed."),
    ] = None,
    encoding: Encoding = "utf-8",
    replace: Annotated[
        bool, Option("--replace", help="Extract anew. Decisions stay, and accepted entries join the seed.")
    ] = False,
) -> None:
    """Rank translations for every frequent term."""
    import dataclasses

    with open_store() as store:
        stored(
            api.extract_lexicon(
                store,
                name,
                dataclasses.replace(settings, method=method),
                hold_out=hold_out,
                encoding=encoding,
                replace=replace,
            )
        )


@app.command()
def show(
    name: Name,
    word: Annotated[str | None, Argument(help="A source term. [default: every entry]")] = None,
    top: Annotated[int | None, Option(min=1, help="Translations of each term. [default: all; 10 for one term]")] = None,
    status: Annotated[str | None, Option(help="Only pairs with this status; or open or doubtful terms.")] = None,
    min_frequency: Annotated[int, Option(min=0, help="Only terms that are so frequent.")] = 0,
    min_score: Annotated[float, Option(min=0, max=1, help="Only pairs with such a score, and decided ones.")] = 0,
    sort: Annotated[str, Option(help="The terms by: term, frequency, confidence or status.")] = "term",
    limit: Limit = 0,
    offset: Offset = 0,
    style: Style = Format.TABLE,
) -> None:
    """Print entries; for one term, with shared context words and examples."""
    with open_store() as store:
        rows = api.show_lexicon(
            store,
            name,
            word,
            top=top,
            status=status,
            min_frequency=min_frequency,
            min_score=min_score,
            sort=sort,
            limit=limit,
            offset=offset,
        )
    if word is None or style is not Format.TABLE:
        emit(rows, style)
        return
    say(
        printable(
            f"{rows[0]['source']} ({rows[0]['source_frequency'] or 0:,} "
            f"times{', doubtful' * rows[0]['doubtful']}): {rows[0]['source_example'] or ''}\n"
        )
    )
    emit(
        rows,
        style,
        ["rank", "target", "score", "status", "target_frequency", "reason", "shared_contexts", "target_example"],
    )


@app.command()
def score(name: Name, gold_file: GoldFile, encoding: Encoding = "utf-8", style: Style = Format.TABLE) -> None:
    """Measure MRR, precision at 1, 5 and 10, and coverage."""
    with open_store() as store:
        emit([api.score_lexicon(store, name, gold_file, encoding=encoding)], style)


@app.command()
def compare(
    first: Name,
    second: Name,
    gold_file: GoldFile,
    rounds: Rounds = 1000,
    seed: Seed = 0,
    encoding: Encoding = "utf-8",
    style: Style = Format.TABLE,
) -> None:
    """Test two lexicons' difference in MRR by approximate randomisation."""
    with open_store() as store:
        emit(
            [api.compare_lexicons(store, first, second, gold_file, rounds=rounds, seed=seed, encoding=encoding)], style
        )


@app.command()
@with_extraction
def features(settings: "api.Extraction", word: Word, limit: Limit = 20, style: Style = Format.TABLE) -> None:
    """Show how a term's context features are disambiguated."""
    with open_store() as store:
        emit(api.lexicon_features(store, word, settings)[: limit or None], style)


@app.command()
@with_extraction
def sweep(
    settings: "api.Extraction",
    gold_file: GoldFile,
    weights: Annotated[str, Option(help="The minimum feature weights to try.")] = "0,0.0025,0.005,0.01,0.02",
    picture: Annotated[Path | None, Option(help="Draw the curves in this .png, .svg or .pdf file.")] = None,
    hold_out: Annotated[bool, Option("--hold-out", help="Take the gold's source words out of the seed.")] = False,
    replace: Replace = False,
    style: Style = Format.TABLE,
) -> None:
    """Measure MRR against the minimum feature weight, for each of the article's methods. Stores nothing."""
    try:
        values = [float(value) for value in listed([weights])]
    except ValueError:
        raise BadInput("--weights takes numbers between commas") from None
    with open_store() as store:
        rows = api.sweep_lexicon(store, settings, gold_file, values, hold_out=hold_out)
    emit(rows, style, digits=4)
    if picture:
        api.draw_sweep(rows, picture, replace=replace)


def _review(name: str, word: str, targets: list[str] | None, status: str) -> None:
    with open_store() as store:
        api.review(store, name, word, targets or [], status)
    note(f"{word}: {', '.join(targets) + ' ' if targets else ''}now {status}.")


@app.command()
def accept(name: Name, word: Word, targets: Targets) -> None:
    """Accept translations, as you type them. They join the seed of the next extraction under this name."""
    _review(name, word, targets, "accepted")


@app.command()
def correct(
    name: Name,
    word: Word,
    translation: Annotated[str, Argument(help="The right translation.")],
    instead_of: Annotated[str | None, Option(help="[default: those accepted, or else the first proposal]")] = None,
) -> None:
    """Accept a translation, as you type it, in place of another."""
    with open_store() as store:
        replaced = api.correct(store, name, word, translation, instead_of=instead_of)
    note(f"{word}: {translation} now accepted" + f", in place of {', '.join(replaced)}" * bool(replaced) + ".")


@app.command()
def reject(name: Name, word: Word, targets: Targets) -> None:
    """Turn proposals down. That does not forbid them."""
    _review(name, word, targets, "rejected")


@app.command()
def forbid(name: Name, word: Word, targets: Targets) -> None:
    """Forbid translations. They go into termbases and glossaries as forbidden."""
    _review(name, word, targets, "forbidden")


@app.command()
def dismiss(name: Name, word: Word) -> None:
    """Say that a word is no term."""
    _review(name, word, None, "dismissed")


@app.command()
def reset(
    name: Name,
    word: Word,
    targets: Annotated[list[str] | None, Argument(help="[default: the term's dismissal, or else all]")] = None,
) -> None:
    """Take a decision back."""
    _review(name, word, targets, "proposed")


@app.command()
def promote(
    name: Name,
    glossary: Annotated[str | None, Option(help="The glossary. [default: the project's first own one]")] = None,
    overwrite: Overwrite = False,
    style: Style = Format.TABLE,
) -> None:
    """Put the accepted and forbidden terms into a glossary of the lexicon's project, and so into `check`."""
    with open_store() as store:
        emit_changes(api.promote_lexicon(store, name, glossary, overwrite=overwrite), style)


@app.command()
def export(
    name: Name,
    file: Annotated[Path, Argument(help="Ending in .xlsx, .csv, .tsv, .tbx or .tmx; - for standard output.")] = Path(
        "-"
    ),
    output_format: OutputFormat = None,
    top: Annotated[
        int | None, Option(min=0, help="Proposals for each open term. [default: 1 in a sheet, and none in a termbase]")
    ] = None,
    replace: Replace = False,
) -> None:
    """Write a sheet to review and `import` (XLSX, CSV), or a termbase of what was accepted (TBX, TSV, TMX)."""
    with open_store() as store:
        api.export_lexicon(store, name, file, file_format=output_format, top=top, replace=replace)


@app.command()
def save(
    name: Name,
    dictionary: Annotated[str, Argument(help="The new dictionary's name.")],
    top: Top = 1,
    replace: Replace = False,
) -> None:
    """Store a lexicon as a dictionary, which follows later decisions."""
    with open_store() as store:
        stored(api.save_as_dictionary(store, name, dictionary, top=top, replace=replace))


@app.command("import")
def import_review(
    name: Name,
    file: Annotated[Path, Argument(help="A spreadsheet from `export`, with your changes.")],
    overwrite: Annotated[bool, Option("--overwrite", help="Let it overrule decisions made since the export.")] = False,
    encoding: Encoding = "utf-8",
    style: Style = Format.TABLE,
) -> None:
    """Load a reviewed spreadsheet: accepted, rejected, corrected and added rows, with their notes."""
    with open_store() as store:
        emit(api.import_review(store, name, file, overwrite=overwrite, encoding=encoding), style)
