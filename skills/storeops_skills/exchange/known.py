"""What a row may refer to: whatever is stored, the sheets that came before it included."""

from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime, time, tzinfo
from functools import cache, cached_property
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import Connection, select

from storeops import InvalidInput, places_of
from storeops_skills.exchange.packs import sizes_of
from storeops_skills.exchange.prices import PriceWatch
from storeops_skills.exchange.report import BadCell, Options, quoted
from storeops_skills.exchange.words import plain
from storeops_skills.language.index import SCALE_LABEL, one_length
from storeops_skills.price_plans import StorePrice
from storeops_skills.records import Product
from storeops_skills.sql import tables
from storeops_skills.sql.prices import dated_plans


class Known:
    """Made afresh for each sheet, and read as needed."""

    def __init__(self, connection: Connection, now: datetime) -> None:
        self._connection = connection
        self._now = now
        self.prices = PriceWatch(connection)
        self.locations: dict[str, str] = {}
        """The store of each location that a system's export names, or nothing for one that is left out."""

    @cached_property
    def zones(self) -> dict[str, tzinfo]:
        rows = self._connection.execute(select(*tables.stores.c["store_id", "timezone"]))
        return {store_id: ZoneInfo(zone) if zone else UTC for store_id, zone in rows}

    @cached_property
    def day_ends(self) -> dict[str, time]:
        """Of the stores that have one."""
        rows = self._connection.execute(select(*tables.stores.c["store_id", "day_ends"]))
        return {store_id: time.fromisoformat(ends) for store_id, ends in rows if ends}

    @cached_property
    def skus(self) -> set[str]:
        return set(self._connection.scalars(select(tables.products.c.sku)))

    @cached_property
    def has_whole_money(self) -> bool:
        """Whether every store's currency has no decimals."""
        return {places_of(each) for each in self._connection.scalars(select(tables.stores.c.currency))} == {0}

    @cached_property
    def units(self) -> dict[str, Product]:
        """Of each product, just its unit and packs. Products that are alike in these share one."""
        alike = cache(lambda unit, packs: Product(sku="", name="", unit=unit, packs=sizes_of(packs)))
        rows = self._connection.execute(select(*tables.products.c["sku", "unit", "packs"]))
        return {sku: alike(unit, packs) for sku, unit, packs in rows}

    @cached_property
    def _barcodes(self) -> dict[str, list[str]]:
        return self._skus_by("barcode", one_length)

    @cached_property
    def _long_skus(self) -> dict[str, list[str]]:
        return self._skus_by("sku", lambda sku: one_length(sku) if sku.isdigit() else "")

    @cached_property
    def _plus(self) -> dict[str, list[str]]:
        return self._skus_by("plu", lambda plu: plu.lstrip("0"))

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        return self._skus_by("name", _bare)

    @cached_property
    def _store_names(self) -> dict[str, list[str]]:
        stores = defaultdict(list)
        for store_id, name in self._connection.execute(select(*tables.stores.c["store_id", "name"])):
            stores[plain(name)].append(store_id)
        return stores

    def _skus_by(self, column: str, key: Callable[[str], str]) -> dict[str, list[str]]:
        skus = defaultdict(list)
        for sku, value in self._connection.execute(
            select(tables.products.c.sku, tables.products.c[column].label("by"))
        ):
            if found := key(value):
                skus[found].append(sku)
        return skus

    @cached_property
    def promotions(self) -> set[str]:
        return set(self._connection.scalars(select(tables.promotions.c.promotion_id)))

    @cached_property
    def dated(self) -> dict[tuple[str, str], StorePrice]:
        """By store and SKU, wherever a price starts or ends on a day."""
        return dated_plans(self._connection, self._now)

    def order_store(self, order_id: str) -> str | None:
        store_id: str | None = self._connection.scalar(select(tables.orders.c.store_id).filter_by(order_id=order_id))
        return store_id

    def store_named(self, location: str, options: Options) -> str | None:
        """By the user's word, its id or its name. Nothing for a location to leave out, and None for an unknown one."""
        if location in self.locations:
            return self.locations[location]
        for theirs, store_id in (options.locations or {}).items():
            if plain(theirs) == plain(location):
                if store_id and store_id not in self.zones:
                    raise InvalidInput(
                        f"--location names the unknown store {quoted(store_id)}. Import the stores first."
                    )
                return store_id
        named = [location] if location in self.zones else self._store_names.get(plain(location), [])
        return named[0] if len(named) == 1 else None

    def sku_for(self, code: str, column: str, *, by_label: bool) -> str:
        """The product that has a barcode, with or without leading zeros, or that a scale's label is for."""
        skus = self._barcodes.get(one_length(code))
        if not skus and code not in self.skus:
            label = SCALE_LABEL.fullmatch(code) if by_label else None
            skus = self._long_skus.get(one_length(code)) or (self._plus.get(label[1].lstrip("0")) if label else None)
        if skus and len(skus) > 1:
            raise BadCell(f"{quoted(code)} is the barcode of {' and '.join(sorted(skus))}. Give the SKU.", column)
        return skus[0] if skus else code

    def sku_named(self, names: list[str]) -> str:
        skus = next(filter(None, (self._names.get(_bare(name)) for name in names)), [])
        if len(skus) != 1:
            raise BadCell(f"it is blank, and {len(skus) or 'no'} products are named {quoted(names[0])}.", "sku")
        return skus[0]

    def require(self, column: str, value: str) -> None:
        """Refuse an unknown store, product, promotion or order."""
        noun, table, exists = REFERENCES[column]
        if not exists(self, value):
            raise BadCell(f"unknown {noun} {quoted(value)}. Import it with the {table} first.", column)


def _bare(name: str) -> str:
    return " ".join(name.casefold().replace(",", " ").replace(" / ", " ").split())


REFERENCES: dict[str, tuple[str, str, Any]] = {
    "store_id": ("store", "stores", lambda known, store_id: store_id in known.zones),
    "sku": ("SKU", "products", lambda known, sku: sku in known.skus),
    "promotion_id": ("promotion", "promotions", lambda known, promotion_id: promotion_id in known.promotions),
    "order_id": ("order", "orders", Known.order_store),
}
