"""The pages. Each view is an address: all that it shows follows from the query string."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader

from glossbase import api, limits
from glossbase.errors import BadInput, GlossbaseError, NotFound
from glossbase.web import read_routes
from glossbase.web.dispatcher import STATUSES, dispatcher_of, for_page
from glossbase.web.read_routes import Count

PAGE_ROWS = 50
_WORD = re.compile(r"\w+(?:[-'’]\w+)*")

router = APIRouter(include_in_schema=False)
templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters["thousands"] = "{:,}".format


def render(request: Request, template: str, status: int = 200, /, **values: Any) -> Response:
    def link(path: str = "", **changes: Any) -> str:
        """This view with some parameters changed, or another with just those."""
        wanted = (({"project": project} if path else dict(request.query_params)) | changes).items()
        filled = [pair for pair in wanted if pair[1] not in (None, "")]
        return f"{path or request.url.path}?{urlencode(filled, doseq=True)}".removesuffix("?")

    project = getattr(request.state, "project", None)
    values["project"] = dispatcher_of(request).project_of(request)
    return HTMLResponse(templates.get_template(template).render(values, link=link, limits=limits), status)


async def _page(
    request: Request, template: str, fill: Callable[[api.Store, dict[str, Any]], None], **values: Any
) -> Response:
    """A user's mistake shows on the page, beside the form that it was made in."""

    def work(store: api.Store) -> int:
        values["contents"] = read_routes.contents(store)
        try:
            fill(store, values)
        except GlossbaseError as error:
            values["error"] = for_page(error)
            return STATUSES.get(type(error), 500)
        return 200

    status, notes = await dispatcher_of(request).ask(request, work)
    return render(request, template, status, notes=notes, **values)


@router.get("/")
async def home(request: Request) -> Response:
    found, _ = await dispatcher_of(request).ask(request, read_routes.contents)
    page = "/translate" if any(row["kind"] in ("dictionary", "glossary") for row in found) else "/store"
    return RedirectResponse(page + f"?{request.url.query}" * bool(request.url.query), 303)


@router.get("/translate")
async def translate(
    request: Request, text: str = "", at: Annotated[str, Query(pattern=r"^(\d{1,6}-\d{1,6})?$")] = "", source: str = ""
) -> Response:
    text = unicodedata.normalize("NFC", text.replace("\r\n", "\n")).strip()
    if not at and (marked := re.fullmatch(r"([^\[\]]*)\[([^\[\]]+)\]([^\[\]]*)", text)):
        text, at = "".join(marked.groups()), f"{len(marked[1])}-{len(marked[1] + marked[2])}"
    words = list(_WORD.finditer(text[: limits.CONTEXT_CHARS]))
    start, end = map(int, at.split("-")) if at else words[0].span() if len(words) == 1 else (0, 0)

    def fill(store: api.Store, values: dict[str, Any]) -> None:
        if len(text) > limits.CONTEXT_CHARS:
            raise BadInput(f"the text is longer than the limit of {limits.CONTEXT_CHARS:,} characters")
        if not text[start:end].strip():
            return
        if len(words) == 1:
            values["entry"] = read_routes.lookup(store, text, source or None)
        else:
            settings = api.Settings(source=source or None)
            values["chosen"] = api.resources(store, settings)
            sentence, around = api.sentence_at(text, start, end, values["chosen"]["source"])
            values["rows"] = api.translate(store, sentence, settings, around=around)
        if any(row["default"] == "memory" for row in values["contents"]):
            with suppress(NotFound, BadInput):  # it may be for other languages
                values["pairs"] = read_routes.memory(
                    store, text[start:end], values.get("chosen", {}).get("source"), limit=4, pairs=2
                )

    return await _page(request, "translate.html", fill, text=text, words=words, start=start, end=end, source=source)


@router.get("/concordance")
async def concordance(
    request: Request,
    query: str = "",
    corpus: str = "",
    view: Literal["lines", "freq", "collocates", "sketch"] = "lines",
    where: str = "",
    sort: str = "position",
    sample: Count = 0,
    context: Annotated[int, Query(ge=-1, le=20)] = -1,
    by: str = "lemma",
    measure: str = "log_dice",
    offset: Count = 0,
) -> Response:
    conditions, query = [part.strip() for part in where.split(";") if part.strip()], query.strip()
    asked = {"query": query, "where": conditions, "sort": sort, "sample": sample, "by": by, "measure": measure}

    def fill(store: api.Store, values: dict[str, Any]) -> None:
        corpora = [row for row in values["contents"] if row["kind"] == "corpus"]
        if not corpora:
            return
        try:
            with api.notes(silent=True):
                name = corpus or api.find_or_default(store, "corpus", None).name
        except (BadInput, NotFound):  # the choice is the user's, and the form must show one
            name = max(corpora, key=lambda row: row["summary"]["tokens"])["name"]
        values["corpus"], page = name, (PAGE_ROWS + 1, offset)
        values["asked"] = asked | {"corpus": name, "context": context if context >= 0 else None}
        if view == "freq":
            values["keys"] = api.corpus_keys(store, name)
            rows = read_routes.freq(store, query or None, name, conditions, by, *page)
            values["rows"] = [row | api.lines_of_item(store, query, by, row["item"], corpus=name) for row in rows]
        elif view == "collocates" and query:
            rows = read_routes.collocates(store, query, name, conditions, measure, *page)
            values["rows"] = [row | api.lines_of_collocate(store, query, row["collocate"]) for row in rows]
        elif view == "sketch" and query:
            values["rows"] = read_routes.sketch(store, query, name, conditions)
        elif query:
            values["rows"] = read_routes.kwic(
                store, query, name, conditions, sort, sample, values["asked"]["context"], *page
            )

    shown = asked | {"where": where, "view": view, "context": context, "offset": offset, "size": PAGE_ROWS}
    return await _page(request, "concordance.html", fill, **shown)


@router.get("/terms")
async def terms(request: Request) -> Response:
    return await _page(request, "terms.html", lambda *_: None, jobs=dispatcher_of(request).jobs_of(request))


@router.get("/review")
async def review(
    request: Request, name: str, term: str = "", status: str = "", sort: str = "frequency", offset: Count = 0
) -> Response:
    def fill(store: api.Store, values: dict[str, Any]) -> None:
        values["terms"] = listed = read_routes.lexicon_terms(store, name, status or None, sort, PAGE_ROWS, offset)
        values["term"] = term or (listed[0]["source"] if listed else "")
        with suppress(NotFound):  # a term without a proposal
            values["rows"] = read_routes.lexicon(store, name, values["term"]) if values["term"] else []

    return await _page(request, "review.html", fill, name=name, status=status, sort=sort, offset=offset, size=PAGE_ROWS)


@router.get("/store")
async def store_page(request: Request) -> Response:
    return await _page(request, "store.html", lambda *_: None, jobs=dispatcher_of(request).jobs_of(request))


@router.get("/jobs/{number}")
def job(request: Request, number: str) -> Response:
    return render(request, "job.html", job=dispatcher_of(request).job(request, number))
