"""Where the server's work runs: questions on pooled connections, and uploads as jobs in threads of their own."""

import asyncio
import logging
import secrets
import shutil
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, TypeVar

from fastapi import Query, Request, UploadFile
from starlette.concurrency import run_in_threadpool

from glossbase import api, limits
from glossbase.errors import BadInput, Busy, Cancelled, GlossbaseError, NotFound
from glossbase.progress import watching

T = TypeVar("T")

_KEPT_JOBS = 30
_RUNNING_JOBS = 4
_CONTROLS = {
    "replace": "Replace what has this name",
    "columns": "Columns",
    "encoding": "Encoding",
    "where": "Subcorpus",
    "sample": "Sample",
}
STATUSES = {BadInput: 400, NotFound: 404, Busy: 409, Cancelled: 504}


@dataclass
class Job:
    kind: str
    title: str
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    state: str = "running"  # then done, failed or cancelled
    step: str = ""
    done: float | None = None  # the share of the step
    notes: list[str] = field(default_factory=list)
    error: str | None = None
    name: str | None = None  # of what it stores
    project: str | None = None
    rows: list[dict[str, Any]] = field(default_factory=list)
    cancel: threading.Event = field(default_factory=threading.Event)

    def shown(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "cancel"}


class Dispatcher:
    def __init__(self, pool: "api.Pool", folder: Path, project: str | None = None) -> None:
        self.pool, self.folder, self.project = pool, folder, project
        self.jobs: dict[str, Job] = {}
        self._threads: list[threading.Thread] = []

    def project_of(self, request: Request) -> str | None:
        """The one that the request names, or else the one that the server was started for."""
        return getattr(request.state, "project", None) or self.project

    def jobs_of(self, request: Request) -> list[Job]:
        return [job for job in self.jobs.values() if job.project == self.project_of(request)]

    async def ask(self, request: Request, work: Callable[["api.Store"], T]) -> tuple[T, list[str]]:
        """The answer and its notes. The work ends at the time limit; a question's also when the client has gone."""
        gone = threading.Event()

        def run() -> tuple[T, list[str]]:
            with (
                self.pool.store(limits.QUERY_SECONDS, gone if request.method == "GET" else None) as store,
                api.notes(silent=True) as notes,
                store.for_project(self.project_of(request)),
            ):
                return work(store), notes

        async def watch() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass
            gone.set()

        watcher = asyncio.create_task(watch())
        try:
            return await run_in_threadpool(run)
        finally:
            watcher.cancel()
            gone.set()

    def job(self, request: Request, number: str) -> Job:
        if self.jobs.get(number) not in self.jobs_of(request):
            raise NotFound("there is no such job; the server keeps the latest ones while it runs")
        return self.jobs[number]

    def start(self, job: Job, uploads: Sequence[UploadFile], work: Callable[["api.Store", list[Path]], Any]) -> Job:
        """The uploads lie in a private folder until the work has ended."""
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        if len(self._threads) >= _RUNNING_JOBS:
            raise Busy(f"{_RUNNING_JOBS} jobs are running; wait for one, or cancel it")
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        try:
            files = [_save(upload, folder) for upload in uploads]
        except BaseException:
            shutil.rmtree(folder)
            raise
        for old in [old for old in self.jobs.values() if old.state != "running"][:-_KEPT_JOBS]:
            del self.jobs[old.id]
        self.jobs[job.id] = job
        self._threads.append(threading.Thread(target=self._run, args=(job, folder, lambda store: work(store, files))))
        self._threads[-1].start()
        return job

    def _run(self, job: Job, folder: Path, work: Callable[["api.Store"], Any]) -> None:
        def report(step: str, done: float | None) -> None:
            job.step, job.done = step, done
            if job.cancel.is_set():
                raise Cancelled("cancelled")

        state = "failed"
        try:
            with (
                self.pool.store(cancel=job.cancel) as store,
                api.notes(silent=True) as job.notes,
                watching(report),
                store.for_project(job.project),
            ):
                result = work(store)
            job.rows, state = result if isinstance(result, list) else [], "done"
        except (GlossbaseError, OSError) as error:
            state = "cancelled" if job.cancel.is_set() else "failed"
            job.error = None if job.cancel.is_set() else for_page(error).replace(f"{folder}/", "")
        except Exception:
            logging.getLogger("glossbase").exception("A job failed")
            job.error = "an unexpected error; the server's terminal has the details"
        finally:
            shutil.rmtree(folder)
            job.notes, job.state = [text.replace(f"{folder}/", "") for text in job.notes], state

    def prepare(self, project: str | None) -> None:
        """Do now what the first translation would have to wait for."""
        if not any(job.kind == "prepare" and job.state == "running" for job in self.jobs.values()):
            with suppress(Busy):
                self.start(
                    Job("prepare", "Preparing to translate", project=project), [], lambda store, _: api.prepare(store)
                )

    def close(self) -> None:
        for job in self.jobs.values():
            job.cancel.set()
        for thread in self._threads:
            thread.join()


def _save(upload: UploadFile, folder: Path) -> Path:
    name = PureWindowsPath(upload.filename or "").name.lstrip(".")
    if not name or "\0" in name or len(name.encode()) > 250 or (folder / name).exists():
        raise BadInput("choose files, each with a name of its own")
    with (folder / name).open("wb") as out:
        shutil.copyfileobj(upload.file, out)
    return folder / name


async def note_project(
    request: Request, project: Annotated[str | None, Query(description="Work for this project.")] = None
) -> None:
    """For every route. A form may have it as a field. A misspelt one must not pass for none."""
    form = dict(await request.form()) if "form" in request.headers.get("content-type", "") else {}
    for name in {*request.query_params, *form} - {"project"}:
        if get_close_matches(name.lower(), ["project"], cutoff=0.7):
            raise BadInput(f"unknown parameter {name!r}; is project meant?", "project")
    field = form.get("project")
    request.state.project = project or (field if isinstance(field, str) else None)


def for_page(error: BaseException) -> str:
    """An error's message, and the controls that would mend it."""
    settings = [setting.partition("=")[0] for setting in getattr(error, "settings", ())]
    controls = [f"“{_CONTROLS[setting]}”" for setting in settings if setting in _CONTROLS]
    return f"{error} (see {', '.join(controls)})" if controls else str(error)


def dispatcher_of(request: Request) -> Dispatcher:
    dispatcher: Dispatcher = request.app.state.dispatcher
    return dispatcher
