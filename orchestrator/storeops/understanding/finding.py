"""Find: every span of a text that could be a thing, and what one span stands for once its kind is known."""

import time
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime

from storeops.core.directory import Directory, Member, Store
from storeops.core.settings import Settings
from storeops.language.expressions import find_numbers
from storeops.language.mention import Mention
from storeops.language.text import fold, normalise, units
from storeops.language.vocabulary import Vocabulary
from storeops.sdk.registry import Registry
from storeops.sdk.resolver import Scene, best_of
from storeops.sdk.tool import Call
from storeops.sdk.utterance import Utterance, choose_among

LookUp = tuple[str, tuple[str, ...], bool]
"""The arguments of `Finder.resolve`."""


class Finder:
    """The packs' resolvers, for one user at one moment."""

    def __init__(
        self,
        registry: Registry,
        settings: Settings,
        vocabulary: Callable[[], Vocabulary],
        member: Member,
        now: datetime,
    ) -> None:
        self._resolvers, self._words, self._vocabulary = registry.resolvers, registry.phrases.words, vocabulary
        self._backends = registry.resolvers_backends
        self._settings, self._member, self._now = settings, member, now
        self.today = now.astimezone(member.store.zone).date()
        self._resolved: dict[LookUp, Mention | None] = {}
        self.look_ups: list[LookUp] = []
        """What `resolve` has been asked, in order."""

    def find(self, text: str) -> Utterance:
        original = normalise(text)
        scenes = self._scenes(original, self._backends)
        readings = [found for resolver, backend in self._resolvers for found in resolver.find(scenes[id(backend)])]
        return Utterance(fold(original), original, choose_among(readings), readings, self._words)

    def resolve(self, words: str, kinds: tuple[str, ...], *, every: bool = False) -> Mention | None:
        """With `every`, an ambiguous name lists all that it fits, and one more than may be named at once."""
        self.look_ups.append((words, kinds, every))
        if (words, kinds, every) not in self._resolved:
            most = self._settings.dialogue.max_values + 1 if every else None
            scenes = self._scenes(normalise(words), self._backends, most)
            able = [(r, backend) for r, backend in self._resolvers if not set(kinds).isdisjoint(r.kinds)]
            best = best_of((resolver.resolve(scenes[id(backend)], kinds) for resolver, backend in able), kinds)
            self._resolved[words, kinds, every] = best and best.changed(text=words)
        return self._resolved[words, kinds, every]

    def in_example(self, text: str) -> Sequence[Mention]:
        """What can be found in an example, which is about no store's data."""
        [scene] = self._scenes(normalise(text), [None]).values()
        return [found for resolver, _ in self._resolvers for found in resolver.find_in_example(scene)]

    def telling(self, words: str) -> str:
        """Those of the words that may tell one thing from another."""
        is_everyday = self._vocabulary().is_everyday
        return " ".join(u for u in units(fold(words)) if u[0].isdigit() or not is_everyday(u, frequent=True))

    def as_heard(self, pattern: str) -> str:
        for resolver, _ in self._resolvers:
            pattern = resolver.as_heard(pattern)
        return pattern

    def call(self, backend: object) -> Call:
        return Call(backend, self._member, self._now, time.monotonic() + self._settings.tools.deadline_seconds)

    def _scenes(self, original: str, backends: Iterable[object], most: int | None = None) -> dict[int, Scene]:
        """One for each backend, by its `id`."""
        text, options = fold(original), self._settings.dialogue.max_options
        numbers = find_numbers(text)
        return {
            id(backend): Scene(
                text, original, numbers, self._words, self._vocabulary, self.call(backend), options, most
            )
            for backend in backends
        }


def nobody_in(directory: Directory, store_id: str | None) -> Member:
    """A stand-in for reading text outside any turn, in that store or else the first."""
    stores = (store for store in directory.stores() if store_id in (None, store.id))
    return Member(user_id="", name="", role="", store=next(stores, Store(id="", name="")))
