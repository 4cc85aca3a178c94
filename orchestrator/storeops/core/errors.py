"""Every error that storeops raises. A denial or a question is a reply, never an exception.

StoreOpsError
├── ConfigurationError   a setting, pack or skill is wrong, or an extra is missing
├── InvalidInput         a request, file or argument cannot be used
├── StorageError         the database cannot be reached or written
│   └── Interrupted      and that happened in the middle of a confirmed change
├── ModelError           a language or embedding model gave no usable answer
└── ToolError            raised by a tool or backend
    ├── ToolTimeout      no answer came, so a write may still land
    └── Rejected         the backend declined and changed nothing
"""


class StoreOpsError(Exception):
    """The message holds no secret, and names the cause and the fix."""


class ConfigurationError(StoreOpsError):
    """A setting, pack or skill is wrong, or an extra is missing."""


class InvalidInput(StoreOpsError):
    """A request, file or argument cannot be used. Nothing was stored."""


class StorageError(StoreOpsError):
    """The database cannot be reached or written. The message names it, so it is for an operator alone."""

    for_staff = "The service cannot answer just now. Its log has the cause."
    """What to show instead. From `handle`, it is in the user's language and gives the turn's id."""
    turn_id: str | None = None


class Interrupted(StorageError):
    """The database failed in the middle of a confirmed change, which recovery will finish."""


class ModelError(StoreOpsError):
    """A language or embedding model gave no usable answer."""


class ToolError(StoreOpsError):
    """A tool failed. Unlike that of any other exception, its message is logged and shown."""

    http_status: int | None = None
    """What an `HttpService` answered, if that is the cause."""

    def __init__(self, message: str, *, retry: bool = True) -> None:
        super().__init__(message)
        self.retry = retry


class ToolTimeout(ToolError):
    """No answer came, so a write may still land."""


class Rejected(ToolError):
    """The backend declined a write and changed nothing, as when a value relied on has moved."""

    def __init__(self, message: str) -> None:
        super().__init__(message, retry=False)
