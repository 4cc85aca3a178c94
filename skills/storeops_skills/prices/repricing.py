"""A change of shelf prices: any number of products and stores, written in one step."""

from datetime import date
from decimal import Decimal
from typing import Any, Self

from storeops import (
    Answer,
    Change,
    Denial,
    Made,
    Moved,
    Proposal,
    ProposedLine,
    ProposedLines,
    Reader,
    Refusal,
    Say,
    Step,
    Verdict,
    Writer,
)
from storeops_skills.money import places_of
from storeops_skills.price_plans import BEGUN, PricePlan, Replan, StorePrice
from storeops_skills.prices.approving import Key, reasons_to_approve
from storeops_skills.prices.tools import product_has_plans, product_set_plans, product_set_pricing
from storeops_skills.prices.wishes import Wish, replaced, stretches
from storeops_skills.products.tools import product_get_plans
from storeops_skills.records import Pricing, Receipt

_REASONS_SHOWN = 5


class PriceLine(Replan):
    name: str
    today: date
    """In its store, when it was asked for."""
    wish: Wish | None = None
    """None where it goes back to an earlier plan."""
    makes_row: bool = False

    @property
    def key(self) -> Key:
        return self.store_id, self.sku

    @property
    def changes(self) -> bool:
        return self.old.as_of(self.today) != self.new.as_of(self.today)

    @property
    def new_price(self) -> Decimal | None:
        """None where no figure was asked for, as in going back to the chain's price."""
        has_figure = self.wish and not isinstance(self.wish.to, str)
        return self.new.on(self.wish.first_day(self.today)) if self.wish and has_figure else None

    def towards(self, plan: PricePlan, held: StorePrice, **more: Any) -> Self:
        """From this line's result to another plan. The chain's price is no part of what the line set."""
        old, new = (each.model_copy(update={"chain": held.plan.chain}) for each in (self.new, plan))
        return self.model_copy(update={"old": old, "new": new, "today": held.today, "wish": None} | more)


class Repricing(Change):
    lines: list[PriceLine] = []
    """Those that change nothing stay, since a correction needs to know that they were meant."""
    not_sold: list[tuple[str, str]] = []
    """The store and name of what another store does not sell."""
    no_price: list[str] = []
    restoring: bool = False

    # A change of one price also has these. One that 0.1.0 stored has nothing else.
    sku: str = ""
    name: str = ""
    old: Pricing | None = None
    was: Decimal | None = None
    price: Decimal | None = None
    until: date | None = None

    def as_lines(self) -> ProposedLines | None:
        """Only for one store, since a request has one price for each product."""
        if len({line.store_id for line in self.lines}) > 1:
            return None
        lines = [
            ProposedLine(line.name, {"product": line.sku}, line.new_price, "to") for line in self.lines if line.changes
        ]
        return ProposedLines("lines", lines, "price", {"excluded": None})

    def check(self, reader: Reader) -> Verdict:
        lines = self._to_write(reader)
        if not lines:
            return Refusal("so_already") if self.lines else Moved()
        elsewhere = sorted({line.store_id for line in lines} - {reader.store.id})
        if elsewhere and (barred := sorted(set(elsewhere) - set(reader.own_stores()))):
            return Denial("no_permission_there", place=barred[0])
        held = plans_of(reader, lines)
        for line in lines:
            now = held.get(line.key)
            if now is None or now.plan.as_of(now.today) != line.old.as_of(now.today):
                return Moved()
            if line.wish and line.wish.until and line.wish.until < now.today:
                return Refusal("already_over", until=line.wish.until)
            if line.wish and line.old.on(line.wish.first_day(now.today)) != line.old.on(
                line.wish.first_day(line.today)
            ):
                return Moved()
        if all(line.old.as_of(held[line.key].today) == line.new.as_of(held[line.key].today) for line in lines):
            return Refusal("run_its_course")
        reasons = reasons_to_approve(reader, list(lines), held, restoring=self.restoring)
        places = {line.store_id: "" for line in lines} | {store_id: "" for store_id, _ in self.not_sold}
        places = {store_id: reader.store_name(store_id) for store_id in places}
        rows = [_row(line, held[line.key].today) | {"reason": reasons.get(line.key)} for line in lines]
        waiting = [row for row in rows if row["reason"]]
        approval = Say("reasons", rows=waiting, most=_REASONS_SHOWN, lines=len(rows), places=places)
        return Proposal(
            "proposal",
            approval if waiting else None,
            also_in=elsewhere,
            rows=rows,
            places=places,
            unchanged=list(dict.fromkeys(line.name for line in self.lines if not line.changes)),
            several=len({line.store_id for line in self.lines}) > 1,
            change=self,
        )

    def commit(self, writer: Writer) -> Answer:
        lines = self._to_write(writer)
        writer.write(_step(writer, lines))
        data = {"replaced": [{"store_id": line.store_id, "sku": line.sku, "plan": line.old} for line in lines]}
        places = {store_id: writer.store_name(store_id) for store_id in dict.fromkeys(line.store_id for line in lines)}
        rows = [
            _row(line, max(line.today, writer.today) if line.store_id == writer.store.id else line.today)
            for line in lines
        ]
        return Answer("done", data, rows=rows, places=places, here=writer.store.id)

    def inverse(self, reader: Reader, made: Made) -> Change | Refusal:
        lines = [line for line in self.lines if line.changes]
        if not lines:
            return Refusal("no_inverse")
        held = plans_of(reader, lines)
        back = [
            line.towards(line.old, held[line.key], drop_row=line.makes_row, makes_row=line.drop_row) for line in lines
        ]
        back = [line for line in back if line.changes]
        return Repricing(lines=back, restoring=True) if back else Refusal("run_its_course")

    def difference(self, reader: Reader, earlier: Self, made: Made) -> list[Change] | Refusal | None:
        """What was meant is worked out again from the plans that the first change replaced."""
        first = {(e["store_id"], e["sku"]): PricePlan.model_validate(e["plan"]) for e in made.data.get("replaced", ())}
        before, meant = ({line.key: line for line in change.lines} for change in (earlier, self))
        if not first:
            return None
        held, places, lines = plans_of(reader, [*earlier.lines, *self.lines]), places_of(reader.store.currency), []
        for key, line in (before | meant).items():
            now, base = held[key], first.get(key) or before.get(key, line).old
            base = base.model_copy(update={"chain": now.plan.chain})
            was = before.get(key)
            left = was.wish.applied_to(base, was.today, places) if was and was.wish else now.plan
            if left.as_of(now.today) != now.plan.as_of(now.today):
                return Refusal("changed_since_then", name=line.name)
            wish = line.wish if key in meant else None
            if wish and (wish.price(base, now.today, places) or 0) <= 0:
                return Refusal("no_price_left", name=line.name)
            new = wish.applied_to(base, now.today, places) if wish else base.as_of(now.today)
            lines.append(line.model_copy(update={"old": now.plan, "new": new, "today": now.today, "wish": None}))
        lines = [line for line in lines if line.changes]
        if len(lines) > 1 and not reader.read(product_has_plans()):
            return None
        return [Repricing(lines=lines)] if lines else []

    def _to_write(self, reader: Reader) -> list[PriceLine]:
        if self.lines:
            return [line for line in self.lines if line.changes]
        (held,) = reader.read(product_get_plans([reader.store.id], [self.sku]))
        if held.plan.pricing(held.today) != self.old or held.plan.on(held.today) != self.was:
            return []
        wish = Wish.model_validate({"to": {"way": "set", "figure": self.price}, "until": self.until})
        new = wish.applied_to(held.plan, held.today, places_of(held.currency))
        key = {"store_id": held.store_id, "sku": self.sku, "name": self.name}
        return [PriceLine.model_validate(key | {"old": held.plan, "new": new, "today": held.today, "wish": wish})]


def _step(writer: Writer, lines: list[PriceLine]) -> Step[Receipt]:
    """What `Shelf.set_pricing` can say goes that way, since a host may have only that, or have overridden it."""
    line = lines[0]
    if len(lines) == 1 and line.store_id == writer.store.id:
        old, new = line.old.as_of(writer.today), line.new.as_of(writer.today)
        own = old.own if old.regular_on(writer.today) == new.regular_on(writer.today) else new.regular_on(writer.today)
        is_plain = new.own == own and not line.drop_row and all(each.starts == BEGUN for each in old.dated + new.dated)
        if is_plain or not writer.read(product_has_plans()):
            # The backend compares its own record, in which an offer that has ended may linger.
            (held,) = plans_of(writer, lines).values()
            seen = held.plan if held.plan.as_of(writer.today) == old else old
            return product_set_pricing(line.sku, seen.pricing(writer.today), new.pricing(writer.today))
    changes = [Replan(**{name: getattr(line, name) for name in Replan.model_fields}) for line in lines]
    return product_set_plans(sorted({line.store_id for line in lines}), changes)


def plans_of(reader: Reader, lines: list[PriceLine]) -> dict[Key, StorePrice]:
    store_ids, skus = sorted({line.store_id for line in lines}), sorted({line.sku for line in lines})
    wanted = {line.key for line in lines}
    found = reader.read(product_get_plans(store_ids, skus))
    return {key: each for each in found if (key := (each.store_id, each.sku)) in wanted}


def _row(line: PriceLine, today: date) -> dict[str, Any]:
    """A line as it is shown: what was asked for and what that replaces, or else each run of days that differs."""
    row: dict[str, Any] = {"name": line.name, "store_id": line.store_id, "today": today, "wish": line.wish}
    if line.wish is None:
        return row | {"stretches": stretches(line.old, line.new, today), "price": line.new.on(today)}
    starts, until = line.wish.first_day(today), line.wish.until
    return row | {
        "starts": starts,
        "was": line.old.on(starts),
        "regular": line.old.regular_on(starts),
        "price": line.new.on(starts),
        "then": line.new.on(date.fromordinal(until.toordinal() + 1)) if until else None,
        "replaces": replaced(line.old, line.new, line.wish, today),
    }
