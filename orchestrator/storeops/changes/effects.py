"""What the history keeps of a change so that it can be taken back, and the claim that lets that happen once."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

from sqlalchemy import func, select

from storeops.core.errors import Rejected
from storeops.core.frozen import Frozen
from storeops.sdk.skill import Change, Made, Skill
from storeops.storage.database import Database
from storeops.storage.tables import history


class EngineChange(Change):
    """One that the engine proposes in any skill's name, and so that no skill declares."""

    engine_change: str
    """Its class's name, by which it is read back."""

    @staticmethod
    def named(name: object) -> "type[EngineChange] | None":
        return next((kind for kind in EngineChange.__subclasses__() if kind.__name__ == name), None)


class Stored(Frozen):
    """A change of any class, as JSON."""

    kind: str | None
    """None for the class that its skill declares, which may then be renamed freely."""
    values: dict[str, Any]

    @classmethod
    def of(cls, change: Change, skill: Skill) -> Self:
        kind = None if type(change) is skill.change else _name(type(change))
        return cls(kind=kind, values=change.model_dump(mode="json"))

    def kind_for(self, skill: Skill) -> type[Change] | None:
        """Only a class that is loaded already: a stored name never leads to an import."""
        return {_name(kind): kind for kind in _subclasses(Change)}.get(self.kind) if self.kind else skill.change


class Committed(Frozen):
    change: Stored
    made: Made


class Effect(Frozen):
    parts: list[Committed] = []
    """What an undo must reverse, in the order in which it was written."""
    meant: Committed | None = None
    """Where the parts are only a difference, the whole of what they leave standing."""


def effect_of(database: Database, store_id: str, turn_id: str) -> Effect:
    with database.connect() as connection:
        stored = connection.scalar(select(history.c.effect).filter_by(turn_id=turn_id, store_id=store_id))
    return Effect.model_validate_json(stored or "{}")


def move_claim(database: Database, turn_id: str, old: str | None, new: str | None, key: str) -> None:
    """Compare-and-set, so that of two turns that undo a change at once only one goes on to write."""
    last_key = func.coalesce(history.c.write_key, "")
    # A rollback's key begins with that of its write, which must not land again after it.
    is_new = (history.c.revised_by == old) & ~last_key.startswith(key, autoescape=True)
    update = history.update().where(history.c.turn_id == turn_id, is_new | (last_key == key))
    with database.statement() as connection:
        if not connection.execute(update.values(revised_by=new, write_key=key)).rowcount:
            raise Rejected("it has just been undone or corrected by another request")


def was_claimed_under(database: Database, turn_id: str, key: str) -> bool:
    with database.connect() as connection:
        return connection.scalar(select(history.c.turn_id).filter_by(turn_id=turn_id, write_key=key)) is not None


def _name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"


def _subclasses(kind: type[Any]) -> Iterator[type[Change]]:
    children: Sequence[type[Change]] = kind.__subclasses__()
    for child in children:
        yield child
        yield from _subclasses(child)
