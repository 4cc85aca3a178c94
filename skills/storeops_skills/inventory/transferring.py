"""Goods from one store to another."""

from datetime import date, timedelta
from typing import Annotated

from storeops import Answer, Denial, Proposal, ProposedLines, Question, Reader, Refusal, Say, Verdict, Writer, skill
from storeops.slots import Choice
from storeops_skills.inventory.booking import BOOKING_READS, StockChange, Write
from storeops_skills.inventory.ledger import inventory_get_other_end
from storeops_skills.inventory.quantities import Quantity, all_measured, overdraft, proposed_lines, stock_of
from storeops_skills.inventory.writes import inventory_add_in_transit, inventory_send_out
from storeops_skills.language.slots import Excluded, Line, Lines, OtherStore
from storeops_skills.records import Entry, LineEdit, PurchaseLine


class Transfer(StockChange):
    lines: list[Quantity]
    to_store: str
    to_name: str
    from_store: str = ""
    from_name: str = ""
    asked_in: str = ""
    """The store of the request. It and `from_store` are blank in a transfer that 0.1.0 left waiting."""
    due: date | None = None

    def writes(self) -> list[Write]:
        sent = [
            Entry(sku=line.sku, on_hand=-line.amount, kind="transfer_out", other_store=self.to_store)
            for line in self.lines
        ]
        arriving = [Entry(sku=line.sku, in_transit=line.amount, edits=self._opening(line)) for line in self.lines]
        return [
            Write(tool=inventory_send_out.name, entries=sent, at=self._elsewhere(self.from_store)),
            Write(tool=inventory_add_in_transit.name, entries=arriving, at=self._elsewhere(self.to_store)),
        ]

    def as_lines(self) -> ProposedLines:
        return proposed_lines(self.lines)

    def check(self, reader: Reader) -> Verdict:
        if self.to_store == (self.from_store or reader.store.id):
            return Refusal("same_store")
        lender = self._elsewhere(self.from_store)
        if lender and self.to_store not in reader.own_stores() and lender not in reader.own_stores():
            return Denial("no_permission_there", place=self.from_name)
        skus = [line.sku for line in self.lines]
        stock = reader.read(inventory_get_other_end(lender, skus)) if lender else stock_of(reader, self.lines)
        why, approvers = self.approval(reader)
        if refusal := overdraft(self.lines, [line.amount for line in self.lines], stock):
            return Refusal("not_enough_there", line=refusal.values["line"], place=self.from_name) if why else refusal
        rows = [(line, None if why else held) for line, held in zip(self.lines, stock, strict=True)]
        lender_name = lender and self.from_name
        return Proposal("proposal", why, approver_store=approvers, rows=rows, place=self.to_name, lender=lender_name)

    def commit(self, writer: Writer) -> Answer:
        ids = list(self.book(writer)[-1].orders.values())
        return Answer("done", {"purchase_ids": ids} if ids else {}, lines=self.lines, place=self.to_name, ids=ids)

    def approval(self, reader: Reader) -> tuple[Say | None, str | None]:
        lender = self._elsewhere(self.from_store)
        if lender is None or lender in reader.own_stores():
            return None, None
        return Say("borrowing", place=self.from_name), lender

    def _elsewhere(self, store_id: str) -> str | None:
        return None if store_id == self.asked_in else store_id

    def _opening(self, line: Quantity) -> list[LineEdit]:
        new = PurchaseLine(sku=line.sku, from_store=self.from_store, due=self.due, quantity=line.amount)
        return [LineEdit(new=new)] if self.from_store else []


@skill(
    "stock.manage",
    tools=[*BOOKING_READS, inventory_send_out, inventory_add_in_transit],
    change=Transfer,
    covers=["inventory_query_stock", "inventory_low_stock"],
)
def inventory_transfer(
    reader: Reader,
    lines: Annotated[list[Line], Lines()],
    to_store: Annotated[str, OtherStore("the store that receives, if not this one")] | None = None,
    from_store: Annotated[str, OtherStore("the store that sends or lends, if not this one")] | None = None,
    excluded: Excluded | None = None,
    fetching: Annotated[bool, Choice("it is to come here from another store", only_if_sure=True)] = False,
) -> Say | Transfer:
    quantities = all_measured(reader, lines, excluded)
    if isinstance(quantities, Say):
        return quantities
    here = reader.store.id
    if to_store is None and from_store in (None, here):
        is_fetched = fetching and from_store is None
        return Question("ask_from_store", "from_store") if is_fetched else Question("ask_to_store", "to_store")
    to_store, from_store = to_store or here, from_store or here
    reader.settle(to_store=to_store)
    return Transfer(
        lines=quantities,
        to_store=to_store,
        to_name=reader.store_name(to_store),
        from_store=from_store,
        from_name=reader.store_name(from_store),
        asked_in=here,
        due=reader.today + timedelta(days=reader.settings.lead_days),
    )
