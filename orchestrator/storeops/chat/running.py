"""Keeping a bot connected, and taking each account's events in order."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from storeops.chat.app import App, NotConnected, Said, Tap
from storeops.chat.bot import Bot
from storeops.chat.settings import BotSettings
from storeops.core.errors import StoreOpsError
from storeops.core.resilience import backoff
from storeops.runtime.orchestrator import Orchestrator

logger = logging.getLogger("storeops")
_THREADS = 32
_MOST_WAITING = 20
_MOST_DOUBLINGS = 6
_STEADY_SECONDS = 30
_TIDY_SECONDS = 3600


async def run(
    assistant: Orchestrator, app: App, settings: BotSettings, stop: asyncio.Event, report: Callable[[str], None]
) -> None:
    """Serve until `stop` is set, and then finish what has been received. `report` is told of each connection.

    The bot takes over the assistant's outbox, and closes it at the end.
    """
    bot, recovering = Bot(assistant, app, settings), ExitStack()
    assistant.outbox.notifier = assistant._services.notifier = bot.notifier
    recovering.enter_context(assistant.recovering())
    with ThreadPoolExecutor(_THREADS, thread_name_prefix="storeops-bot") as threads:
        queues = _Queues(bot, threads)
        tasks = [
            asyncio.create_task(_stay_connected(app, queues, settings.retry_seconds, report)),
            asyncio.create_task(_keep_up(assistant, bot, settings.poll_seconds)),
        ]
        await stop.wait()
        await queues.drain()
        # Both may be sending, which needs this loop and the connection.
        await asyncio.to_thread(recovering.close)
        await asyncio.to_thread(assistant.outbox.close)
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        await queues.drain()


class _Queues:
    def __init__(self, bot: Bot, threads: ThreadPoolExecutor) -> None:
        self._bot, self._threads = bot, threads
        self._waiting: dict[str, deque[Said | Tap]] = {}
        self._workers: set[asyncio.Task[None]] = set()

    def add(self, event: Said | Tap) -> None:
        """It returns at once, since an app that is not acknowledged within seconds sends again."""
        if event.account not in self._waiting:
            self._waiting[event.account] = deque()
            worker = asyncio.create_task(self._work(event.account))
            self._workers.add(worker)
            worker.add_done_callback(self._workers.discard)
        if len(self._waiting[event.account]) < _MOST_WAITING:
            self._waiting[event.account].append(event)
        else:
            logger.warning("A message from %r was dropped, with %d waiting.", event.account, _MOST_WAITING)

    async def drain(self) -> None:
        while self._workers:
            await asyncio.wait(self._workers)

    async def _work(self, account: str) -> None:
        while self._waiting[account]:
            event = self._waiting[account].popleft()
            try:
                await asyncio.get_running_loop().run_in_executor(self._threads, self._bot.take, event)
            except StoreOpsError as error:
                logger.error("Message %r was not answered. %s", event.id, error)
            except Exception:
                logger.exception("Message %r was not answered.", event.id)
        del self._waiting[account]


async def _stay_connected(app: App, queues: _Queues, retry_seconds: float, report: Callable[[str], None]) -> None:
    failures = 0
    while True:
        began, why = time.monotonic(), "The connection ended."
        try:
            await app.listen(queues.add, lambda: report("Connected."))
        except NotConnected as error:
            why = str(error)
        except Exception as error:  # Each SDK has its own, and their texts may hold a connection's ticket.
            why = f"The connection failed ({type(error).__name__})."
        failures = 1 if time.monotonic() - began > _STEADY_SECONDS else min(failures + 1, _MOST_DOUBLINGS)
        pause = backoff(retry_seconds, failures)
        report(f"{why} Trying again in {pause:.0f} s.")
        await asyncio.sleep(pause)


async def _keep_up(assistant: Orchestrator, bot: Bot, poll_seconds: float) -> None:
    """Other processes, such as `storeops brief`, leave messages in the outbox and cannot wake this one."""
    tidy_at = 0.0
    while True:
        await asyncio.sleep(poll_seconds)
        assistant.outbox.wake()
        if time.monotonic() > tidy_at:
            tidy_at = time.monotonic() + _TIDY_SECONDS
            try:
                await asyncio.to_thread(bot.notes.forget_old)
            except StoreOpsError as error:
                logger.warning("The bot's old notes stay for now. %s", error)
