"""How finely a currency is counted."""

from decimal import ROUND_HALF_UP, Decimal

from storeops import Say, places_of

__all__ = ["places_of", "rounded"]


def rounded(amount: Decimal, places: int) -> Decimal:
    return amount.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


def in_currency(amount: Decimal, currency: str) -> Decimal:
    return rounded(amount, places_of(currency))


def points_of(share: Decimal) -> str:
    """In hundredths, always with one decimal."""
    return f"{rounded(share * 100, 1) + 0:f}"


def as_share(share: Decimal) -> Say:
    return Say("as_share", points=points_of(share))
