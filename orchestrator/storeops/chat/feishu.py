"""Feishu and Lark, over the long connection.

The SDK's socket client can only be run for ever, on a loop of its own, so its steps are called one by one. They
are private, which is why the extra holds the SDK to one minor release.
"""

import asyncio
import json
from collections.abc import Callable, Sequence
from typing import Any

import lark_oapi as lark
from lark_oapi.core.exception import ObtainAccessTokenException
from lark_oapi.core.token import TokenManager
from lark_oapi.ws import client as sdk_socket

from storeops.chat.app import NotConnected, Receive, Said, Tap, moment
from storeops.chat.calls import Calls
from storeops.chat.settings import BotSettings
from storeops.core.request import key_of
from storeops.messages.notifier import NotSent, Throttled

_MESSAGES = "/open-apis/im/v1/messages"
_TOO_FAST = 99991400
_BAD_TOKEN = 99991663


class Adapter:
    name, max_bytes, markup, has_buttons = "feishu", 30_000, "*~", True

    def __init__(self, app_id: str, secret: str, settings: BotSettings) -> None:
        self._id, self._secret, self._own_id = app_id, secret, ""
        self._calls = Calls("Feishu", settings.url or lark.FEISHU_DOMAIN, settings.timeout_seconds)
        builder = lark.Client.builder().app_id(app_id).app_secret(secret).domain(self._calls.url)
        self._api = builder.timeout(settings.timeout_seconds).log_level(lark.LogLevel.ERROR).build()

    async def listen(self, receive: Receive, connected: Callable[[], None]) -> None:
        def on_message(data: Any) -> None:
            if said := _said(data.event, self._own_id):
                receive(said)

        handler = (
            lark.EventDispatcherHandler.builder("", "")
            .register_p2_im_message_receive_v1(on_message)
            .register_p2_card_action_trigger(lambda data: receive(_tap(data)))
            .build()
        )
        endpoint = await asyncio.to_thread(self._open)
        sdk_socket.loop = asyncio.get_running_loop()
        socket = _Socket(self._id, self._secret, lark.LogLevel.ERROR, handler, self._calls.url, auto_reconnect=False)
        await socket.hold(endpoint, connected)

    def reply(self, said: Said, text: str) -> None:
        body = _message("text", {"text": text}) | {"uuid": key_of(said.id, text)}
        self._call("POST", f"{_MESSAGES}/:message_id/reply", body, paths={"message_id": said.id})

    def send(self, account: str, text: str) -> None:
        self._send(account, _message("text", {"text": text}))

    def offer(self, account: str, card_id: str, title: str, labels: Sequence[str]) -> None:
        buttons = [
            {
                "tag": "button",
                "text": _plain(label),
                "width": "fill",
                "behaviors": [{"type": "callback", "value": {"card": card_id, "button": str(place)}}],
            }
            for place, label in enumerate(labels)
        ]
        elements = [{"tag": "div", "text": _plain(title)}, *buttons]
        card = {"schema": "2.0", "config": {"enable_forward": False}, "body": {"elements": elements}}
        self._send(account, _message("interactive", card))

    def close(self) -> None:
        self._calls.close()

    def _open(self) -> dict[str, Any]:
        body = {"AppID": self._id, "AppSecret": self._secret}
        try:
            self._own_id = self._own_id or self._call("GET", "/open-apis/bot/v3/info")["bot"]["open_id"]
            return dict(self._calls.post(self._calls.url + sdk_socket.GEN_ENDPOINT_URI, body)["data"])
        except NotSent as error:
            raise NotConnected(str(error)) from None

    def _send(self, account: str, message: dict[str, str]) -> None:
        self._call("POST", _MESSAGES, {"receive_id": account, **message}, queries=[("receive_id_type", "open_id")])

    def _call(self, method: str, uri: str, body: dict[str, str] | None = None, **parts: Any) -> Any:
        request = lark.BaseRequest()
        request.http_method, request.uri, request.body = lark.HttpMethod[method], uri, body
        request.token_types = {lark.AccessTokenType.TENANT}
        request.paths, request.queries = parts.get("paths", {}), parts.get("queries", [])
        request.headers = {"Content-Type": "application/json; charset=utf-8"}
        try:
            raw = self._api.request(request).raw
            answer = json.loads(raw.content)
        except ObtainAccessTokenException as error:
            raise NotSent(f"Feishu refused the app's id or secret, with code {error.code}.") from None
        except (OSError, ValueError) as error:
            raise NotSent(f"Feishu did not answer ({type(error).__name__}).") from None
        code = answer.get("code")
        if code == _TOO_FAST:
            waits = (value for name, value in raw.headers.items() if name.lower() == "x-ogw-ratelimit-reset")
            raise Throttled(float(next(waits, 1)))
        if code == _BAD_TOKEN:
            TokenManager.cache.set(f"self_tenant_token:{self._id}", "", 0)
        if code != 0:
            raise NotSent(f"Feishu answered HTTP {raw.status_code}, code {code}.")
        return answer


class _Socket(sdk_socket.Client):  # type: ignore[misc]
    async def hold(self, endpoint: dict[str, Any], connected: Callable[[], None]) -> None:
        self._url: str = endpoint["URL"]
        if config := endpoint.get("ClientConfig"):
            self._configure(sdk_socket.ClientConfig(config))
        await self._connect()
        pinging = asyncio.create_task(self._ping())
        try:
            connected()
            async for frame in self._conn:
                await self._handle_message(frame)
        finally:
            pinging.cancel()
            await self._disconnect()

    async def _ping(self) -> None:
        """The SDK's own loop sleeps once more after it is cancelled."""
        while True:
            await self._write_message(sdk_socket._new_ping_frame(int(self._service_id)).SerializeToString())
            await asyncio.sleep(self._ping_interval)

    def _get_conn_url(self) -> str:
        """The SDK would ask for it on the event loop, with no timeout."""
        return self._url

    async def _receive_message_loop(self) -> None:
        """`hold` reads the frames, so that it knows when they end."""


def _message(kind: str, content: dict[str, Any]) -> dict[str, str]:
    return {"msg_type": kind, "content": json.dumps(content, ensure_ascii=False)}


def _plain(text: str) -> dict[str, str]:
    return {"tag": "plain_text", "content": text}


def _said(event: Any, own_id: str) -> Said | None:
    """None for another bot's message, and for talk in a group that some scopes deliver though it is not for us."""
    message, mentions = event.message, event.message.mentions or []
    group = None if message.chat_type == "p2p" else message.chat_id
    if event.sender.sender_type != "user" or (group and all(each.id.open_id != own_id for each in mentions)):
        return None
    text = json.loads(message.content)["text"] if message.message_type == "text" else None
    for each in sorted(mentions, key=lambda each: -len(each.key)):  # @_user_1 is the start of @_user_10.
        text = text and text.replace(each.key, "" if each.id.open_id == own_id else each.name)
    return Said(
        message.message_id, event.sender.sender_id.open_id, text and text.strip(), group, moment(message.create_time)
    )


def _tap(data: Any) -> Tap:
    value = data.event.action.value or {}
    return Tap(data.header.event_id, data.event.operator.open_id, str(value.get("card")), str(value.get("button")))
