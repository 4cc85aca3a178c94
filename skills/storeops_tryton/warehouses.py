"""A store is the Tryton warehouse whose code is its id."""

from dataclasses import dataclass

from storeops_tryton.connection import Refused
from storeops_tryton.models import Row, Tryton


@dataclass(frozen=True)
class Warehouse:
    id: int
    code: str
    input: int
    storage: int
    lost_found: int | None

    def holds(self, field: str) -> tuple[object, ...]:
        """The condition that a location field lies in it."""
        return field, "child_of", [self.id], "parent"


def warehouse_of(tryton: Tryton, store_id: str) -> Warehouse:
    places = ("input_location", "storage_location", "lost_found_location")
    found = tryton.find("stock.location", [("type", "=", "warehouse"), ("code", "=", store_id)], places)
    if len(found) != 1:
        raise Refused(f"Tryton needs one warehouse with the code {store_id}, and has {len(found)}")
    return Warehouse(found[0]["id"], store_id, *(found[0][place] for place in places))


def store_id_of(warehouse: Row | None) -> str:
    """Given its `code` and `name`. One that is no store may have no code."""
    return (warehouse["code"] or warehouse["name"]) if warehouse else ""
