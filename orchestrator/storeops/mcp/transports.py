"""Who is calling: over stdio whoever started the process says, and over HTTP a token does."""

import asyncio

from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings
from mcp.server.stdio import stdio_server
from mcp.server.transport_security import TransportSecuritySettings
from pydantic import AnyHttpUrl
from starlette.applications import Starlette

from storeops.core.errors import InvalidInput
from storeops.core.request import checked_id
from storeops.core.settings import from_environment
from storeops.mcp.server import Caller, Context, build_server
from storeops.runtime.orchestrator import Orchestrator
from storeops.web import Tokens, WebSettings


async def serve_stdio(assistant: Orchestrator, caller: Caller, *, changes: bool) -> None:
    server = build_server(assistant, lambda _: caller, changes=changes)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def http_app(assistant: Orchestrator, *, changes: bool) -> Starlette:
    server = build_server(assistant, lambda context: _caller(assistant, context), changes=changes)
    return server.streamable_http_app(
        # The SDK wants an issuer, and publishes it only beside a resource's URL.
        auth=AuthSettings(issuer_url=AnyHttpUrl("http://localhost"), resource_server_url=None),
        token_verifier=_Verifier(Tokens(assistant)),
        # A web page that reaches the port has no token, and a check of Host would refuse a TLS proxy.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
        max_request_body_size=from_environment(WebSettings).max_body_bytes,
    )


class _Verifier:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens

    async def verify_token(self, token: str) -> AccessToken | None:
        found = await asyncio.to_thread(self._tokens.find, token)
        return AccessToken(token=token, client_id=found.id, subject=found.user_id, scopes=[]) if found else None


def _caller(assistant: Orchestrator, context: Context) -> Caller:
    """From the address that the operator gave the client, and never from a tool's arguments, which a model writes."""
    assert context.request is not None
    own, query = context.request.user.access_token.subject, context.request.query_params
    if own is not None and query.get("user_id", own) != own:
        raise InvalidInput("Only a service token may speak for another user.")
    if not (user_id := own or query.get("user_id")):
        raise InvalidInput("With a service token, name the user in the address: /mcp?user_id=USER.")
    checked_id("user_id", user_id)
    if "store_id" in query:
        return Caller(user_id, checked_id("store_id", query["store_id"]))
    members = assistant.members(user_id=user_id)
    if len(members) != 1:
        raise InvalidInput(f"{user_id} works in {len(members)} stores. Name one in the address: /mcp?store_id=STORE.")
    return Caller(user_id, members[0].store.id)
