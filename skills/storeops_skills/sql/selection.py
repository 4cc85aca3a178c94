"""A selection of products as conditions on a table's rows."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import ColumnElement, Table, exists, or_, select

from storeops_skills.queries import Group, Selection
from storeops_skills.sql.tables import enrolments, products


def selected(table: Table, selection: Selection) -> list[ColumnElement[bool]]:
    """`table` has a store and a SKU in each row."""
    chosen = [_in_any(table, selection.chosen)] if selection.chosen else []
    return chosen + ([~_in_any(table, selection.excluded)] if selection.excluded else [])


def _in_any(table: Table, groups: Sequence[Group]) -> ColumnElement[bool]:
    ids = defaultdict(list)
    for group in groups:
        ids[group.kind].append(group.id)
    conditions: list[ColumnElement[bool]] = []
    if skus := ids.pop("product", None):
        conditions.append(table.c.sku.in_(skus))
    if promotions := ids.pop("promotion", None):
        same_row = (enrolments.c.store_id == table.c.store_id) & (enrolments.c.sku == table.c.sku)
        conditions.append(exists().where(same_row, enrolments.c.promotion_id.in_(promotions)))
    if ids:
        # Under another name, because the query around it may read the products too.
        described = products.alias()
        fits = or_(*(described.c[kind].in_(names) for kind, names in ids.items()))
        conditions.append(table.c.sku.in_(select(described.c.sku).where(fits)))
    return or_(*conditions)
