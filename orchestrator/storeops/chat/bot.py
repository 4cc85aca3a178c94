"""Who sent a message or tapped a button, and whether it goes on to their conversation."""

from storeops.chat.app import App, Said, Tap
from storeops.chat.audience import Audience
from storeops.chat.exchange import Exchange
from storeops.chat.links import Links, code_in
from storeops.chat.notes import Answered, Card, Notes
from storeops.chat.notices import DirectMessages
from storeops.chat.sending import Sender
from storeops.chat.settings import BotSettings
from storeops.core.errors import StorageError
from storeops.core.request import checked_id
from storeops.language.text import language_of
from storeops.runtime.orchestrator import Orchestrator


class Bot:
    def __init__(self, assistant: Orchestrator, app: App, settings: BotSettings) -> None:
        self._assistant, self._app = assistant, app
        self._links = Links(assistant, app.name, same_ids=settings.same_ids)
        self.notes = Notes(assistant.database, app.name)
        self._sender = Sender(app, self.notes, settings.retry_seconds, assistant.settings.dialogue.language)
        self._audience = Audience(assistant._services.registry, settings.group_permissions.split(","))
        self.notifier = DirectMessages(self._links, self.notes, self._sender, assistant.outbox.notifier)

    def take(self, event: Said | Tap) -> None:
        """Call it with one account's events in order. It blocks until the answer is sent."""
        name = f"{checked_id('account', event.account)} {event.id}"
        try:
            if self.notes.get(Answered, name):
                return
            if isinstance(event, Said):
                self._hear(event)
            else:
                self._tap(event)
            self.notes.put(name, Answered())
        except StorageError as error:
            text = error.for_staff if error.turn_id else self._sender.words("unavailable", None)
            self._sender.send(event.account, text)
            raise

    def _hear(self, said: Said) -> None:
        if code := code_in(said.text or ""):
            self._link(said, code)
        elif exchange := self._exchange(said):
            exchange.hear(said)
        else:
            self._sender.reply(said, self._sender.words("how_to_link", language_of(said.text or "")))

    def _link(self, said: Said, code: str) -> None:
        if said.group:
            self._links.spoil(code)
            self._sender.reply(said, self._sender.words("code_in_group", None))
        elif self._links.redeem(code, said.account) and (exchange := self._exchange(said)):
            exchange.welcome()
        else:
            self._sender.reply(said, self._sender.words("bad_code", None))

    def _tap(self, tap: Tap) -> None:
        exchange, card = self._exchange(tap), self.notes.get(Card, tap.card_id)
        if exchange is None:
            self._sender.send(tap.account, self._sender.words("how_to_link", None))
            return
        buttons = {str(place): button for place, button in enumerate(card.buttons if card else ())}
        if card and (card.account, card.user_id) == (tap.account, exchange.user_id) and tap.button in buttons:
            exchange.press(tap, card, buttons[tap.button])
        else:
            details = {"app": self._app.name, "account": tap.account}
            self._assistant.log_event("chat_tap_refused", details, user_id=exchange.user_id)
            exchange.tell("not_your_button")

    def _exchange(self, event: Said | Tap) -> Exchange | None:
        """None for an account that is nobody's, or whose user has left."""
        user_id = self._links.user_of(event.account)
        members = self._assistant.members(user_id=user_id) if user_id else []
        if not members:
            return None
        return Exchange(self._assistant, self._app.name, self.notes, self._sender, self._audience, event, members)
