"""Every way that a number or a date can be read, by convention. With no reading it is not one."""

import re
import unicodedata
from contextlib import suppress
from datetime import datetime, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import get_args

from dateutil import parser

from storeops_skills.exchange.report import DateOrder, DecimalMark

DATE_ORDERS: tuple[str, ...] = get_args(DateOrder)
DECIMAL_MARKS: tuple[str, ...] = get_args(DecimalMark)

_CURRENCY = re.compile(
    r"(?:US|HK|NT|AU?|CA?|NZ|S)?\$|[¥€£₹₩₱฿元块円원]|RMB|CNY|USD|EUR|GBP|HKD|JPY|CHF|KRW|INR|AUD|CAD|KW?D|BHD|JOD|OMR|TND",
    re.IGNORECASE,
)
_SIGNED = re.compile(r"\+?(?P<plus>[^-+(].*(?<!-)|\d)|- ?(?P<a>.+)|(?P<b>.+)-|\((?P<c>.+)\)")
_DIGITS = {
    # Groups of two are the Indian 1,23,456.
    name: re.compile(
        rf"(?=.*\d)(\d*|[1-9]\d{{0,2}}(?:(?:[{group} '’]\d{{3}})+|(?:,\d\d)+,\d{{3}}))"
        rf"(?:[{mark}](\d*))?([eE][-+]?\d{{1,2}})?",
        re.ASCII,
    )
    for name, mark, group in (("point", ".", ","), ("comma", ",", "."))
}
_NUMERIC_DATE = re.compile(r"(\d{1,4}) ?[-/.年] ?(\d{1,2}) ?[-/.月] ?(\d{4}|\d{1,2})(?!\d)[日号.]?[T, ]*(.*)")
_SERIAL = re.compile(r"[3-6]\d{4}(\.\d+)?")
_SERIAL_EPOCH = datetime(1899, 12, 30)


@lru_cache(maxsize=20_000)
def number_readings(text: str) -> dict[str, Decimal]:
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-")
    signed = _SIGNED.fullmatch(_CURRENCY.sub("", text).strip())
    if not signed:
        return {}
    digits = next(group for group in signed.groups() if group).strip()
    readings = {}
    for mark, pattern in _DIGITS.items():
        if parts := pattern.fullmatch(digits):
            whole, fraction, exponent = parts.groups("")
            if whole or fraction:
                size = Decimal(f"0{''.join(filter(str.isdigit, whole))}.{fraction}{exponent}")
                readings[mark] = size if signed["plus"] else -size
    return readings


@lru_cache(maxsize=20_000)
def date_readings(text: str) -> dict[str, datetime]:
    text = unicodedata.normalize("NFKC", text)
    with suppress(ValueError):
        return dict.fromkeys(DATE_ORDERS, datetime.fromisoformat(text))
    if _SERIAL.fullmatch(text):
        seconds = round(float(text) * 86_400)
        return dict.fromkeys(DATE_ORDERS, _SERIAL_EPOCH + timedelta(seconds=seconds))
    numeric = _NUMERIC_DATE.fullmatch(text)
    if not numeric:
        return _in_words(text)
    *numbers, time = numeric.groups()
    year_first = len(numbers[0]) == 4 or "年" in text
    time = re.sub(r"(上午|下午) ?(.*)", lambda found: found[2] + (" AM" if found[1] == "上午" else " PM"), time)
    readings = {}
    for order in DATE_ORDERS:
        part = dict(zip("ymd" if year_first else order, numbers, strict=True))
        if len(part["y"]) in (2, 4):
            with suppress(ValueError, OverflowError):
                year = int(part["y"]) + (2000 if len(part["y"]) == 2 else 0)
                day = datetime(year, int(part["m"]), int(part["d"]))
                moment = _parse(time, day) if time else day
                if moment.date() == day.date():
                    readings[order] = moment
    return readings


def _in_words(text: str) -> dict[str, datetime]:
    """18 Mar 2026 and the like. Two defaults show up a missing part, which dateutil fills in silently."""
    if re.search("[A-Za-z]{3}", text):
        with suppress(ValueError, OverflowError):
            moment = _parse(text, datetime(2000, 1, 1))
            if moment == _parse(text, datetime(2004, 3, 3)):
                return dict.fromkeys(DATE_ORDERS, moment)
    return {}


def _parse(text: str, default: datetime) -> datetime:
    # dateutil reads GMT+8 as POSIX does, eight hours west; people mean east.
    return parser.parse(re.sub(r"(?:GMT|UTC)(?=[-+])", "", text), default=default, tzinfos=_offset)


def _offset(name: str | None, seconds: int | None) -> int | None:
    if name and seconds is None:
        raise ValueError(f"{name} may be one of several time zones")
    return seconds
