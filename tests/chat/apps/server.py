"""What the three servers share: a socket to push frames down, and a record of what each chat was sent."""

import asyncio
import queue
import socket
import threading
import uuid
from collections import defaultdict
from typing import NamedTuple

from aiohttp import web

PATIENCE = 60
SECRET = "the-secret"
GROUP = "group-1"


class Card(NamedTuple):
    id: str
    title: str
    buttons: dict
    """What each label gives back."""


def new_id():
    return uuid.uuid4().hex


class Server:
    tls = None

    def __init__(self):
        self.id = f"app-{new_id()}"
        self.chats = {GROUP: queue.Queue()}
        self.connections, self.acknowledged = queue.Queue(), queue.Queue()
        self.refusing = defaultdict(bool)
        """The chats that take no message."""
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever)
        self._thread.start()
        self._run(self._start())

    @property
    def settings(self):
        return {"id": self.id, "secret": SECRET, "url": f"http://{self.address}"}

    def say(self, account, text, *, group=None, message_id=None, **more):
        """With None for `text`, a picture."""
        message_id = message_id or new_id()
        self.push(self.message(message_id, account, text, group, **more))
        return message_id

    def tap(self, account, card, label):
        self.push(self.click(new_id(), account, card.id, card.buttons[label]))

    def push(self, frame):
        self._run(self._socket.send_bytes(frame) if isinstance(frame, bytes) else self._socket.send_json(frame))

    def next(self, chat):
        return self._chat(chat).get(timeout=PATIENCE)

    def unread(self):
        return {chat: list(posts.queue) for chat, posts in list(self.chats.items()) if posts.queue}

    def await_connection(self):
        self.connections.get(timeout=PATIENCE)

    def drop(self, *, cleanly):
        self._run(self._socket.close()) if cleanly else self._loop.call_soon_threadsafe(self._transport.abort)

    def close(self):
        self._run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def deliver(self, chat, post):
        if not self.refusing[chat]:
            self._chat(chat).put(post)
        return not self.refusing[chat]

    async def accept(self, request):
        self._socket, self._transport = web.WebSocketResponse(), request.transport
        await self._socket.prepare(request)
        return self._socket

    def _chat(self, chat):
        return self.chats.setdefault(chat, queue.Queue())

    async def _start(self):
        app = web.Application()
        app.add_routes(self.routes())
        self._runner = web.AppRunner(app, shutdown_timeout=1)
        await self._runner.setup()
        await web.SockSite(self._runner, self._listener, ssl_context=self.tls).start()

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(PATIENCE)
