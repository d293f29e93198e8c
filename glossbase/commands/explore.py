"""Exploring a corpus."""

from typing import Annotated

from typer import Argument, Option

from glossbase import api
from glossbase.commands.options import Corpus, Limit, Offset, Seed, Style, assignments, group, open_store
from glossbase.commands.output import Format, emit, say

app = group()

Query = Annotated[str, Argument(help='A word, a phrase, or CQL such as [pos="ADJ"] [lemma="Bank"].')]
Where = Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="Only text with this metadata; may be repeated.")]
Pos = Annotated[str | None, Option(help="Only this part of speech, such as NOUN.")]
MinCount = Annotated[int, Option(min=1, max=10**9, help="Leave out what was seen less often.")]


@app.command()
def kwic(
    query: Query,
    corpus: Corpus = None,
    limit: Annotated[
        int | None, Option(min=0, help="The most lines to print; 0 for all. [default: 50, or the sample]")
    ] = None,
    width: Annotated[int, Option(min=0, max=10_000, help="Tokens of context on each side, within the sentence.")] = 8,
    sort: Annotated[str, Option(help="position, left, right or match.")] = "position",
    sample: Annotated[int | None, Option(min=1, help="Draw so many matches at random.")] = None,
    seed: Seed = 0,
    where: Where = None,
    count: Annotated[bool, Option("--count", help="Print only the number of matches.")] = False,
    literal: Annotated[bool, Option("--literal", help="The query is text, even if it looks like CQL.")] = False,
    sql: Annotated[bool, Option("--sql", help="Print the query as SQL, and do not run it.")] = False,
    offset: Offset = 0,
    style: Style = Format.TABLE,
) -> None:
    """Print concordance lines. Plain words match forms and lemmas, in any case."""
    metadata = assignments(where, "--where")
    with open_store() as store:
        if sql:
            say(api.kwic_sql(store, query, corpus=corpus, literal=literal))
        elif count:
            emit([{"count": api.count_matches(store, query, corpus=corpus, where=metadata, literal=literal)}], style)
        else:
            rows = api.kwic(
                store,
                query,
                corpus=corpus,
                limit=(sample or 50) if limit is None else limit,
                offset=offset,
                width=width,
                sort=sort,
                sample=sample,
                seed=seed,
                where=metadata,
                literal=literal,
            )
            emit(
                rows,
                style,
                ["sentence", "left", "match", "right", *(["aligned"] if rows and "aligned" in rows[0] else [])],
            )


@app.command()
def freq(
    corpus: Corpus = None,
    unit: Annotated[str, Option(help="form, lower (forms in lower case), lemma, pos or tag.")] = "lemma",
    n: Annotated[int, Option("--ngram", "-n", min=1, max=9, help="Count runs of so many tokens.")] = 1,
    pos: Pos = None,
    where: Where = None,
    limit: Limit = 50,
    offset: Offset = 0,
    style: Style = Format.TABLE,
) -> None:
    """Print a frequency list."""
    with open_store() as store:
        emit(
            api.freq(
                store,
                corpus=corpus,
                unit=unit,
                n=n,
                limit=limit,
                offset=offset,
                pos=pos,
                where=assignments(where, "--where"),
            ),
            style,
            digits=2,
        )


@app.command()
def collocates(
    query: Query,
    corpus: Corpus = None,
    before: Annotated[int, Option(min=0, max=10_000, help="The window's tokens on the left.")] = 5,
    after: Annotated[int, Option(min=0, max=10_000, help="The window's tokens on the right.")] = 5,
    measure: Annotated[str, Option(help="Sort by log_dice, log_likelihood, pmi, t_score or count.")] = "log_dice",
    min_count: MinCount = 3,
    pos: Pos = None,
    where: Where = None,
    limit: Limit = 50,
    offset: Offset = 0,
    style: Style = Format.TABLE,
) -> None:
    """Print the lemmas that go with a word or pattern."""
    with open_store() as store:
        rows = api.collocates(
            store,
            query,
            corpus=corpus,
            before=before,
            after=after,
            measure=measure,
            limit=limit,
            offset=offset,
            min_count=min_count,
            pos=pos,
            where=assignments(where, "--where"),
        )
    emit(rows, style, digits=2)


@app.command()
def keywords(
    corpus: Annotated[str, Option(help="The corpus whose terms you want.")],
    reference: Annotated[str, Option(help="The corpus to compare it with.")],
    min_count: MinCount = 3,
    pos: Pos = None,
    limit: Limit = 50,
    offset: Offset = 0,
    style: Style = Format.TABLE,
) -> None:
    """Print the lemmas that set one corpus apart from another."""
    with open_store() as store:
        emit(
            api.keywords(store, corpus, reference, limit=limit, offset=offset, pos=pos, min_count=min_count),
            style,
            digits=2,
        )
