import json
import time

from aiohttp import web

from tests.chat.apps.server import SECRET, Card, Server, new_id

BOT = "ou_bot"


class Feishu(Server):
    name = "feishu"
    token = "first-token"

    def __init__(self):
        from lark_oapi.ws.pb.pbbp2_pb2 import Frame  # It takes seconds, which other apps' tests need not wait.

        self.new_frame, self.asked_in = Frame, {}
        super().__init__()

    def routes(self):
        return [
            web.post("/callback/ws/endpoint", self.endpoint),
            web.get("/ws", self.stream),
            web.post("/open-apis/auth/v3/tenant_access_token/internal", self.access_token),
            web.get("/open-apis/bot/v3/info", self.info),
            web.post("/open-apis/im/v1/messages", self.send),
            web.post("/open-apis/im/v1/messages/{id}/reply", self.send),
        ]

    def message(self, message_id, account, text, group, to=BOT, age=0):
        self.asked_in[message_id] = group or account
        content = {"image_key": "img"} if text is None else {"text": f"@_user_1 {text}" if group else text}
        message = {
            "message_id": message_id,
            "chat_id": group or f"with-{account}",
            "chat_type": "group" if group else "p2p",
            "message_type": "image" if text is None else "text",
            "create_time": str(int((time.time() - age) * 1000)),
            "content": json.dumps(content),
        }
        message |= {"mentions": [{"key": "@_user_1", "id": {"open_id": to}, "name": "Helper"}]} if group else {}
        sender = {"sender_id": {"open_id": account}, "sender_type": "user"}
        return self.frame("im.message.receive_v1", new_id(), {"sender": sender, "message": message})

    def click(self, event_id, account, card_id, button):
        action = {"tag": "button", "value": {"card": card_id, "button": button}}
        return self.frame("card.action.trigger", event_id, {"operator": {"open_id": account}, "action": action})

    def frame(self, kind, event_id, event):
        payload = {"schema": "2.0", "header": {"event_id": event_id, "event_type": kind}, "event": event}
        frame = self.new_frame(SeqID=0, LogID=0, service=1, method=1, payload=json.dumps(payload).encode())
        for key, value in {"type": "event", "message_id": new_id(), "trace_id": "t", "sum": "1", "seq": "0"}.items():
            frame.headers.add(key=key, value=value)
        return frame.SerializeToString()

    async def endpoint(self, request):
        assert await request.json() == {"AppID": self.id, "AppSecret": SECRET}
        config = {"ReconnectCount": -1, "ReconnectInterval": 120, "ReconnectNonce": 30, "PingInterval": 90}
        data = {"URL": f"ws://{self.address}/ws?device_id=7&service_id=1", "ClientConfig": config}
        return web.json_response({"code": 0, "data": data})

    async def stream(self, request):
        socket = await self.accept(request)
        self.connections.put(True)
        async for raw in socket:
            if (frame := self.new_frame.FromString(raw.data)).method == 1:
                self.acknowledged.put(json.loads(frame.payload)["code"])
        return socket

    async def access_token(self, request):
        if await request.json() != {"app_id": self.id, "app_secret": SECRET}:
            return web.json_response({"code": 10014, "msg": "app secret invalid"})
        return web.json_response({"code": 0, "tenant_access_token": self.token, "expire": 7200})

    async def info(self, request):
        return web.json_response({"code": 0, "bot": {"open_id": BOT}})

    async def send(self, request):
        if request.headers["Authorization"] != f"Bearer {self.token}":
            return web.json_response({"code": 99991663}, status=400)
        assert request.content_type == "application/json"
        body = await request.json()
        content = json.loads(body["content"])
        assert request.match_info or request.query["receive_id_type"] == "open_id"
        chat = self.asked_in[request.match_info["id"]] if request.match_info else body["receive_id"]
        if self.deliver(chat, content["text"] if body["msg_type"] == "text" else card_in(content)):
            return web.json_response({"code": 0})
        return web.json_response({"code": 99991400}, status=429, headers={"x-ogw-ratelimit-reset": "1"})


def card_in(content):
    title, *buttons = content["body"]["elements"]
    assert {each["text"]["tag"] for each in (title, *buttons)} == {"plain_text"}
    values = {each["text"]["content"]: each["behaviors"][0]["value"] for each in buttons}
    [card_id] = {value["card"] for value in values.values()}
    return Card(card_id, title["text"]["content"], {label: value["button"] for label, value in values.items()})
