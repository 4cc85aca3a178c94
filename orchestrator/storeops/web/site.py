"""What the routes of one app share."""

import math
import threading
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated

from cachetools import LRUCache
from fastapi import Depends, HTTPException, Request

from storeops.audit.verify import Verification
from storeops.core.resilience import RateLimit
from storeops.runtime.orchestrator import Orchestrator
from storeops.web import Authenticator
from storeops.web.metrics import Metrics
from storeops.web.settings import WebSettings
from storeops.web.tokens import Sessions, Tokens

_USERS_REMEMBERED = 100_000


class Site:
    def __init__(
        self,
        assistant: Orchestrator,
        settings: WebSettings,
        authenticator: Authenticator | None,
        demo_users: Sequence[tuple[str, str]],
    ) -> None:
        self.assistant, self.settings, self.authenticator = assistant, settings, authenticator
        self.demo_users = dict(demo_users)
        self.tokens = Tokens(assistant)
        self.sessions = Sessions(assistant.database, settings.session_hours, list(self.demo_users))
        self.metrics = Metrics(assistant.outbox)
        self._rates: LRUCache[str, RateLimit] = LRUCache(_USERS_REMEMBERED)
        self._lock, self._verifying = threading.Lock(), threading.Lock()
        self.last_verification: tuple[datetime, Verification] | None = None

    def count_request_of(self, user_id: str) -> None:
        most = self.settings.requests_per_minute
        with self._lock:
            rate = self._rates.setdefault(user_id, RateLimit(most / 60, most))
        if not rate.allows():
            wait = str(math.ceil(60 / most))
            raise HTTPException(429, f"A user may make {most} requests a minute.", {"Retry-After": wait})

    def verify_log(self) -> None:
        """It reads every record, so a request that comes while one check runs starts no second."""
        if self._verifying.acquire(blocking=False):
            try:
                self.last_verification = (datetime.now(UTC), self.assistant.audit.verify())
            finally:
                self._verifying.release()


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]
