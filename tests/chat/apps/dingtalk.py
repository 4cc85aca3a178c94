import json
import time

from aiohttp import web

from tests.chat.apps.server import SECRET, Card, Server, new_id

MESSAGES, CARDS = "/v1.0/im/bot/messages/get", "/v1.0/card/instances/callback"


class DingTalk(Server):
    name = "dingtalk"
    token = "first-token"

    @property
    def settings(self):
        return super().settings | {"card_template": "buttons.schema"}

    def routes(self):
        return [
            web.post("/v1.0/gateway/connections/open", self.open),
            web.get("/connect", self.stream),
            web.post("/v1.0/oauth2/accessToken", self.access_token),
            web.post("/robot/sendBySession", self.webhook),
            web.post("/v1.0/robot/oToMessages/batchSend", self.batch_send),
            web.post("/v1.0/card/instances/createAndDeliver", self.card),
        ]

    def message(self, message_id, account, text, group, corp="ours", age=0):
        data = {
            "msgId": message_id,
            "senderStaffId": account,
            "senderCorpId": corp,
            "chatbotCorpId": "ours",
            "conversationId": group or f"with-{account}",
            "conversationType": "2" if group else "1",
            "createAt": int((time.time() - age) * 1000),
            "sessionWebhook": f"http://{self.address}/robot/sendBySession?session={group or account}",
        }
        content = {"msgtype": "picture"} if text is None else {"msgtype": "text", "text": {"content": f" {text}"}}
        return self.frame(MESSAGES, new_id(), data | content)

    def click(self, event_id, account, card_id, button):
        content = json.dumps({"cardPrivateData": {"actionIds": ["1"], "params": {"button": button}}})
        return self.frame(CARDS, event_id, {"userId": account, "outTrackId": card_id, "content": content})

    def frame(self, topic, frame_id, data, kind="CALLBACK"):
        headers = {"topic": topic, "messageId": frame_id, "contentType": "application/json"}
        return {"specVersion": "1.0", "type": kind, "headers": headers, "data": json.dumps(data)}

    async def open(self, request):
        body = await request.json()
        if (body["clientId"], body["clientSecret"]) != (self.id, SECRET):
            return web.json_response({"code": "authFailed"}, status=401)
        assert {each["topic"] for each in body["subscriptions"]} == {MESSAGES, CARDS}
        self.tickets = [f"a+b/{new_id()}"]
        return web.json_response({"endpoint": f"ws://{self.address}/connect", "ticket": self.tickets[0]})

    async def stream(self, request):
        self.tickets.remove(request.query["ticket"])
        socket = await self.accept(request)
        self.connections.put(True)
        async for frame in socket:
            self.acknowledged.put(frame.json()["code"])
        return socket

    async def access_token(self, request):
        assert await request.json() == {"appKey": self.id, "appSecret": SECRET}
        return web.json_response({"accessToken": self.token, "expireIn": 7200})

    async def webhook(self, request):
        body = await request.json()
        assert body.keys() == {"msgtype", "text"} and body["msgtype"] == "text"
        is_taken = self.deliver(request.query["session"], body["text"]["content"])
        return web.json_response({"errcode": 0 if is_taken else 300001})

    async def batch_send(self, request):
        body = await self.authorised(request)
        assert (body["robotCode"], body["msgKey"]) == (self.id, "sampleText")
        [account] = body["userIds"]
        is_taken = self.deliver(account, json.loads(body["msgParam"])["content"])
        return web.json_response({"flowControlledStaffIdList": [] if is_taken else [account]})

    async def card(self, request):
        body = await self.authorised(request)
        assert (body["callbackType"], body["imRobotOpenSpaceModel"]) == ("STREAM", {"supportForward": False})
        values = body["cardData"]["cardParamMap"]
        buttons = {values[f"label{place}"]: str(place) for place in range(6) if values[f"label{place}"]}
        account = body["openSpaceId"].removeprefix("dtv1.card//IM_ROBOT.")
        self.deliver(account, Card(body["outTrackId"], values["title"], buttons))
        return web.json_response({"success": True})

    async def authorised(self, request):
        if request.headers["x-acs-dingtalk-access-token"] != self.token:
            raise web.HTTPUnauthorized(text='{"code": "InvalidAuthentication"}')
        return await request.json()
