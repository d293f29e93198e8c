"""Who may ask: only the holder of the token, at our own address, and never on another page's behalf."""

import secrets
from html import escape

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from glossbase import limits

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())


def _refusal(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status, {"WWW-Authenticate": "Bearer"} if status == 401 else None)


class Guard:
    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self.app, self.token = app, token
        self.hosts = {f"{name}:{port}" for name in ("127.0.0.1", "localhost")}
        # Browsers do not keep cookies apart by port, so ours has the port in its name, and is not the token.
        self.cookie, self.key = f"glossbase-{port}", secrets.token_urlsafe(32)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault(
                    "Cache-Control", "private, max-age=600" if scope["path"].startswith("/static/") else "no-store"
                )
            await send(message)

        await (self._instead(Request(scope)) or self.app)(scope, receive, with_headers)

    def _instead(self, request: Request) -> Response | None:
        headers, reading = request.headers, request.method in ("GET", "HEAD")
        if headers.get("host") not in self.hosts:
            return _refusal(403, "this server answers only at the address that it printed")
        origin, site = headers.get("origin"), headers.get("sec-fetch-site", "none")
        if origin not in (None, f"http://{headers['host']}"):
            return _refusal(403, "another site may not ask")
        is_page = reading and not request.url.path.startswith("/api/")
        if is_page and _same(request.query_params.get("token", ""), self.token):
            return self._welcome(request, site)
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not _same(given.strip(), self.token):
            if not _same(request.cookies.get(self.cookie, ""), self.key):
                return _refusal(
                    401, "open the link that `glossbase serve` printed, or send its token as a bearer token"
                )
            if site not in ("none", "same-origin") or not (reading or origin):
                return _refusal(403, "another site may not ask")
        if "transfer-encoding" in headers:
            return _refusal(411, "a request must state its length")
        most = limits.UPLOAD_BYTES if headers.get("content-type", "").startswith("multipart/") else limits.REQUEST_BYTES
        if int(headers.get("content-length", 0)) > most:
            return _refusal(413, f"the request is larger than the limit of {most:,} bytes")
        return None

    def _welcome(self, request: Request, site: str) -> Response:
        """Sets the cookie, and leads on to the address without the token."""
        clean = request.url.remove_query_params("token")
        address = "/" + clean.path.lstrip("/\\") + f"?{clean.query}" * bool(clean.query)
        # After a redirect that another site began, a browser would hold a strict cookie back.
        response = (
            RedirectResponse(address, 303)
            if site in ("none", "same-origin")
            else HTMLResponse(f'<!doctype html><meta http-equiv="refresh" content="0;url={escape(address)}">')
        )
        response.set_cookie(self.cookie, self.key, httponly=True, samesite="strict")
        return response
