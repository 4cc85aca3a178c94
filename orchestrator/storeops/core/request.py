"""What a turn is given."""

import hashlib
import re
import secrets
import time
from datetime import datetime
from functools import lru_cache
from typing import Any

from pydantic import Field

from storeops.core.errors import InvalidInput
from storeops.core.frozen import Frozen

ID_LENGTH = 128
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_ID = re.compile(rf"[^\x00-\x1f\ud800-\udfff]{{1,{ID_LENGTH}}}")


def new_id() -> str:
    """Unguessable, and ordered by time so that an index grows at one end."""
    return f"{time.time_ns() // 1_000_000:011x}{secrets.token_hex(8)}"


@lru_cache(1024)  # A turn asks for its chain three times.
def key_of(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]


def checked_id(name: str, value: object) -> str:
    if not isinstance(value, str) or not _ID.fullmatch(value) or value != value.strip():
        raise InvalidInput(
            f"{name} must be text of 1 to {ID_LENGTH} characters, with no control character or space at its ends."
        )
    return value


class Request(Frozen):
    text: str
    """As it may be stored: phone numbers are masked."""
    user_id: str
    store_id: str
    conversation_id: str
    now: datetime
    turn_id: str
    request_id: str | None = None
    confirmation_id: str | None = None
    last_shown: str | None = None
    """The proposal that the sender's screen last showed: empty if none, and None if the host does not say."""
    skill: str | None = None
    """With `slots`, a request that needs no interpreter."""
    slots: dict[str, Any] = Field(default_factory=dict)
    context: dict[str, Any] = Field(default_factory=dict)
    """What is on the user's screen, by kind."""
    edits: dict[str, str | None] = Field(default_factory=dict)
    """New figures for lines of the waiting proposal, by their ids. None removes a line."""
    language: str | None = None
    """For the reply, where the request has no words to tell it by."""
    defect: str | None = None
    """Why the text cannot be read, as the key of a reply."""
    overtaken: bool = False
    """Another turn ended while this one waited, so its sender has not seen the latest reply."""

    @property
    def chain(self) -> str:
        """A conversation belongs to one user in one store, whatever id others may send."""
        return key_of(self.user_id, self.store_id, self.conversation_id)

    @property
    def key(self) -> str | None:
        return key_of(self.user_id, self.request_id) if self.request_id else None
