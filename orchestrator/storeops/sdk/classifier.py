"""The one thing that a model may do: name an intent, and point at the words that fill its slots."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from pydantic import Field

from storeops.core.frozen import Frozen

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

OUT_OF_SCOPE = "oos"
"""The label of examples that no skill should claim."""


@dataclass(frozen=True)
class SlotSpec:
    name: str
    description: str
    many: bool = False
    choices: tuple[str, ...] = ()
    """The values of an enum. Any other slot takes a span of the text, or a list of spans if `many`."""
    senses: tuple[str, ...] = ()
    fields: "tuple[SlotSpec, ...]" = ()
    """The parts of each value, if it is a record."""


@dataclass(frozen=True)
class Intent:
    name: str
    when: str
    when_not: str = ""
    slots: tuple[SlotSpec, ...] = ()
    changes: bool = False


@dataclass(frozen=True)
class Query:
    text: str
    """What the user typed, with phone numbers masked."""
    pattern: str
    """The same in lower case, with each thing recognised replaced by its kind: "delist {product}"."""
    intents: tuple[Intent, ...]
    recent: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """The conversation's last few requests, oldest first, as a skill's name and the names of its slots."""
    tokens_spent: int = 0
    """In this conversation so far."""


class ModelCall(Frozen):
    """One request to a language model, as the log keeps it."""

    model: str
    system: str
    user: str
    output: str = ""
    error: str | None = None
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_tokens: int = 0
    seconds: float = 0.0


class Classification(Frozen):
    intent: str | None
    """None when no skill fits."""
    confidence: float = 1.0
    slots: dict[str, str | list[str]] = Field(default_factory=dict)
    """Spans and enum values. The engine drops any that the user never typed, and resolves the rest."""
    rival: str | None = None
    """A second intent, too close to call."""
    source: str = ""
    calls: tuple[ModelCall, ...] = ()
    steps_down: tuple[str, ...] = ()
    """Why each classifier before `source` was passed over."""
    error: str | None = None
    """Set when no classifier could answer."""


class Classifier(Protocol):
    def classify(self, query: Query) -> Classification: ...


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Names the model, so that vectors from another one are never mixed in."""

    def embed(self, texts: Sequence[str]) -> "NDArray[np.float32]":
        """One row of unit length for each text. Raises `ModelError`."""
