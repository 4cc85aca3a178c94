"""Changing what is expected from suppliers, by the rules in `storeops_tryton.purchases`."""

from datetime import date
from decimal import Decimal
from typing import Literal

from storeops_skills.records import PurchaseLine
from storeops_tryton.connection import Refused
from storeops_tryton.models import Row, Tryton
from storeops_tryton.orders import on_no_order, on_orders
from storeops_tryton.purchases import Purchased, total
from storeops_tryton.steps.base import Item, Save, Step
from storeops_tryton.warehouses import Warehouse
from storeops_tryton.wire import money, quantity

_MOVE = "stock.move"


def bought(tryton: Tryton, warehouse: Warehouse, line: PurchaseLine, *, with_moves: bool = False) -> Purchased:
    for each in on_orders(tryton, warehouse, [line.purchase_id]):
        if isinstance(each, Purchased) and (each.line.purchase_id, each.line.sku) == (line.purchase_id, line.sku):
            if with_moves and not each.moves("draft"):
                tryton.change("purchase.purchase", "process", [each.purchase["id"]])
                return bought(tryton, warehouse, line)
            return each
    raise Refused(f"{line.sku} is no longer on {line.purchase_id}")


def of_base_units(purchased: Purchased, amount: Decimal) -> Row:
    """A move's figures for part of a line, which may have been ordered by the case."""
    row = purchased.rows[0]
    base = row["product."]["default_uom."]
    if row["unit."]["id"] == base["id"]:
        return {"unit": base["id"], "quantity": amount, "unit_price": money(row["unit_price"])}
    price = round(row["unit_price"] * base["factor"] / row["unit."]["factor"], 4)
    return {"unit": base["id"], "quantity": amount, "unit_price": money(price)}


class Expect(Step):
    """Bring a purchase line's moves to what `new` says."""

    step: Literal["expect"] = "expect"
    warehouse: Warehouse
    old: PurchaseLine | None
    new: PurchaseLine

    def finish(self, tryton: Tryton, save: Save) -> None:
        new, found = self.new, bought(tryton, self.warehouse, self.new, with_moves=True)
        if found.line.received != new.received:
            raise Refused(f"{new.sku} on {new.purchase_id} has changed meanwhile")
        if found.line == new:
            return
        if found.line.model_copy(update={"due": new.due}) != new:
            # First, because Tryton makes a new move for whatever no other accounts for.
            self._drop(tryton, found)
            found = bought(tryton, self.warehouse, new)
        drafts = [move["id"] for move in found.moves("draft")]
        if new.outstanding:
            values = of_base_units(found, new.outstanding) | {"planned_date": new.due}
            if drafts:
                tryton.change(_MOVE, "write", [drafts.pop(0)], values)
            else:
                self._add_move(tryton, found, new.outstanding, new.due)
        if drafts:
            tryton.change(_MOVE, "delete", drafts)
        tryton.change("purchase.purchase", "process", [found.purchase["id"]])
        if found.rows[0]["unit."]["id"] != found.rows[0]["product."]["default_uom."]["id"]:
            self._strike_rounding(tryton, bought(tryton, self.warehouse, new))

    def discard(self, tryton: Tryton) -> bool:
        return self.old is None or bought(tryton, self.warehouse, self.old).line == self.old

    def _drop(self, tryton: Tryton, found: Purchased) -> None:
        """Cancel what will not come, and tell the purchase to ignore it."""
        new, row = self.new, found.rows[0]
        closed = max(new.quantity - new.received - new.outstanding, Decimal(0))
        struck = max(found.ordered - new.received - new.outstanding - closed, Decimal(0))
        kept: list[int] = []
        replaced: list[int] = []
        for amount, day in ((closed, new.due or new.ordered), (struck, None)):
            moves = [move for move in found.moves("cancelled") if bool(move["planned_date"]) == bool(day)]
            (kept if total(moves) == amount else replaced).extend(move["id"] for move in moves)
            if amount and total(moves) != amount:
                kept.append(self._add_move(tryton, found, amount, day))
                tryton.change(_MOVE, "cancel", kept[-1:])
        ignored = [("remove", replaced), ("add", [id_ for id_ in kept if id_ not in row["moves_ignored"]])]
        values = {"moves_ignored": ignored, "moves_recreated": [("add", replaced)]}
        tryton.change("purchase.line", "write", [row["id"]], values)

    def _strike_rounding(self, tryton: Tryton, found: Purchased) -> None:
        """Tryton rounds each move to whole cases, and makes another for what then seems to be missing."""
        if surplus := [move["id"] for move in found.moves("draft")][1 if self.new.outstanding else 0 :]:
            tryton.change(_MOVE, "write", surplus, {"planned_date": None})
            tryton.change(_MOVE, "cancel", surplus)
            tryton.change("purchase.line", "write", [found.rows[0]["id"]], {"moves_ignored": [("add", surplus)]})

    def _add_move(self, tryton: Tryton, found: Purchased, amount: Decimal, day: date | None) -> int:
        line = tryton.get("purchase.line", found.rows[0]["id"], "product", "from_location", "to_location", "currency")
        own = {"origin": f"purchase.line,{line.pop('id')}", "planned_date": day, "company": tryton.user.company}
        return tryton.create(_MOVE, line | own | of_base_units(found, amount))


class ExpectOnNoOrder(Step):
    """Bring a product's draft moves from suppliers that are on no purchase from `was` to the item's quantity."""

    step: Literal["expect_on_no_order"] = "expect_on_no_order"
    warehouse: Warehouse
    sku: str
    item: Item
    was: Decimal

    def finish(self, tryton: Tryton, save: Save) -> None:
        moves = self._moves(tryton)
        if total(moves) == self.item.quantity:
            return
        if total(moves) != self.was:
            raise Refused(f"what is on the way of {self.sku} has changed meanwhile")
        if self.item.quantity > self.was:
            suppliers = tryton.ask("party.party", "default_get", ["supplier_location"])["supplier_location"]
            more = self.item.model_copy(update={"quantity": self.item.quantity - self.was})
            tryton.create(_MOVE, unordered_move(tryton, more, suppliers, self.warehouse))
            return
        fewer, edits, emptied = self.was - self.item.quantity, [], []
        for move in moves:
            if taken := min(held := quantity(move["internal_quantity"]), fewer):
                edits += [[move["id"]], {"unit": self.item.unit, "quantity": held - taken}]
                emptied += [move["id"]] if taken == held else []
                fewer -= taken
        tryton.change(_MOVE, "write", *edits)
        tryton.change(_MOVE, "delete", emptied)

    def discard(self, tryton: Tryton) -> bool:
        return total(self._moves(tryton)) == self.was

    def _moves(self, tryton: Tryton) -> list[Row]:
        return on_no_order(tryton, self.warehouse, [self.sku]).get(self.sku, [])


def unordered_move(tryton: Tryton, item: Item, source: int, warehouse: Warehouse, *, is_free: bool = False) -> Row:
    """From a supplier, at the product's cost."""
    cost = None if is_free else tryton.get("product.product", item.product, "cost_price")["cost_price"]
    return item.model_dump() | {
        "from_location": source,
        "to_location": warehouse.input,
        "company": tryton.user.company,
        "unit_price": money(cost or Decimal(0)),
        "currency": tryton.get("company.company", tryton.user.company, "currency")["currency"],
    }
