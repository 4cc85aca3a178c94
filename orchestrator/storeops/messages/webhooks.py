"""DingTalk and WeCom group robots. Both answer 200 with an `errcode` and keep their token in the URL."""

import base64
import hmac
import logging
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import ClassVar

from pydantic import SecretStr

from storeops.messages.notifier import Message, NotSent, Throttled
from storeops.net.http_pool import Pool

_MESSAGES_A_MINUTE = 20  # Past this, DingTalk silences the robot for ten minutes.
_CUT = "\n…\n"

# httpx logs every URL at INFO.
_url_is_secret = ContextVar("url_is_secret", default=False)
logging.getLogger("httpx").addFilter(lambda _record: not _url_is_secret.get())


@contextmanager
def secret_url() -> Iterator[None]:
    """Keep the URL of a request that is made inside out of httpx's log."""
    hidden = _url_is_secret.set(True)
    try:
        yield
    finally:
        _url_is_secret.reset(hidden)


class _Robot:
    max_bytes: ClassVar[int]
    passing_errors: ClassVar[dict[int, str]]
    final_errors: ClassVar[dict[int, str]]

    def __init__(self, url: SecretStr, timeout_seconds: float) -> None:
        self._name = type(self).__name__
        self._url, self._timeout = url, timeout_seconds
        self._pool = Pool(f"the {self._name} webhook", url.get_secret_value())
        self._sent_at: deque[float] = deque(maxlen=_MESSAGES_A_MINUTE)
        self._lock = threading.Lock()

    def reaches(self, message: Message) -> bool:
        return True

    def send(self, message: Message) -> None:
        self._keep_pace()
        # Without an ASCII "@", no text can become a mention such as <@all>.
        text = f"{message.name} · {message.subject}\n{message.text}".replace("@", "＠")
        if code := self._post(_fit(text, self.max_bytes)):
            reason = (self.passing_errors | self.final_errors).get(code, "see its list of error codes")
            raise NotSent(f"{self._name} answered {code}: {reason}.", retry=code not in self.final_errors)

    def _signature(self) -> dict[str, str]:
        return {}

    def _keep_pace(self) -> None:
        with self._lock:
            now = time.monotonic()
            if len(self._sent_at) == _MESSAGES_A_MINUTE and (wait := self._sent_at[0] + 60 - now) > 0:
                raise Throttled(wait)
            self._sent_at.append(now)

    def _post(self, text: str) -> int:
        import httpx

        from storeops.net.http import send

        url = httpx.URL(self._url.get_secret_value()).copy_merge_params(self._signature())
        body = {"msgtype": "text", "text": {"content": text}}
        try:
            with secret_url():
                response = send(self._pool, "POST", str(url), deadline=time.monotonic() + self._timeout, json=body)
        except httpx.HTTPError as error:
            raise NotSent(f"{self._name} did not answer ({type(error).__name__}).") from None
        try:
            return int(response.json()["errcode"])
        except (ValueError, KeyError, TypeError):
            raise NotSent(f"{self._name} answered HTTP {response.status_code} with no errcode.") from None


class DingTalk(_Robot):
    max_bytes = 5000
    passing_errors: ClassVar = {
        -1: "it is busy",
        410100: "too many messages",
        310000: "check the signing secret, the clock, and the robot's keywords and allowed addresses",
    }
    final_errors: ClassVar = {
        300005: "the access token is unknown",
        400013: "the group was disbanded",
        400101: "the access token is unknown",
        400102: "the robot is switched off",
        400106: "the robot is not in the group",
        **dict.fromkeys(range(430101, 430105), "its moderation refused the text"),
    }

    def __init__(self, url: SecretStr, timeout_seconds: float, secret: SecretStr | None = None) -> None:
        super().__init__(url, timeout_seconds)
        self._secret = secret

    def _signature(self) -> dict[str, str]:
        if not self._secret:
            return {}
        secret, timestamp = self._secret.get_secret_value(), str(time.time_ns() // 1_000_000)
        digest = hmac.digest(secret.encode(), f"{timestamp}\n{secret}".encode(), "sha256")
        return {"timestamp": timestamp, "sign": base64.b64encode(digest).decode()}


class WeCom(_Robot):
    max_bytes = 2048
    passing_errors: ClassVar = {-1: "it is busy", 45009: "too many messages"}
    final_errors: ClassVar = {93000: "the webhook's key is not valid"}


def _fit(text: str, max_bytes: int) -> str:
    """Cut from the middle, since a message tends to end with what its reader should do."""
    data = text.encode()
    if len(data) <= max_bytes:
        return text
    half = (max_bytes - len(_CUT.encode())) // 2
    return data[:half].decode(errors="ignore") + _CUT + data[-half:].decode(errors="ignore")
