"""N-gram language models."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from glossbase import api
from glossbase.commands.options import (
    Corpus,
    Encoding,
    Limit,
    Name,
    Processes,
    Replace,
    Scheduler,
    Style,
    group,
    listed,
    open_store,
    stored,
)
from glossbase.commands.output import Format, emit
from glossbase.errors import BadInput

app = group("N-gram language models.")

Unit = Annotated[str, Option(help="form, lemma, pos or tag.")]
Lowercase = Annotated[bool, Option("--lowercase", help="The model's words are in lower case.")]
HeldOut = Annotated[bool, Option("--held-out", help="Test on the sentences that training held out.")]
Arpa = Annotated[Path, Argument(help="An ARPA file; .gz, .bz2 and .xz too.")]


@app.command()
def train(
    name: Name,
    corpus: Corpus = None,
    order: Annotated[int, Option(help="From 1 to 9.")] = 3,
    unit: Unit = "form",
    lowercase: Lowercase = False,
    max_length: Annotated[int | None, Option(min=1, help="Leave out sentences with more tokens.")] = None,
    vocabulary: Annotated[int | None, Option(min=1, help="Keep so many words; the rest become <unk>.")] = None,
    prune: Annotated[str, Option(help="For each order, drop n-grams up to this count, as in 0,0,1.")] = "0",
    hold_out: Annotated[
        int | None, Option(min=2, metavar="N", help="Leave out every Nth sentence, for --held-out.")
    ] = None,
    shard_tokens: Annotated[int, Option(min=100, help="A shard's size, which bounds a worker's memory.")] = 1_000_000,
    processes: Processes = None,
    scheduler: Scheduler = None,
    replace: Replace = False,
) -> None:
    """Train an interpolated modified Kneser-Ney model."""
    if not all(count.isdecimal() for count in listed([prune])):
        raise BadInput("--prune takes counts between commas, as in 0,0,1")
    with open_store() as store:
        stored(
            api.train_lm(
                store,
                name,
                corpus=corpus,
                order=order,
                unit=unit,
                lowercase=lowercase,
                max_length=max_length,
                vocabulary=vocabulary,
                prune=list(map(int, listed([prune]))),
                hold_out=hold_out,
                shard_tokens=shard_tokens,
                processes=processes,
                scheduler=scheduler,
                replace=replace,
            )
        )


@app.command()
def perplexity(
    name: Name,
    corpus: Corpus = None,
    held_out: HeldOut = False,
    dictionary_bound: Annotated[
        int | None, Option(min=1, help="Penalise unknown words as IRSTLM's --dub does.")
    ] = None,
    style: Style = Format.TABLE,
) -> None:
    """Measure perplexity, with and without unknown words."""
    with open_store() as store:
        emit([api.perplexity(store, name, corpus=corpus, held_out=held_out, dictionary_bound=dictionary_bound)], style)


@app.command()
def growth(name: Name, corpus: Corpus = None, held_out: HeldOut = False, style: Style = Format.TABLE) -> None:
    """Print the dictionary growth curve: entries and OOV rate by frequency cut-off."""
    with open_store() as store:
        emit(api.growth(store, name, corpus=corpus, held_out=held_out), style, digits=2)


@app.command()
def score(
    name: Name,
    file: Annotated[Path, Argument(help="A sentence a line; - for standard input.")],
    by: Annotated[str, Option(help="sentence or word.")] = "sentence",
    tokenized: Annotated[
        bool | None,
        Option("--tokenized/--raw", help="Whether the text is the model's units already. [default: as its corpus was]"),
    ] = None,
    encoding: Encoding = "utf-8",
    style: Style = Format.TABLE,
) -> None:
    """Print the log probability of each sentence, or of each word."""
    with open_store() as store:
        emit(api.score_file(store, name, file, by=by, tokenized=tokenized, encoding=encoding), style, digits=4)


@app.command()
def rank(
    name: Name,
    patterns: Annotated[
        list[str], Argument(help="Sentences. {a|b} is either part; [a|b|c] is all parts in any order.")
    ],
    tokenized: Annotated[
        bool, Option("--tokenized", help="The text is the model's units already, between spaces.")
    ] = False,
    limit: Limit = 20,
    style: Style = Format.TABLE,
) -> None:
    """Order alternative word choices and word orders by perplexity."""
    with open_store() as store:
        emit(api.rank_alternatives(store, name, patterns, tokenized=tokenized)[: limit or None], style)


@app.command()
def export(name: Name, file: Arpa, replace: Replace = False) -> None:
    """Write a model as an ARPA file."""
    with open_store() as store:
        api.export_lm(store, name, file, replace=replace)


@app.command("import")
def import_arpa(
    name: Name,
    file: Arpa,
    lang: Annotated[str | None, Option(help="The model's language.")] = None,
    unit: Unit = "form",
    lowercase: Lowercase = False,
    encoding: Encoding = "utf-8",
    replace: Replace = False,
) -> None:
    """Load an ARPA file."""
    with open_store() as store:
        stored(
            api.import_lm(
                store, name, file, lang=lang, unit=unit, lowercase=lowercase, encoding=encoding, replace=replace
            )
        )
