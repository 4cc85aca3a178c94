"""Bearer tokens, and the console sessions that personal ones open."""

import hashlib
import secrets
from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from sqlalchemy import select

from storeops.core.errors import InvalidInput
from storeops.core.frozen import Frozen
from storeops.core.request import checked_id
from storeops.storage.columns import stamp
from storeops.storage.database import Database
from storeops.web.tables import sessions, tokens

if TYPE_CHECKING:
    from storeops.runtime.orchestrator import Orchestrator

_TOKENS = select(*tokens.c["id", "user_id", "label", "created_at"]).order_by(tokens.c.created_at)


class Token(Frozen):
    id: str
    user_id: str | None
    """None for a service token, which may speak for any user."""
    label: str | None
    created_at: datetime


class Tokens:
    def __init__(self, assistant: "Orchestrator") -> None:
        self._assistant, self._database = assistant, assistant.database

    def create(self, user_id: str | None, label: str | None = None) -> tuple[Token, str]:
        """A token for one user, or with None for a service, and its secret, which cannot be read again."""
        if user_id is not None and not self._assistant.members(user_id=checked_id("user", user_id)):
            raise InvalidInput(f"No user has the id {user_id}. Import the staff table first.")
        now, secret = datetime.now(UTC), f"storeops_{secrets.token_urlsafe(32)}"
        label = checked_id("label", label) if label else None
        token = Token(id=secrets.token_hex(6), user_id=user_id, label=label, created_at=now)
        self._assistant.log_event("token_created", token.model_dump(mode="json"))
        row = {**dict(token), "created_at": stamp(now), "digest": digest_of(secret)}
        with self._database.statement() as connection:
            connection.execute(tokens.insert(), row)
        return token, secret

    def all(self) -> list[Token]:
        with self._database.connect() as connection:
            return [Token(**row._asdict()) for row in connection.execute(_TOKENS)]

    def find(self, secret: str) -> Token | None:
        with self._database.connect() as connection:
            row = connection.execute(_TOKENS.where(tokens.c.digest == digest_of(secret))).first()
        return Token(**row._asdict()) if row else None

    def revoke(self, token_id: str) -> None:
        """The token stops working at once in every process, and so do the sessions that it opened."""
        with self._database.statement() as connection:
            if not connection.execute(tokens.delete().where(tokens.c.id == checked_id("id", token_id))).rowcount:
                raise InvalidInput(f"No token has the id {token_id}. `storeops token list` shows the ids.")
        self._assistant.log_event("token_revoked", {"id": token_id})


class Sessions:
    """A session lasts while its token does. One with no token counts only where its user is a demo user."""

    def __init__(self, database: Database, hours: float, demo_user_ids: Collection[str]) -> None:
        self._database, self._lifetime = database, timedelta(hours=hours)
        self._is_backed = sessions.c.token_id.in_(select(tokens.c.id)) | (
            sessions.c.token_id.is_(None) & sessions.c.user_id.in_(demo_user_ids)
        )

    def open(self, user_id: str, token_id: str | None) -> str:
        now, secret = datetime.now(UTC), secrets.token_urlsafe(32)
        row = {"digest": digest_of(secret), "user_id": user_id, "token_id": token_id}
        with self._database.transaction() as connection:
            connection.execute(sessions.delete().where(sessions.c.expires_at < stamp(now)))
            connection.execute(sessions.insert(), {**row, "expires_at": stamp(now + self._lifetime)})
        return secret

    def user_of(self, secret: str) -> str | None:
        live = select(sessions.c.user_id).where(
            sessions.c.digest == digest_of(secret), sessions.c.expires_at > stamp(datetime.now(UTC)), self._is_backed
        )
        with self._database.connect() as connection:
            user_id: str | None = connection.scalar(live)
        return user_id

    def close(self, secret: str) -> None:
        with self._database.statement() as connection:
            connection.execute(sessions.delete().where(sessions.c.digest == digest_of(secret)))


def digest_of(secret: str) -> str:
    """Secrets are 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
