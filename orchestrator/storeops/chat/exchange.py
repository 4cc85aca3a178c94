"""One message or tap from a known user, and its answer.

A user has one conversation in each store, wherever they write: a change that is asked for in a group is
confirmed in private.
"""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from storeops.changes.outgoing import message_to
from storeops.chat.app import MOST_BUTTONS, Said, Tap
from storeops.chat.audience import Audience
from storeops.chat.notes import Button, Card, Notes, Screen, Shown
from storeops.chat.sending import Sender
from storeops.core.directory import Member
from storeops.core.machine import State
from storeops.core.reply import Option, Outcome, Reply
from storeops.core.request import ID_LENGTH, key_of
from storeops.language.text import language_of, normalise
from storeops.messages.notifier import NotSent
from storeops.runtime.orchestrator import Orchestrator
from storeops.sdk.phrasebook import LANGUAGES


class Exchange:
    def __init__(
        self,
        assistant: Orchestrator,
        app: str,
        notes: Notes,
        sender: Sender,
        audience: Audience,
        event: Said | Tap,
        members: Sequence[Member],
    ) -> None:
        self._assistant, self._app, self._notes, self._sender, self._audience = assistant, app, notes, sender, audience
        self._account, self._said = event.account, event if isinstance(event, Said) else None
        self._group = self._said.group if self._said else None
        self._members = {member.store.id: member for member in members}
        self.user_id = members[0].user_id
        self._screen = notes.get(Screen, self.user_id) or Screen()

    def welcome(self) -> None:
        self.tell("linked", name=next(iter(self._members.values())).name)
        if self._member is None:
            self._ask_for_store("which_store")

    def hear(self, said: Said) -> None:
        if said.text is None:
            self._sender.reply(said, self._words("text_only"))
            return
        command, _, store = normalise(said.text).partition(" ")
        if command.lower() in (self._sender.words("store_command", language) for language in LANGUAGES):
            self._pick_store(store.strip())
            return
        self._screen = self._screen.model_copy(update={"language": language_of(said.text) or self._screen.language})
        if member := self._member:
            self._take_turn(member, said.id, text=said.text, last_shown=self._seen_before(said))
        else:
            self._ask_for_store("store_first")

    def press(self, tap: Tap, card: Card, button: Button) -> None:
        shown, member = self._screen.shown, self._member
        if not button.turn:
            self._pick_store(button.store_id)
        elif card.stands_alone and (member := member or self._members.get(button.store_id)):
            self._screen = self._screen.model_copy(update={"store_id": member.store.id})
            self._take_turn(member, tap.id, **button.turn)
        elif member and shown and shown.card_id == tap.card_id and button.store_id == member.store.id:
            self._take_turn(member, f"{tap.card_id}.{tap.button}", **button.turn)
        else:
            self.tell("old_button")

    def tell(self, key: str, **values: Any) -> None:
        self._in_private(self._words(key, **values))

    @property
    def _member(self) -> Member | None:
        """None until a user with several stores has picked one."""
        if len(self._members) == 1:
            return next(iter(self._members.values()))
        return self._members.get(self._screen.store_id or "")

    def _seen_before(self, said: Said) -> str:
        """The proposal that a typed yes can mean. In another group, the yes is about something else."""
        shown = self._screen.shown
        is_seen = shown and shown.at <= said.typed_at and said.group in (None, shown.asked_in)
        return shown.confirmation_id if shown and is_seen else ""

    def _pick_store(self, named: str) -> None:
        stores = [member.store for member in self._members.values()]
        found = [store for store in stores if store.id == named] or [
            store for store in stores if named.casefold() in (store.id.casefold(), normalise(store.name).casefold())
        ]
        if len(found) == 1:
            self._remember(store_id=found[0].id, shown=None)
            self.tell("store_picked", name=found[0].name)
        else:
            self._ask_for_store("which_store")

    def _ask_for_store(self, key: str) -> None:
        stores = [member.store for member in self._members.values()]
        self._remember()
        self.tell(key, stores=stores)
        self._offer([Button(label=store.name, store_id=store.id) for store in stores])

    def _take_turn(self, member: Member, message_id: str, **turn: Any) -> None:
        request_id = message_id if len(message_id) <= ID_LENGTH else key_of(message_id)
        reply = self._assistant.handle(
            user_id=self.user_id, store_id=member.store.id, conversation_id=self._app, request_id=request_id, **turn
        )
        text = reply.text if len(self._members) == 1 else f"{self._words('in_store', store=member.store)}\n{reply.text}"
        began, here, waiting = datetime.now(UTC), {member.store.id}, self._screen.waiting_in
        # The reply after a question or a proposal may tell what became of it, and that was private.
        is_public = self._audience.is_anyone(reply) and not waiting & here
        waiting = waiting | here if reply.state is State.CLARIFY else waiting - here
        self._screen = self._screen.model_copy(update={"waiting_in": waiting})
        if self._said and self._group and is_public:
            self._sender.reply(self._said, text)
            self._remember(shown=Shown(at=began))
            return
        try:
            self._in_private(text)
        except NotSent:
            self._leave_to_outbox(member, reply, text)
            raise
        confirmation_id = reply.data["confirmation_id"] if reply.outcome is Outcome.NEEDS_CONFIRMATION else ""
        buttons = [_button(option, member.store.id, confirmation_id) for option in reply.options]
        card_id = self._offer(buttons)
        self._remember(shown=Shown(at=began, asked_in=self._group, card_id=card_id, confirmation_id=confirmation_id))
        left = buttons[MOST_BUTTONS:] if card_id else buttons
        if labels := [button.label for button in left if button.label not in reply.text]:
            self._sender.send(self._account, self._words("you_can_type", labels=labels))

    def _in_private(self, text: str) -> None:
        if self._said is None:
            self._sender.send(self._account, text)
        elif self._group is None:
            self._sender.reply(self._said, text)
        else:
            try:
                self._sender.send(self._account, text)
            except NotSent:
                self._sender.reply(self._said, self._words("write_to_me"))
                raise
            self._sender.reply(self._said, self._words("sent_in_private"))

    def _leave_to_outbox(self, member: Member, reply: Reply, text: str) -> None:
        """The user must still hear that a change was made. A proposal that arrives this way is shown again at a yes."""
        with self._assistant.database.transaction() as connection:
            self._assistant.outbox.queue(connection, reply.turn_id, [message_to(member, self._words("late"), text)])
        self._remember(shown=None)

    def _offer(self, buttons: list[Button]) -> str | None:
        card = Card(account=self._account, user_id=self.user_id, buttons=buttons)
        return self._sender.offer(card, self._words("choose"))

    def _remember(self, **changes: Any) -> None:
        self._screen = self._screen.model_copy(update=changes)
        self._notes.put(self.user_id, self._screen)

    def _words(self, key: str, **values: Any) -> str:
        return self._sender.words(key, self._screen.language, **values)


def _button(option: Option, store_id: str, confirmation_id: str) -> Button:
    """One button is a yes, and to one proposal. No other's label can count as one."""
    is_yes = confirmation_id and option.id == "confirm"
    turn = {"confirmation_id": confirmation_id} if is_yes else {"text": option.label, "last_shown": ""}
    return Button(label=option.label, turn=turn, store_id=store_id)
