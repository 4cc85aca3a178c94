"""Accounting for the whole message: what was found in it and that nothing took is owned up to."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from storeops.dialogue.commands import Command, Filling, Unsupported
from storeops.language.mention import Mention, Strength
from storeops.sdk.skill import Skill


def unused(found: Sequence[Mention], accounted: Iterable[tuple[int, int]]) -> list[Mention]:
    """The things found that lie in no slot's span, no remark and nothing that was called unsupported."""
    taken = {at for start, end in accounted for at in range(start, end)}
    return [m for m in found if m.strength > Strength.SHAPE and taken.isdisjoint(range(m.start, m.end))]


def without_today(
    commands: Sequence[Command], skills: Mapping[str, Skill], found: Sequence[Mention], today: date
) -> list[Command]:
    """A skill that takes no dates acts today, so to say so leaves nothing out."""
    if any("period" in skills[each.skill].kinds for each in commands if isinstance(each, Filling)):
        return list(commands)
    days = [today.isoformat()] * 2
    idle = {m.text for m in found if m.kind == "period" and m.value and m.value["past"] == days == m.value["future"]}
    return [each for each in commands if not (isinstance(each, Unsupported) and each.qualifies and each.words in idle)]
