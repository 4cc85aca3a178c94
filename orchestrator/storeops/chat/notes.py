"""What the bot remembers between messages. It is in the database, so a restart loses none of it."""

from datetime import UTC, datetime, timedelta
from typing import Any, ClassVar, TypeVar

from sqlalchemy import select

from storeops.chat.tables import notes
from storeops.core.frozen import Frozen
from storeops.core.request import key_of
from storeops.storage.columns import stamp
from storeops.storage.database import Database


class Note(Frozen):
    days: ClassVar[int]
    """How long one is kept."""


class Button(Frozen):
    label: str
    turn: dict[str, Any] = {}
    """Arguments for `handle`. With none, the button only picks its store."""
    store_id: str


class Card(Note):
    """Buttons that were shown to one person. The app is told only their labels."""

    days = 30
    account: str
    user_id: str
    buttons: list[Button]
    stands_alone: bool = False
    """It belongs to no reply, so a later reply does not end it."""


class Shown(Frozen):
    """The last reply that reached someone."""

    at: datetime
    asked_in: str | None = None
    """The group, if it was asked for in one."""
    card_id: str | None = None
    confirmation_id: str = ""


class Screen(Note):
    """Where one user stands in one app."""

    days = 365
    store_id: str | None = None
    language: str | None = None
    shown: Shown | None = None
    waiting_in: frozenset[str] = frozenset()
    """The stores in which the last reply asked them something."""


class Answered(Note):
    """A message or a tap that needs nothing more if the app delivers it again."""

    days = 2


Kind = TypeVar("Kind", bound=Note)


class Notes:
    def __init__(self, database: Database, app: str) -> None:
        self._database, self._app = database, app

    def get(self, kind: type[Kind], name: str) -> Kind | None:
        with self._database.connect() as connection:
            body = connection.scalar(select(notes.c.body).where(notes.c.id == self._id(kind, name)))
        return kind.model_validate_json(body) if body else None

    def put(self, name: str, note: Note) -> None:
        note_id, expires_at = self._id(type(note), name), stamp(datetime.now(UTC) + timedelta(days=note.days))
        values = {"body": note.model_dump_json(), "expires_at": expires_at}
        with self._database.transaction() as connection:
            if not connection.execute(notes.update().where(notes.c.id == note_id).values(values)).rowcount:
                connection.execute(notes.insert(), {"id": note_id, **values})

    def forget_old(self) -> None:
        with self._database.statement() as connection:
            connection.execute(notes.delete().where(notes.c.expires_at < stamp(datetime.now(UTC))))

    def _id(self, kind: type[Note], name: str) -> str:
        return key_of(self._app, kind.__name__, ascii(name))
