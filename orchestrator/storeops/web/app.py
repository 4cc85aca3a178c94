"""The app: its routes, how its errors are worded, and the upkeep that runs beside them."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from storeops.core.errors import InvalidInput, StorageError, StoreOpsError
from storeops.core.release import VERSION
from storeops.core.request import UNSTORABLE
from storeops.web import api, console
from storeops.web.envelope import Envelope
from storeops.web.site import Site

logger = logging.getLogger("storeops")


def build(site: Site) -> FastAPI:
    app = FastAPI(
        title="storeops",
        version=VERSION,
        summary="A store-operations assistant that changes nothing but what was shown and confirmed.",
        docs_url=None,  # Both viewers load their scripts from another host.
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        lifespan=lambda _app: _upkeep(site),
    )
    app.state.site = site
    for router in api.ROUTERS:
        app.include_router(router)
    app.include_router(console.router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(console.__file__).with_name("static")))
    for kind in (HTTPException, RequestValidationError, StoreOpsError):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(Envelope, site=site)
    return app


def _explain(request: Request, error: Exception) -> Response:
    headers = None
    if isinstance(error, HTTPException):
        status, detail, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestValidationError):
        status, detail = 422, "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
    elif isinstance(error, InvalidInput):
        status, detail = 400, str(error)
    elif isinstance(error, StorageError) and error.turn_id:
        status, detail = 503, error.for_staff  # The cause is already in the log, under that id.
    else:
        # The cause names the database and its host, which is for the operator's eyes.
        logger.error("%s %s failed: %s", request.method, request.url.path, error)
        status, detail = 503, "The service cannot answer just now. Its log has the cause."
    detail = UNSTORABLE.sub("\ufffd", detail)
    if request.scope["path"].removeprefix(request.scope.get("root_path", "")).startswith(api.PATHS):
        return JSONResponse({"detail": detail}, status, headers)
    return console.error_page(request, status, detail, headers)


@asynccontextmanager
async def _upkeep(site: Site) -> AsyncIterator[None]:
    site.assistant.outbox.wake()
    with site.assistant.recovering(site.settings.recover_seconds):
        yield
