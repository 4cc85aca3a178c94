"""Who is asking, when, and what their conversation held before this turn."""

from datetime import UTC

from storeops.core.directory import Member
from storeops.core.request import Request
from storeops.dialogue.memory import Memory

_NOTHING = Memory()


class Caller:
    member: Member
    """Set once the user is admitted."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.now = request.now if request.now.tzinfo else request.now.replace(tzinfo=UTC)
        self.memory = _NOTHING
        self.typed = ""
        """The message before its phone numbers were masked. Only a ticket may keep any of them."""

    def admit(self, member: Member) -> None:
        """From here on, `now` is in the store's time zone."""
        now, zone = self.request.now, member.store.zone
        self.member, self.now = member, now.astimezone(zone) if now.tzinfo else now.replace(tzinfo=zone)
