"""Values as Tryton's JSON has them. Its quantities are plain numbers; its money and dates are tagged objects."""

from datetime import date, timedelta
from decimal import Decimal
from typing import Any


def money(amount: Decimal) -> dict[str, str]:
    return {"__class__": "Decimal", "decimal": f"{amount:f}"}


def quantity(number: Decimal | int | None) -> Decimal:
    """Tryton keeps quantities as floats, so 24 comes as 24.0, and a sum may be off in its last digits."""
    return Decimal(f"{round(Decimal(number or 0), 6).normalize():f}") + 0


def encoded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: encoded(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [encoded(item) for item in value]
    if isinstance(value, date):
        return {"__class__": "date", "year": value.year, "month": value.month, "day": value.day}
    return value


def decoded(value: Any) -> Any:
    if isinstance(value, list):
        return [decoded(item) for item in value]
    if not isinstance(value, dict):
        return value
    match value.get("__class__"):
        case "Decimal":
            return Decimal(value["decimal"])
        case "date":
            return date(value["year"], value["month"], value["day"])
        case "timedelta":
            return timedelta(seconds=float(value["seconds"]))
    return {name: decoded(item) for name, item in value.items()}
