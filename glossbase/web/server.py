"""Putting the application together, and serving it on the loopback address."""

import secrets
import shutil
import signal
import socket
import tempfile
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import uvicorn
from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from filelock import FileLock, Timeout
from starlette.exceptions import HTTPException

from glossbase import __version__, api
from glossbase.errors import BadInput, GlossbaseError
from glossbase.web import pages, read_routes, write_routes
from glossbase.web.dispatcher import STATUSES, Dispatcher, note_project
from glossbase.web.guard import Guard

_CONNECTIONS = 20
_PREFIX = "glossbase-serve-"


def _failure(request: Request, error: Exception) -> Response:
    status, message = STATUSES.get(type(error), 500), str(error)  # type: ignore[arg-type]
    if isinstance(error, RequestValidationError):
        status, message = 400, "; ".join(f"{cause['loc'][-1]}: {cause['msg']}" for cause in error.errors())
    elif isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    if request.url.path.startswith("/api/"):
        return JSONResponse({"error": message, "settings": list(getattr(error, "settings", ()))}, status)
    return pages.render(request, "base.html", status, error=message)


def application(dispatcher: Dispatcher) -> FastAPI:
    app = FastAPI(
        title="Glossbase", version=__version__, openapi_url="/api/openapi.json", docs_url=None, redoc_url=None
    )
    app.state.dispatcher = dispatcher
    for router in (read_routes.router, write_routes.router, pages.router):
        app.include_router(router, dependencies=[Depends(note_project)])
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (GlossbaseError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _failure)
    app.openapi()["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    app.openapi()["security"] = [{"token": []}]
    return app


@contextmanager
def _private_folder() -> Iterator[Path]:
    """For uploads. Those that a killed server has left go first."""
    for lock in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/lock"):
        with suppress(Timeout, OSError), FileLock(lock, timeout=0):
            shutil.rmtree(lock.parent)
    with tempfile.TemporaryDirectory(prefix=_PREFIX) as folder, FileLock(Path(folder, "lock")):
        yield Path(folder)


def _open_browser(link: str, folder: Path) -> None:
    """By way of a private file, since other users can read a browser's command line."""
    page = folder / "open.html"
    page.write_text(f'<!doctype html><meta http-equiv="refresh" content="0;url={link}"><title>Glossbase</title>')
    threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()


def serve(
    url: str | None,
    home: Path | None,
    port: int,
    browser: bool,
    announce: Callable[[str], None],
    project: str | None = None,
) -> None:
    """Until it is interrupted. `announce` gets the link once the server is listening.

    `project` is that of the requests which name none.
    """
    try:
        listener = socket.create_server(("127.0.0.1", port), backlog=128)
    except OSError as error:
        raise BadInput(f"cannot listen on port {port} ({error.strerror}); port 0 takes a free one", "port=0") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    token, port = secrets.token_urlsafe(32), listener.getsockname()[1]
    link = f"http://127.0.0.1:{port}/?token={token}"
    with (
        listener,
        api.Pool(url, home=home, size=_CONNECTIONS) as pool,
        _private_folder() as folder,
        closing(Dispatcher(pool, folder, project)) as dispatcher,
    ):
        config = uvicorn.Config(
            Guard(application(dispatcher), token, port),
            access_log=False,  # addresses hold the token, and users' text
            log_level="warning",
            lifespan="off",
            ws="none",
            http="h11",
            proxy_headers=False,
            server_header=False,
            h11_max_incomplete_event_size=200_000,
            timeout_graceful_shutdown=2,
        )
        with pool.store() as store, store.for_project(project):
            dispatcher.prepare(project)
        announce(link)
        if browser:
            _open_browser(link, folder)
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # uvicorn passes it on when it has stopped
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
