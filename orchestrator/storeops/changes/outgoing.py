"""What is committed together with a turn's record, and so stands or falls with it."""

from dataclasses import dataclass, field

from storeops.core.directory import Member
from storeops.dialogue.draft import Draft
from storeops.messages.notifier import Message, Notifier
from storeops.sdk.say import Say
from storeops.storage.database import Effect


@dataclass(slots=True)
class Outgoing:
    draft: Draft
    notifier: Notifier | None
    messages: list[Message] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)
    history_digest: str | None = None

    def notify(self, member: Member, subject: Say, text: Say, language: str | None = None) -> None:
        render = self.draft.render
        self.messages.append(message_to(member, render(subject, language), render(text, language)))

    def reaches(self, member: Member) -> bool:
        return self.notifier is None or self.notifier.reaches(message_to(member, "", ""))


def message_to(member: Member, subject: str, text: str, approval_id: str | None = None) -> Message:
    address = {"user_id": member.user_id, "name": member.name, "email": member.email}
    return Message(**address, store_id=member.store.id, subject=subject, text=text, approval_id=approval_id)
