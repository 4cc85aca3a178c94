"""Everything that the bot sends passes here, and so is made plain and cut to the app's size."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib.resources import files
from typing import Any

from storeops.chat.app import MOST_BUTTONS, App, Said
from storeops.chat.notes import Card, Notes
from storeops.chat.plain import inert, parts_of, without_tables
from storeops.core.request import new_id
from storeops.core.resilience import backoff
from storeops.messages.notifier import NotSent
from storeops.sdk.phrasebook import Phrasebook
from storeops.sdk.say import Say

logger = logging.getLogger("storeops")
_ATTEMPTS = 4


class Sender:
    def __init__(self, app: App, notes: Notes, retry_seconds: float, language: str) -> None:
        self._app, self._notes, self._retry_seconds, self._language = app, notes, retry_seconds, language
        self._phrases = Phrasebook([files("storeops_prompts") / "bot"])

    def words(self, key: str, language: str | None, **values: Any) -> str:
        return self._phrases.render(Say(key, **values), language or self._language)

    def reply(self, said: Said, text: str) -> None:
        """In the chat that it came from, or failing that to its sender."""
        parts = self._parts(text)
        with suppress(NotSent):
            while parts:
                self._app.reply(said, parts[0])
                del parts[0]
        for part in parts:
            self._keep_trying(partial(self._app.send, said.account, part))

    def send(self, account: str, text: str) -> None:
        for part in self._parts(text):
            self._keep_trying(partial(self._app.send, account, part))

    def send_once(self, account: str, text: str) -> None:
        for part in self._parts(text):
            self._app.send(account, part)

    def offer(self, card: Card, title: str) -> str | None:
        """The card's id, or None if its buttons could not be shown."""
        if not (self._app.has_buttons and card.buttons):
            return None
        card_id = new_id()
        self._notes.put(card_id, card)
        labels = [inert(button.label, self._app.markup) for button in card.buttons[:MOST_BUTTONS]]
        try:
            self._app.offer(card.account, card_id, inert(title, self._app.markup), labels)
        except NotSent as error:
            logger.warning("Buttons were not shown. %s", error)
            return None
        return card_id

    def _parts(self, text: str) -> list[str]:
        return list(parts_of(inert(without_tables(text), self._app.markup), self._app.max_bytes))

    def _keep_trying(self, send: Callable[[], None]) -> None:
        for attempt in range(1, _ATTEMPTS + 1):
            try:
                return send()
            except NotSent as error:
                if attempt == _ATTEMPTS or not error.retry:
                    raise
                time.sleep(backoff(self._retry_seconds, attempt))
        return None
