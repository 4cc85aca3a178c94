"""Packs as files write them, and the price of one piece from that of a case."""

import re
import unicodedata
from decimal import Decimal

from storeops_skills.exchange.report import BadCell, quoted

_SIZE = r"(?P<size>[0-9]{1,9}(?:\.[0-9]+)?)"
_WORD = r"[^\W\d_]+"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?:1 ?(?=\D))?(?P<name>[^=]+?) ?= ?{_SIZE}",  # case=24
        rf"1? ?(?P<name>{_WORD}) ?= ?{_SIZE} ?{_WORD}",  # 1箱=24瓶
        rf"{_SIZE} ?(?:[瓶罐听袋包盒个支只件条杯桶片]|pcs?|ea)? ?(?:/|per )(?P<name>{_WORD})",  # 24瓶/箱
        rf"(?:1 ?[*x×:] ?)?{_SIZE}(?P<name>)",  # 24 and 1*24
    )
]


def read_packs(text: str) -> str:
    """As `name=size|name=size`. A bare size has no name yet."""
    packs = []
    for pack in filter(None, map(str.strip, unicodedata.normalize("NFKC", text).split("|"))):
        found = next(filter(None, (form.fullmatch(pack) for form in _FORMS)), None)
        if not found or "\0" in pack or (found["name"] and not Decimal(found["size"])):
            raise BadCell(f"{quoted(pack)} is not a pack and its size. Write case=24|tray=6.")
        if found["name"] or Decimal(found["size"]) not in (0, 1):
            packs.append(f"{found['name']}={found['size']}")
    return "|".join(packs)


def sizes_of(packs: str, unnamed: str = "") -> dict[str, Decimal]:
    pairs = (pack.split("=") for pack in packs.split("|") if pack)
    return {name or unnamed: Decimal(size) for name, size in pairs}


def written(sizes: dict[str, Decimal]) -> str:
    return "|".join(f"{name}={size:f}" for name, size in sizes.items())
