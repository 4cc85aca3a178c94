"""JSON calls to an app, for those that its SDK would make with no timeout."""

import time
from collections.abc import Mapping
from typing import Any

import httpx

from storeops.messages.notifier import NotSent
from storeops.messages.webhooks import secret_url
from storeops.net.http import send
from storeops.net.http_pool import Pool


class Refused(NotSent):
    def __init__(self, app: str, status: int, code: object) -> None:
        super().__init__(f"{app} answered HTTP {status}, code {code!r:.80}.")
        self.status = status


class Calls:
    def __init__(self, app: str, url: str, timeout_seconds: float) -> None:
        self.url = url.rstrip("/")
        self._app, self._pool, self._timeout = app, Pool(app, url), timeout_seconds

    def post(self, url: str, body: Mapping[str, Any], headers: Mapping[str, str] | None = None) -> dict[str, Any]:
        try:
            with secret_url():
                deadline = time.monotonic() + self._timeout
                response = send(self._pool, "POST", url, deadline=deadline, json=body, headers=headers)
            answer = dict(response.json())
        except httpx.HTTPError as error:
            raise NotSent(f"{self._app} did not answer ({type(error).__name__}).") from None
        except (ValueError, TypeError):
            raise NotSent(f"{self._app} did not answer in JSON.") from None
        code = answer.get("errcode") or answer.get("code")
        if code or not response.is_success:
            raise Refused(self._app, response.status_code, code)
        return answer

    def close(self) -> None:
        self._pool.close()
