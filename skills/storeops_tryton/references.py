"""The `reference` of a document that storeops makes: `NOTE [storeops KEY/STEP]`.

The note is an order's id or a reason, for people. The rest is what finds the document again after a crash.
"""

import re

from storeops_tryton.models import Row

_OURS = re.compile(r"(.*?) ?\[storeops \S+/\d+\]")


def tag(key: str, step: int) -> str:
    return f"[storeops {key}/{step}]"


def note_of(reference: str | None) -> str:
    found = _OURS.fullmatch(reference or "")
    return found[1] if found else ""


def order_id(document: Row, prefix: str) -> str:
    """What staff call an order. One made in Tryton goes by its number, which is made long enough to be an id."""
    number = document["number"] or str(document["id"])
    return note_of(document["reference"]) or (f"{prefix}{number:0>4}" if number.isdigit() else number)


def with_id_ending(text: str) -> list[object]:
    """The condition on a document that its id may end so, in any case."""
    digits = re.fullmatch(r"(?:PO|TR)?0*(\d+)", text, re.IGNORECASE)
    number = digits[1] if digits else text
    return ["OR", ("reference", "ilike", f"%{_literal(text)} [storeops %"), ("number", "ilike", f"%{_literal(number)}")]


def tagged(tag_: str) -> tuple[str, str, str]:
    return "reference", "like", f"%{_literal(tag_)}"


def written_under(key: str) -> tuple[str, str, str]:
    """The condition on a document that this write made it or, with no key, that any did."""
    return "reference", "like", f"%[storeops {_literal(key) or '%'}/%"


def _literal(text: str) -> str:
    return re.sub(r"[\\%_]", r"\\\g<0>", text)
