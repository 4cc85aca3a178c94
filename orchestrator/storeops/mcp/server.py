"""A tool call is a turn without words, so it meets the same permissions, confirmation and log as a typed one.

Each call is a conversation of its own. No argument can be a yes: that comes only as the answer to an elicitation.
"""

import asyncio
import json
from collections.abc import Callable
from typing import Any, NamedTuple

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.request_state import RequestStateBoundary, RequestStateSecurity
from mcp.shared.exceptions import MCPError
from mcp.types.version import is_version_at_least

from storeops.core.errors import InvalidInput, StorageError
from storeops.core.release import VERSION
from storeops.core.reply import Outcome, Reply
from storeops.mcp.tools import only_reads, tool_of
from storeops.runtime.orchestrator import Orchestrator

_INSTRUCTIONS = (
    "Each tool is one job in a shop. Give values as staff would type them, in Chinese or English: a product's name or "
    'code, "2 cases", "last week". Read `outcome` in the result. If it is `needs_input`, call again with all the '
    "arguments and the missing one; `options` has the choices. `unused` lists what was not applied. A change is made "
    "only after the person has confirmed it in the form that the client shows."
)
_YES_OR_NO = {
    "type": "object",
    "properties": {"confirm": {"type": "boolean", "title": "Confirm / 确认", "default": False}},
    "required": ["confirm"],
}
_ERRORS = (Outcome.DENIED, Outcome.REFUSED, Outcome.FAILED, Outcome.OUT_OF_SCOPE)
_ASKS_IN_ROUNDS = "2026-07-28"
_QUESTION = "confirmation"

Context = ServerRequestContext[Any, Any]


class Caller(NamedTuple):
    user_id: str
    store_id: str


class _Waiting(NamedTuple):
    """A proposal that has been put to the client. Between rounds the client holds it, sealed."""

    user_id: str
    store_id: str
    conversation_id: str
    confirmation_id: str
    turn_id: str


def build_server(assistant: Orchestrator, identify: Callable[[Context], Caller], *, changes: bool) -> Server[Any]:
    """`identify` may block, and raises `InvalidInput` if a request does not say enough."""
    skills = _Skills(assistant, identify, changes)
    server: Server[Any] = Server(
        "storeops",
        version=VERSION,
        instructions=_INSTRUCTIONS,
        on_list_tools=skills.list_tools,
        on_call_tool=skills.call_tool,
    )
    server.middleware.append(RequestStateBoundary(RequestStateSecurity.ephemeral(), default_audience="storeops"))
    return server


class _Skills:
    def __init__(self, assistant: Orchestrator, identify: Callable[[Context], Caller], changes: bool) -> None:
        self._assistant, self._identify, self._registry = assistant, identify, assistant._services.registry
        self._tools = {
            name: tool_of(skill, self._registry)
            for name, skill in self._registry.skills.items()
            if changes or only_reads(skill)
        }

    async def list_tools(self, context: Context, _: object) -> types.ListToolsResult:
        try:
            caller = await asyncio.to_thread(self._identify, context)
        except InvalidInput as error:
            raise MCPError(types.INVALID_PARAMS, str(error)) from None
        members = await asyncio.to_thread(self._assistant.members, user_id=caller.user_id, store_id=caller.store_id)
        names = [skill.name for member in members for skill in self._registry.skills_of(member)]
        return types.ListToolsResult(tools=[self._tools[name] for name in names if name in self._tools])

    async def call_tool(
        self, context: Context, call: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if call.name not in self._registry.skills:
            raise MCPError(types.INVALID_PARAMS, f"No tool is named {call.name!r:.80}.")
        try:
            return await self._call(context, call, await asyncio.to_thread(self._identify, context))
        except InvalidInput as error:
            return _error(str(error))
        except StorageError as error:
            return _error(error.for_staff or "The database cannot be used just now.")

    async def _call(
        self, context: Context, call: types.CallToolRequestParams, caller: Caller
    ) -> types.CallToolResult | types.InputRequiredResult:
        if call.name not in self._tools:
            await self._note("mcp_change_refused", caller, skill=call.name)
            return _error("Changes are off on this server. Its operator can turn them on with --allow-changes.")
        if call.request_state:
            waiting = _Waiting(*json.loads(call.request_state))
            if (waiting.user_id, waiting.store_id) != caller:
                return _error("That confirmation was asked of another user, or in another store.")
            reply = await self._settle(waiting, (call.input_responses or {}).get(_QUESTION))
        else:
            reply = await self._assistant.ahandle(skill=call.name, slots=call.arguments, **caller._asdict())
        # A yes gets another proposal if a value that the first relied on has moved.
        while reply and reply.outcome is Outcome.NEEDS_CONFIRMATION:
            if not _can_ask(context):
                return _error("Nothing changed. A change needs a person's yes, and this client has no elicitation.")
            waiting = _Waiting(*caller, reply.conversation_id, reply.data["confirmation_id"], reply.turn_id)
            if is_version_at_least(context.protocol_version, _ASKS_IN_ROUNDS):
                form = types.ElicitRequestFormParams(message=reply.text, requested_schema=_YES_OR_NO)
                asked = {_QUESTION: types.ElicitRequest(params=form)}
                return types.InputRequiredResult(input_requests=dict(asked), request_state=json.dumps(waiting))
            answer = await context.session.elicit_form(reply.text, _YES_OR_NO, context.request_id)
            reply = await self._settle(waiting, answer)
        return _result(reply) if reply else _error("Nothing changed: it was not confirmed.")

    async def _settle(self, waiting: _Waiting, answer: object) -> Reply | None:
        """None without a yes. The proposal then expires, in a conversation that no later call is part of."""
        is_accepted = isinstance(answer, types.ElicitResult) and answer.action == "accept"
        if not (is_accepted and (getattr(answer, "content", None) or {}).get("confirm") is True):
            await self._note(
                "mcp_not_confirmed", Caller(waiting.user_id, waiting.store_id), proposed_in=waiting.turn_id
            )
            return None
        return await self._assistant.ahandle(
            user_id=waiting.user_id,
            store_id=waiting.store_id,
            conversation_id=waiting.conversation_id,
            confirmation_id=waiting.confirmation_id,
            request_id=f"mcp-yes-{waiting.turn_id}",
        )

    async def _note(self, name: str, caller: Caller, **details: str) -> None:
        user_id, store_id = caller
        await asyncio.to_thread(self._assistant.log_event, name, details, user_id=user_id, store_id=store_id)


def _can_ask(context: Context) -> bool:
    declared = context.session.client_capabilities
    elicitation = declared.elicitation if declared else None
    return elicitation is not None and (elicitation.form is not None or elicitation.url is None)


def _result(reply: Reply) -> types.CallToolResult:
    return types.CallToolResult(
        content=[types.TextContent(text=reply.text)],
        structured_content=reply.model_dump(mode="json"),
        is_error=reply.outcome in _ERRORS,
    )


def _error(text: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)
