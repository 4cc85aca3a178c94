"""What wraps every request: a limit on its size, protective headers on its response, and a count."""

from fastapi import HTTPException
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from storeops.web.console import IMPORT_PATH, UPLOAD_PATH
from storeops.web.site import Site

_HEADERS = {
    # The console has no scripts, so none can be smuggled into it.
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; "
        "base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Envelope:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        status = 500

        async def sending(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, headers = message["status"], MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            await self._app(scope, self._limited(scope, receive), sending)
        finally:
            route = getattr(scope.get("route"), "name", None) or "other"
            self._site.metrics.requests.labels(route, status).inc()

    def _limited(self, scope: Scope, receive: Receive) -> Receive:
        """The refusal is raised inside the route, so it is worded like any other error."""
        most, received = self._site.settings.max_body_bytes, 0
        if scope["path"].endswith(UPLOAD_PATH):
            most += self._site.assistant.settings.knowledge.max_file_bytes
        elif scope["path"].endswith(IMPORT_PATH):
            most += self._site.settings.max_import_bytes
        declared = Headers(scope=scope).get("content-length", "")

        def allow(size: int) -> None:
            if size > most:
                raise HTTPException(413, f"This request may have {most:,} bytes at most.")

        async def receiving() -> Message:
            nonlocal received
            allow(int(declared) if declared.isdecimal() else 0)
            message = await receive()
            received += len(message.get("body", b""))
            allow(received)
            return message

        return receiving
