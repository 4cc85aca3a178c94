"""The change that books a delivery in."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Self

from storeops import Answer, Frozen, Moved, Proposal, ProposedLines, Reader, Say, Verdict, Writer
from storeops_skills.inventory.booking import StockChange, Write
from storeops_skills.inventory.ledger import inventory_costs_over, purchase_get_lines
from storeops_skills.inventory.quantities import Quantity, proposed_lines, stock_of
from storeops_skills.inventory.writes import inventory_book_in
from storeops_skills.purchases.deliveries import Delivered, Lot, Told, given_back
from storeops_skills.purchases.finding import by_order, senders
from storeops_skills.records import PurchaseFilter, PurchaseLine, Stock


class Source(Frozen):
    """Whose delivery it is, as far as that is known."""

    purchase_id: str | None = None
    supplier: str | None = None
    from_store: str | None = None

    def has(self, line: PurchaseLine) -> bool:
        if self.purchase_id is not None:
            return line.purchase_id == self.purchase_id
        return self.supplier in (None, line.supplier) and self.from_store in (None, line.from_store)


def delivered(
    reader: Reader, told: Sequence[Told], stock: Sequence[Stock], source: Source, closes: bool
) -> tuple[list[Delivered], bool]:
    """Each product against what is open now, and whether the backend keeps orders at all."""
    stored = reader.read(purchase_get_lines(PurchaseFilter(skus=tuple(each.sku for each in told))))
    unnumbered = [PurchaseLine(sku=held.sku, quantity=held.in_transit) for held in stock if held.in_transit > 0]
    lines: dict[str, list[PurchaseLine]] = {each.sku: [] for each in told}
    for line in unnumbered if stored is None else stored:
        lines[line.sku].append(line)
    deliveries = []
    for each, held in zip(told, stock, strict=True):
        # What is on no order may be from anyone.
        awaited = list(filter(source.has, lines[each.sku])) or [
            line for line in lines[each.sku] if not line.purchase_id
        ]
        deliveries.append(Delivered(told=each, awaited=awaited, in_transit=held.in_transit, closes=closes))
    return deliveries, stored is not None


class Arrival(StockChange):
    lines: list[Quantity]
    """What is booked in, free goods aside."""
    from_transit: list[Decimal]
    """The part of each line that was expected. The rest needs approval."""
    deliveries: list[Delivered] = []
    source: Source = Source()
    store_id: str = ""
    is_whole: bool = False

    def writes(self) -> list[Write]:
        tool, deliveries = inventory_book_in.name, self._deliveries()
        here = Write(tool=tool, entries=[entry for each in deliveries for entry in each.entries()])
        return [here, *given_back(tool, self.store_id, (short for each in deliveries for short in each.dropped))]

    def as_lines(self) -> ProposedLines | None:
        """Not where one figure would lose what was said of damage, gifts or dates."""
        if any(each.told.damaged or each.told.free or each.dates for each in self.deliveries):
            return None
        return proposed_lines(self.lines, whole=None, purchase_id=self.source.purchase_id)

    def check(self, reader: Reader) -> Verdict:
        stock, shown = stock_of(reader, self.lines), self._deliveries()
        now, _ = delivered(reader, [each.told for each in shown], stock, self.source, shown[0].closes)
        if [each.expected for each in now] != self.from_transit:
            return Moved()
        if self.deliveries and [(d.lines, d.entries()) for d in now] != [(d.lines, d.entries()) for d in shown]:
            return Moved()
        orders = [order[0] for order in by_order([line for each in shown for line in each.lines if line.purchase_id])]
        rows = list(zip(self.lines, stock, shown, strict=True))
        return Proposal("proposal", self.approval(reader)[0], rows=rows, orders=orders, places=senders(reader, orders))

    def commit(self, writer: Writer) -> Answer:
        self.book(writer)
        return Answer("done", rows=list(zip(self.lines, self._deliveries(), strict=True)))

    def approval(self, reader: Reader) -> tuple[Say | None, None]:
        pairs = list(zip(self.lines, self._deliveries(), strict=True))
        if unexpected := [line for line, each in pairs if each.good > each.expected]:
            return Say("unexpected", lines=unexpected), None
        free, limit = {line.sku: each.free for line, each in pairs if each.free}, reader.settings.free_approval_cost
        is_large = bool(free) and reader.read(inventory_costs_over(free, limit))
        return (Say("large_gift", limit=limit) if is_large else None), None

    def in_place_of(self, reader: Reader, earlier: Self) -> Self:
        before = {line.sku: (line, each) for line, each in zip(earlier.lines, earlier._deliveries(), strict=True)}
        # Of a whole delivery, the lines that came in full are closed by now, and stand as they were booked.
        meant = dict(before) if self.is_whole else {}
        for line, each in zip(self.lines, self.deliveries, strict=True):
            as_it_was = before[line.sku][1] if line.sku in before else each
            meant[line.sku] = line, as_it_was.model_copy(update={"told": each.told, "closes": each.closes})
        lines, deliveries = zip(*meant.values(), strict=True)
        return self.model_copy(update={"lines": list(lines), "deliveries": list(deliveries)})

    def _deliveries(self) -> list[Delivered]:
        """A change that 0.1.0 left waiting has only its lines, and knows of no order."""
        return self.deliveries or [
            Delivered(
                told=Told(sku=line.sku, came=[Lot(amount=line.amount)]),
                awaited=[PurchaseLine(sku=line.sku, quantity=expected)],
                in_transit=expected,
            )
            for line, expected in zip(self.lines, self.from_transit, strict=True)
        ]
