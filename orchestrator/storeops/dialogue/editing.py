"""What setting, adding and removing do to the values that one slot holds."""

from collections.abc import Sequence

from storeops.language.mention import Mention, record
from storeops.sdk.slot import Slot

WHICH_LINE = "which line"
"""The sense of a record's first field while the user is asked which record a correction was for."""


def tidied(slot: Slot, given: Sequence[Mention]) -> list[Mention]:
    """Several values where one is wanted become a question."""
    distinct = [m for at, m in enumerate(given) if not any(m.value == e.value is not None for e in given[:at])]
    if slot.many or len(distinct) < 2 or slot.fields:
        return list(given if slot.many else distinct[:1])
    candidates = tuple(candidate for mention in distinct for candidate in mention.meanings)
    text = ", ".join(mention.text for mention in distinct)
    return [Mention(kind=distinct[0].kind, text=text, candidates=candidates, is_several=True)]


def with_set(slot: Slot, held: list[Mention], given: Sequence[Mention], *, is_answer: bool) -> list[Mention]:
    if slot.fields:
        if slot.is_replaced and not is_answer and len(held) + len(given) > 2 and _are_others(slot, held, given):
            return list(given)
        for new in given:
            held = _with_record(slot, held, new, may_swap=len(held) == len(given) == 1 or not slot.many)
        return held
    doubtful = next((at for at, mention in enumerate(held) if not mention.is_resolved), None)
    if slot.many and doubtful is not None:
        return [*held[:doubtful], *given, *held[doubtful + 1 :]]
    if slot.many and is_answer and not any(new.may_be(old) for new in given for old in held):
        return [*held, *given]
    return tidied(slot, [slot.corrected(held[0], new) for new in given] if len(held) == 1 else given)


def with_added(slot: Slot, held: list[Mention], given: Sequence[Mention], sign: int = 1) -> list[Mention]:
    """Or, with a `sign` of -1, removed."""
    for new in given:
        at = _meant(slot, held, new)
        summed = None if at is None else _summed(slot, held[at], new, sign)
        if at is not None and summed:
            held = [*held[:at], summed, *held[at + 1 :]]
        elif sign < 0:
            held = [old for old in held if not _is_same(slot, old, new)]
        else:
            held = [*held, new] if slot.many else [new]
    return held


def _are_others(slot: Slot, held: Sequence[Mention], given: Sequence[Mention]) -> bool:
    key = slot.parts[0].name
    is_named = all(key in new.fields for new in given) and all(_is_given(old, key) for old in held)
    return is_named and not any(_is_same(slot, old, new) and len(new.fields) > 1 for old in held for new in given)


def _with_record(slot: Slot, held: list[Mention], new: Mention, *, may_swap: bool) -> list[Mention]:
    key = slot.parts[0].name
    at = _meant(slot, held, new)
    is_same = at is not None and _is_same(slot, held[at], new)
    if at is None and key in new.fields:
        unsettled = (n for n, old in enumerate(held) if not (key in old.fields and old.fields[key].is_resolved))
        at = next(unsettled, 0 if may_swap and held else None)
    if at is None:
        lines = tuple(meaning for old in held if key in old.fields for meaning in old.fields[key].meanings)
        which = Mention(kind=slot.kind, text="", candidates=lines, sense=WHICH_LINE)
        return [*held, new if key in new.fields or not lines else record({key: which, **new.fields})]
    fields = dict(held[at].fields)
    for name, part in new.fields.items():
        # With a new quantity, "the milk" is the milk of this line. Alone, it asks for another.
        if not (name == key and is_same and fields[key].is_resolved and len(new.fields) > 1):
            fields[name] = slot.fields[name].corrected(fields[name], part) if name in fields else part
    return [*held[:at], record(fields), *held[at + 1 :]]


def _meant(slot: Slot, held: Sequence[Mention], new: Mention) -> int | None:
    """The value that a later one is about: the record that it names, or else the only one that it can be for."""
    if not slot.fields:
        return 0 if len(held) == 1 and not slot.many else None
    is_named = slot.parts[0].name in new.fields
    places = [at for at, old in enumerate(held) if not is_named or _is_same(slot, old, new)]
    lacking = [at for at in places if not all(_is_given(held[at], name) for name in new.fields)]
    if not is_named and lacking:
        return lacking[0]
    # Of "5 came, 2 broken", "3 broken" corrects the second, and "1 free" neither.
    senses = {name: part.sense for name, part in new.fields.items() if part.sense}
    alike = [at for at in places if all(_sense(held[at], name) == sense for name, sense in senses.items())]
    if len(places) > 1 and len(alike) == 1:
        return alike[0]
    return places[0] if len(places) == 1 or (is_named and places) else None


def _is_given(held: Mention, name: str) -> bool:
    return name in held.fields and held.fields[name].is_resolved


def _sense(held: Mention, name: str) -> str:
    return held.fields[name].sense if name in held.fields else ""


def _is_same(slot: Slot, old: Mention, new: Mention) -> bool:
    key = slot.parts[0].name
    one, other = (old.fields.get(key), new.fields.get(key)) if slot.fields else (old, new)
    return one is not None and other is not None and (one.may_be(other) or one.text == other.text != "")


def _summed(slot: Slot, old: Mention, new: Mention, sign: int) -> Mention | None:
    if not slot.fields:
        return slot.combined(old, new, sign) if old.is_resolved and new.is_resolved else None
    sums = {
        name: slot.fields[name].combined(old.fields[name], part, sign)
        for name, part in new.fields.items()
        if _is_given(old, name) and part.is_resolved and part.sense in ("", old.fields[name].sense)
    }
    found = {name: total for name, total in sums.items() if total}
    return record(old.fields | found) if found else None
