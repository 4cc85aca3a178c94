"""Recognising a shop system's export by its headers. The layouts are in systems.toml."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from storeops_skills.exchange.report import Options
from storeops_skills.exchange.sheets import Sheet
from storeops_skills.exchange.words import plain


@dataclass(frozen=True, kw_only=True)
class System:
    name: str
    signs: list[str]
    table: str
    columns: dict[str, str] = field(default_factory=dict)
    located: dict[str, str] = field(default_factory=dict)
    after: str = ""
    mapping: dict[str, str] = field(default_factory=dict)
    item: str = ""
    parent: str = ""
    inherited: list[str] = field(default_factory=list)
    options: str = ""
    default: list[str] = field(default_factory=list)
    own_id: str = ""
    id_prefix: str = ""
    blank: list[str] = field(default_factory=list)
    unlisted: dict[str, list[str]] = field(default_factory=dict)
    skipped: list[dict[str, str]] = field(default_factory=list)
    sale: dict[str, str] = field(default_factory=dict)
    """The headers of the days between which the store's price holds."""
    time: str = ""
    """The header of the time of day, where it stands apart from the date."""
    is_html: bool = False
    has_category_lists: bool = False


class Export:
    """A sheet that a system wrote, and where its columns are."""

    def __init__(self, system: System, sheet: Sheet, row: int, options: Options) -> None:
        self.system, self.sheet, self.row, self.options = system, sheet, row, options
        self.cells = sheet.top[row - 1]
        mapping = {plain(theirs): ours for theirs, ours in (options.mapping or {}).items()}
        names = [plain(cell) for cell in self.cells]
        self._places = {name: at for at, name in reversed(list(enumerate(names))) if name and name not in mapping}
        self.sources = self._found(system.columns)
        """For each of our columns, the places that may hold it."""
        self.sources |= {mapping[name]: [at] for at, name in enumerate(names) if mapping.get(name)}
        self.locations = {name: self._found(system.located, name) for name in self._location_names()}
        if "price" not in self.sources and len(self.locations) == 1:
            (only,) = self.locations.values()
            if "store_price" in only:
                self.sources["price"] = only.pop("store_price")

    def places(self, headers: str, filler: str = "") -> list[int]:
        names = (plain(header.replace("{}", filler)) for header in headers.split("|"))
        return [self._places[name] for name in names if name in self._places]

    def switches(self, location: str = "") -> dict[int, set[str]]:
        """The places that may take a product off sale there, the location's own last, and the values that do."""
        return {
            place: {value.casefold() for value in values}
            for header, values in self.system.unlisted.items()
            for place in self.places(header, location)
        }

    def _found(self, columns: dict[str, str], location: str = "") -> dict[str, list[int]]:
        return {column: places for column, headers in columns.items() if (places := self.places(headers, location))}

    def _location_names(self) -> list[str]:
        headers = [*self.system.located.get("on_hand", "").split("|"), *self.system.unlisted]
        patterns = [_pattern(header) for header in headers if "{}" in header]
        first = max(self.places(self.system.after), default=-1) + 1
        cells = [self.cells[place] for place in sorted(self._places.values()) if place >= first]
        found = (each[1].strip() for cell in cells for pattern in patterns if (each := pattern.fullmatch(cell)))
        return list({plain(name): name for name in found}.values())


def recognise(readings: Sequence[Sheet], options: Options) -> Export | None:
    for sheet in readings:
        for row, cells in enumerate(sheet.top, 1):
            names = set(map(plain, cells))
            for system in _systems():
                tables = (None, system.table, "inventory" if system.table == "products" else None)
                if options.table in tables and all(names & set(plain(sign).split("|")) for sign in system.signs):
                    return Export(system, sheet, row, options)
    return None


@cache
def _systems() -> list[System]:
    text = files(__package__).joinpath("systems.toml").read_text("utf-8")
    return [System(**system) for system in tomllib.loads(text)["system"]]


def _pattern(header: str) -> re.Pattern[str]:
    return re.compile(re.escape(header).replace(r"\{\}", "(.+)").replace(r"\ ", r"[\s_]*"), re.IGNORECASE)
