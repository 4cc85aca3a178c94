"""A size on its own, "and the 2 litre?", as the name of the thing like the one just talked of."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from storeops.dialogue.frame import Frame
from storeops.language.mention import Mention, Strength
from storeops.language.sizes import find_sizes
from storeops.language.text import fold
from storeops.sdk.utterance import Utterance
from storeops.understanding.finding import Finder


def with_other_sizes(said: Utterance, last: Frame | None, finder: Finder) -> Utterance:
    if last is None or any(mention.is_name for mention in said.mentions):
        return said
    sized = [m for m in last.mentions if m.label and m.is_resolved and any(find_sizes(fold(m.label)))]
    if len(sized) != 1:
        return said
    names = list(_alike(said, sized[0], finder))

    def beside(mentions: Sequence[Mention]) -> list[Mention]:
        others = (m for m in mentions if not any(m.overlaps(name.start, name.end) for name in names))
        return sorted([*others, *names], key=lambda mention: mention.start)

    return replace(said, mentions=beside(said.mentions), readings=beside(said.readings)) if names else said


def _alike(said: Utterance, earlier: Mention, finder: Finder) -> Iterator[Mention]:
    label = fold(earlier.label)
    own = next(find_sizes(label))
    for size in find_sizes(said.text):
        words = said.original[size.start : size.end]
        found = finder.resolve(f"{label[: own.start]} {words}", (earlier.kind,))
        if found and found.is_resolved and not found.is_guess and found.value != earlier.value:
            yield found.changed(text=words, start=size.start, end=size.end, strength=Strength.EXACT)
