"""The base of every value that is stored as JSON or handed across an interface."""

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    """An immutable pydantic model."""

    # Validators are built on first use, which keeps a cold command fast.
    model_config = ConfigDict(frozen=True, defer_build=True, extra="forbid")
