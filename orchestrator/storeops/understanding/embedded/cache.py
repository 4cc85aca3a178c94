"""Trained models on disk. Whatever goes wrong here costs only a retraining."""

import logging
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import IO, Protocol, TypeVar

import platformdirs
from pydantic_core import to_json

from storeops.core.settings.embedded import EmbeddedSettings

logger = logging.getLogger("storeops")


class Storable(Protocol):
    def write(self, file: IO[bytes]) -> None: ...


Trained = TypeVar("Trained", bound=Storable)


class ModelCache:
    def __init__(self, settings: EmbeddedSettings, name: str = "intents-{}.npz") -> None:
        """`name` is that of the files, with a place for each one's digest."""
        self._name = name
        self._folder = settings.cache_dir or platformdirs.user_cache_path("storeops")
        self._keep = settings.cached_models

    def path(self, method: tuple[str, ...], *inputs: object) -> Path:
        """Where the model belongs that the modules of `method` train from these inputs."""
        digest = sha256(to_json(inputs) + _source(method))
        return self._folder / self._name.format(digest.hexdigest()[:32])

    def load(self, path: Path, read: Callable[[IO[bytes]], Trained]) -> Trained | None:
        try:
            with path.open("rb") as file:
                model = read(file)
        except Exception as error:  # numpy and zipfile report damage with many unrelated types
            logger.info("No usable model at %s: %s", path, error)
            return None
        with suppress(OSError):
            path.touch()
        return model

    def save(self, path: Path, model: Storable) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
                draft = Path(scratch, path.name)
                with draft.open("wb") as file:
                    model.write(file)
                draft.replace(path)
        except OSError as error:
            logger.warning("The classifier cannot be cached (%s). Set STOREOPS_EMBEDDED__CACHE_DIR.", error)
        with suppress(OSError):  # another process may be pruning too
            self._prune()

    def _prune(self) -> None:
        by_use = sorted(self._folder.glob(self._name.format("*")), key=lambda path: path.stat().st_mtime_ns)
        for path in by_use[: -self._keep]:
            path.unlink()


@cache
def _source(method: tuple[str, ...]) -> bytes:
    """It is part of a model's name, so that no change to the method can meet a stale model."""
    return b"".join(files(__package__).joinpath(f"{module}.py").read_bytes() for module in method)
