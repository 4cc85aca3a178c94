"""How one call of a tool went."""

from enum import StrEnum
from typing import Any, TypeVar

from storeops.core.errors import Rejected, ToolError
from storeops.core.frozen import Frozen
from storeops.sdk.classifier import ModelCall
from storeops.sdk.tool import Tool

Result = TypeVar("Result")

# Each HTTP and database client has timeout and lost-connection classes of its own, and they share no base.
_UNANSWERED = (
    "Timeout", "Cancelled", "Disconnected", "ConnectionReset", "ConnectionAborted", "BrokenPipe", "EOFError",
    "ReadError", "WriteError", "IncompleteRead", "Protocol", "OperationalError", "InterfaceError",
)  # fmt: skip


class Fault(StrEnum):
    ERROR = "error"
    TIMEOUT = "timeout"
    """No answer came, so a write may still land."""
    REJECTED = "rejected"
    INVALID = "invalid"
    """It answered, with something that breaks its schema or its size limit."""
    PAUSED = "paused"
    """It was not called: its breaker is open."""
    THROTTLED = "throttled"
    """It was not called: its rate limit is reached."""


class Attempt(Frozen):
    result: Any = None
    """Checked against the tool's schema, and held as JSON."""
    fault: Fault | None = None
    error: str = ""
    retry: bool = False
    cached: bool = False
    milliseconds: float = 0
    model_calls: tuple[ModelCall, ...] = ()

    @property
    def is_unsettled(self) -> bool:
        """A backend that claimed success, or gave no usable answer, may yet apply a write."""
        return self.fault in (None, Fault.INVALID, Fault.TIMEOUT)

    @property
    def is_backends_failure(self) -> bool:
        """A final "no such account" is not, so one user's slips never pause a tool for everyone."""
        return self.fault in (Fault.TIMEOUT, Fault.INVALID) or self.retry

    def result_of(self, tool: Tool[..., Result]) -> Result:
        return tool.output.validate_python(self.result, strict=False)  # JSON has no tuple, date or decimal.


def fault_of(error: BaseException, *, is_late: bool) -> Fault:
    if isinstance(error, Rejected):
        return Fault.REJECTED
    return Fault.TIMEOUT if is_late or _is_unanswered(error) else Fault.ERROR


def _is_unanswered(error: BaseException) -> bool:
    """A `ToolError` is taken at its word. Any other error may be a client's wrapper around the real one."""
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link is not None and link not in chain:
        chain.append(link)
        link = None if isinstance(link, ToolError) else link.__cause__ or link.__context__
    names = " ".join(kind.__name__ for link in chain for kind in type(link).__mro__)
    return any(name in names for name in _UNANSWERED) or any(map(_is_gateway_error, chain))


def _is_gateway_error(error: BaseException) -> bool:
    """A proxy gave up on a service that may still be working."""
    response = getattr(error, "response", error)
    return getattr(response, "status_code", getattr(response, "status", None)) in (502, 504)
