"""The append-only log. A conversation's last record is also its state and its version."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, NamedTuple

from pydantic import SecretStr
from pydantic_core import from_json, to_json
from sqlalchemy import JSON, Row, bindparam, cast, func, select

from storeops.audit.chain import Signer
from storeops.core.request import key_of, new_id
from storeops.storage.columns import stamp
from storeops.storage.database import Database, Duplicate, Effect
from storeops.storage.prepared import Prepared
from storeops.storage.tables import log, log_subjects, prompts


class Kind(StrEnum):
    TURN = "turn"
    JOURNAL = "journal"
    """A step of a change. While one is last in its chain, the change is under way."""
    NOTE = "note"
    """Something done outside a conversation, such as an import or feedback."""


class Head(NamedTuple):
    seq: int = 0
    digest: str = ""
    kind: str = Kind.TURN
    turn_id: str = ""
    memory: str = "{}"


_HEAD = Prepared(
    select(*(log.c[name] for name in Head._fields))
    .where(log.c.chain == bindparam("chain"))
    .order_by(log.c.seq.desc())
    .limit(1)
)
_INSERT = Prepared(log.insert().inline())
_INSERT_SUBJECT = Prepared(log_subjects.insert().inline())
_INSERT_WITH_SUBJECTS = Prepared(
    log_subjects.insert()
    .inline()
    .from_select(
        ["subject", "at", "turn_id"],
        select(func.json_array_elements_text(cast(bindparam("listed"), JSON)), bindparam("when"), bindparam("turn")),
    )
    .add_cte(log.insert().values({c.name: bindparam(f"log_{c.name}") for c in log.c if not c.primary_key}).cte())
)
"""PostgreSQL alone can fill two tables in one statement, which spares a turn three round trips or more."""


class Log:
    def __init__(self, database: Database, key: SecretStr | None) -> None:
        self.database = database
        self.signer = Signer(key.get_secret_value() if key else None)
        self._stored_prompts: set[str] = set()

    def head(self, chain: str) -> Head:
        with self.database.connect() as connection:
            rows = _HEAD.run(connection, {"chain": chain})
        return Head(*rows[0]) if rows else Head()

    def append(
        self,
        head: Head,
        columns: Mapping[str, str | None],
        body: Mapping[str, Any] | bytes,
        subjects: Collection[str] = (),
        effects: Sequence[Effect] = (),
    ) -> Head:
        """Take the place after `head`, in one commit with `effects`. Raises `Duplicate` if it is taken."""
        record: dict[str, Any] = {
            **columns,
            "seq": head.seq + 1,
            "at": stamp(datetime.now(UTC)),
            "subjects": to_json(sorted(subjects)).decode(),
            "body": (body if isinstance(body, bytes) else to_json(body)).decode(),
            "key_id": self.signer.key_id,
        }
        record["digest"] = self.signer.sign_record(head.digest, record)
        if subjects and not effects and self.database.engine.dialect.name == "postgresql":
            values = {f"log_{name}": value for name, value in record.items()}
            values |= {"listed": record["subjects"], "when": record["at"], "turn": record["turn_id"]}
            with self.database.statement() as connection:
                _INSERT_WITH_SUBJECTS.run(connection, values)
        else:
            self._insert(record, subjects, effects)
        return Head(*(record[name] for name in Head._fields))

    def _insert(self, record: Mapping[str, Any], subjects: Collection[str], effects: Sequence[Effect]) -> None:
        with (self.database.transaction if subjects or effects else self.database.statement)() as connection:
            _INSERT.run(connection, record)
            for subject in subjects:
                _INSERT_SUBJECT.run(connection, {"subject": subject, "at": record["at"], "turn_id": record["turn_id"]})
            for effect in effects:
                effect(connection)

    def note(
        self,
        name: str,
        details: Mapping[str, Any],
        *,
        user_id: str = "",
        store_id: str = "",
        subjects: Collection[str] = (),
        effects: Sequence[Effect] = (),
    ) -> str:
        """Record something done outside a conversation, and return the record's id. Each name has a chain."""
        chain, note_id = key_of("", "note", name), new_id()
        columns = {
            "chain": chain,
            "kind": Kind.NOTE.value,
            "turn_id": note_id,
            "conversation_id": name,
            "user_id": user_id,
            "store_id": store_id,
            "skill": name,
            "outcome": None,
            "request_key": None,
            "memory": "{}",
        }
        while True:
            head = self.head(chain)
            try:
                self.append(head, columns, details, subjects, effects)
            except Duplicate:
                if self.head(chain) == head:  # An effect collided, which trying again would not cure.
                    raise
            else:
                return note_id

    def records_of(self, turn_id: str) -> Sequence[Row[Any]]:
        """A turn's journal, if it wrote, and then its own record, if it ended."""
        with self.database.connect() as connection:
            return connection.execute(select(log).where(log.c.turn_id == turn_id).order_by(log.c.seq)).all()

    def turn_ids(self, chain: str, limit: int, skip: int) -> Sequence[str]:
        """Those of a conversation's finished turns, newest first."""
        turns = select(log.c.turn_id).where(log.c.chain == chain, log.c.kind == Kind.TURN.value)
        with self.database.connect() as connection:
            return connection.scalars(turns.order_by(log.c.seq.desc()).limit(limit).offset(skip)).all()

    def first_with(self, request_key: str) -> Row[Any] | None:
        with self.database.connect() as connection:
            return connection.execute(select(log).where(log.c.request_key == request_key)).first()

    def keep_prompt(self, text: str) -> str:
        """Store a system prompt once, and return the digest by which records refer to it."""
        digest = hashlib.sha256(text.encode()).hexdigest()
        if digest not in self._stored_prompts:
            with suppress(Duplicate), self.database.statement() as connection:
                connection.execute(prompts.insert().values(digest=digest, text=text))
            self._stored_prompts.add(digest)
        return digest


def body_of(record: "Row[*tuple[Any, ...]]") -> dict[str, Any]:
    body: dict[str, Any] = from_json(record.body)
    return body
