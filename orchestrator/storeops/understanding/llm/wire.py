"""What a chat server sent back: a completion, or a `Failure` that says what to do next."""

import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any

from pydantic import AliasChoices, AliasPath, BaseModel, Field, NonNegativeInt

from storeops.core.errors import ModelError
from storeops.net.billing import is_out_of_credit

if TYPE_CHECKING:
    import httpx

_MODERATED = re.compile(r"data_?inspection_?failed|content_filter|content exists risk", re.I)
_OVERFLOWED = re.compile(r"maximum context length|exceed_context_size|context_length_exceeded", re.I)


class Failure(ModelError):
    """`outage` says that the next request would fail too, whatever its text, so the breaker counts it."""

    def __init__(
        self, message: str, *, outage: bool, retry: bool = False, wait: float = 0, complaint: str = ""
    ) -> None:
        super().__init__(message)
        self.outage, self.retry, self.wait, self.complaint = outage, retry, wait, complaint


def _at(key: str, *path: str | int) -> Any:
    return Field(None, validation_alias=AliasPath(key, *path))


class Completion(BaseModel):
    message: dict[str, Any] = Field(validation_alias=AliasPath("choices", 0, "message"))
    content: str | None = _at("choices", 0, "message", "content")
    finish_reason: str | None = _at("choices", 0, "finish_reason")
    model: Any = None
    prompt_tokens: NonNegativeInt | None = _at("usage", "prompt_tokens")
    completion_tokens: NonNegativeInt | None = _at("usage", "completion_tokens")
    cached_tokens: NonNegativeInt | None = Field(
        None,
        validation_alias=AliasChoices(
            AliasPath("usage", "prompt_cache_hit_tokens"), AliasPath("usage", "prompt_tokens_details", "cached_tokens")
        ),
    )

    @property
    def refused(self) -> bool:
        return bool(self.message.get("refusal")) or self.finish_reason == "content_filter"

    @property
    def text(self) -> str:
        return str(self.message.get("refusal") or self.content or "")


def completion_of(response: "httpx.Response", *, quota_refills: bool) -> Completion:
    if not response.is_success:
        raise _failure_of(response, quota_refills)
    try:
        return Completion.model_validate(response.json())
    except (ValueError, RecursionError):
        raise Failure("The server's reply is not a chat completion.", outage=True, retry=True) from None


def _failure_of(response: "httpx.Response", quota_refills: bool) -> Failure:
    """Errors come in many shapes, so their text is searched. It may quote the key, so no message does."""
    status, text = response.status_code, response.text

    def failure(advice: str, **what_next: Any) -> Failure:
        return Failure(f"HTTP {status}: {advice}", **what_next)

    if is_out_of_credit(status, text, quota_refills=quota_refills):
        return failure("the account is out of credit.", outage=True)
    if status < 500 and _MODERATED.search(text):
        return failure("the provider's moderation refused this message.", outage=False)
    if status == 413 or _OVERFLOWED.search(text):
        return failure("the prompt is over the model's context. Raise it or lower MAX_SKILLS.", outage=False)
    if status in (408, 409, 429) or status >= 500:
        wait = _retry_after(response.headers)
        return failure("the server is busy, loading or failing.", outage=True, retry=True, wait=wait)
    if status in (401, 403):
        return failure("the key was refused. Check API_KEY.", outage=True)
    if status in (400, 422):
        return failure("the request was refused. Check MODEL and PROVIDER.", outage=False, complaint=text)
    return failure("no such model or path. Check MODEL, and BASE_URL with its /v1.", outage=True)


def _retry_after(headers: "httpx.Headers") -> float:
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError, OverflowError):
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    return 0
