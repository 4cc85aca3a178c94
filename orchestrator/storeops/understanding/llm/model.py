"""One chat model, behind a deadline, retries, a breaker and one repair request."""

import time
from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import urlsplit

from pydantic_core import to_json

from storeops.core.errors import ModelError
from storeops.core.resilience import Breaker, backoff
from storeops.core.settings.models import ModelSettings
from storeops.core.telemetry import span
from storeops.net.http_pool import Pool
from storeops.sdk.classifier import ModelCall
from storeops.understanding.llm.answers import Unusable
from storeops.understanding.llm.meter import Meter, estimate_tokens
from storeops.understanding.llm.profiles import Profile, profile_for
from storeops.understanding.llm.prompt import Prompt, storable
from storeops.understanding.llm.wire import Completion, Failure, completion_of

Value = TypeVar("Value")

_MAX_REPLY_BYTES = 200_000
_SHORTEST_REAL_KEY = 8  # Local servers take stand-ins such as "x", which must not be blanked out of a log.


class ChatModel:
    """`role` is the group that holds its settings, and `limits` are those of the whole chain."""

    def __init__(self, role: str, settings: ModelSettings, limits: ModelSettings) -> None:
        self.role = role
        self.profile = profile_for(settings)
        self._settings, self._limits = settings, limits
        self._key = settings.api_key.get_secret_value().strip() if settings.api_key else ""
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        self._pool = Pool(f"STOREOPS_{role.upper()}", settings.base_url or "", headers)
        base = urlsplit(settings.base_url or "")
        self._url = base._replace(path=f"{base.path.rstrip('/')}/chat/completions").geturl()
        self._breaker = Breaker(settings.breaker_failures, settings.breaker_seconds)

    def ask(self, prompt: Prompt, read: Callable[[str], Value], meter: Meter, deadline: float) -> Value:
        """What `read` makes of the answer, or `ModelError`. Every request goes on the meter."""
        completion = self._complete(prompt, meter, deadline)
        try:
            return _accept(completion, read)
        except Unusable as problem:
            repair = prompt.repairing(self._redacted(completion.text), str(problem))
        return _accept(self._complete(repair, meter, deadline), read)

    def close(self) -> None:
        self._pool.close()

    def _complete(self, prompt: Prompt, meter: Meter, deadline: float) -> Completion:
        size = prompt.tokens + self._settings.max_output_tokens
        meter.require(size, self._limits)
        if (context := self.profile.context_tokens) and size > context:
            raise ModelError(
                f"About {size} tokens are needed and the context holds {context}. "
                "Raise it on the server and in CONTEXT_TOKENS, or lower MAX_SKILLS."
            )
        if time.monotonic() >= deadline:
            raise ModelError("No time is left.")
        if not self._breaker.allows():
            raise ModelError("Paused after repeated failures.")
        try:
            completion = self._persist(prompt, meter, deadline)
        except Failure as failure:
            self._breaker.record(ok=not failure.outage)
            raise
        self._breaker.record(ok=True)
        return completion

    def _persist(self, prompt: Prompt, meter: Meter, deadline: float) -> Completion:
        profile, failures = self.profile, 0
        while True:
            try:
                completion = self._request(profile, prompt, meter, deadline)
            except Failure as failure:
                if plainer := profile.avoiding(failure.complaint):
                    profile = plainer
                    continue
                failures += 1
                wait = max(backoff(self._settings.backoff_seconds, failures), failure.wait)
                spent = failures >= self._settings.attempts or time.monotonic() + wait >= deadline
                if spent or not failure.retry:
                    raise
                time.sleep(wait)
            else:
                self.profile = profile  # What was learnt is kept only once it has worked.
                return completion

    def _request(self, profile: Profile, prompt: Prompt, meter: Meter, deadline: float) -> Completion:
        system, user, started = prompt.system, prompt.user, time.monotonic()
        messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
        options = profile.options(prompt.schema, self._settings.max_output_tokens)

        def record(**result: Any) -> None:
            name, seconds = self._settings.model or self.role, time.monotonic() - started
            meter.calls.append(ModelCall(model=name, system=system, user=user, seconds=seconds, **result))

        try:
            with span(f"model {self._settings.model or self.role}") as traced:
                if traced:
                    traced.set_attributes(self._request_attributes())
                completion = self._post({"model": self._settings.model, "messages": messages} | options, deadline)
                if traced:
                    traced.set_attributes(_response_attributes(completion))
        except Failure as failure:
            record(error=str(failure), output=self._redacted(failure.complaint))
            raise
        record(
            output=self._redacted(completion.text),
            # A server that reports no usage must not escape the budgets.
            prompt_tokens=completion.prompt_tokens or estimate_tokens(system + user),
            completion_tokens=completion.completion_tokens or estimate_tokens(completion.text),
            cached_tokens=completion.cached_tokens or 0,
        )
        return completion

    def _post(self, body: dict[str, Any], deadline: float) -> Completion:
        import httpx

        from storeops.net.http import send

        try:
            response = send(
                self._pool,
                "POST",
                self._url,
                deadline=deadline,
                max_bytes=_MAX_REPLY_BYTES,
                content=to_json(body),
                headers={"Content-Type": "application/json"},
            )
        except httpx.TimeoutException:
            raise Failure("No answer came in time.", outage=True, retry=True) from None
        except httpx.HTTPError as error:
            advice = (
                f"The request failed ({type(error).__name__}). Check BASE_URL, any proxy, and that the server runs."
            )
            raise Failure(advice, outage=True, retry=True) from None
        return completion_of(response, quota_refills=self.profile.quota_refills)

    def _request_attributes(self) -> dict[str, Any]:
        """By OpenTelemetry's conventions for generative AI. No message's text is among them."""
        return _known(
            {
                "gen_ai.operation.name": "chat",
                "gen_ai.provider.name": self.profile.name,
                "gen_ai.request.model": self._settings.model,
                "gen_ai.request.max_tokens": self._settings.max_output_tokens,
                "gen_ai.output.type": "json",
                "server.address": urlsplit(self._url).hostname,
            }
        )

    def _redacted(self, text: str) -> str:
        return storable(text.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_REAL_KEY else text)


def _response_attributes(completion: Completion) -> dict[str, Any]:
    return _known(
        {
            "gen_ai.response.model": completion.model if isinstance(completion.model, str) else None,
            "gen_ai.response.finish_reasons": [completion.finish_reason] if completion.finish_reason else None,
            "gen_ai.usage.input_tokens": completion.prompt_tokens,
            "gen_ai.usage.output_tokens": completion.completion_tokens,
        }
    )


def _known(attributes: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in attributes.items() if value is not None}


def _accept(completion: Completion, read: Callable[[str], Value]) -> Value:
    if completion.refused:
        raise ModelError("The model refused this message.")
    if completion.finish_reason != "stop":
        raise Unusable("The answer was cut short. Give the json object alone, with no spare whitespace.")
    if not completion.text.strip():
        raise Unusable("The answer was blank.")
    return read(completion.text)
