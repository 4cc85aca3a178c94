"""Which spans belong to one record, as a product and its quantity do."""

from collections.abc import Sequence
from typing import NamedTuple

from storeops.dialogue.commands import Span
from storeops.sdk.roles import Role
from storeops.sdk.slot import Slot
from storeops.understanding.embedded.spans import Use


class Placed(NamedTuple):
    span: Span
    use: Use
    clause: int

    @property
    def role(self) -> Role:
        assert self.use.role
        return self.use.role


def op_of(each: Placed, placed: Sequence[Placed]) -> str:
    """The fields of one line are added or removed together, if either says so."""
    slot, part = each.role
    line = [p for p in placed if p.role.slot is slot and p.role.part is not part and p.clause == each.clause]
    return each.use.op or (line[0].use.op if len(line) == 1 else "")


def records(slot: Slot, placed: Sequence[Placed], *, is_shared: bool) -> list[dict[str, Span]]:
    """Pair each field with a key: in order if they are as many, and otherwise with the nearest."""
    columns = {name: [each for each in placed if each.role.part is part] for name, part in slot.fields.items()}
    key, *others = slot.fields
    keys = columns[key]
    lines: list[list[dict[str, Span]]] = [[{key: each.span}] for each in keys] or [[{}]]
    leads = placed[0] not in keys

    def distance(value: Placed, named: Placed) -> tuple[bool, bool, int]:
        gap = (named.span.start or 0) - (value.span.start or 0)
        return value.clause != named.clause, (gap > 0) != (leads and value.clause == named.clause), abs(gap)

    for name in others:
        values = columns[name]
        for at, value in enumerate(values):
            if len(values) == 1 and is_shared:
                meant = list(range(len(lines)))
            elif len(values) == len(keys) or not keys:
                meant = [at if keys else 0]
            else:
                meant = [min(range(len(keys)), key=lambda n: distance(value, keys[n]))]
            for own in (lines[n] for n in meant):
                if name in own[-1]:
                    own.append({key: own[0][key]} if keys else {})
                own[-1][name] = value.span
    return [line for own in lines for line in own]
