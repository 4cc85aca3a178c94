"""A bot for the demo store, connected to a server on this machine."""

import asyncio
import queue
import socket
import threading
from contextlib import ExitStack, closing, contextmanager
from decimal import Decimal

import pytest

from storeops.chat.adapters import adapter_for
from storeops.chat.running import run
from storeops.chat.settings import BotSettings
from storeops.testing import ScriptedInterpreter
from tests.chat.apps.dingtalk import DingTalk
from tests.chat.apps.feishu import Feishu
from tests.chat.apps.server import PATIENCE
from tests.chat.apps.wecom import WeCom
from tests.stores import open_store
from tests.toolshed import do

STOCK, STOCK_ZH, COST = "how much D001", "D001还有多少", "cost of D001"
LOSS, OTHER_LOSS, WHICH_LOSS = "write off 2 D001", "write off 5 D001", "write off 2 cola"
ORDER = "where is SO1001"
DONE = "Stock is adjusted"


def loss(product, count):
    return do("start", "inventory_adjust_stock", lines=[{"product": product, "quantity": f"loss:{count}"}])


MARKED_UP = '<at user_id="all"></at> @all [pay](pay.invalid) **now**'
SCRIPT = {
    STOCK: do("start", "inventory_query_stock", products=["D001"]),
    STOCK_ZH: do("start", "inventory_query_stock", products=["D001"]),
    COST: do("start", "product_query", products=[{"product": "D001"}], with_cost=True),
    ORDER: do("start", "order_query", order_id="SO1001"),
    LOSS: loss("D001", 2),
    f"{LOSS} {MARKED_UP}": loss("D001", 2),
    OTHER_LOSS: loss("D001", 5),
    WHICH_LOSS: loss("cola", 2),
    "Cancel": do("cancel"),
}
every_app = pytest.mark.parametrize("server", [DingTalk, WeCom, Feishu], indirect=True, ids=lambda kind: kind.name)


def only(*kinds):
    return pytest.mark.parametrize("server", kinds, indirect=True, ids=lambda kind: kind.name)


def scripted(url=None, **options):
    script = {text: {"commands": [command]} for text, command in SCRIPT.items()}
    return open_store(url, classifier=ScriptedInterpreter(script), **options)


def on_hand(assistant, store="S01"):
    reply = assistant.handle(
        skill="inventory_query_stock", slots={"products": "D001"}, user_id="regional", store_id=store
    )
    return int(Decimal(reply.data["items"][0]["on_hand"]))


@pytest.fixture(autouse=True)
def _stay_on_this_machine(monkeypatch):
    """An SDK that fell back on its usual address would be stopped here, before even its name is looked up."""
    outside, look_up, connect = [], socket.getaddrinfo, socket.socket.connect

    def check(host):
        if host != "127.0.0.1":
            outside.append(host)
            raise OSError(f"{host} is not this machine")

    def connect_here(self, address):
        check(address[0])
        connect(self, address)

    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, *more, **named: check(host) or look_up(host, *more, **named)
    )
    monkeypatch.setattr(socket.socket, "connect", connect_here)
    monkeypatch.setenv("no_proxy", "*")
    yield
    assert outside == []


@pytest.fixture
def assistant(demo_url):
    with scripted(demo_url) as opened:
        yield opened


@pytest.fixture
def server(request, monkeypatch):
    with closing(getattr(request, "param", DingTalk)()) as started:
        if isinstance(started, WeCom):
            monkeypatch.setattr("aibot.ws._SSL_CONTEXT", started.trust)
        yield started


@contextmanager
def running(assistant, server, *, connects=True, **settings):
    """Yields what the bot reports. Unless told otherwise, an account is the user of the same id."""
    usual = {"same_ids": True, "retry_seconds": 0.02, "poll_seconds": 0.05, "timeout_seconds": PATIENCE}
    chosen, stop, reports = BotSettings(**server.settings | usual | settings), asyncio.Event(), queue.Queue()
    with closing(adapter_for(server.name, chosen)) as app, asyncio.Runner() as runner:
        loop = runner.get_loop()
        thread = threading.Thread(target=loop.run_until_complete, args=[run(assistant, app, chosen, stop, reports.put)])
        thread.start()
        try:
            if connects:
                server.await_connection()
            yield reports
        finally:
            loop.call_soon_threadsafe(stop.set)
            thread.join()


@pytest.fixture
def start(assistant, server):
    """Starts the bot. A test fails if the bot sent anything that the test did not read."""
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(running(assistant, server, **settings))
    assert server.unread() == {}


@pytest.fixture
def chat(start, server):
    start()
    return server


def ask(chat, account, text, **more):
    chat.say(account, text, **more)
    return chat.next(account)


def press(chat, account, card, label):
    chat.tap(account, card, label)
    return chat.next(account)


def propose(chat, account="manager", text=LOSS):
    """The card under the proposal."""
    assert "Cola 330ml" in ask(chat, account, text)
    return chat.next(account)
