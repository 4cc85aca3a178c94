"""The main model and its backup, under one deadline."""

import math
import time
from collections.abc import Callable
from typing import TypeVar

from storeops.core.errors import ConfigurationError, ModelError
from storeops.core.settings import Settings
from storeops.understanding.llm.meter import Meter
from storeops.understanding.llm.model import ChatModel
from storeops.understanding.llm.prompt import Prompt

Value = TypeVar("Value")


class Models:
    def __init__(self, settings: Settings) -> None:
        if not settings.llm.base_url:
            raise ConfigurationError("These settings need a language model. Set STOREOPS_LLM__BASE_URL.")
        groups = {"llm": settings.llm, "backup_llm": settings.backup_llm}
        self._models = [ChatModel(role, own, settings.llm) for role, own in groups.items() if own.base_url]
        self._seconds = settings.llm.deadline_seconds
        self.room = (self._models[0].profile.context_tokens or math.inf) - settings.llm.max_output_tokens
        """How many tokens of prompt the main model has room for."""

    def ask(self, prompt: Prompt, read: Callable[[str], Value], meter: Meter) -> tuple[str, Value] | None:
        """The first usable answer and who gave it. The meter says why each before it was passed over."""
        for position, model in enumerate(self._models):
            # A main model that hangs must leave its backup some time.
            now = time.monotonic()
            share = (meter.started + self._seconds - now) / (len(self._models) - position)
            try:
                return model.role, model.ask(prompt, read, meter, now + share)
            except Exception as error:
                meter.steps_down.append(f"{model.role}: {reason_for(error)}")
        return None

    def close(self) -> None:
        for model in self._models:
            model.close()


def reason_for(error: Exception) -> str:
    """Only our own errors are known to hold no secret."""
    return str(error) if isinstance(error, ModelError) else f"It raised {type(error).__name__}."
