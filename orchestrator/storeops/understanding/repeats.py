"""What the embedded interpreter made of recent messages, for when one comes again in the same circumstances."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from cachetools import LRUCache

from storeops.understanding.interpreter import Hearing

Answer = TypeVar("Answer")
_KEPT, _LONGEST = 512, 200


class Repeats:
    """An answer stands only for equal words, equal things found in them, and an equal state of the conversation."""

    def __init__(self) -> None:
        self._answers: LRUCache[tuple[str, ...], tuple[object, Any]] = LRUCache(_KEPT)
        self._lock = threading.Lock()

    def answer(self, question: str, hearing: Hearing, work_out: Callable[[], Answer]) -> Answer:
        said, stack, finder = hearing.said, hearing.stack, hearing.finder
        key = question, said.original, stack.last.words if stack.last else ""
        circumstances = said, stack, hearing.memory.focus
        with self._lock:
            kept = self._answers.get(key)
        if kept and kept[0] == circumstances:
            return kept[1]  # type: ignore[no-any-return]
        look_ups = finder.look_ups
        answer = work_out()
        # What a name was looked up in, such as the catalogue, may have changed by the next time.
        if finder.look_ups == look_ups and len(said.original) <= _LONGEST:
            with self._lock:
                self._answers[key] = circumstances, answer
        return answer
