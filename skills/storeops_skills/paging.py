"""The part of a long list that a reply shows, which "more" moves on."""

from collections.abc import Sequence
from typing import NamedTuple, Self, TypeVar

from storeops import Reader, Say

Item = TypeVar("Item")


class Window(NamedTuple):
    start: int
    end: int

    @classmethod
    def of(cls, reader: Reader, places: int | None = None) -> Self:
        """After all the `places` asked for have been shown, as many again follow."""
        page_size: int = reader.settings.page_size
        size = places or page_size
        lap, page = divmod(reader.page, -(-size // page_size))
        start = lap * size + page * page_size
        return cls(start, min(start + page_size, (lap + 1) * size))

    def cut(self, items: Sequence[Item]) -> list[Item]:
        return list(items[self.start : self.end])

    def note(self, total: int) -> Say:
        """Says which items these are, if they are not all of them."""
        return Say("window", first=self.start + 1, last=min(self.end, total), total=total)
