"""Whose an account is: the directory says, or its owner has sent a one-time code."""

import re
import secrets
import unicodedata
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from sqlalchemy import select

from storeops.chat.tables import codes, links
from storeops.core.errors import InvalidInput
from storeops.core.request import checked_id
from storeops.runtime.orchestrator import Orchestrator
from storeops.storage.columns import stamp
from storeops.web.tokens import digest_of

_LETTERS = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"
# Sixty random bits, so that guesses need not be counted.
_CODE = re.compile(rf"LINK(?:-[{_LETTERS}]{{4}}){{3}}")


def code_in(text: str) -> str | None:
    found = _CODE.search(unicodedata.normalize("NFKC", text).upper())
    return found[0] if found else None


def new_code(assistant: Orchestrator, user_id: str, hours: float) -> str:
    """It replaces any code that the user has not used yet."""
    if not assistant.members(user_id=checked_id("user", user_id)):
        raise InvalidInput(f"No user has the id {user_id}. Import the staff table first.")
    code = "-".join(["LINK", *("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(3))])
    now = datetime.now(UTC)
    row = {"digest": digest_of(code), "user_id": user_id, "expires_at": stamp(now + timedelta(hours=hours))}
    assistant.log_event("chat_code_created", {"user_id": user_id})
    with assistant.database.transaction() as connection:
        connection.execute(codes.delete().where((codes.c.user_id == user_id) | (codes.c.expires_at < stamp(now))))
        connection.execute(codes.insert(), row)
    return code


def all_links(assistant: Orchestrator) -> list[tuple[str, ...]]:
    """The user, app and account of each link that a code made."""
    listed = select(links.c.user_id, links.c.app, links.c.account).order_by(links.c.user_id, links.c.app)
    with assistant.database.connect() as connection:
        return list(map(tuple, connection.execute(listed)))


def unlink(assistant: Orchestrator, user_id: str) -> None:
    """End the user's links in every app, and their unused code."""
    checked_id("user", user_id)
    with assistant.database.transaction() as connection:
        ended = sum(connection.execute(t.delete().where(t.c.user_id == user_id)).rowcount for t in (links, codes))
    if not ended:
        raise InvalidInput(f"{user_id} has no code and no account that a code linked.")
    assistant.log_event("chat_unlinked", {"user_id": user_id})


class Links:
    """Read for every message, so that a link ends at once. The directory's word comes before a code's."""

    def __init__(self, assistant: Orchestrator, app: str, *, same_ids: bool) -> None:
        self._assistant, self._database, self._app, self._same_ids = assistant, assistant.database, app, same_ids

    def user_of(self, account: str) -> str | None:
        linked = select(links.c.user_id).where(links.c.app == self._app, links.c.account == account)
        if listed := self._listed().get(account):
            return listed
        with self._database.connect() as connection:
            return connection.scalar(linked) or (account if self._same_ids else None)

    def account_of(self, user_id: str) -> str | None:
        linked = select(links.c.account).where(links.c.app == self._app, links.c.user_id == user_id)
        found = [account for account, user in self._listed().items() if user == user_id]
        with self._database.connect() as connection:
            found += connection.scalars(linked)
        # An account that is now someone else's must not get this user's messages.
        return next((account for account in [*found, user_id] if self.user_of(account) == user_id), None)

    def redeem(self, code: str, account: str) -> bool:
        """Link the account, in place of the user's earlier one in this app. A code works once."""
        live = (codes.c.digest == digest_of(code)) & (codes.c.expires_at > stamp(datetime.now(UTC)))
        listed = self._listed().get(account)
        with self._database.transaction() as connection:
            user_id = connection.scalar(select(codes.c.user_id).where(live))
            if user_id is None or listed not in (None, user_id):
                return False
            if not connection.execute(codes.delete().where(live)).rowcount:
                return False
            earlier = (links.c.account == account) | (links.c.user_id == user_id)
            connection.execute(links.delete().where(links.c.app == self._app, earlier))
            connection.execute(links.insert(), {"app": self._app, "account": account, "user_id": user_id})
        self._assistant.log_event("chat_linked", {"user_id": user_id, "app": self._app, "account": account})
        return True

    def spoil(self, code: str) -> None:
        with self._database.statement() as connection:
            connection.execute(codes.delete().where(codes.c.digest == digest_of(code)))

    def _listed(self) -> Mapping[str, str]:
        accounts = getattr(self._assistant.directory, "chat_accounts", None)
        return accounts(self._app) if accounts else {}
