"""Accounting for the whole message: what was found in it and that nothing took is owned up to."""

from collections.abc import Iterable, Sequence

from storeops.language.mention import Mention, Strength


def unused(found: Sequence[Mention], accounted: Iterable[tuple[int, int]]) -> list[Mention]:
    """The things found that lie in no slot's span, no remark and nothing that was called unsupported."""
    taken = {at for start, end in accounted for at in range(start, end)}
    return [m for m in found if m.strength > Strength.SHAPE and taken.isdisjoint(range(m.start, m.end))]
