"""One cell's text as the value that its column holds."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime, time
from decimal import Decimal
from functools import cache, lru_cache, partial
from typing import Any, TypeVar
from zoneinfo import available_timezones

from storeops_skills.exchange import words
from storeops_skills.exchange.formulas import unescape
from storeops_skills.exchange.layouts import Kind
from storeops_skills.exchange.packs import read_packs
from storeops_skills.exchange.report import Ambiguous, BadCell, Options, quoted
from storeops_skills.exchange.sheets import Number
from storeops_skills.exchange.spellings import DATE_ORDERS, DECIMAL_MARKS, date_readings, number_readings
from storeops_skills.sql.portable import LARGEST

Value = TypeVar("Value")

MAX_CELL_CHARACTERS = 20_000
NUMBERS: tuple[Kind, ...] = ("number", "size", "share", "days")
DATES: tuple[Kind, ...] = ("day", "moment")
NO_VALUE = frozenset({"", "-", "--", "—", "–", "/", "n/a", "na", "#n/a", "null", "none", "nan", "\\n", "无"})
"""What stands for a blank among numbers and dates. In a column of text these are text."""

_NOT_FOUND = "#N/A"  # A look-up that found nothing is a blank in any column.
_FORMULA_ERROR = re.compile(r"#(?:DIV/0!|REF!|VALUE!|NAME\?|NUM!|NULL!|SPILL!|CALC!)")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?E\+\d+|\d[.,]\d+E\d+", re.IGNORECASE)
_FORMATTED = re.compile(r"(\d+|\d{1,3}(?:[,.'’\s]\d{3})+)(?:[.,]00?)?")
_FORMATTED_SKU = re.compile(r"\d{4,}\.00?|[1-9]\d{0,2}(?:(?:[,\u00a0\u202f]\d{3})+|(?:\.\d{3}){4})(?:\.00?)?")
_MOST_DAYS = 3650
_CLOCK = re.compile(r"([0-9]{1,2}):([0-5][0-9])(?::00)?(?: ?am)?", re.IGNORECASE)
_BAR = re.compile("[|｜]")


class Cells:
    """Reads one sheet's cells. Where one has two readings, the rest of the sheet may settle which."""

    def __init__(self, options: Options, cells_of: Callable[[tuple[Kind, ...]], Iterable[str]], separator: str) -> None:
        self._options = options
        # Semicolons are the mark of places where 1.234 is over a thousand. A workbook has no separator,
        # and may well hold 1.234 as text because it did not take that for a number.
        self._doubts_points = separator in (";", "")
        self._marks = cache(lambda: _conventions(DECIMAL_MARKS, map(_number_readings, cells_of(NUMBERS))))
        self._orders = cache(lambda: _conventions(DATE_ORDERS, map(date_readings, cells_of(DATES))))
        self.has_times = cache(lambda: any(map(_has_time, cells_of(DATES))))
        """Whether the sheet gives times of day. If not, 00:00 is only how it writes a date."""
        self._readers: dict[Kind, Callable[[str], Any]] = {
            "id": _id,
            "digits": _digits,
            "text": _text,
            "list": _list,
            "packs": read_packs,
            "timezone": _timezone,
            "flag": lambda text: _choice("flag", text) == "true",
            "role": partial(_choice, "role"),
            "order_status": partial(_choice, "order_status"),
            "case_status": partial(_choice, "case_status"),
            "purchase_status": partial(_choice, "purchase_status"),
            "movement_kind": partial(_choice, "movement_kind"),
            "reason": lambda text: words.choices("reason").get(words.plain(text)) or _text(text),
            "days": self._days,
            "day_end": _day_end,
            "number": self._number,
            "size": self._size,
            "share": self._share,
            "day": self._moment,
            "moment": self._moment,
        }

    def reader(self, kind: Kind, blank: Any, longest: int) -> Callable[[str], Any]:
        """Reads one column. It remembers, because a long file repeats its dates, codes and prices."""

        # Typed, because a workbook's number and the same text may differ.
        @lru_cache(maxsize=10_000, typed=True)
        def read(cell: str) -> Any:
            text = unescape(cell)
            if len(text) > longest:
                raise BadCell(f"{quoted(text)} is longer than {longest:,} characters.")
            if _FORMULA_ERROR.fullmatch(text):
                raise BadCell(f"{quoted(text)} is a formula's error. Correct the formula, or clear the cell.")
            if text in ("", _NOT_FOUND) or (kind in NUMBERS + DATES and text.lower() in NO_VALUE):
                return blank
            return self._readers[kind](text)

        return read

    def money_reader(self, kind: Kind, is_whole: bool) -> Callable[[str], Any]:
        """`is_whole` says that the currency has no decimals, so that 1,280 is over a thousand."""
        read = self.reader(kind, None, MAX_CELL_CHARACTERS)

        @lru_cache(maxsize=10_000, typed=True)
        def read_money(cell: str) -> Any:
            if words.is_among(cell, "no_price"):
                return None
            try:
                return read(cell)
            except Ambiguous:
                if not is_whole:
                    raise
                return read(Number(max(_number_readings(unescape(cell)).values(), key=abs)))

        return read_money

    def _number(self, text: str) -> Decimal:
        values = _settle(_number_readings(text), self._options.decimal, self._marks)
        if not values:
            raise BadCell(f"{quoted(text)} is not a number.")
        if len(values) > 1 and ("," in text or self._doubts_points):
            raise Ambiguous(
                f"{quoted(text)} may be {values[0]} or {values[1]}. Say which with --decimal point or --decimal comma."
            )
        return bounded(values[0])

    def _size(self, text: str) -> Decimal:
        if (value := self._number(text)) < 0:
            raise BadCell(f"{quoted(text)} cannot be negative.")
        return value

    def _days(self, text: str) -> int:
        if (value := self._size(text)) % 1 or value > _MOST_DAYS:
            raise BadCell(f"{quoted(text)} is not a whole number of days up to {_MOST_DAYS:,}.")
        return int(value)

    def _share(self, text: str) -> Decimal:
        value = self._number(text[:-1]) / 100 if text.endswith(("%", "％")) else self._number(text)
        if not 0 <= value <= 1:
            raise BadCell(f"{quoted(text)} is not between 0 and 1. Write 20% as 0.2 or 20%.")
        return value

    def _moment(self, text: str) -> datetime:
        values = _settle(date_readings(text), self._options.date_order, self._orders)
        if len(values) > 1:
            raise Ambiguous(
                f"{quoted(text)} may be {' or '.join(str(value.date()) for value in values)}. "
                "Say which with --date-order dmy, mdy or ymd."
            )
        if not values or values[0].year < 1900:
            raise BadCell(f"{quoted(text)} is not a date. Write it as 2026-03-18.")
        return values[0]


def bounded(value: Decimal) -> Decimal:
    if abs(value) >= LARGEST:
        raise BadCell(f"{value:f} is too large: the limit is {LARGEST:,f}.")
    return value


def _number_readings(text: str) -> Mapping[str, Decimal]:
    readings = number_readings(text)
    if readings and isinstance(text, Number):
        return dict.fromkeys(DECIMAL_MARKS, readings["point"])
    return readings


def _settle(readings: Mapping[str, Value], chosen: str | None, in_use: Callable[[], set[str]]) -> list[Value]:
    """The values that a cell may still mean, given the user's choice or else the sheet's habit."""
    if chosen:
        return [readings[chosen]] if chosen in readings else []
    values = list(dict.fromkeys(readings.values()))
    if len(values) < 2:
        return values
    return list(dict.fromkeys(readings[name] for name in readings if name in in_use())) or values


def _conventions(names: Iterable[str], cells: Iterable[Mapping[str, object]]) -> set[str]:
    """Those under which every readable cell can be read."""
    return set(names).intersection(*{frozenset(readings) for readings in cells if readings})


def _text(text: str) -> str:
    if "\0" in text:
        raise BadCell("it holds a NUL character.")
    return text.replace("\u00a0", " ")


def _id(text: str) -> str:
    if _SCIENTIFIC.fullmatch(text):
        raise BadCell(
            f"{quoted(text)} is a code that a spreadsheet has rounded. Format the column as text and enter it again."
        )
    if not text.isprintable():
        raise BadCell(f"{quoted(text)} holds an invisible character.")
    return str(text)


def _digits(text: str) -> str:
    """Takes off what a number format put on: 6,901,234,567,892 or 6901234567892.0."""
    formatted = _FORMATTED.fullmatch(text.removeprefix("'"))
    return re.sub(r"\D", "", formatted[1]) if formatted else _id(text)


def unformatted(sku: str) -> str:
    """A SKU of digits without a number's format. 100.200 and 1.0 may well be codes, and stay."""
    return _digits(sku) if _FORMATTED_SKU.fullmatch(sku) else sku


def _day_end(text: str) -> str:
    """A time of day, which an old workbook keeps as a share of one."""
    if isinstance(text, Number) and 0 <= float(text) < 1:
        text = "{}:{:02}".format(*divmod(round(float(text) * 24 * 60), 60))
    found = _CLOCK.fullmatch(unicodedata.normalize("NFKC", text))
    if not found or (int(found[1]) > 11 and found.groups() != ("24", "00")):
        raise BadCell(f"{quoted(text)} is not a time before noon. Write 03:00 if the day's trade runs until then.")
    return f"{int(found[1]) % 24:02}:{found[2]}"


def _has_time(text: str) -> bool:
    return any(moment.time() != time() for moment in date_readings(text).values())


def _list(text: str) -> str:
    return "|".join(filter(None, map(str.strip, _BAR.split(_text(text)))))


def _choice(kind: str, text: str) -> str:
    choices = words.choices(kind)
    if (word := words.plain(text)) not in choices or text.startswith("-"):
        raise BadCell(f"{quoted(text)} is not one of {', '.join(dict.fromkeys(choices.values()))}.")
    return choices[word]


def _timezone(text: str) -> str:
    if text.lower() not in _timezones():
        raise BadCell(f"{quoted(text)} is not a time zone. Write one such as Asia/Shanghai.")
    return _timezones()[text.lower()]


@cache
def _timezones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}
