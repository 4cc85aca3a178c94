"""Settings of the embedded classifier."""

from pathlib import Path

from pydantic import Field, PositiveInt

from storeops.core.frozen import Frozen


class EmbeddedSettings(Frozen):
    """The embedded classifier."""

    cache_dir: Path | None = Field(
        None, description="Where trained models are kept. By default, in the user's cache folder."
    )
    cached_models: PositiveInt = Field(32, description="How many are kept, the most recently used first.")
    outside_share: float = Field(
        0.04, ge=0, lt=1, description="The share of messages expected to fit no skill. More rejects more."
    )
    rival_ratio: float = Field(
        0.6, gt=0, le=1, description="A second intent this likely, as a share of the first, is a close call."
    )
    sure_from: float = Field(
        0.7, ge=0, le=1, description="Under this sureness, the best readings are offered and none is acted on."
    )
