"""Models that run in this process, through the `encoder` extra. Each is loaded when first used."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from storeops.core.errors import ModelError
from storeops.core.extras import require


class _LocalModel:
    def __init__(self, kind: str, name: str) -> None:
        self.name, self._kind = name, kind
        self._model: Any = None
        self._lock = threading.Lock()  # Its tokeniser serves one thread at a time.

    @contextmanager
    def _loaded(self) -> Iterator[Any]:
        with self._lock:
            try:
                if self._model is None:
                    self._model = getattr(require("sentence_transformers", "encoder"), self._kind)(self.name)
                yield self._model
            except (OSError, RuntimeError, TypeError, ValueError) as error:
                cause = str(error).partition("\n")[0]
                raise ModelError(f"The model {self.name} failed: {cause}") from error


class LocalEmbedder(_LocalModel):
    def __init__(self, name: str) -> None:
        super().__init__("SentenceTransformer", name)

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        with self._loaded() as model:
            rows = model.encode(list(texts), normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(rows, np.float32)


class CrossEncoder(_LocalModel):
    def __init__(self, name: str) -> None:
        super().__init__("CrossEncoder", name)

    def score(self, question: str, passage: str) -> float:
        with self._loaded() as model:
            # Some models give logits and some probabilities; this puts all on one scale.
            sigmoid = require("torch", "encoder").sigmoid
            scores = model.predict([(question, passage)], activation_fn=sigmoid, show_progress_bar=False)
        return float(scores[0])
