"""Settings for the knowledge base and for the optional sentence encoder."""

from typing import Literal, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt, SecretStr, model_validator

from storeops.core.frozen import Frozen


class KnowledgeSettings(Frozen):
    """Searching and quoting documents."""

    index: Literal["embedded", "pgvector"] = Field(
        "embedded", description="Where search runs: in each process, or in PostgreSQL."
    )
    max_file_bytes: PositiveInt = Field(20_000_000, description="The size of one document.")
    chunk_size: int = Field(600, ge=50, description="Characters in one chunk.")
    chunk_overlap: NonNegativeInt = Field(80, description="Characters repeated where a paragraph is cut.")
    title_weight: NonNegativeFloat = Field(0.15, description="The weight of a match in the nearest heading.")
    body_weight: NonNegativeFloat = Field(0.15, description="The weight of a match in the text.")
    both_weight: PositiveFloat = Field(0.7, description="The weight of a match in headings and text as one.")
    dense_weight: float = Field(0.5, ge=0, le=1, description="The embedder's share of a score.")
    recall: PositiveInt = Field(10, description="Chunks that are looked at closely.")
    min_confidence: float = Field(0.42, ge=0, le=1, description="How likely an answer must be right to be quoted.")
    min_coverage: float | None = Field(
        None, ge=0, le=1, description="In place of `min_confidence`, the share of a question that a passage must meet."
    )
    min_similarity: float = Field(
        0.6, ge=0, le=1, description="With an embedder, the cosine that makes a passage relevant by itself."
    )
    min_share_of_best: float = Field(
        0.65, ge=0, le=1, description="A further passage needs this share of the best one's score."
    )
    cross_encoder: str | None = Field(None, description="A local cross-encoder that filters passages.")
    min_cross_score: float = Field(0.01, ge=0, le=1, description="The cross-encoder's score to pass.")
    model_filter: bool = Field(False, description="Have the language model say yes or no to each passage.")
    max_passages: PositiveInt = Field(3, description="Passages in one answer.")
    max_characters: PositiveInt = Field(1500, description="Quoted characters in one answer.")

    @model_validator(mode="after")
    def _overlap_leaves_room(self) -> Self:
        if self.chunk_overlap * 2 > self.chunk_size:
            raise ValueError("chunk_overlap may be half of chunk_size at most")
        return self


class EmbeddingSettings(Frozen):
    """The optional sentence encoder."""

    model: str | None = Field(
        None, description="The endpoint's model or, with no endpoint, a sentence-transformers name or folder."
    )
    base_url: str | None = Field(None, description="An OpenAI-compatible endpoint, up to `/v1`.")
    api_key: SecretStr | None = Field(None, description="The endpoint's key.")
    dimensions: PositiveInt | None = Field(None, description="The vector length to ask the endpoint for.")
    batch_size: PositiveInt = Field(10, description="Texts in one request. DashScope takes 10, OpenAI 2,048.")
    deadline_seconds: PositiveFloat = Field(15, description="How long one batch may take, with its retries.")
    attempts: PositiveInt = Field(3, description="Attempts at one batch.")
    backoff_seconds: NonNegativeFloat = Field(0.5, description="The first wait between attempts; it doubles.")
    cache_size: NonNegativeInt = Field(4096, description="Recent texts whose vectors a process remembers.")
