"""Choosing the embedder that the settings describe."""

from typing import TYPE_CHECKING

from storeops.core.errors import ConfigurationError
from storeops.core.settings.knowledge import EmbeddingSettings

if TYPE_CHECKING:
    from storeops.sdk.classifier import Embedder


def embedder_from(settings: EmbeddingSettings) -> "Embedder | None":
    if settings.model is None:
        if settings.base_url:
            raise ConfigurationError("An embedding endpoint needs a model. Set STOREOPS_EMBEDDING__MODEL.")
        return None
    if settings.base_url:
        from storeops.knowledge.endpoint import EndpointEmbedder

        return EndpointEmbedder(settings.base_url, settings.model, settings)
    from storeops.knowledge.local_models import LocalEmbedder

    return LocalEmbedder(settings.model)
