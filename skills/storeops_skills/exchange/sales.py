"""What a sales line adds to its day besides a quantity and an amount: its cost, and its returns."""

from collections.abc import Container
from decimal import Decimal

from storeops_skills.exchange.cells import bounded
from storeops_skills.exchange.staging import Values

RETURNED = {"returned_quantity": "quantity", "returned_amount": "amount"}
_NOTHING = Decimal(0)


def complete_sale(line: Values, columns: Container[str]) -> None:
    """`columns` are those of the file."""
    quantity = line["quantity"]
    if quantity is None:
        return
    for total, each in (("amount", "unit_price"), ("cost", "unit_cost")):
        if line.get(total) is None and line.get(each) is not None:
            # A return is negative once, even where both of its figures are.
            line[total] = bounded(quantity * (abs(line[each]) if quantity < 0 else line[each]))
    if (cost := line.setdefault("cost", None)) and quantity < 0 < cost:
        line["cost"] = -cost
    # A file with a column for returns has netted them already, and what it leaves blank is unknown.
    is_netted = "returned_quantity" in columns or "returned_amount" in columns
    for returned, net in RETURNED.items():
        if is_netted:
            given = line.get(returned)
            line[returned] = given and abs(given)
        else:
            figure = line.get(net)
            line[returned] = -figure if figure is not None and figure < 0 else _NOTHING
