"""Embeddings from an OpenAI-compatible endpoint, in batches, with retries and a cache."""

import threading
import time
from collections import OrderedDict
from collections.abc import Sequence

import httpx
import numpy as np
from numpy.typing import NDArray

from storeops.core.errors import ModelError
from storeops.core.resilience import Breaker, backoff
from storeops.core.settings.knowledge import EmbeddingSettings
from storeops.net.billing import is_out_of_credit
from storeops.net.http import send
from storeops.net.http_pool import Pool

_PASSING_STATUSES = (408, 409, 429)
_FAILURES_BEFORE_A_PAUSE, _PAUSE_SECONDS = 3, 30

Vector = NDArray[np.float32]


class EndpointEmbedder:
    def __init__(self, base_url: str, model: str, settings: EmbeddingSettings) -> None:
        self.name = model
        self._url, self._settings = base_url.rstrip("/") + "/embeddings", settings
        key = settings.api_key.get_secret_value().strip() if settings.api_key else ""
        self._pool = Pool("the embedding endpoint", base_url, {"Authorization": f"Bearer {key}"} if key else {})
        self._breaker = Breaker(_FAILURES_BEFORE_A_PAUSE, _PAUSE_SECONDS)
        self._cache: OrderedDict[str, Vector] = OrderedDict()
        self._lock = threading.Lock()

    def embed(self, texts: Sequence[str]) -> Vector:
        with self._lock:
            vectors = {text: self._cache[text] for text in texts if text in self._cache}
        new = [text for text in dict.fromkeys(texts) if text not in vectors]
        for start in range(0, len(new), self._settings.batch_size):
            batch = new[start : start + self._settings.batch_size]
            vectors.update(zip(batch, self._vectors(self._post(batch), len(batch)), strict=True))
        if len({len(vector) for vector in vectors.values()}) > 1:
            raise ModelError(f"{self.name} gave vectors of different lengths.")
        self._remember(vectors)
        return np.array([vectors[text] for text in texts], np.float32)

    def close(self) -> None:
        self._pool.close()

    def _remember(self, vectors: dict[str, Vector]) -> None:
        with self._lock:
            for text, vector in vectors.items():
                self._cache[text] = vector
                self._cache.move_to_end(text)
            while len(self._cache) > self._settings.cache_size:
                self._cache.popitem(last=False)

    def _post(self, batch: Sequence[str]) -> httpx.Response:
        settings = self._settings
        if not self._breaker.allows():
            raise ModelError(f"The endpoint for {self.name} keeps failing. Try again shortly.")
        # Providers refuse an empty string, and JSON cannot carry a lone surrogate.
        texts = [text.encode(errors="replace").decode() or " " for text in batch]
        body = {"model": self.name, "input": texts} | (
            {"dimensions": settings.dimensions} if settings.dimensions else {}
        )
        deadline = time.monotonic() + settings.deadline_seconds
        for attempt in range(1, settings.attempts + 1):
            wait = backoff(settings.backoff_seconds, attempt)
            try:
                response = send(self._pool, "POST", self._url, deadline=deadline, json=body)
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                cause = f"gave no answer ({type(error).__name__}). Check STOREOPS_EMBEDDING__BASE_URL."
            else:
                cause = f"answered {response.status_code}. Check the key, model, quota and batch size."
                if response.is_success or not _may_pass(response):
                    self._breaker.record(ok=True)
                    if response.is_success:
                        return response
                    raise ModelError(f"The endpoint for {self.name} {cause}")
                asked = response.headers.get("retry-after", "")
                wait = max(wait, float(asked) if asked.isdecimal() else 0)
            if attempt == settings.attempts or time.monotonic() + wait > deadline:
                break
            time.sleep(wait)
        self._breaker.record(ok=False)
        raise ModelError(f"The endpoint for {self.name} {cause}")

    def _vectors(self, response: httpx.Response, count: int) -> Vector:
        unusable = ModelError(f"The endpoint for {self.name} did not give one vector for each text.")
        try:
            items = sorted(response.json()["data"], key=lambda item: item.get("index", 0))
            rows = np.array([item["embedding"] for item in items], np.float32)
            lengths = np.linalg.norm(rows, axis=1, keepdims=True)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise unusable from error
        if rows.ndim != 2 or len(rows) != count or not (np.isfinite(lengths) & (lengths > 0)).all():
            raise unusable
        return np.asarray(rows / lengths, np.float32)


def _may_pass(response: httpx.Response) -> bool:
    """Whether another attempt could succeed."""
    passing = response.is_server_error or response.status_code in _PASSING_STATUSES
    is_dashscope = response.url.host.endswith(".aliyuncs.com")
    return passing and not is_out_of_credit(response.status_code, response.text, quota_refills=is_dashscope)
