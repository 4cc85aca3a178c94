"""A message, and what a channel must do to carry it."""

from typing import Protocol

from storeops.core.errors import StoreOpsError
from storeops.core.frozen import Frozen
from storeops.core.settings.messages import NotifySettings


class Message(Frozen):
    user_id: str
    name: str
    email: str | None = None
    store_id: str
    subject: str
    text: str
    approval_id: str | None = None
    """The request that its reader is asked to decide, for a channel that has buttons."""


class NotSent(StoreOpsError):
    """A channel did not take a message. Unlike that of any other exception, its text is stored."""

    def __init__(self, message: str, *, retry: bool = True) -> None:
        super().__init__(message)
        self.retry = retry


class Throttled(NotSent):
    """The message was held back to keep under the channel's rate limit, which costs it no attempt."""

    def __init__(self, seconds: float) -> None:
        super().__init__("Waiting for the channel's rate limit.")
        self.seconds = seconds


class Misconfigured(NotSent):
    """The channel would take no message until its settings are put right, which costs this one no attempt."""


class Notifier(Protocol):
    def reaches(self, message: Message) -> bool:
        """Whether this channel has a way to that person."""

    def send(self, message: Message) -> None:
        """Return once the channel has taken the message, or raise `NotSent`."""


def notifier_from(settings: NotifySettings) -> Notifier | None:
    if settings.smtp_host:
        from storeops.messages.smtp import Smtp

        return Smtp(settings)
    if settings.dingtalk_url:
        from storeops.messages.webhooks import DingTalk

        return DingTalk(settings.dingtalk_url, settings.timeout_seconds, settings.dingtalk_secret)
    if settings.wecom_url:
        from storeops.messages.webhooks import WeCom

        return WeCom(settings.wecom_url, settings.timeout_seconds)
    return None
