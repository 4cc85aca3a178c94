"""How finely a currency is counted."""

from decimal import ROUND_HALF_UP, Decimal
from functools import cache


@cache
def places_of(currency: str) -> int:
    """Its ISO 4217 decimals, or two if it has none or is not known."""
    from iso4217 import Currency

    exponent = next((each.exponent for each in Currency if each.value == currency.upper()), None)
    return 2 if exponent is None else int(exponent)


def rounded(amount: Decimal, places: int) -> Decimal:
    return amount.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
