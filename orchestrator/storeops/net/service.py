"""Tools over a host's own HTTP services.

A URL template takes arguments by name, and `{call.store_id}`, `{call.user_id}` and `{call.key}` from the
engine. The other arguments go in the query of a GET or DELETE, and otherwise in a JSON body.
Errors name the template and the status: never a header, a value or a body.
"""

import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, Unpack
from urllib.parse import quote, urlencode

from pydantic import TypeAdapter

from storeops.core.errors import ConfigurationError, Rejected, ToolError, ToolTimeout
from storeops.net import exact_json
from storeops.net.exact_json import Schema
from storeops.net.http_pool import Pool
from storeops.sdk.tool import Call, Limits, ReadBack, Tool, Undo

if TYPE_CHECKING:
    import httpx

Headers = Mapping[str, str]

_PLACEHOLDER = re.compile(r"\{([\w.]+)\}")
_adapter_of: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


class HttpService:
    """One service, with one pool of connections. `headers` may be a function of the call."""

    def __init__(
        self,
        base_url: str,
        *,
        headers: Headers | Callable[[Call], Headers] | None = None,
        decimals: Literal["string", "number"] = "string",
        idempotency_header: str = "Idempotency-Key",
        read_seconds: float = 8,
        max_bytes: int = 10_000_000,
    ) -> None:
        self._pool = Pool("an HTTP service", base_url, None if callable(headers) else headers)
        self._headers_for = headers if callable(headers) else lambda _: {}
        self._base_url = base_url.rstrip("/")
        self._decimal = exact_json.digits if decimals == "string" else Decimal
        self._idempotency_header = idempotency_header
        self._read_seconds, self._max_bytes = read_seconds, max_bytes

    def read(
        self,
        name: str,
        template: str,
        *,
        permission: str,
        input_schema: Schema,
        output_schema: Schema,
        method: str = "GET",
        missing_ok: bool = False,
        **limits: Unpack[Limits],
    ) -> Tool[..., Any]:
        """Declare a tool that changes nothing. With `missing_ok`, a 404 is the result None."""
        check = exact_json.checker(name, output_schema)
        function = self._function(name, method, template, input_schema, writes=False, missing_ok=missing_ok)
        tool: Tool[..., Any] = Tool(name, function, permission, limits)
        tool.output = exact_json.adapter(lambda value: None if missing_ok and value is None else check(value))
        return tool

    def write(
        self,
        name: str,
        method: str,
        template: str,
        *,
        permission: str,
        input_schema: Schema,
        output_schema: Schema,
        verify: str | ReadBack,
        undo: Undo | None,
        keyed: bool = True,
        **limits: Unpack[Limits],
    ) -> Tool[..., Any]:
        """Declare a tool that changes something; see `write_tool`.

        `verify` may be a URL template that answers a GET with the write's result, or 404 if there was none.
        """
        function = self._function(name, method, template, input_schema, writes=True)
        read_back = self._look_up(verify) if isinstance(verify, str) else verify
        tool: Tool[..., Any] = Tool(name, function, permission, limits, read_back, undo, keyed)
        tool.output = exact_json.adapter(exact_json.checker(name, output_schema))
        return tool

    def request(
        self,
        call: Call,
        method: str,
        template: str,
        values: Mapping[str, Any] | None = None,
        *,
        returns: Any = Any,
        missing_ok: bool = False,
        writes: bool | None = None,
    ) -> Any:
        """Make one request within the call's deadline, and return its JSON as the type `returns`.

        Any method but GET is taken to write, unless `writes` says otherwise.
        """
        method = method.upper()
        writes = method != "GET" if writes is None else writes
        what = f"{method} {_checked(template).partition('?')[0]}"
        try:
            target, body = self._encode(call, method, template, values or {})
        except ValueError:
            raise ToolError(f"{what} was given a value that cannot be sent.", retry=False) from None
        response = self._send(call, what, method, target, body, writes)
        if missing_ok and response.status_code == 404:
            return None
        if not response.is_success:
            error = _error_for(what, response.status_code, writes)
            error.http_status = response.status_code
            raise error
        try:
            return _adapter_of(returns).validate_python(exact_json.loads(response.content or "null"))
        except (ValueError, RecursionError):
            kind = ToolTimeout if writes else ToolError
            raise kind(f"{what} did not answer with the JSON expected.", retry=False) from None

    def close(self) -> None:
        self._pool.close()

    def _function(
        self, name: str, method: str, template: str, input_schema: Schema, **options: bool
    ) -> Callable[..., Any]:
        check, template = exact_json.checker(name, input_schema), _checked(template)

        def function(call: Call, /, **arguments: Any) -> Any:
            try:
                check(exact_json.plain(arguments, self._decimal))
            except ValueError as error:
                raise ToolError(f"The arguments of {name} are not valid: {error}.", retry=False) from None
            return self.request(call, method, template, arguments, **options)

        return function

    def _look_up(self, template: str) -> ReadBack:
        named = _PLACEHOLDER.findall(_checked(template))

        def read_back(call: Call) -> Any:
            values = {name: value for name, value in call.arguments.items() if name in named}
            return self.request(call, "GET", template, values, missing_ok=True)

        return read_back

    def _encode(self, call: Call, method: str, template: str, values: Mapping[str, Any]) -> tuple[str, str | None]:
        """The path with its query, and the body."""
        named, values = _PLACEHOLDER.findall(template), exact_json.plain(values, self._decimal)
        own = {"call.store_id": call.store_id, "call.user_id": call.member.user_id, "call.key": call.key}
        known = {**values, **own}
        if absent := [name for name in named if known.get(name) in (None, "")]:
            raise ToolError(f"The URL needs a value for {', '.join(absent)}.", retry=False)
        target = _PLACEHOLDER.sub(lambda found: _escaped(known[found[1]]), template)
        rest = {name: value for name, value in values.items() if name not in named}
        if method not in ("GET", "DELETE"):
            return target, exact_json.dumps(rest)
        query = urlencode(
            [
                (name, _text(item))
                for name, value in rest.items()
                for item in (value if isinstance(value, list) else [value])
                if item is not None
            ]
        )
        return target + ("&" if "?" in target else "?") + query if query else target, None

    def _send(
        self, call: Call, what: str, method: str, target: str, body: str | None, writes: bool
    ) -> "httpx.Response":
        import httpx

        from storeops.net.http import send

        headers = {"Accept": "application/json", **self._headers_for(call)}
        if body is not None:
            headers["Content-Type"] = "application/json"
        if writes and call.key:
            headers[self._idempotency_header] = call.key
        try:
            return send(
                self._pool,
                method,
                self._base_url + target,
                deadline=call.deadline,
                read_seconds=self._read_seconds,
                max_bytes=self._max_bytes,
                headers=headers,
                content=body,
            )
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.InvalidURL) as error:
            raise ToolError(f"{what} was not sent ({type(error).__name__}).") from None
        except httpx.HTTPError as error:
            kind = ToolTimeout if writes or isinstance(error, httpx.TimeoutException) else ToolError
            raise kind(f"{what} got no whole answer ({type(error).__name__}).") from None


def _checked(template: str) -> str:
    if not template.startswith("/"):  # Otherwise a value could change the host.
        raise ConfigurationError(f"The URL template {template!r} must start with a slash.")
    return template


def _text(value: Any) -> str:
    return value if isinstance(value, str) else exact_json.dumps(value)


def _escaped(value: Any) -> str:
    text = quote(_text(value), safe="")
    return text if text.strip(".") else text.replace(".", "%2E")


def _error_for(what: str, status: int, writes: bool) -> ToolError:
    message = f"{what} answered {status}."
    if status in (409, 412, 422):
        return Rejected(message)
    # A redirect is never followed, and is how some services say that a write succeeded.
    kind = ToolTimeout if writes and not 400 <= status < 500 else ToolError
    return kind(message, retry=status >= 500 or status in (408, 429))
