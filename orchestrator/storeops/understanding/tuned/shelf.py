"""Where the tuned encoder is kept, and whether it may be used."""

import json
import logging
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from storeops.core.settings.embedded import EmbeddedSettings
from storeops.understanding.embedded.cache import cache_folder

if TYPE_CHECKING:
    from storeops.understanding.tuned.encoder import Encoder

logger = logging.getLogger("storeops")
_SKILLS = "skills.json"


class Shelf:
    def __init__(self, settings: EmbeddedSettings) -> None:
        self._folder = cache_folder(settings) / "tuned"

    def in_use(self, outline: object) -> "Encoder | None":
        """`outline` is that of today's skills."""
        try:
            if not self._folder.exists():
                return None
            from storeops.understanding.tuned.encoder import Encoder

            if (self._folder / _SKILLS).read_text("utf-8") == json.dumps(outline):
                return Encoder(self._folder)
            reason = "The skills have changed. Run `storeops intents tune` again."
        except Exception as error:  # A missing extra, or damage, which each library reports with types of its own.
            reason = str(error)
        logger.warning("The tuned encoder in %s is ignored: %s", self._folder, reason)
        return None

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """An empty folder, which is deleted afterwards unless it was adopted."""
        self._folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._folder.parent) as scratch:
            draft = Path(scratch, "draft")
            draft.mkdir()
            yield draft

    def adopt(self, draft: Path, outline: object) -> None:
        (draft / _SKILLS).write_text(json.dumps(outline), "utf-8")
        if self._folder.exists():
            self._folder.rename(draft.with_name("replaced"))
        draft.rename(self._folder)

    def clear(self) -> bool:
        """Whether there was an encoder."""
        if was_there := self._folder.exists():
            shutil.rmtree(self._folder)
        return was_there
