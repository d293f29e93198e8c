"""The API's changes: decisions, defaults and uploads. An upload answers with a job to follow."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Request, UploadFile
from pydantic import BaseModel

from glossbase import api
from glossbase.progress import note
from glossbase.web.dispatcher import Job, dispatcher_of
from glossbase.web.read_routes import Answer

Text = Annotated[str, Form()]
Status = Literal["accepted", "rejected", "proposed"]

router = APIRouter(prefix="/api")


class Decision(BaseModel):
    target: str
    status: Status
    expected: Status  # what the pair was when the client saw it


class Review(BaseModel):
    name: str
    source: str
    decisions: list[Decision]


async def _change(request: Request, work: Callable[[api.Store], Any]) -> Answer:
    return Answer(rows=[], notes=(await dispatcher_of(request).ask(request, work))[1])


@router.post("/lexicon/review")
async def review(request: Request, body: Review) -> Answer:
    """Store a term's decisions, all or none. The status is 409 if a pair has been decided elsewhere meanwhile."""

    def decide(store: api.Store) -> None:
        with store.transaction():
            for one in body.decisions:
                api.review(store, body.name, body.source, [one.target], one.status, expected=one.expected)

    return await _change(request, decide)


@router.post("/glossary")
async def add_to_glossary(
    request: Request, source: Text, target: Text, term: Text, translation: Text, name: Text = ""
) -> Answer:
    """Put a pair into a glossary: by default the user's own for these languages."""
    glossary = name or f"my-glossary.{'-'.join(sorted((source, target)))}"
    return await _change(
        request, lambda store: api.add_to_glossary(store, glossary, (source, target), term, translation)
    )


@router.post("/use")
async def use(
    request: Request, role: Annotated[Literal["corpus", "dictionary", "glossary", "memory"], Form()], name: Text = ""
) -> Answer:
    """Remember a default. Without a name, forget those of the role."""
    named: Any = {"corpus": name} if role == "corpus" else {role[:-1] + "ies": [name]}
    answer = await _change(request, lambda store: api.use(store, **named) if name else api.use(store, forget=[role]))
    dispatcher_of(request).prepare()
    return answer


@router.post("/upload", status_code=202)
def upload(
    request: Request,
    files: list[UploadFile],
    kind: Annotated[Literal["corpus", "dictionary", "glossary", "memory"], Form()],
    name: Text,
    source: Text,
    target: Text = "",
    columns: Text = "",
    encoding: Text = "utf-8",
    replace: Annotated[bool, Form()] = False,
) -> dict[str, Any]:
    """Load a corpus in the language `source`; or a dictionary, a glossary or a memory from `source` to `target`."""
    dispatcher = dispatcher_of(request)

    def read(store: api.Store, paths: list[Path]) -> api.Object:
        shared: Any = {"encoding": encoding or "utf-8", "replace": replace}
        if kind == "corpus":
            return api.ingest_corpus(store, name, paths, lang=source, columns=columns or None, **shared)
        if kind == "memory":
            return api.ingest_parallel(store, name, paths, source=source, target=target, **shared)
        file = paths[0].parent if paths[1:] else paths[0]
        return api.ingest_dictionary(store, name, file, source=source, target=target, columns=columns or None, **shared)

    def load(store: api.Store, paths: list[Path]) -> None:
        with store.transaction():
            made = read(store, paths)
            if kind == "glossary":
                api.use(store, glossaries=[*(row["name"] for row in api.use(store) if row["role"] == "glossary"), name])
        note(f"Stored {made}: {made.counts}.")
        dispatcher.prepare()

    return dispatcher.start(Job("upload", f"{kind.capitalize()} {name}", name=name), files, load).shown()


@router.post("/demo", status_code=202)
def demo(request: Request) -> dict[str, Any]:
    """Load the made-up sample, under the name demo."""
    return (
        dispatcher_of(request)
        .start(Job("demo", "The demo"), [], lambda store, _: api.load_sample(store, "demo"))
        .shown()
    )


@router.post("/terms", status_code=202)
def terms(
    request: Request,
    files: list[UploadFile],
    lang: Text,
    target: Text = "",
    save: Text = "",
    limit: Annotated[int, Form(ge=1, le=10_000)] = 200,
) -> dict[str, Any]:
    """A document's terms; with `target` their translations, and with `save` a lexicon to review."""
    job = Job("terms", f"Terms of {files[0].filename}", name=save or None)
    options: Any = {"lang": lang, "target": target or None, "save": save or None, "limit": limit}
    return dispatcher_of(request).start(job, files, lambda store, paths: api.terms(store, paths, **options)).shown()


@router.post("/check", status_code=202)
def check(request: Request, files: list[UploadFile], glossary: Text = "") -> dict[str, Any]:
    """Check translated files against a glossary."""
    job, names = Job("check", f"Check of {files[0].filename}"), [glossary] if glossary else []
    return (
        dispatcher_of(request).start(job, files, lambda store, paths: api.check(store, paths, glossaries=names)).shown()
    )


@router.post("/lexicon/import", status_code=202)
def import_review(request: Request, files: list[UploadFile], name: Text) -> dict[str, Any]:
    """Load a reviewed spreadsheet."""
    job = Job("import", f"Review of {name}", name=name)
    return (
        dispatcher_of(request)
        .start(job, files[:1], lambda store, paths: api.import_review(store, name, paths[0]))
        .shown()
    )


@router.post("/jobs/{number}/cancel")
def cancel(request: Request, number: str) -> dict[str, Any]:
    """End a job. It leaves nothing behind."""
    job = dispatcher_of(request).job(number)
    job.cancel.set()
    return job.shown()
