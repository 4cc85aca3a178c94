"""A sales line as what it adds to its day: a net quantity and amount, its cost, and its returns."""

from decimal import Decimal
from functools import lru_cache

from storeops_skills.exchange import words
from storeops_skills.exchange.cells import bounded
from storeops_skills.exchange.headers import Header
from storeops_skills.exchange.report import Remark
from storeops_skills.exchange.staging import Values

RETURNED = {"returned_quantity": "quantity", "returned_amount": "amount"}
_NOTHING = Decimal(0)
_is_among = lru_cache(maxsize=1000)(words.is_among)


class SalesLines:
    def __init__(self, header: Header, remark: Remark) -> None:
        self._remark = remark
        headed = {column: header.cells[place] for column, place in header.places.items()}
        self._has_returns = bool(RETURNED.keys() & headed.keys())
        self._gross = {net for net in RETURNED.values() if words.is_among(headed.get(net, ""), "before_returns")}
        self._has_discounts = words.is_among(headed.get("amount", ""), "before_discounts")

    def complete(self, row: int, line: Values) -> bool:
        """False for a line that was voided."""
        kind = line.get("line_kind") or ""
        if kind and _is_among(kind, "void"):
            self._remark(row, "skipped lines that were voided")
            return False
        if (quantity := line["quantity"]) is None:
            return True
        for total, each in (("amount", "unit_price"), ("cost", "unit_cost")):
            if line.get(total) is None and line.get(each) is not None:
                # A return is negative once, even where both of its figures are.
                line[total] = bounded(quantity * (abs(line[each]) if quantity < 0 else line[each]))
        if (amount := line.get("amount")) is None:
            return True
        if self._has_discounts and (discount := line.get("discount_amount")):
            self._remark(row, "discounts were taken off gross sales")
            line["amount"] = amount = amount - abs(discount).copy_sign(amount)
        # A day's net totals, which come with its returns, may rightly differ in sign.
        differ = not self._has_returns and (quantity > 0 > amount or amount > 0 > quantity)
        if differ or (kind and _is_among(kind, "refund") and max(quantity, amount) > 0):
            self._remark(row, "read as returns, with a negative quantity and amount")
            line["quantity"], line["amount"] = -abs(quantity), -abs(amount)
        if (cost := line.setdefault("cost", None)) and line["quantity"] < 0 < cost:
            line["cost"] = -cost
        for returned, net in RETURNED.items():
            if self._has_returns:
                self._take_off(row, line, returned, net)
            else:
                line[returned] = -line[net] if line[net] < 0 else _NOTHING
        return True

    def _take_off(self, row: int, line: Values, returned: str, net: str) -> None:
        """Beside a net figure, returns that are left blank are unknown. Beside a gross one there were none."""
        given = line.get(returned)
        if net in self._gross and returned in line:
            given = given or _NOTHING
            if given:
                self._remark(row, "returns were taken off gross sales")
                if net == "quantity" and line.get("unit_cost") is not None:
                    line["cost"] = bounded((line[net] - abs(given)) * line["unit_cost"])
                line[net] -= abs(given)
        line[returned] = given and abs(given)
