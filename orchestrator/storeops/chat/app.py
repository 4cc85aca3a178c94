"""What an adapter hands to the bot, and what it must be able to send."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, Protocol

from storeops.core.errors import StoreOpsError

MOST_BUTTONS = 6
_CLOCKS_DIFFER = timedelta(seconds=5)


@dataclass(frozen=True)
class Said:
    """A message. `id` is the app's own, and is the same when the app delivers it again."""

    id: str
    account: str
    text: str | None
    """None for a picture, a file or anything else that is not text."""
    group: str | None = None
    sent_at: datetime | None = None
    reply_to: Any = None
    """Whatever the adapter needs to answer in the same chat."""
    received_at: datetime = field(default_factory=lambda: datetime.now(UTC))

    @property
    def typed_at(self) -> datetime:
        """An app may hold a message for hours before it delivers it."""
        return min(self.received_at, self.sent_at + _CLOCKS_DIFFER) if self.sent_at else self.received_at


@dataclass(frozen=True)
class Tap:
    """A press of a button. Only `account` is the app's word: what the button does is looked up by the rest."""

    id: str
    account: str
    card_id: str
    button: str


Receive = Callable[[Said | Tap], None]


class NotConnected(StoreOpsError):
    """The app gave no connection. The text says why, and holds no secret."""


class App(Protocol):
    """The three ways to send block, are called from worker threads, and raise `NotSent`."""

    name: str
    max_bytes: int
    markup: str
    """The characters that mean something in the app's messages, besides those that do in every app."""
    has_buttons: bool

    async def listen(self, receive: Receive, connected: Callable[[], None]) -> None:
        """Hold one connection until it ends. `receive` and `connected` are called on the running loop."""

    def reply(self, said: Said, text: str) -> None:
        """Answer in the chat that a message came from."""

    def send(self, account: str, text: str) -> None:
        """Write to one person."""

    def offer(self, account: str, card_id: str, title: str, labels: Sequence[str]) -> None:
        """Show one person buttons. A tap gives back `card_id` and the button's place, from "0"."""

    def close(self) -> None: ...


def moment(milliseconds: str | int | None) -> datetime | None:
    return datetime.fromtimestamp(int(milliseconds) / 1000, UTC) if milliseconds else None
