"""The HTTP API and the console. Both need the `web` extra, which `create_app` is the first to import."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING

from storeops.core.extras import require
from storeops.core.settings import from_environment
from storeops.web.settings import WebSettings
from storeops.web.tokens import Tokens

if TYPE_CHECKING:
    from fastapi import FastAPI, Request

    from storeops.runtime.orchestrator import Orchestrator

__all__ = ["Authenticator", "Tokens", "WebSettings", "create_app"]

Authenticator = Callable[["Request"], str | Awaitable[str | None] | None]
"""A host's own sign-in: the id of the user who made a request, or None. It may be async."""


def create_app(
    assistant: "Orchestrator",
    *,
    authenticator: Authenticator | None = None,
    settings: WebSettings | None = None,
    demo_users: Sequence[tuple[str, str]] = (),
) -> "FastAPI":
    """An ASGI app to run, or to mount under any prefix.

    Anyone may sign in to the console as one of `demo_users` (user id, store id), so give none for real data.
    """
    for module in ("fastapi", "python_multipart", "prometheus_client"):
        require(module, "web")
    from storeops.web.app import build
    from storeops.web.site import Site

    return build(Site(assistant, settings or from_environment(WebSettings), authenticator, demo_users))
