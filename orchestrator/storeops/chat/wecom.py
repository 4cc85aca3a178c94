"""WeCom, as a smart robot over its long connection.

The SDK does not connect again after a clean close or a refused secret, so each connection gets a client of its own.
"""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from aibot import WSClient, WSClientOptions
from wcwidth import wcswidth

from storeops.chat.app import NotConnected, Receive, Said, Tap
from storeops.chat.settings import BotSettings
from storeops.core.request import new_id
from storeops.messages.notifier import NotSent, Throttled

logger = logging.getLogger("storeops")
_MENTION = re.compile(r"^@\S+\s*|\s*@\S+$")
_BUTTON_WIDTH = 12
_CHECK_SECONDS = 0.1


class Adapter:
    # Every message is Markdown here.
    name, max_bytes, markup, has_buttons = "wecom", 20_000, "*_`#~|\\&=", True

    def __init__(self, bot_id: str, secret: str, settings: BotSettings) -> None:
        url = settings.url or "wss://openws.work.weixin.qq.com"
        self._options = WSClientOptions(bot_id, secret, ws_url=url, max_reconnect_attempts=0, logger=_Unlogged())
        self._settings = settings
        self._live: tuple[Any, asyncio.AbstractEventLoop] | None = None

    async def listen(self, receive: Receive, connected: Callable[[], None]) -> None:
        client, faults = WSClient(self._options), list[Exception]()

        def subscribed() -> None:
            self._live = client, asyncio.get_running_loop()
            connected()

        client.on("authenticated", subscribed)
        client.on("error", faults.append)
        client.on("message", lambda frame: _pass_on(_said, frame, receive))
        client.on("event.template_card_event", lambda frame: _pass_on(_tap, frame, receive))
        try:
            async with asyncio.timeout(self._settings.timeout_seconds):
                await client.connect()
                while client.is_connected and not faults and not self._live:
                    await asyncio.sleep(_CHECK_SECONDS)
            if faults and not self._live:
                raise NotConnected(f"WeCom gave no connection: {faults[0]}.")
            while client.is_connected and not faults:
                await asyncio.sleep(_CHECK_SECONDS)
        finally:
            self._live = None
            client.disconnect()

    def reply(self, said: Said, text: str) -> None:
        self._call(lambda client: client.reply_stream(said.reply_to, new_id(), text, finish=True))

    def send(self, account: str, text: str) -> None:
        self._call(lambda client: client.send_message(account, {"msgtype": "markdown", "markdown": {"content": text}}))

    def offer(self, account: str, card_id: str, title: str, labels: Sequence[str]) -> None:
        if max(map(wcswidth, labels)) > _BUTTON_WIDTH:  # Cut short, two sizes of one product would look alike.
            self.send(account, "\n".join(f"({place}) {label}" for place, label in enumerate(labels, 1)))
            labels = [f"({place})" for place in range(1, len(labels) + 1)]
        card = {
            "card_type": "button_interaction",
            "task_id": card_id,
            "main_title": {"title": title},
            "button_list": [{"text": label, "key": str(place)} for place, label in enumerate(labels)],
        }
        self._call(lambda client: client.send_message(account, {"msgtype": "template_card", "template_card": card}))

    def close(self) -> None:
        """All that it holds ends with the connection."""

    def _call(self, request: Callable[[Any], Awaitable[object]]) -> None:
        if (live := self._live) is None:
            raise Throttled(self._settings.retry_seconds)

        async def acknowledged() -> None:
            await request(live[0])

        try:
            asyncio.run_coroutine_threadsafe(acknowledged(), live[1]).result(self._settings.timeout_seconds)
        except Exception as error:  # The SDK passes on whatever the socket raised.
            raise NotSent(f"WeCom did not take the message: {error!r}.") from None


class _Unlogged:
    """The SDK's own logger prints whole messages, which hold what staff typed. Its errors come as events too."""

    def debug(self, *_: object) -> None: ...

    info = warn = error = debug


def _pass_on(read: Callable[[dict[str, Any]], Said | Tap], frame: dict[str, Any], receive: Receive) -> None:
    try:
        receive(read(frame))
    except (LookupError, TypeError) as error:
        logger.warning("A frame from WeCom could not be read: %r", error)


def _said(frame: dict[str, Any]) -> Said:
    body = frame["body"]
    group = body["chatid"] if body.get("chattype") == "group" else None
    text = body["text"]["content"].strip() if body["msgtype"] == "text" else None
    if group and text:
        text = _MENTION.sub("", text, count=1)
    return Said(body["msgid"], body["from"]["userid"], text, group, reply_to={"headers": frame["headers"]})


def _tap(frame: dict[str, Any]) -> Tap:
    body = frame["body"]
    # WeCom's own sources show both shapes.
    event = body["event"].get("template_card_event") or body["event"]
    return Tap(body["msgid"], body["from"]["userid"], event["task_id"], event["event_key"])
