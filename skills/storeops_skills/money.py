"""How finely a currency is counted."""

from decimal import ROUND_HALF_UP, Decimal

from storeops import places_of

__all__ = ["places_of", "rounded"]


def rounded(amount: Decimal, places: int) -> Decimal:
    return amount.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


def in_currency(amount: Decimal, currency: str) -> Decimal:
    return rounded(amount, places_of(currency))
