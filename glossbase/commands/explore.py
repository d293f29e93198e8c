"""Exploring a corpus."""

from typing import Annotated, Any

from typer import Argument, Option

from glossbase import api
from glossbase.commands.options import (
    Corpus,
    Limit,
    Offset,
    Processes,
    Seed,
    Style,
    group,
    open_store,
    stored,
)
from glossbase.commands.output import Format, emit, say
from glossbase.progress import note

app = group()

Query = Annotated[str, Argument(help='Words, with * for any letters, or CQL such as [pos="ADJ"] [lemma="Bank"].')]
Where = Annotated[
    list[str] | None,
    Option(
        metavar="KEY=VALUE",
        help="Only text with this metadata. Also a,b or a* or 1..9; and != < > <= >=. May be repeated.",
    ),
]
Lemma = Annotated[str, Argument(help="A lemma, or one of its forms.")]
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
    context: Annotated[
        int | None, Option(min=0, max=100, help="Instead, the whole sentence and so many on each side.")
    ] = None,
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
    asked: dict[str, Any] = {"corpus": corpus, "where": api.conditions(where), "literal": literal}
    shown: dict[str, Any] = {
        "limit": limit,
        "offset": offset,
        "width": width,
        "context": context,
        "sort": sort,
        "sample": sample,
        "seed": seed,
    }
    with open_store() as store:
        if sql:
            say(api.kwic_sql(store, query, count=count, **asked, **shown))
        elif count:
            emit([{"count": api.count_matches(store, query, **asked)}], style)
        else:
            if not (rows := api.kwic(store, query, **asked, **shown)) and not offset:
                note("Nothing matches." + " Part of a word needs wildcards: *part*." * query.isalpha())
            rows = rows if style in (Format.JSON, Format.TABLE) else api.with_metadata_columns(rows)
            emit(
                rows,
                style,
                [name for name in (rows[0] if rows else ("sentence", "left", "match", "right")) if name != "metadata"],
            )


@app.command()
def freq(
    corpus: Corpus = None,
    query: Annotated[str | None, Option(help="Count this query's matches, or its @ targets.")] = None,
    by: Annotated[str | None, Option(help="With --query: a unit, or a metadata key. [default: --unit]")] = None,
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
                query=query,
                by=by,
                unit=unit,
                n=n,
                limit=limit,
                offset=offset,
                pos=pos,
                where=api.conditions(where),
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
            where=api.conditions(where),
        )
    emit(rows, style, digits=2)


@app.command()
def keywords(
    corpus: Corpus = None,
    reference: Annotated[str | None, Option(help="The corpus to compare it with. [default: the rest of it]")] = None,
    where: Where = None,
    reference_where: Annotated[
        list[str] | None, Option(metavar="KEY=VALUE", help="The same for the reference.")
    ] = None,
    min_count: MinCount = 3,
    pos: Pos = None,
    limit: Limit = 50,
    offset: Offset = 0,
    style: Style = Format.TABLE,
) -> None:
    """Print the lemmas that set a corpus, or a part of it, apart from another."""
    with open_store() as store:
        rows = api.keywords(
            store,
            corpus,
            reference,
            limit=limit,
            offset=offset,
            pos=pos,
            min_count=min_count,
            where=api.conditions(where),
            reference_where=api.conditions(reference_where),
        )
    emit(rows, style, digits=2)


@app.command()
def sketch(
    lemma: Lemma,
    corpus: Corpus = None,
    pos: Annotated[str | None, Option(help="The lemma's part of speech. [default: its commonest]")] = None,
    limit: Annotated[int, Option(min=0, help="The most collocates in each relation; 0 for all.")] = 10,
    min_count: MinCount = 2,
    where: Where = None,
    style: Style = Format.TABLE,
) -> None:
    """Print a lemma's collocates by grammatical relation, each with the query for its lines."""
    with open_store() as store:
        emit(
            api.sketch(
                store, lemma, corpus=corpus, pos=pos, limit=limit, min_count=min_count, where=api.conditions(where)
            ),
            style,
            digits=2,
        )


@app.command()
def similar(
    lemma: Lemma,
    corpus: Corpus = None,
    vectors: Annotated[str | None, Option(help="Word vectors. [default: the corpus's, trained on first use]")] = None,
    pos: Pos = None,
    limit: Limit = 20,
    style: Style = Format.TABLE,
) -> None:
    """Print the words that are used most like a lemma."""
    with open_store() as store:
        emit(api.similar(store, lemma, corpus=corpus, vectors=vectors, pos=pos, limit=limit), style)


@app.command()
def metadata(
    key: Annotated[str | None, Argument(help="Only this key.")] = None,
    corpus: Corpus = None,
    limit: Annotated[int, Option(min=0, help="The most values of each key; 0 for all.")] = 20,
    style: Style = Format.TABLE,
) -> None:
    """List a corpus's metadata, with how much text has each value."""
    with open_store() as store:
        emit(api.list_metadata(store, key, corpus=corpus, limit=limit), style)


@app.command()
def retag(
    corpus: Annotated[str, Argument(help="A corpus, or parallel text.")],
    tagger: Annotated[str | None, Option(help="fast or spacy. [default: as before]")] = None,
    spacy_model: Annotated[str | None, Option(help="An installed spaCy model. [default: as before]")] = None,
    processes: Processes = None,
    replace: Annotated[bool, Option("--replace", help="Also where the tags came from its files.")] = False,
) -> None:
    """Tag a stored corpus again."""
    with open_store() as store:
        for found in api.retag(
            store, corpus, tagger=tagger, spacy_model=spacy_model, processes=processes, replace=replace
        ):
            stored(found)
