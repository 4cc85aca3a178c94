"""Products and their costs."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from sqlalchemy import ColumnElement, Connection, bindparam, select, update

from storeops import Call, Rejected
from storeops.sql import Prepared
from storeops_skills.records import Product, Receipt, Recost
from storeops_skills.sql.base import SqlDomain, split
from storeops_skills.sql.portable import AnyRow
from storeops_skills.sql.tables import CATALOGUE, counters, products

_NAMED = products.c.sku.in_(bindparam("skus", expanding=True))
_ALL = select(*(products.c[name] for name in Product.model_fields if name in products.c))
_SOME = Prepared(_ALL.where(_NAMED))
_COSTS = select(products.c.sku, products.c.cost).where(_NAMED, products.c.cost.is_not(None))
_VERSION = Prepared(select(counters.c.value).where(counters.c.name == CATALOGUE))


class SqlCatalogue(SqlDomain):
    def products(self, call: Call, skus: Sequence[str] | None = None) -> Sequence[Product]:
        if skus is None:
            return sorted(map(_product, self._read(call, _ALL)), key=lambda product: product.sku)
        found = {row.sku: _product(row) for row in self._read(call, _SOME, skus=list(skus))}
        return [found[sku] for sku in skus if sku in found]

    def costs(self, call: Call, skus: Sequence[str]) -> Mapping[str, Decimal]:
        return {row.sku: row.cost for row in self._read(call, _COSTS, skus=list(skus))}

    def set_costs(self, call: Call, changes: Sequence[Recost]) -> Receipt:
        def apply(connection: Connection) -> None:
            for change in sorted(changes, key=lambda change: change.sku):
                as_seen = update(products).filter_by(sku=change.sku, cost=change.old)
                if not connection.execute(as_seen.values(cost=change.new)).rowcount:
                    raise Rejected(f"The cost of {change.sku} has changed meanwhile.")

        return self._write(call, apply)

    def catalogue_version(self, call: Call) -> str:
        rows = self._read(call, _VERSION)
        return str(rows[0].value if rows else 0)


def in_category(sku: ColumnElement[str], category: str | None) -> list[ColumnElement[bool]]:
    """The conditions that keep a query to one category; none when it is None."""
    if category is None:
        return []
    return [sku.in_(select(products.c.sku).where(products.c.category == category))]


def _product(row: AnyRow) -> Product:
    packs = dict(pack.split("=") for pack in split(row.packs))
    return Product.model_validate(row._asdict() | {"packs": packs, "aliases": split(row.aliases)})
