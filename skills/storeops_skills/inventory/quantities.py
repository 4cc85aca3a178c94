"""From typed lines to quantities in each product's base unit, and from moves to what is shown."""

from collections.abc import Sequence
from decimal import Decimal

from storeops import Frozen, Question, Reader, Refusal
from storeops_skills.inventory.tools import inventory_get_stock
from storeops_skills.language.amounts import Part
from storeops_skills.language.slots import Line
from storeops_skills.language.units import base_units_in, is_divisible, singular
from storeops_skills.products.tools import products_by_sku
from storeops_skills.records import Product, Stock

_FINEST = Decimal("0.001")


class Quantity(Frozen):
    sku: str
    name: str
    unit: str
    amount: Decimal
    """In the base unit."""
    as_typed: list[Part] = []
    """Kept where packs were converted, so that the confirmation shows both."""


def in_base_units(reader: Reader, lines: Sequence[Line], *, zero_allowed: bool = False) -> list[Quantity] | Question:
    products = products_by_sku(reader, [line.product.id for line in lines])
    if len(products) < len(lines):
        return Question("product_twice", "lines")
    quantities = []
    for line in lines:
        quantity = _converted(
            products[line.product.id],
            line.quantity.parts if line.quantity else [],
            reader.settings.max_quantity,
            zero_allowed,
        )
        if isinstance(quantity, Question):
            return quantity
        quantities.append(quantity)
    reader.settle(lines=[{"product": quantity.sku, "quantity": quantity.amount} for quantity in quantities])
    return quantities


def _converted(product: Product, parts: list[Part], most: int, zero_allowed: bool) -> Quantity | Question:
    total, has_packs = Decimal(0), False
    parts = [_in_likelier_unit(product, part) for part in parts]
    for part in parts:
        size = base_units_in(product, part.unit)
        if size is None:
            return Question("unknown_pack", "lines", product=product, pack=singular(part.unit))
        total, has_packs = total + part.amount * size, has_packs or size != 1
    if total > most or total < 0 or (total < _FINEST and not zero_allowed):
        return Question("quantity_out_of_range", "lines", product=product, most=most)
    if total % 1 and not is_divisible(product):
        return Question("fraction", "lines", product=product, amount=total)
    amount = Decimal(f"{total.quantize(_FINEST).normalize():f}")
    return Quantity(
        sku=product.sku, name=product.name, unit=product.unit, amount=amount, as_typed=parts if has_packs else []
    )


def _in_likelier_unit(product: Product, part: Part) -> Part:
    """After "2 cases" of 24, "make it 3" is 3 cases and "make it 30" is 30 bottles: whichever is the smaller step."""
    earlier = part.corrects
    size = base_units_in(product, earlier.unit) if earlier else None
    is_packs = earlier and size and part.amount**2 < earlier.amount**2 * size
    unit = earlier.unit if earlier and is_packs else part.unit
    return Part(amount=part.amount, unit=singular(unit) if part.amount == 1 else unit)


def stock_of(reader: Reader, quantities: Sequence[Quantity]) -> list[Stock]:
    return reader.read(inventory_get_stock([reader.store.id], [quantity.sku for quantity in quantities]))


def overdraft(quantities: Sequence[Quantity], taken: Sequence[Decimal], stock: Sequence[Stock]) -> Refusal | None:
    for quantity, amount, held in zip(quantities, taken, stock, strict=True):
        if amount > 0 and amount > held.on_hand:
            return Refusal("not_enough", line=quantity, wanted=amount, on_hand=held.on_hand)
    return None
