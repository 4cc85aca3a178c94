"""The slots for a quantity and for a price, each as it was typed and meant."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any, Literal

from storeops import Frozen
from storeops.slots import Mention, Slot
from storeops_skills.language.units import UNIT_WORDS, singular
from storeops_skills.money import rounded


class Part(Frozen):
    amount: Decimal
    unit: str = ""
    corrects: "Part | None" = None
    """For a bare figure, the quantity that it replaces, whose pack it may be counted in."""


class Amount(Frozen):
    """ "Two cases and three bottles" has two parts. `sense` is one of its slot's, or empty."""

    parts: list[Part]
    sense: str = ""


class AmountSlot(Slot):
    def __init__(self, description: str = "a figure with its unit", *, senses: Sequence[str] = ()) -> None:
        super().__init__("quantity", "number", description=description)
        self.senses = tuple(senses)

    def value(self, held: list[Mention]) -> Any:
        return {"parts": _parts(held[0]), "sense": held[0].sense}

    def corrected(self, old: Mention, new: Mention) -> Mention:
        if old.is_resolved and not new.is_resolved and singular(new.text) in UNIT_WORDS and not _parts(old)[1:]:
            # "Packs, not cases" keeps the figure.
            parts = [{"amount": _parts(old)[0]["amount"], "unit": new.text}]
            new = new.changed(kind="quantity", value={"parts": parts})
        elif old.is_resolved and new.is_resolved:
            (first, *more), last = _parts(new), _parts(old)[-1]
            if "unit" not in first and not more and (earlier := last.get("corrects") or ("unit" in last and last)):
                new = new.changed(kind="quantity", value={"parts": [first | {"corrects": earlier}]})
        return super().corrected(old, new)

    def combined(self, old: Mention, new: Mention, sign: int) -> Mention:
        last = _parts(old)[-1]
        parts = [*_parts(old)]
        for part in _parts(new):
            part = {"unit": last.get("unit", "")} | part | {"amount": f"{sign * Decimal(part['amount']):f}"}
            same = next((p for p in parts if singular(p.get("unit", "")) == singular(part["unit"])), None)
            total = same and same | {"amount": f"{Decimal(same['amount']) + Decimal(part['amount']):f}"}
            parts = [total if p is same else p for p in parts] if total else [*parts, part]
        return old.changed(kind="quantity", value={"parts": parts})


def _parts(mention: Mention) -> list[dict[str, Any]]:
    return list(mention.value["parts"]) if mention.kind == "quantity" else [{"amount": mention.value}]


class NewPrice(Frozen):
    way: Literal["set", "add", "multiply"]
    figure: Decimal

    def applied_to(self, current: Decimal | None, places: int = 2) -> Decimal | None:
        """None if it is relative to a price that is not known."""
        if self.way == "set" or current is None:
            return self.figure if self.way == "set" else None
        exact = current + self.figure if self.way == "add" else current * self.figure
        return rounded(exact, places)


class PriceSlot(Slot):
    """Gives a `NewPrice`. A bare percentage that goes neither up nor down is asked about."""

    senses = ("to", "up", "down")

    def __init__(
        self, description: str = "the new figure, or 八折 or half price; up, down: by a sum or a share"
    ) -> None:
        super().__init__("money", "percent", "number", description=description)

    def value(self, held: list[Mention]) -> Any:
        figure, sign = held[0].value, {"up": 1, "down": -1}.get(held[0].sense, 0)
        if isinstance(figure, dict) and "way" in figure:  # As 0.1.0 stored it.
            return figure
        if held[0].kind != "percent":
            return {"way": "add", "figure": sign * abs(Decimal(figure))} if sign else {"way": "set", "figure": figure}
        if figure["remaining"]:
            return {"way": "multiply", "figure": figure["rate"]}
        return {"way": "multiply", "figure": 1 + sign * Decimal(figure["rate"])} if sign else None

    def corrected(self, old: Mention, new: Mention) -> Mention:
        """After "10% off", "make it 15" is a percentage too. After "50p off", "make it 3.20" need not be off."""
        is_bare = new.is_resolved and new.text.strip().isdigit() and new.sense in ("", old.sense)
        if is_bare and old.kind == "percent" and old.is_resolved and not old.value.get("remaining", True):
            share = {"rate": f"{Decimal(new.value) / 100:f}", "remaining": False}
            return new.changed(kind="percent", value=share, sense=old.sense)
        return super().corrected(old, new) if (old.kind == "percent") == (new.kind == "percent") else new
