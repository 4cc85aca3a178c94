"""The things that a turn was about."""

from collections.abc import Collection, Sequence

from storeops.language.mention import Mention


class Topics:
    def __init__(self, searchable_kinds: Collection[str]) -> None:
        self._searchable_kinds = searchable_kinds
        self.focus: dict[str, list[Mention]] = {}
        """What "it" means from now on, for each kind of thing."""
        self.subjects: set[str] = set()
        """What the log is searched by."""
        self.secrets: set[str] = set()
        """What the log's readers are not shown."""

    def mention(self, mentions: Sequence[Mention]) -> None:
        for kind in {mention.kind for mention in mentions}:
            self.focus[kind] = [mention for mention in mentions if mention.kind == kind]
        self.subjects.update(str(m.value) for m in mentions if m.kind in self._searchable_kinds)
