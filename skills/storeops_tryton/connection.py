"""JSON-RPC requests to one Tryton database, in a session that is renewed when it ends."""

import base64
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from storeops import Call, ConfigurationError, Rejected, ToolError, ToolTimeout
from storeops.rest import HttpService
from storeops_tryton.settings import TrytonSettings
from storeops_tryton.wire import decoded, encoded

_LONGEST_SILENCE = 600  # The call's own deadline comes first.


class Refused(ToolError):
    """This one request changed nothing, and trying again would not help."""

    def __init__(self, message: str) -> None:
        super().__init__(message, retry=False)


class Warned(Refused):
    """Tryton would ask a person whether to go on."""

    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name


@dataclass(frozen=True)
class Profile:
    """The signed-in user."""

    id: int
    company: int
    language: str


class Connection:
    def __init__(self, settings: TrytonSettings) -> None:
        if absent := [name for name, value in settings if not value]:
            raise ConfigurationError(f"The Tryton backend needs STOREOPS_TRYTON__{absent[0].upper()}.")
        self._settings, self._path = settings, f"/{quote(settings.database, safe='')}/rpc/"
        self._profile: Profile | None = None
        self._headers: dict[str, str] = {}
        self._entrance = HttpService(settings.url, read_seconds=_LONGEST_SILENCE)
        self._service = HttpService(
            settings.url, headers=lambda _: self._headers, decimals="number", read_seconds=_LONGEST_SILENCE
        )

    def profile(self, call: Call) -> Profile:
        return self._profile or self._sign_in(call)

    def request(self, call: Call, method: str, params: list[Any], *, writes: bool) -> Any:
        self.profile(call)
        try:
            return self._send(self._service, call, method, params, writes)
        except ToolError as error:
            if error.http_status != 401:
                raise
        self._sign_in(call)
        return self._send(self._service, call, method, params, writes)

    def close(self) -> None:
        self._entrance.close()
        self._service.close()

    def _sign_in(self, call: Call) -> Profile:
        """Threads that do this at once each get a session that works, so it needs no lock."""
        user, secret = self._settings.user, {"password": self._settings.password.get_secret_value()}
        try:
            user_id, token, *_ = self._send(self._entrance, call, "common.db.login", [user, secret], False)
        except ToolError as error:
            if error.http_status in (401, 404, 429):
                raise ToolError("Tryton did not accept the database, user or password", retry=False) from None
            raise
        self._headers = {"Authorization": "Session " + base64.b64encode(f"{user}:{user_id}:{token}".encode()).decode()}
        own = self._send(self._service, call, "model.res.user.get_preferences", [True, {}], False)
        if not own.get("company"):
            raise ToolError("the Tryton user has no company", retry=False)
        self._profile = Profile(user_id, own["company"], own.get("language") or "en")
        return self._profile

    def _send(self, service: HttpService, call: Call, method: str, params: list[Any], writes: bool) -> Any:
        # With just these three names, Tryton gives its errors as JSON.
        body = {"id": 1, "method": method, "params": encoded(params)}
        try:
            answer = service.request(call, "POST", self._path, body, writes=writes)
        except Rejected as error:  # That would speak for the whole write, of which this is one request.
            raise Refused(str(error)) from None
        match answer:
            case {"result": result}:
                return decoded(result)
            case {"error": ["UserError", [message, *_]]}:
                raise Refused(_quoted(message))
            case {"error": ["UserWarning", [name, message, *_]]}:
                raise Warned(name, _quoted(message))
        # Any other error is an exception's own text, which may hold anything. It may also follow a commit.
        raise (ToolTimeout if writes else ToolError)(f"Tryton failed at {method}; its log has the cause")


def _quoted(message: object) -> str:
    return f"Tryton says: {' '.join(str(message).split()).rstrip('.')}"
