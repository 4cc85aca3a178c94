"""The outbox's messages, such as requests for approval and the day's brief, as direct messages."""

from storeops.chat.links import Links
from storeops.chat.notes import Button, Card, Notes, Screen
from storeops.chat.sending import Sender
from storeops.messages.notifier import Message, Notifier, NotSent


class DirectMessages:
    """A notifier. Whoever has no linked account is reached by the `other` channel, if there is one."""

    def __init__(self, links: Links, notes: Notes, sender: Sender, other: Notifier | None) -> None:
        self._links, self._notes, self._sender, self._other = links, notes, sender, other

    def reaches(self, message: Message) -> bool:
        return bool(self._links.account_of(message.user_id) or (self._other and self._other.reaches(message)))

    def send(self, message: Message) -> None:
        if account := self._links.account_of(message.user_id):
            has_subject = message.text.startswith(message.subject)
            self._sender.send_once(account, message.text if has_subject else f"{message.subject}\n{message.text}")
            if message.approval_id:
                self._sender.offer(self._decisions(account, message), message.subject)
        elif self._other:
            self._other.send(message)
        else:
            raise NotSent(f"{message.user_id} has no linked account.", retry=False)

    def _decisions(self, account: str, message: Message) -> Card:
        """Either button shows the request as it stands now, and asks for a yes."""
        language = (self._notes.get(Screen, message.user_id) or Screen()).language
        buttons = [
            Button(
                label=self._sender.words(decision, language),
                turn={"skill": "approval_decide", "slots": {"approval_id": message.approval_id, "decision": decision}},
                store_id=message.store_id,
            )
            for decision in ("approve", "reject")
        ]
        return Card(account=account, user_id=message.user_id, buttons=buttons, stands_alone=True)
