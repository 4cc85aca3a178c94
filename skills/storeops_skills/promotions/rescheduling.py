"""Moving a promotion's last day, for the whole chain."""

from datetime import date, timedelta
from typing import Annotated, Any, Self

from storeops import (
    Answer,
    Change,
    Frozen,
    Made,
    Moved,
    Proposal,
    Question,
    Reader,
    Refusal,
    Say,
    Verdict,
    Writer,
    skill,
)
from storeops.slots import Choice, Mention, Slot
from storeops_skills.language.slots import Promotion
from storeops_skills.promotions.membership import offer_ways_to_stop, promotion_by_id
from storeops_skills.promotions.set_tools import promotion_set_last_day
from storeops_skills.promotions.tools import promotion_list


class NewEnd(Frozen):
    """A day, or so many days from the present last one."""

    day: date | None = None
    by: int = 0

    def applied_to(self, ends: date) -> date:
        return self.day or ends + timedelta(days=self.by)


class EndSlot(Slot):
    senses = ("on", "later", "sooner")

    def __init__(self) -> None:
        description = "its new last day; later, sooner: by how long"
        super().__init__("period", "number", description=description, instead_of="stop")

    def value(self, held: list[Mention]) -> Any:
        found, sign = held[0].value, {"later": 1, "sooner": -1}.get(held[0].sense, 0)
        days = found if held[0].kind == "number" else found["days"]
        if days and sign:
            return {"by": f"{'-' * (sign < 0)}{days}"}
        return None if held[0].kind == "number" else {"day": found["future"][1]}


class Rescheduling(Change):
    promotion_id: str
    old: date
    new: date
    wish: NewEnd | None = None
    """None where an earlier last day is restored."""

    def check(self, reader: Reader) -> Verdict:
        promotion = promotion_by_id(reader, self.promotion_id)
        if promotion.ends != self.old:
            return Moved()
        if self.wish and self.new < max(promotion.starts, reader.today):
            return Refusal("too_early", day=self.new, promotion=promotion, today=reader.today)
        approval = None if reader.may("chain.manage") else Say("whole_chain")
        caution = Say("has_ended") if self.old < reader.today <= self.new else None
        return Proposal("proposal", approval, caution, promotion=promotion, ends=self.new)

    def commit(self, writer: Writer) -> Answer:
        name = promotion_by_id(writer, self.promotion_id).name
        writer.write(promotion_set_last_day(self.promotion_id, self.old, self.new))
        return Answer("done", {"promotion_id": self.promotion_id, "ends": self.new, "was": self.old}, name=name)

    def inverse(self, reader: Reader, made: Made) -> Change:
        return Rescheduling(promotion_id=self.promotion_id, old=self.new, new=self.old)

    def difference(self, reader: Reader, earlier: Self, made: Made) -> list[Change] | None:
        is_first = made.data["promotion_id"] == earlier.promotion_id
        base = date.fromisoformat(made.data["was"]) if is_first else earlier.old
        if earlier.wish is None or self.wish is None:
            return None
        stands = earlier.wish.applied_to(base)
        if earlier.promotion_id != self.promotion_id:
            return [Rescheduling(promotion_id=earlier.promotion_id, old=stands, new=base), self]
        meant = self.wish.applied_to(base)
        return [self.model_copy(update={"old": stands, "new": meant})] if meant != stands else []


@skill(
    "promotion.enroll", tools=[promotion_list, promotion_set_last_day], change=Rescheduling, covers=["promotion_query"]
)
def promotion_reschedule(
    reader: Reader,
    promotion: Promotion,
    ends: Annotated[NewEnd | None, EndSlot()] = None,
    stop: Annotated[
        bool, Choice("stop, end or pull it now or today, with no word of whether here or in every store")
    ] = False,
) -> Say | Rescheduling:
    terms, most = promotion_by_id(reader, promotion), reader.settings.price_days_ahead
    is_stopped = stop and (ends is None or ends.applied_to(terms.ends) <= reader.today)
    if is_stopped and terms.ends < reader.today:
        return Answer("over", promotion=terms)
    if is_stopped:
        offer_ways_to_stop(reader, terms)
        return Question("stop_where", "ends", promotion=terms)
    if ends is None:
        return Question("ask_ends", "ends")
    if abs(ends.by) > most or (ends.applied_to(terms.ends) - max(terms.ends, reader.today)).days > most:
        return Question("too_far_ahead", "ends", days=most)
    new = ends.applied_to(terms.ends)
    reader.settle(ends=new)
    if new == terms.ends:
        return Answer("already", promotion=terms)
    return Rescheduling(promotion_id=promotion, old=terms.ends, new=new, wish=ends)
