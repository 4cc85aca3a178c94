"""A quantity that is only asked about, in a product's base unit."""

from decimal import Decimal

from storeops import Question, Reader
from storeops_skills.language.amounts import Amount
from storeops_skills.language.units import base_units_in, singular
from storeops_skills.records import Product


def measured(reader: Reader, product: Product, amount: Amount, slot: str) -> Decimal | Question:
    total = Decimal(0)
    for part in amount.parts:
        size = base_units_in(product, part.unit)
        if size is None:
            return Question("unknown_pack", slot, product=product, pack=singular(part.unit))
        total += part.amount * size
    if not 0 < total <= reader.settings.max_quantity:
        return Question("quantity_out_of_range", slot, product=product, most=reader.settings.max_quantity)
    return Decimal(f"{round(total, 6).normalize():f}")
