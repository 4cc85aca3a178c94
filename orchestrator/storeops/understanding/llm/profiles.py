"""What differs between OpenAI-compatible servers, kept as data in providers.toml."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, Self

from pydantic import Field

from storeops.core.errors import ConfigurationError
from storeops.core.frozen import Frozen
from storeops.core.settings.models import JsonMode, ModelSettings

_LOOSER: dict[JsonMode, JsonMode] = {"schema": "object", "object": "prompt"}
# Without the field a model thinks at its default, so the least effort that it takes is looked for first.
_NEXT_EFFORT = {"none": "minimal", "minimal": "low"}


class Profile(Frozen):
    name: str
    address: str | None = None
    json_mode: JsonMode = "schema"
    token_field: str = "max_tokens"
    context_tokens: int | None = None
    quota_refills: bool = False
    fields: dict[str, Any] = Field(default_factory=dict)

    def options(self, schema: dict[str, Any], max_tokens: int) -> dict[str, Any]:
        """All of a request but its model and messages."""
        formats = {
            "schema": {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": schema}},
            "object": {"type": "json_object"},
        }
        options = {"response_format": formats.get(self.json_mode), self.token_field: max_tokens} | self.fields
        return {name: value for name, value in options.items() if value is not None}

    def avoiding(self, complaint: str) -> Self | None:
        """This profile with the option that a server's complaint names eased or dropped, or None if it names none."""
        words = set(re.findall(r"\w+", complaint))
        if named := words & self.fields.keys():
            effort = _NEXT_EFFORT.get(str(self.fields.get("reasoning_effort")))
            if effort and "reasoning_effort" in named:
                return self.model_copy(update={"fields": self.fields | {"reasoning_effort": effort}})
            kept = {name: value for name, value in self.fields.items() if name not in named}
            return self.model_copy(update={"fields": kept})
        if self.token_field == "max_tokens" and "max_completion_tokens" in words:
            return self.model_copy(update={"token_field": "max_completion_tokens"})
        if self.json_mode in _LOOSER and words & {"response_format", "json_schema", "json_object"}:
            return self.model_copy(update={"json_mode": _LOOSER[self.json_mode]})
        return None


def data_file(name: str) -> str:
    return (files("storeops_prompts") / "classifier" / name).read_text("utf-8")


def profile_for(settings: ModelSettings) -> Profile:
    profiles, url = _profiles(), f"{settings.base_url}/".lower()
    name = settings.provider or next(
        name for name, p in profiles.items() if p.address is not None and re.match(p.address, url)
    )
    if name not in profiles:
        raise ConfigurationError(
            f"No provider {name!r}. Use one of {', '.join(profiles)}; generic fits vLLM and llama.cpp."
        )
    overrides = settings.model_dump(include={"json_mode", "context_tokens"}, exclude_none=True)
    fields = profiles[name].fields | settings.extra_body
    return profiles[name].model_copy(update=overrides | {"fields": fields})


@cache
def _profiles() -> dict[str, Profile]:
    tables = tomllib.loads(data_file("providers.toml"))
    return {name: Profile(name=name, **table) for name, table in tables.items()}
