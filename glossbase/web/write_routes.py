"""The API's changes: decisions, defaults and uploads. An upload answers with a job to follow."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Request, UploadFile
from pydantic import BaseModel

from glossbase import api
from glossbase.errors import NotFound
from glossbase.progress import note
from glossbase.web.dispatcher import Job, dispatcher_of
from glossbase.web.read_routes import Answer

Text = Annotated[str, Form()]
Status = Literal["accepted", "rejected", "forbidden", "dismissed", "proposed"]

router = APIRouter(prefix="/api")


class Decision(BaseModel):
    target: str  # empty for the term itself, which may be dismissed
    status: Status
    expected: Status  # what the pair was when the client saw it


class Review(BaseModel):
    name: str
    source: str
    decisions: list[Decision]


async def _change(request: Request, work: Callable[[api.Store], Any]) -> Answer:
    rows, notes = await dispatcher_of(request).ask(request, work)
    return Answer(rows=rows or [], notes=notes)


def _start(
    request: Request, job: Job, files: list[UploadFile], work: Callable[[api.Store, list[Path]], Any]
) -> dict[str, Any]:
    job.project = dispatcher_of(request).project_of(request)
    return dispatcher_of(request).start(job, files, work).shown()


@router.post("/lexicon/review")
async def review(request: Request, body: Review) -> Answer:
    """Store a term's decisions, all or none. The status is 409 if a pair has been decided elsewhere meanwhile."""

    def decide(store: api.Store) -> None:
        with store.transaction():
            for one in body.decisions:
                api.review(
                    store, body.name, body.source, [one.target] if one.target else [], one.status, expected=one.expected
                )

    return await _change(request, decide)


@router.post("/glossary")
async def add_to_glossary(
    request: Request,
    term: Text,
    translation: Text,
    source: Text = "",
    target: Text = "",
    name: Text = "",
    forbidden: Annotated[bool, Form()] = False,
    pos: Text = "",
) -> Answer:
    """Put a pair into a glossary: by default the project's own, or the user's own for these languages."""
    pair = name, (source, target), term, translation
    return await _change(request, lambda store: api.add_to_glossary(store, *pair, forbidden=forbidden, pos=pos))


@router.post("/use")
async def use(
    request: Request, role: Annotated[Literal["corpus", "dictionary", "glossary", "memory"], Form()], name: Text = ""
) -> Answer:
    """List a thing for the project, or as a default. Without a name, forget those of the role."""
    named: Any = {"corpus": name} if role == "corpus" else {role[:-1] + "ies": [name]}
    answer = await _change(request, lambda store: api.use(store, **named) if name else api.use(store, forget=[role]))
    dispatcher_of(request).prepare(dispatcher_of(request).project_of(request))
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

    def load(store: api.Store, paths: list[Path]) -> list[dict[str, Any]]:
        shared: Any = {"encoding": encoding or "utf-8", "replace": replace}
        word_list = {"file": paths[0].parent if paths[1:] else paths[0], "columns": columns or None}
        pair, changes = {"source": source, "target": target}, []
        if kind == "glossary":
            with store.transaction():
                changes = api.ingest_glossary(store, name, **shared | word_list | pair)
                if name not in (row["name"] for row in api.use(store) if row["role"] == "glossary"):
                    api.use(store, glossaries=[name], add=True)
        else:
            made = (
                api.ingest_corpus(store, name, paths, lang=source, columns=columns or None, **shared)
                if kind == "corpus"
                else api.ingest_parallel(store, name, paths, **shared | pair)
                if kind == "memory"
                else api.ingest_dictionary(store, name, **shared | word_list | pair)
            )
            note(f"Stored {made}: {made.counts}.")
        dispatcher_of(request).prepare(store.project)
        return changes

    return _start(request, Job("upload", f"{kind.capitalize()} {name}", name=name), files, load)


@router.post("/demo", status_code=202)
def demo(request: Request) -> dict[str, Any]:
    """Load the made-up sample, as the project demo."""
    return _start(request, Job("demo", "The demo"), [], lambda store, _: api.load_sample(store, "demo"))


@router.post("/demo/remove")
async def remove_demo(request: Request) -> Answer:
    """Take the sample out of the store."""
    return await _change(request, api.remove_sample)


@router.post("/terms", status_code=202)
def terms(
    request: Request,
    files: list[UploadFile],
    lang: Text = "",
    target: Text = "",
    save: Text = "",
    limit: Annotated[int, Form(ge=1, le=10_000)] = 200,
) -> dict[str, Any]:
    """A document's terms; with `target` their translations, and with `save` a lexicon to review."""
    job = Job("terms", f"Terms of {files[0].filename}", name=save or None)
    options: Any = {"lang": lang, "target": target or None, "save": save or None, "limit": limit}
    return _start(request, job, files, lambda store, paths: api.terms(store, paths, **options))


@router.post("/check", status_code=202)
def check(
    request: Request,
    files: list[UploadFile],
    glossary: Text = "",
    source: Text = "",
    target: Text = "",
    only: Text = "",
) -> dict[str, Any]:
    """Check translated files. `only` has the problems to look for, with commas between them."""
    options: Any = {"glossaries": [glossary] if glossary else [], "source": source or None, "target": target or None}
    job, problems = Job("check", f"Check of {files[0].filename}"), only.replace(",", " ").split()
    return _start(request, job, files, lambda store, paths: api.check(store, paths, only=problems, **options))


@router.post("/jobs/{number}/accept")
async def accept(request: Request, number: str, finding: Text) -> Answer:
    """Mark a check's finding as fine, by its id. The job no longer lists it."""
    job = dispatcher_of(request).job(request, number)
    if not (rows := [row for row in job.rows if job.kind == "check" and row["id"] == finding]):
        raise NotFound("this check has no such finding; it may have been accepted already")
    answer = await _change(request, lambda store: api.accept_findings(store, rows))
    job.rows = [row for row in job.rows if row["id"] != finding]
    return answer


@router.post("/lexicon/import", status_code=202)
def import_review(request: Request, files: list[UploadFile], name: Text) -> dict[str, Any]:
    """Load a reviewed spreadsheet."""
    job = Job("import", f"Review of {name}", name=name)
    return _start(request, job, files[:1], lambda store, paths: api.import_review(store, name, paths[0]))


@router.post("/jobs/{number}/cancel")
def cancel(request: Request, number: str) -> dict[str, Any]:
    """End a job. It leaves nothing behind."""
    job = dispatcher_of(request).job(request, number)
    job.cancel.set()
    return job.shown()
