"""How values and tables look in a reply."""

import re
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from itertools import groupby

_SYMBOLS = {"CNY": "¥", "RMB": "¥", "USD": "$", "GBP": "£", "EUR": "€", "JPY": "¥", "KRW": "₩", "INR": "₹"}
_BREAKS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


class Rendered(str):
    """Text that a template made, which may span lines."""


def number(value: Decimal) -> str:
    return f"{value.normalize() + 0:f}"


@cache
def places_of(currency: str) -> int:
    """A currency's ISO 4217 decimals, or two if the standard gives it none."""
    from iso4217 import Currency

    exponent = next((each.exponent for each in Currency if each.value == currency.upper()), None)
    return 2 if exponent is None else int(exponent)


def money(value: Decimal, currency: str) -> str:
    """The currency's decimals, or more if the amount has more: a price is never shown as other than it is."""
    size = abs(value)
    figure = number(size)
    if len(figure.partition(".")[2]) < (places := places_of(currency)):
        figure = f"{size:.{places}f}"
    symbol = _SYMBOLS.get(currency.upper())
    return "-" * (value < 0) + (symbol + figure if symbol else f"{figure} {currency}".strip())


def percent(share: Decimal) -> str:
    return number((share * 100).quantize(Decimal("0.1"), ROUND_HALF_UP)) + "%"


def inline(value: object) -> str:
    """A value on one line, so that a name can neither forge a line of a proposal nor break a table."""
    return _BREAKS.sub(" ", str(value)).replace("|", "¦")


def align_tables(text: str) -> str:
    """Line up each run of `| cell | cell |` lines, the first being its header, as a Markdown table."""
    if "|" not in text:
        return text
    lines: list[str] = []
    for is_table, run in groupby(text.split("\n"), key=lambda line: line.startswith("|")):
        block = list(run)
        lines += _aligned(block) if is_table else block
    return "\n".join(lines)


def _aligned(lines: list[str]) -> list[str]:
    from wcwidth import wcswidth  # Slow to import, and most replies have no table.

    rows = [[cell.strip() for cell in line.strip()[1:-1].split("|")] for line in lines if not line.startswith("|-")]
    sizes = [[wcswidth(cell) for cell in row] for row in rows]
    widths = [max(column) for column in zip(*sizes, strict=True)]
    header, *body = (
        "| "
        + " | ".join(cell + " " * (width - size) for cell, size, width in zip(row, row_sizes, widths, strict=True))
        + " |"
        for row, row_sizes in zip(rows, sizes, strict=True)
    )
    return [header, "|" + "|".join("-" * (width + 2) for width in widths) + "|", *body]
