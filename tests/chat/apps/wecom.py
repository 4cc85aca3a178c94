import re
import ssl

import trustme
from aiohttp import web

from tests.chat.apps.server import SECRET, Card, Server, new_id


class WeCom(Server):
    name = "wecom"

    def __init__(self):
        """The SDK always uses TLS, and must be given `trust` in place of its own context."""
        authority, self.asked_in = trustme.CA(), {}
        self.tls, self.trust = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        authority.issue_cert("127.0.0.1").configure_cert(self.tls)
        authority.configure_trust(self.trust)
        super().__init__()

    @property
    def settings(self):
        return super().settings | {"url": f"wss://{self.address}"}

    def routes(self):
        return [web.get("/", self.stream)]

    def message(self, message_id, account, text, group):
        request_id = new_id()
        self.asked_in[request_id] = group or account
        body = {"msgid": message_id, "from": {"userid": account}, "chattype": "group" if group else "single"}
        body |= {"chatid": group} if group else {}
        typed = f"@Helper {text}" if group else text
        body |= {"msgtype": "image"} if text is None else {"msgtype": "text", "text": {"content": typed}}
        return {"cmd": "aibot_msg_callback", "headers": {"req_id": request_id}, "body": body}

    def click(self, event_id, account, card_id, button, *, is_flat=False):
        pressed = {"task_id": card_id, "event_key": button}
        event = {"eventtype": "template_card_event"} | (pressed if is_flat else {"template_card_event": pressed})
        body = {"msgid": event_id, "from": {"userid": account}, "msgtype": "event", "event": event}
        return {"cmd": "aibot_event_callback", "headers": {"req_id": new_id()}, "body": body}

    async def stream(self, request):
        socket = await self.accept(request)
        async for raw in socket:
            frame = raw.json()
            code = self.code_for(frame["cmd"], frame["headers"]["req_id"], frame.get("body"))
            await socket.send_json({"headers": frame["headers"], "errcode": code, "errmsg": "no" if code else "ok"})
            if frame["cmd"] == "aibot_subscribe" and not code:
                self.connections.put(True)
        return socket

    def code_for(self, command, request_id, body):
        if command == "ping":
            return 0
        if command == "aibot_subscribe":
            return 0 if body == {"bot_id": self.id, "secret": SECRET} else 40001
        if command == "aibot_respond_msg":
            assert body["stream"]["finish"] is True
            chat, post = self.asked_in[request_id], body["stream"]["content"]
        elif body["msgtype"] == "markdown":
            chat, post = body["chatid"], body["markdown"]["content"]
        else:
            card = body["template_card"]
            assert re.fullmatch(r"[\w@-]{1,128}", card["task_id"]) and len(card["button_list"]) <= 6
            buttons = {each["text"]: each["key"] for each in card["button_list"]}
            chat, post = body["chatid"], Card(card["task_id"], card["main_title"]["title"], buttons)
        return 0 if self.deliver(chat, post) else 45009
