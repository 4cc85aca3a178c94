"""A spreadsheet's value as its cell shows it: 0.15 under the format 0% is 15%."""

import re
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|General|[#0?][#0?,]*(?:\.[#0?]*)?|\.[#0?]+|.', re.IGNORECASE)
_DIGITS = re.compile(r"([#0?,]*)(?:\.([#0?]*))?")
_CONDITION = re.compile(r"\[[<>=]")


def shown(value: object, number_format: str) -> str:
    """Dates are written year first, which has one reading."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(Decimal(f"{value:.15g}"), number_format)
    if isinstance(value, datetime):
        return f"{value.date()} {shown(value.time(), '')}".removesuffix(" 00:00")
    if isinstance(value, time):
        return value.isoformat("seconds" if value.second else "minutes")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}".removesuffix(":00")
    return "" if value is None else str(value)


def _number(value: Decimal, number_format: str) -> str:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    own_sign = value < 0 and len(sections) > 1
    tokens = sections[1 if own_sign else 0]
    places = [token for token in tokens if token.lower() == "general" or (token != "," and _DIGITS.fullmatch(token))]
    if len(places) != 1 or _CONDITION.search(number_format):
        return f"{value:f}"  # Such as a fraction or an exponent, which the value itself says as well.
    size = abs(value) * 100 ** tokens.count("%")
    text = "".join(_digits(size, token) if token == places[0] else _literal(token) for token in tokens).strip()
    # Where only its colour marks a loss, a quotation needs the sign.
    return f"-{text}" if value < 0 and not (own_sign and ("-" in text or "(" in text)) else text


def _digits(size: Decimal, pattern: str) -> str:
    if not (parts := _DIGITS.fullmatch(pattern)):
        return f"{size.normalize():f}"
    whole, fraction = parts.groups("")
    size /= 1000 ** (len(whole) - len(whole.rstrip(",")))
    with localcontext(rounding=ROUND_HALF_UP):
        before, _, after = f"{size:{',' if ',' in whole.rstrip(',') else ''}.{len(fraction)}f}".partition(".")
    after = after.rstrip("0").ljust(fraction.count("0"), "0")
    return before.zfill(whole.count("0")) + (f".{after}" if after else "")


def _literal(token: str) -> str:
    if token.startswith("[$"):  # [$€-407] is a currency and its locale.
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*":  # A colour, or padding.
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')
