"""The API's questions. The pages ask the same functions."""

import inspect
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel

from glossbase import api, limits
from glossbase.errors import BadInput
from glossbase.web.dispatcher import dispatcher_of

Rows = list[dict[str, Any]]
Question = TypeVar("Question", bound=Callable[..., Rows])
Names = Annotated[list[str] | None, Query()]
Limit = Annotated[int, Query(ge=1, le=10_000)]
Count = Annotated[int, Query(ge=0, le=10**9)]

router = APIRouter(prefix="/api")


class Answer(BaseModel):
    rows: Rows
    notes: list[str]


def question(path: str) -> Callable[[Question], Question]:
    """Serve a function of a store: its other parameters are the query's, and its rows the answer."""

    def register(function: Question) -> Question:
        async def route(request: Request, **arguments: Any) -> Answer:
            rows, notes = await dispatcher_of(request).ask(request, lambda store: function(store, **arguments))
            return Answer(rows=rows, notes=notes)

        first, *others = inspect.signature(function).parameters.values()
        parameters = [first.replace(name="request", annotation=Request), *others]
        route.__signature__ = inspect.Signature(parameters, return_annotation=Answer)  # type: ignore[attr-defined]
        router.get(path, name=function.__name__, description=function.__doc__)(route)
        return function

    return register


@question("/translate")
def translate(
    store: api.Store,
    sentence: str,
    source: str | None = None,
    corpus: str | None = None,
    dictionary: Names = None,
    glossary: Names = None,
    memory: Names = None,
    lexicon: Names = None,
    pos: str | None = None,
    limit: Limit = 10,
    draft: str | None = None,
) -> Rows:
    """Ranked translations of the word or phrase in [brackets]. `draft` is your own translation of the sentence."""
    settings = api.Settings(
        corpus, dictionary or (), glossary or (), source, memories=memory or (), lexicons=lexicon or ()
    )
    return api.translate(store, sentence, settings, limit=limit, pos=pos, draft=draft)


@question("/lookup")
def lookup(store: api.Store, word: str, source: str | None = None, dictionary: Names = None) -> Rows:
    """A word's dictionary entry."""
    return api.lookup(store, word, source=source, dictionaries=dictionary or ())


@question("/memory")
def memory(
    store: api.Store, text: str, source: str | None = None, memory: Names = None, limit: Limit = 10, pairs: Limit = 3
) -> Rows:
    """How the memory translates a word or a phrase, or a sentence's fuzzy matches."""
    return api.search_memory(store, text, memories=memory or (), source=source, limit=limit, pairs=pairs)


@question("/kwic")
def kwic(
    store: api.Store,
    query: str,
    corpus: str | None = None,
    where: Names = None,
    sort: str = "position",
    sample: Count = 0,
    context: Annotated[int | None, Query(ge=0, le=20)] = None,
    limit: Limit = 50,
    offset: Count = 0,
) -> Rows:
    """Concordance lines for words or CQL. `where` takes conditions such as year>=2020."""
    return api.kwic(
        store,
        query,
        corpus=corpus,
        where=api.conditions(where),
        sort=sort,
        sample=sample or None,
        context=context,
        limit=limit,
        offset=offset,
        width=12,
    )


@question("/count")
def count(store: api.Store, query: str, corpus: str | None = None, where: Names = None) -> Rows:
    """The number of matches."""
    return [{"count": api.count_matches(store, query, corpus=corpus, where=api.conditions(where))}]


@question("/freq")
def freq(
    store: api.Store,
    query: str | None = None,
    corpus: str | None = None,
    where: Names = None,
    by: str = "lemma",
    limit: Limit = 50,
    offset: Count = 0,
) -> Rows:
    """The frequencies of words, or of a query's matches."""
    return api.freq(store, corpus=corpus, query=query, by=by, where=api.conditions(where), limit=limit, offset=offset)


@question("/collocates")
def collocates(
    store: api.Store,
    query: str,
    corpus: str | None = None,
    where: Names = None,
    measure: str = "log_dice",
    limit: Limit = 50,
    offset: Count = 0,
) -> Rows:
    """The words within five tokens of the matches."""
    return api.collocates(
        store, query, corpus=corpus, where=api.conditions(where), measure=measure, limit=limit, offset=offset
    )


@question("/sketch")
def sketch(store: api.Store, lemma: str, corpus: str | None = None, where: Names = None) -> Rows:
    """A lemma's collocates by grammatical relation."""
    return api.sketch(store, lemma, corpus=corpus, where=api.conditions(where))


@question("/metadata")
def metadata(store: api.Store, corpus: str | None = None, key: str | None = None) -> Rows:
    """A corpus's metadata."""
    return api.list_metadata(store, key, corpus=corpus)


@question("/lexicon/terms")
def lexicon_terms(
    store: api.Store,
    name: str,
    status: str | None = None,
    sort: str = "frequency",
    limit: Limit = 100,
    offset: Count = 0,
) -> Rows:
    """A lexicon's source terms."""
    return api.lexicon_terms(store, name, status=status, sort=sort, limit=limit, offset=offset)


@question("/lexicon")
def lexicon(store: api.Store, name: str, word: str) -> Rows:
    """A term's translations, with their evidence."""
    return api.show_lexicon(store, name, word)


@question("/store")
def contents(store: api.Store) -> Rows:
    """What is loaded, and the role that it is listed for. Another project's own things are left out."""
    roles = {(row["role"].replace("memory", "parallel"), row["name"]): row["role"] for row in api.use(store)}
    rows = api.list_objects(store)
    demos = [row["name"] for row in rows if row["kind"] == "project" and "demo" in row["settings"]]
    return [
        {key: row[key] for key in ("kind", "name", "summary", "stale", "created_at", "project")}
        | {
            "languages": _languages(row),
            "default": roles.get((row["kind"], row["name"])),
            "part": "aligned_with" in row["settings"],
        }
        for row in rows
        if store.project or row["project"] in (None, *demos) or (row["kind"], row["name"]) in roles
    ]


def _languages(row: dict[str, Any]) -> list[str]:
    settings = row["settings"]
    names = ("source", "target") if row["kind"] in ("dictionary", "glossary", "parallel", "project") else ("lang",)
    return list(settings.get("langs") or [settings[name] for name in names if settings.get(name)])


def download(content: bytes, name: str) -> Response:
    return Response(
        content,
        media_type="application/octet-stream",
        headers={"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, '')}"},
    )


def _table(rows: Sequence[dict[str, Any]], suffix: str) -> bytes:
    if len(rows) > limits.DOWNLOAD_ROWS:
        raise BadInput(f"a download has up to {limits.DOWNLOAD_ROWS:,} rows; take a sample", "sample")
    return api.table_bytes(rows, suffix)


@router.get("/download")
async def download_rows(
    request: Request,
    view: Literal["lines", "freq", "collocates", "sketch"],
    suffix: Literal["csv", "xlsx"],
    query: str = "",
    corpus: str | None = None,
    where: Names = None,
    sort: str = "position",
    sample: Count = 0,
    context: Annotated[int | None, Query(ge=0, le=20)] = None,
    by: str = "lemma",
    measure: str = "log_dice",
) -> Response:
    """All the lines, frequencies, collocates or the sketch of a query, as a spreadsheet."""
    most = limits.DOWNLOAD_ROWS
    views: dict[str, Callable[[api.Store], Rows]] = {
        "lines": lambda store: api.with_metadata_columns(
            kwic(store, query, corpus, where, sort, sample, context, most + 1)
        ),
        "freq": lambda store: freq(store, query or None, corpus, where, by, most),
        "collocates": lambda store: collocates(store, query, corpus, where, measure, most),
        "sketch": lambda store: sketch(store, query, corpus, where),
    }
    content, _ = await dispatcher_of(request).ask(request, lambda store: _table(views[view](store), suffix))
    return download(content, f"{view}.{suffix}")


@router.get("/lexicon/export")
async def export_lexicon(request: Request, name: str, suffix: Literal["xlsx", "csv", "tbx", "tmx"]) -> Response:
    """A lexicon as a sheet to review, or its accepted terms as a termbase."""
    dispatcher = dispatcher_of(request)

    def written(store: api.Store) -> bytes:
        with tempfile.TemporaryDirectory(dir=dispatcher.folder) as folder:
            api.export_lexicon(store, name, file := Path(folder, f"lexicon.{suffix}"))
            return file.read_bytes()

    return download((await dispatcher.ask(request, written))[0], f"{name}.{suffix}")


@router.get("/jobs/{number}")
def job(request: Request, number: str) -> dict[str, Any]:
    """An upload's progress and notes, and in the end its rows."""
    return dispatcher_of(request).job(request, number).shown()


@router.get("/jobs/{number}/findings")
def findings(request: Request, number: str) -> Response:
    """A check's findings, as a workbook for the translator."""
    check = dispatcher_of(request).job(request, number)
    if (check.kind, check.state) != ("check", "done"):
        raise BadInput("this job is no finished check")
    return download(api.findings_workbook(check.rows), "findings.xlsx")
