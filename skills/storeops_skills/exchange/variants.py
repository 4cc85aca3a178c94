"""Giving each variant of an item a name and a code of its own."""

import re
from collections import Counter
from collections.abc import Iterable
from hashlib import sha256

from storeops_skills.exchange import words
from storeops_skills.exchange.headers import Header
from storeops_skills.exchange.report import Remark, quoted
from storeops_skills.exchange.systems import Export

_MOST_OPTIONS = 20
_LONGEST_ID = 64


class Variants:
    """In a system's export. Parents may come after their variants, so every row is seen first."""

    def __init__(self, export: Export) -> None:
        self._system = system = export.system
        self._item, self._parent = export.places(system.item), export.places(system.parent)
        self._own_id = export.places(system.own_id)
        self._inherited = [place for header in system.inherited for place in export.places(header)]
        numbers = map(str, range(1, _MOST_OPTIONS + 1))
        self._options = list(dict.fromkeys(at for number in numbers for at in export.places(system.options, number)))
        self._sku, self._barcode, self._name = (
            export.sources.get(each, [])[-1:] for each in ("sku", "barcode", "name")
        )
        self._own = [
            *self._options,
            *(at for column in ("sku", "barcode", "price") for at in export.sources.get(column, ())),
        ]
        self._default = {word.casefold() for word in system.default}
        self._parents: dict[str, list[str]] = {}
        self._sizes = Counter[str]()
        self._owners: dict[str, str] = {}
        self._above = ""
        self._items_above: dict[str, str] = {}
        self.reads = {*self._item, *self._parent, *self._own_id, *self._options, *self._name}

    def see(self, cells: list[str], is_sold: bool) -> None:
        if not self._parent:
            if (item := _first(cells, self._item)) and item not in self._parents and _first(cells, self._name):
                self._parents[item] = [cells[place] for place in self._inherited]
            self._above = item or self._above
            if not item and (own_id := _first(cells, self._own_id)):
                self._items_above[own_id] = self._above
        elif not is_sold:
            for place in self._item:
                prefix = self._system.id_prefix if place in self._own_id else ""
                self._parents[prefix + _code(cells[place])] = [cells[at] for at in self._inherited]
        if is_sold and not self.is_filler(cells):
            self._sizes[self._item_of(cells)] += 1
            if code := _code(_first(cells, self._sku) or _first(cells, self._barcode)):
                self._owners.setdefault(code, self._identity(cells))

    def is_filler(self, cells: list[str]) -> bool:
        """A row with no name and nothing of a variant's own."""
        return self._system.table == "products" and not (_first(cells, self._name) or _first(cells, self._own))

    def inherit(self, cells: list[str]) -> None:
        if parent := self._parents.get(item) if (item := self._item_of(cells)) else None:
            for place, cell in zip(self._inherited, parent, strict=True):
                cells[place] = cells[place] or cell

    def identify(self, row: int, cells: list[str], remark: Remark) -> None:
        for place in (*self._sku, *self._barcode):
            cells[place] = _code(cells[place])
        if self._system.table != "products":
            return
        identity, name = self._identity(cells), self.names(cells)[0]
        code = _first(cells, self._sku) or _first(cells, self._barcode)
        if not code or self._owners.get(code, identity) != identity:
            why = f"share the code {quoted(code)} with an earlier one" if code else "have no SKU and no barcode"
            remark(row, f"products that {why} are named by the system's own id")
            for place in self._sku:
                cells[place] = identity
        for place in self._name:
            cells[place] = name

    def names(self, cells: list[str]) -> list[str]:
        """The row's full name, and then any other that its product may have been given."""
        title, item = _first(cells, self._name), self._item_of(cells)
        options = [cells[place].replace("\\,", ",") for place in self._options if cells[place]]
        if self._parent:
            # A variation's own name may hold its options already. Any other product's options are a mere list.
            parent = dict(zip(self._inherited, self._parents.get(item, ()), strict=False))
            rest = title.removeprefix(next((parent.get(place, "") for place in self._name), ""))
            options = [option for option in options if item and not _holds(rest, option)]
        options = [option for option in options if option.casefold() != title.casefold()]
        full = " ".join([title, *options]) if title else ""
        if len(options) == 1 and options[0].casefold() in self._default:
            return [title, full] if self._sizes[item] == 1 else [full, title]
        return [full]

    def _item_of(self, cells: list[str]) -> str:
        if self._parent:
            return _code(_first(cells, self._parent))
        return _first(cells, self._item) or self._items_above.get(_first(cells, self._own_id), "")

    def _identity(self, cells: list[str]) -> str:
        """The same from one export to the next."""
        if own_id := _first(cells, self._own_id):
            return self._system.id_prefix + own_id
        options = (cells[place] for place in self._options if cells[place].casefold() not in self._default)
        made = "/".join(filter(None, [self._item_of(cells) or _first(cells, self._name), *options]))
        if len(made) <= _LONGEST_ID:
            return made
        return f"{made[: _LONGEST_ID - 9]}~{sha256(made.encode()).hexdigest()[:8]}"


class SharedNames:
    """In any other list of products: where rows share a name, the size or colour beside it is added."""

    def __init__(self, header: Header) -> None:
        self._name = header.places["name"]
        unread = (place for place in range(len(header.cells)) if place not in header.places.values())
        self._options = [place for place in unread if words.is_among(header.cells[place], "variant")]
        self._first: dict[str, list[str]] = {}
        self._differing: dict[str, set[int]] = {}
        self.reads = set(self._options)

    def survey(self, rows: Iterable[list[str]]) -> None:
        for cells in rows if self._options else ():
            first = self._first.setdefault(cells[self._name], [cells[place] for place in self._options])
            if differing := {at for at, cell in zip(self._options, first, strict=True) if cells[at] != cell}:
                self._differing.setdefault(cells[self._name], set()).update(differing)
        self._first.clear()

    def rewrite(self, row: int, cells: list[str], remark: Remark) -> bool:
        name = cells[self._name]
        if name and (differing := self._differing.get(name)):
            options = [cells[place] for place in sorted(differing) if cells[place] and not _holds(name, cells[place])]
            cells[self._name] = " ".join([name, *options])
            remark(row, "added the size or colour to names that several products share")
        return True


def _first(cells: list[str], places: list[int]) -> str:
    for place in places:
        if cells[place]:
            return cells[place]
    return ""


def _code(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from taking a code for a number."""
    return cell[1:] if cell[:1] == "'" and cell[1:2].isdigit() else cell


def _holds(name: str, option: str) -> bool:
    return bool(re.search(rf"(?<![a-z\d]){re.escape(option.casefold())}(?![a-z\d])", name.casefold()))
