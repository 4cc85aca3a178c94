"""From typed lines to quantities in each product's base unit."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from storeops import Answer, Frozen, ProposedLine, ProposedLines, Question, Reader, Refusal, Say
from storeops_skills.inventory.tools import inventory_get_stock
from storeops_skills.language.amounts import Part
from storeops_skills.language.slots import Chosen, Line
from storeops_skills.language.units import base_units_in, is_divisible, singular
from storeops_skills.products.tools import product_get, products_by_sku
from storeops_skills.records import Product, Stock
from storeops_skills.sets import expand, product_expand_set

READS = (product_get, product_expand_set, inventory_get_stock)
"""The tools that any skill with lines needs."""
_FINEST = Decimal("0.001")


class Quantity(Frozen):
    sku: str
    name: str
    unit: str
    amount: Decimal
    """In the base unit."""
    as_typed: list[Part] = []
    """Kept where packs were converted, so that the confirmation shows both."""


class Asked(NamedTuple):
    """One product of a line."""

    quantity: Quantity
    product: Product
    sense: str
    line: Line


def measured(
    reader: Reader,
    lines: Sequence[Line] | None,
    excluded: Sequence[Chosen] | None = None,
    *,
    zero_allowed: Sequence[str] = (),
    listed: bool = False,
) -> list[Asked] | Say:
    """The lines that have a quantity, a set's being for each of its products. `zero_allowed` lists senses."""
    left_out = set(expand(reader, excluded)) if excluded else set()
    wanted = [
        (sku, line, line.quantity)
        for line in lines or ()
        if line.quantity
        for sku in expand(reader, [line.product], listed=listed)
        if sku not in left_out
    ]
    if refusal := too_many(reader, {sku for sku, _, _ in wanted}):
        return refusal
    products, asked = products_by_sku(reader, [sku for sku, _, _ in wanted]), []
    for sku, line, typed in wanted:
        quantity = _converted(products[sku], typed.parts, reader.settings.max_quantity, typed.sense in zero_allowed)
        if isinstance(quantity, Question):
            return quantity
        asked.append(Asked(quantity, products[sku], typed.sense, line))
    return asked


def unmeasured(lines: Sequence[Line] | None) -> list[Chosen]:
    """The products and sets that were named with no quantity."""
    return [line.product for line in lines or () if line.quantity is None]


def ask_how_many(reader: Reader, chosen: Sequence[Chosen]) -> Question:
    name = chosen[0].id if chosen else None
    if name and chosen[0].kind == "product":
        name = products_by_sku(reader, [name])[name].name
    return Question("ask_lines", "lines", product=name, kind="quantity" if name else "product")


def all_measured(
    reader: Reader, lines: Sequence[Line], excluded: Sequence[Chosen] | None, *, zero_allowed: Sequence[str] = ()
) -> list[Quantity] | Say:
    """One quantity for each product, for a skill whose lines all need one."""
    if bare := unmeasured(lines):
        return ask_how_many(reader, bare)
    asked = measured(reader, lines, excluded, zero_allowed=zero_allowed)
    if isinstance(asked, Say):
        return asked
    quantities = added_up(each.quantity for each in asked)
    settle_lines(reader, quantities)
    return quantities or Answer("no_products")


def added_up(quantities: Iterable[Quantity]) -> list[Quantity]:
    """A product that comes on several lines, as when it is scanned again, has their sum."""
    totals: dict[str, Quantity] = {}
    for new in quantities:
        if old := totals.get(new.sku):
            parts = [part for q in (old, new) for part in q.as_typed or [Part(amount=q.amount, unit=q.unit)]]
            typed = _by_unit(parts) if old.as_typed or new.as_typed else []
            totals[new.sku] = old.model_copy(update={"amount": old.amount + new.amount, "as_typed": typed})
        else:
            totals[new.sku] = new
    return list(totals.values())


def quantity_of(product: Product | Quantity, amount: Decimal) -> Quantity:
    return Quantity(sku=product.sku, name=product.name, unit=product.unit, amount=amount)


def in_cases(product: Product, amount: Decimal) -> Quantity:
    """An amount that nobody typed, with its cases where it comes to whole ones."""
    pack, size = max(product.packs.items(), key=lambda pack: pack[1], default=("", Decimal(1)))
    cases = [Part(amount=amount // size, unit=pack)] if size > 1 and not amount % size else []
    return quantity_of(product, amount).model_copy(update={"as_typed": cases})


def settle_lines(reader: Reader, quantities: Iterable[Quantity]) -> None:
    reader.settle(lines=[{"product": quantity.sku, "quantity": quantity.amount} for quantity in quantities])


def proposed_lines(quantities: Iterable[Quantity], **others: str | None) -> ProposedLines:
    lines = [ProposedLine(each.name, {"product": each.sku}, each.amount) for each in quantities]
    return ProposedLines("lines", lines, "quantity", {"excluded": None, **others})


def mention_all(reader: Reader, named: Iterable[Quantity | Product]) -> None:
    reader.mention("product", {each.sku: each.name for each in named})


def too_many(reader: Reader, skus: Iterable[str]) -> Refusal | None:
    count, most = len(set(skus)), reader.settings.max_lines
    return Refusal("too_many_products", count=count, most=most) if count > most else None


def stock_of(reader: Reader, quantities: Sequence[Quantity]) -> list[Stock]:
    skus = [quantity.sku for quantity in quantities]
    return reader.read(inventory_get_stock([reader.store.id], skus)) if skus else []


def overdraft(quantities: Sequence[Quantity], taken: Sequence[Decimal], stock: Sequence[Stock]) -> Refusal | None:
    for quantity, amount, held in zip(quantities, taken, stock, strict=True):
        if amount > 0 and amount > held.on_hand:
            return Refusal("not_enough", line=quantity, wanted=amount, on_hand=held.on_hand)
    return None


def _by_unit(parts: Iterable[Part]) -> list[Part]:
    totals: dict[str, Decimal] = {}
    for part in parts:
        totals[singular(part.unit)] = totals.get(singular(part.unit), Decimal(0)) + part.amount
    return [Part(amount=amount, unit=unit) for unit, amount in totals.items()]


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
