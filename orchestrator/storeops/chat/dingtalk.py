"""DingTalk, over Stream mode.

The SDK reads, routes and acknowledges the frames. Its own loop cannot be stopped, its HTTP calls have no timeout
and hide failures, and it looks up this machine's address by way of a public one, so those parts are not used.
"""

import asyncio
import json
import logging
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import urlencode

import websockets
from dingtalk_stream import AckMessage, CallbackHandler, ChatbotMessage, Credential, DingTalkStreamClient

from storeops.chat.app import MOST_BUTTONS, NotConnected, Receive, Said, Tap, moment
from storeops.chat.calls import Calls, Refused
from storeops.chat.settings import BotSettings
from storeops.messages.notifier import NotSent, Throttled

logger = logging.getLogger("storeops")
_sdk_logger = logging.getLogger("storeops.dingtalk")
_sdk_logger.setLevel(logging.ERROR)  # It warns of every ping.
_GROUP = "2"
_TOKEN_MARGIN_SECONDS = 300
_THROTTLED_SECONDS = 60


class Adapter:
    name, max_bytes, markup = "dingtalk", 4000, ""

    def __init__(self, client_id: str, secret: str, settings: BotSettings) -> None:
        self._id, self._secret, self._template = client_id, secret, settings.card_template
        self._calls = Calls("DingTalk", settings.url or "https://api.dingtalk.com", settings.timeout_seconds)
        self._timeout, self.has_buttons = settings.timeout_seconds, bool(settings.card_template)
        self._token, self._token_ends, self._lock = "", 0.0, threading.Lock()

    async def listen(self, receive: Receive, connected: Callable[[], None]) -> None:
        client = DingTalkStreamClient(Credential(self._id, self._secret), _sdk_logger)
        client.register_callback_handler(ChatbotMessage.TOPIC, _Handler(_said, receive))
        client.register_callback_handler(CallbackHandler.TOPIC_CARD_CALLBACK, _Handler(_tap, receive))
        url = await asyncio.to_thread(self._open, list(client.callback_handler_map))
        async with websockets.connect(url, open_timeout=self._timeout) as client.websocket:
            connected()
            async for frame in client.websocket:
                await client.background_task(json.loads(frame))

    def reply(self, said: Said, text: str) -> None:
        if not said.reply_to:
            raise NotSent("The message came with no webhook.")
        self._calls.post(said.reply_to, {"msgtype": "text", "text": {"content": text}})

    def send(self, account: str, text: str) -> None:
        content = json.dumps({"content": text}, ensure_ascii=False)
        body = {"robotCode": self._id, "userIds": [account], "msgKey": "sampleText", "msgParam": content}
        answer = self._call("/v1.0/robot/oToMessages/batchSend", body)
        if answer.get("invalidStaffIdList"):
            raise NotSent(f"DingTalk does not know {account}.", retry=False)
        if answer.get("flowControlledStaffIdList"):
            raise Throttled(_THROTTLED_SECONDS)

    def offer(self, account: str, card_id: str, title: str, labels: Sequence[str]) -> None:
        padded = [*labels, *[""] * (MOST_BUTTONS - len(labels))]
        values = {"title": title} | {f"label{place}": label for place, label in enumerate(padded)}
        body = {
            "cardTemplateId": self._template,
            "outTrackId": card_id,
            "cardData": {"cardParamMap": values},
            "callbackType": "STREAM",
            "openSpaceId": f"dtv1.card//IM_ROBOT.{account}",
            "imRobotOpenSpaceModel": {"supportForward": False},
            "imRobotOpenDeliverModel": {"spaceType": "IM_ROBOT", "robotCode": self._id},
        }
        self._call("/v1.0/card/instances/createAndDeliver", body)

    def close(self) -> None:
        self._calls.close()

    def _open(self, topics: Sequence[str]) -> str:
        subscriptions = [{"type": "CALLBACK", "topic": topic} for topic in topics]
        body = {"clientId": self._id, "clientSecret": self._secret, "subscriptions": subscriptions}
        try:
            answer = self._calls.post(f"{self._calls.url}/v1.0/gateway/connections/open", body)
        except NotSent as error:
            raise NotConnected(str(error)) from None
        return f"{answer['endpoint']}?{urlencode({'ticket': answer['ticket']})}"

    def _call(self, path: str, body: dict[str, Any]) -> dict[str, Any]:
        try:
            return self._calls.post(self._calls.url + path, body, {"x-acs-dingtalk-access-token": self._access_token()})
        except Refused as error:
            if error.status in (400, 401):  # A token that was ended early gets either.
                self._token_ends = 0
            raise

    def _access_token(self) -> str:
        with self._lock:
            if time.monotonic() >= self._token_ends:
                body = {"appKey": self._id, "appSecret": self._secret}
                answer = self._calls.post(f"{self._calls.url}/v1.0/oauth2/accessToken", body)
                self._token = answer["accessToken"]
                self._token_ends = time.monotonic() + answer["expireIn"] - _TOKEN_MARGIN_SECONDS
            return self._token


class _Handler(CallbackHandler):  # type: ignore[misc]
    def __init__(self, read: Callable[[Any], Said | Tap | None], receive: Receive) -> None:
        super().__init__()
        self._read, self._receive = read, receive

    async def process(self, message: Any) -> tuple[int, dict[str, Any]]:
        if event := self._read(message):
            self._receive(event)
        return AckMessage.STATUS_OK, {}


def _said(message: Any) -> Said | None:
    data = message.data
    # A staff id is unique only within its organisation, and a group may hold people from others.
    if not data.get("senderStaffId") or data.get("senderCorpId") != data.get("chatbotCorpId"):
        logger.info("A message from outside the organisation was ignored.")
        return None
    return Said(
        id=data["msgId"],
        account=data["senderStaffId"],
        text=data["text"]["content"].strip() if data.get("msgtype") == "text" else None,
        group=data["conversationId"] if data.get("conversationType") == _GROUP else None,
        sent_at=moment(data.get("createAt")),
        reply_to=data.get("sessionWebhook"),
    )


def _tap(message: Any) -> Tap:
    data = message.data
    button = json.loads(data["content"])["cardPrivateData"]["params"].get("button")
    return Tap(message.headers.message_id, data["userId"], data["outTrackId"], str(button))
