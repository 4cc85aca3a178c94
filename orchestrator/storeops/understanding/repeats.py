"""What the embedded interpreter made of recent messages, for when one comes again in the same circumstances."""

import threading
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

from cachetools import LRUCache

from storeops.language.mention import Mention
from storeops.understanding.finding import LookUp
from storeops.understanding.interpreter import Hearing

Answer = TypeVar("Answer")
_KEPT, _LONGEST = 512, 200


class _Kept(NamedTuple):
    circumstances: object
    looked_up: dict[LookUp, Mention | None]
    answer: Any


class Repeats:
    """An answer stands only for equal words, equal things found in them, and an equal state of the conversation."""

    def __init__(self) -> None:
        self._answers: LRUCache[tuple[str, ...], _Kept] = LRUCache(_KEPT)
        self._lock = threading.Lock()

    def answer(self, question: str, hearing: Hearing, work_out: Callable[[], Answer]) -> Answer:
        said, stack, finder = hearing.said, hearing.stack, hearing.finder
        key = question, said.original, stack.last.words if stack.last else ""
        circumstances = said, stack, hearing.memory.focus
        with self._lock:
            kept = self._answers.get(key)

        def look_up(asked: Iterable[LookUp]) -> dict[LookUp, Mention | None]:
            return {(words, kinds, every): finder.resolve(words, kinds, every=every) for words, kinds, every in asked}

        # What a name was looked up in, such as the catalogue, may have changed since.
        if kept and kept.circumstances == circumstances and look_up(kept.looked_up) == kept.looked_up:
            return kept.answer  # type: ignore[no-any-return]
        before = len(finder.look_ups)
        answer = work_out()
        if len(said.original) <= _LONGEST:
            kept = _Kept(circumstances, look_up(finder.look_ups[before:]), answer)
            with self._lock:
                self._answers[key] = kept
        return answer
