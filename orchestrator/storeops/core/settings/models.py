"""One language model. The settings of the chain as a whole are read from `llm`, never from `backup_llm`."""

from typing import Literal

from pydantic import Field, JsonValue, PositiveFloat, PositiveInt, SecretStr

from storeops.core.frozen import Frozen

JsonMode = Literal["schema", "object", "prompt"]


class ModelSettings(Frozen):
    base_url: str | None = Field(None, description="The server's OpenAI-compatible URL, often ending in /v1.")
    model: str = Field("", description="The model's name on that server.")
    api_key: SecretStr | None = Field(None, description="Sent as a bearer token.")
    provider: str | None = Field(None, description="A profile's name. By default the URL chooses it.")
    json_mode: JsonMode | None = Field(None, description="How output is constrained; overrides the profile.")
    context_tokens: PositiveInt | None = Field(None, description="The context size; overrides the profile.")
    extra_body: dict[str, JsonValue] = Field({}, description="Fields added to each request; null drops one.")
    max_output_tokens: PositiveInt = Field(1024, description="The length of one answer.")
    attempts: PositiveInt = Field(3, description="Attempts at one request, when its error may pass.")
    backoff_seconds: float = Field(0.5, ge=0, description="The first wait between attempts; it doubles.")
    breaker_failures: PositiveInt = Field(3, description="Failed calls in a row that pause the model.")
    breaker_seconds: PositiveFloat = Field(30, description="How long that pause lasts.")

    deadline_seconds: PositiveFloat = Field(30, description="Chain: the time for all models and retries.")
    turn_tokens: PositiveInt = Field(40_000, description="Chain: the tokens that one turn may spend.")
    conversation_tokens: PositiveInt = Field(2_000_000, description="Chain: the same for one conversation.")
    max_skills: PositiveInt = Field(64, description="Chain: with more skills, the model gets a shortlist.")
    shortlist: PositiveInt = Field(12, description="Chain: how many of the likeliest skills that holds.")
    cascade_confidence: float = Field(
        0.97, ge=0, le=1, description="Chain: from this confidence on, a plain question needs no model."
    )
    embedded_fallback: bool = Field(True, description="Chain: the embedded classifier answers when no model does.")
