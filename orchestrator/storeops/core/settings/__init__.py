"""Every threshold, from arguments or from STOREOPS_* variables (`__` separates a group from its field)."""

from typing import Literal, TypeVar

from pydantic import Field, PositiveFloat, PositiveInt, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from storeops.core.errors import ConfigurationError
from storeops.core.frozen import Frozen
from storeops.core.settings.embedded import EmbeddedSettings
from storeops.core.settings.knowledge import EmbeddingSettings, KnowledgeSettings
from storeops.core.settings.messages import NotifySettings
from storeops.core.settings.models import ModelSettings

Loaded = TypeVar("Loaded", bound=BaseSettings)


class ToolSettings(Frozen):
    deadline_seconds: PositiveFloat = Field(10, description="How long one attempt may take.")
    attempts: PositiveInt = Field(3, description="Attempts at a read or a keyed write.")
    backoff_seconds: float = Field(0.1, ge=0, description="The first wait between attempts; it doubles.")
    breaker_failures: PositiveInt = Field(3, description="Failed calls in a row that pause a tool.")
    breaker_seconds: PositiveFloat = Field(30, description="How long that pause lasts.")
    calls_per_second: PositiveFloat = Field(10_000, description="Calls to one tool from one process.")
    max_steps: PositiveInt = Field(50, description="Tool calls in one turn.")
    max_result_bytes: PositiveInt = Field(1_000_000, description="The size of one result, as JSON.")
    parallel_reads: bool = Field(True, description="False keeps every synchronous tool in the turn's thread.")


class ChangeSettings(Frozen):
    confirmation_minutes: PositiveFloat = Field(10, description="How long a proposal waits for its yes.")
    approval_hours: PositiveFloat = Field(72, description="How long a change waits for its approver.")
    undo_hours: PositiveFloat = Field(24, description="How long a change can be undone or corrected.")
    lease_seconds: PositiveFloat = Field(
        30, description="How long past a step's deadline a silent worker keeps its change from `recover`."
    )
    wait_seconds: PositiveFloat = Field(
        30, description="How long a turn waits for a change under way in its conversation."
    )


class DialogueSettings(Frozen):
    max_text_length: PositiveInt = Field(6000, description="Characters in one message.")
    max_values: PositiveInt = Field(200, description="Things named in one slot, such as lines in a change.")
    max_options: PositiveInt = Field(20, description="Choices offered in one question.")
    tries_before_handoff: PositiveInt = Field(3, description="Messages not understood in a row.")
    memory_minutes: PositiveFloat = Field(30, description='How long "it" and open questions are remembered.')
    sure_confidence: float = Field(0.6, ge=0, le=1, description="Under this, a reply says how it was read.")
    language: Literal["en", "zh"] = Field("en", description="For a message that shows none, and for notices.")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="STOREOPS_", env_nested_delimiter="__", env_ignore_empty=True, frozen=True
    )

    db: str = Field("sqlite:///storeops.db", description="A SQLAlchemy URL.", repr=False)
    classifier: Literal["embedded", "llm", "cascade"] | None = Field(
        None, description="`cascade` once a model is set, otherwise `embedded`."
    )
    audit_key: SecretStr | None = Field(None, description="Signs the log. Keep it outside the database.")
    audit_old_keys: SecretStr | None = Field(None, description="Earlier keys, split by commas, to verify with.")
    concurrent_turns: PositiveInt = Field(256, description="Turns that `ahandle` runs at once.")
    dialogue: DialogueSettings = Field(default_factory=DialogueSettings)
    changes: ChangeSettings = Field(default_factory=ChangeSettings)
    tools: ToolSettings = Field(default_factory=ToolSettings)
    embedded: EmbeddedSettings = Field(default_factory=EmbeddedSettings)
    llm: ModelSettings = Field(default_factory=ModelSettings)
    backup_llm: ModelSettings = Field(default_factory=ModelSettings)
    embedding: EmbeddingSettings = Field(default_factory=EmbeddingSettings)
    knowledge: KnowledgeSettings = Field(default_factory=KnowledgeSettings)
    notify: NotifySettings = Field(default_factory=NotifySettings)


def from_environment(kind: type[Loaded]) -> Loaded:
    """Load settings, naming a bad variable without repeating its value, which may be a secret."""
    try:
        return kind()
    except SettingsError as error:
        raise ConfigurationError(str(error)) from None
    except ValidationError as error:
        prefix = kind.model_config.get("env_prefix", "")
        faults = (f"{prefix}{'__'.join(map(str, e['loc'])).upper()}: {e['msg']}" for e in error.errors())
        raise ConfigurationError("; ".join(faults)) from None
