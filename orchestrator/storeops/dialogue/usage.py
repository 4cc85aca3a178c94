"""The tools and models that a turn has called."""

from dataclasses import dataclass, field

from storeops.core.reply import ToolUse
from storeops.sdk.classifier import ModelCall


@dataclass(slots=True)
class Usage:
    tools: list[ToolUse] = field(default_factory=list)
    model_calls: list[ModelCall] = field(default_factory=list)

    @property
    def tokens(self) -> int:
        return sum(call.prompt_tokens + call.completion_tokens for call in self.model_calls)

    @property
    def writes(self) -> list[ToolUse]:
        return [use for use in self.tools if use.write]
