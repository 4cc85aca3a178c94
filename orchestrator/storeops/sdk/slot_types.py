"""The slot types that come with the engine."""

from collections.abc import Sequence
from copy import copy
from datetime import date, timedelta
from typing import Any

from storeops.core.frozen import Frozen
from storeops.language.mention import Mention
from storeops.language.text import BREAK, lower, units
from storeops.sdk.slot import Slot


class Named(Slot):
    """A thing with a name. Unknown words in its place are reported, and are never taken for "it"."""

    is_named = True

    def __init__(self, *kinds: str, description: str = "", carries: bool = True, instead_of: str = "") -> None:
        super().__init__(*kinds, description=description, carries=carries, instead_of=instead_of)

    def corrected(self, old: Mention, new: Mention) -> Mention:
        """After "cola 500ml", "the 2L one" is that cola: the one option that the two names spell between them."""
        before, typed = set(units(lower(old.label))), set(units(lower(new.text)))

        def is_sibling(label: str) -> bool:
            own = set(units(lower(label))) - {BREAK}
            kept = {unit for unit in own & before if unit.isalpha()} - typed
            return bool(kept) and all(unit in before | typed for unit in own if unit.isalpha())

        siblings = [option for option in new.candidates if option.value != old.value and is_sibling(option.label)]
        return new.resolved_to(siblings[0]) if new.is_ambiguous and len(siblings) == 1 else new


class Choice(Slot):
    """A `Literal`, an `Enum` or a `bool`. In an example, its value follows the words: `… | size=large`.

    With `only_if_sure`, one that is in doubt is left out, where otherwise the whole request would be asked about.
    """

    def __init__(self, description: str = "", *, instead_of: str = "", only_if_sure: bool = False) -> None:
        super().__init__(description=description, instead_of=instead_of)
        self.kind, self.only_if_sure = "choice", only_if_sure


class Text(Slot):
    """Free text beside the request, such as a reason. Given as an answer, it is kept whole."""


class Words(Slot):
    """A few words that are kept as typed, such as a carrier's name or a tracking number."""


class WholeText(Slot):
    """The request itself, such as a question to look up."""


class Record(Slot):
    """Values that belong together: `Record(product=Named("product"), quantity=Slot("number"))` gives dictionaries.

    The first field says which record is meant when one of a list is corrected. A field that is missing is asked
    for, unless it is `optional`.
    """

    def __init__(self, description: str = "", *, optional: Sequence[str] = (), **fields: Slot) -> None:
        super().__init__(*(kind for field in fields.values() for kind in field.kinds), description=description)
        self.fields = {name: copy(field) for name, field in fields.items()}
        for name, field in self.fields.items():
            field.name, field.required = name, name not in optional

    def value(self, held: list[Mention]) -> Any:
        if any(map(self.missing_from, held)):
            return None
        records = [{name: self.fields[name].value([part]) for name, part in each.fields.items()} for each in held]
        return records if self.many else records[0]

    def about(self, held: list[Mention]) -> dict[str, Any]:
        """The field that is `missing`, and under the first field's name, the label of the record that lacks it."""
        key = self.parts[0]
        lacking = next(filter(self.missing_from, held), None)
        named = lacking.fields.get(key.name) if lacking else None
        missing = self.missing_from(lacking) if lacking else key.name
        return {"kind": missing, "missing": missing, key.name: named and (named.label or named.text)}

    def missing_from(self, held: Mention) -> str | None:
        return next((name for name, field in self.fields.items() if field.required and name not in held.fields), None)


class Period(Frozen):
    """Inclusive days, in the store's time zone."""

    start: date
    end: date


class Dates(Slot):
    """A `Period`. "Friday" is the last one, or with `future` the next one."""

    def __init__(self, description: str = "a date or period", *, future: bool = False, instead_of: str = "") -> None:
        super().__init__("period", description=description, instead_of=instead_of)
        self._reading = "future" if future else "past"

    def value(self, held: list[Mention]) -> Any:
        periods = [dict(zip(("start", "end"), mention.value[self._reading], strict=True)) for mention in held]
        return periods if self.many else periods[0]

    def corrected(self, old: Mention, new: Mention) -> Mention:
        """As a follow-up, "the week before" counts back from the period that was shown, and not from today."""
        if not (old.value and new.value and new.value.get("before")):
            return super().corrected(old, new)
        shown = date.fromisoformat(old.value[self._reading][0])
        start, end = map(date.fromisoformat, new.value[self._reading])
        is_months = start.day == (end + timedelta(days=1)).day == 1
        while end >= shown:
            if is_months:
                start, end = _month_before(start, start, end), start - timedelta(days=1)
            else:
                is_weekly = new.value.get("weekly")
                step = timedelta(weeks=1) if is_weekly else end - start + timedelta(days=1)
                start, end = start - step, end - step
        days = [start.isoformat(), end.isoformat()]
        return new.changed(value={"past": days, "future": days, "days": None})


def _month_before(day: date, start: date, end: date) -> date:
    months = day.year * 12 + day.month - 1 - ((end.year - start.year) * 12 + end.month - start.month + 1)
    return date(months // 12, months % 12 + 1, 1)


IN_STORE = "in_store"
"""The slot that the engine adds to a skill that has none for a store: where the request is meant."""
