"""What the retail skills need from a host, one small interface a domain.

A backend implements `Catalogue` and any of the others, and gets the skills that those can serve.
Every method receives the `Call`: the user, the store, the time, a deadline and, for a write, its key.
Unless a method takes stores as an argument, it sees `call.store_id` alone.

A write is atomic, and records `call.key` together with its effect. Given a key that it has seen, it
changes nothing and returns the first receipt. If its condition does not hold it raises `Rejected`.
"""

from collections.abc import Collection, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Protocol, runtime_checkable

from storeops import Call
from storeops_skills.price_plans import PriceStep, Replan, StorePrice
from storeops_skills.queries import FigureQuery, FigureTable, OrderPage, OrderQuery, StockQuery
from storeops_skills.records import (
    Batch,
    Case,
    CaseStatus,
    Cover,
    DaySales,
    Measure,
    Move,
    Offer,
    Order,
    OrderStatus,
    Page,
    Pricing,
    Product,
    ProductSales,
    Progress,
    Promotion,
    Receipt,
    Recost,
    SalesFilter,
    Stock,
)
from storeops_skills.stock_backends import Ledger, Reordering

__all__ = [
    "AfterSales", "Batches", "Catalogue", "Inventory", "Orders", "Promotions", "Receipts", "Sales", "Sets", "Shelf",
    "Versioned",
]  # fmt: skip
__all__ += ["CaseDecisions", "Costing", "Enrolments", "Fulfilment", "PricePlans", "Rescheduling"]
__all__ += ["Declining", "Ledger", "Reordering"]
__all__ += ["Figures", "OrderLists", "StockLists"]


@runtime_checkable
class Catalogue(Protocol):
    def products(self, call: Call, skus: Sequence[str] | None = None) -> Sequence[Product]:
        """These products, leaving out unknown ones; or, for None, the whole chain's."""

    def costs(self, call: Call, skus: Sequence[str]) -> Mapping[str, Decimal]:
        """The cost of one base unit, for those that have one."""


@runtime_checkable
class Versioned(Protocol):
    def catalogue_version(self, call: Call) -> str:
        """Any text that changes when products or promotions do. Without it they are reread each minute."""


@runtime_checkable
class Declining(Protocol):
    def declined_skills(self) -> Collection[str]:
        """The skills that its interfaces would give it, but that it cannot serve. It is asked once, at the start."""


@runtime_checkable
class Sets(Protocol):
    def skus_in_set(self, call: Call, store_ids: Sequence[str], kind: str, id_: str, listed: bool) -> Sequence[str]:
        """The SKUs, sorted, that any of the stores carries (with `listed`, has on sale) in a set.

        `kind` is category, brand, supplier, promotion or all. Without this, sets are worked out more slowly.
        """


class Receipts(Protocol):
    def receipt(self, call: Call) -> Receipt | None:
        """The receipt of the write made under `call.key`, or None if there was none."""


@runtime_checkable
class Inventory(Receipts, Protocol):
    def stock(self, call: Call, store_ids: Sequence[str], skus: Sequence[str]) -> Sequence[Stock]:
        """In any order. A product that a store does not carry may be left out."""

    def low_stock(self, call: Call, category: str | None, since: date, limit: int) -> Page[Cover]:
        """Listed products at or under their reorder point.

        Fewest days of cover first, at the rate of sale from `since` to today; unsold ones last; then by SKU.
        """

    def move_stock(self, call: Call, store_id: str, moves: Sequence[Move], force: bool) -> Receipt:
        """Apply all the moves or none. Unless `force`, reject a subtraction that would end below zero."""


@runtime_checkable
class Batches(Protocol):
    def expiring(self, call: Call, by: date, skus: Sequence[str], category: str | None, limit: int) -> Page[Batch]:
        """Batches with something left that expire on or before `by`, soonest first, then by SKU.

        With no `skus` and no `category`, those of every product.
        """


@runtime_checkable
class Shelf(Receipts, Protocol):
    def offers(self, call: Call, skus: Sequence[str]) -> Sequence[Offer]:
        """One for each known product. One that the store does not carry is not listed."""

    def price_at(self, call: Call, sku: str, moment: datetime) -> Decimal | None:
        """The price that was in force at a moment in the recent past."""

    def set_listed(self, call: Call, skus: Sequence[str], listed: bool) -> Receipt:
        """Reject if any of them is so already."""

    def set_pricing(self, call: Call, sku: str, old: Pricing, new: Pricing) -> Receipt:
        """Reject unless the pricing is still `old`."""


@runtime_checkable
class PricePlans(Receipts, Protocol):
    def price_plans(self, call: Call, store_ids: Sequence[str], skus: Sequence[str]) -> Sequence[StorePrice]:
        """One for each known store and product, in any order. `Shelf.offers` must agree with them about today."""

    def price_plans_at(
        self, call: Call, store_ids: Sequence[str], skus: Sequence[str], moment: datetime
    ) -> Sequence[StorePrice]:
        """The plans as they stood at a moment in the recent past, with that moment's day as `today`."""

    def price_steps(self, call: Call, start: date, end: date) -> Sequence[PriceStep]:
        """Each change of a shelf price, made or due, on these days; imports aside. By day, SKU, then as made."""

    def set_price_plans(self, call: Call, changes: Sequence[Replan]) -> Receipt:
        """All or none. Reject unless each plan, `as_of` its store's today, is still `old` as of that day."""


@runtime_checkable
class Costing(Receipts, Protocol):
    def set_costs(self, call: Call, changes: Sequence[Recost]) -> Receipt:
        """For the whole chain, all or none. Reject unless each cost is still `old`."""


@runtime_checkable
class Sales(Protocol):
    def sales_by_day(self, call: Call, store_ids: Sequence[str], where: SalesFilter) -> Sequence[DaySales]:
        """The days that had sales, in order."""

    def sales_by_product(
        self, call: Call, store_ids: Sequence[str], where: SalesFilter, by: Measure, best: bool, limit: int
    ) -> Page[ProductSales]:
        """Products that had sales, the best or the worst first, ties by SKU."""

    def overstock(self, call: Call, category: str | None, since: date, days: int, limit: int) -> Page[Cover]:
        """Listed products in stock with over `days` of cover at the rate of sale from `since` to today.

        Unsold ones first, then most days of cover; then by SKU.
        """


@runtime_checkable
class Figures(Protocol):
    def figures(self, call: Call, store_ids: Sequence[str], query: FigureQuery) -> FigureTable:
        """The query's total over these stores, and a page of its rows. `FigureQuery` defines each measure."""


@runtime_checkable
class StockLists(Protocol):
    def stock_list(self, call: Call, query: StockQuery, limit: int) -> Page[Cover]:
        """In the order of `Sales.overstock` for "over", and otherwise in that of `Inventory.low_stock`."""

    def locations(self, call: Call, skus: Sequence[str]) -> Mapping[str, str]:
        """The aisle or shelf, for those that have one."""


@runtime_checkable
class OrderLists(Protocol):
    def list_orders(self, call: Call, query: OrderQuery, limit: int) -> OrderPage:
        """Newest first, unless the query says otherwise; then by id."""

    def open_cases(self, call: Call, limit: int) -> Page[Case]:
        """The open after-sales cases, by id."""


@runtime_checkable
class Orders(Receipts, Protocol):
    def order(self, call: Call, order_id: str) -> Order | None:
        """This store's order with that id, tried exactly and then in any case."""

    def set_order_status(self, call: Call, order_id: str, old: OrderStatus, new: OrderStatus) -> Receipt:
        """Reject unless the status is still `old`."""


@runtime_checkable
class Fulfilment(Receipts, Protocol):
    def orders_ending(self, call: Call, digits: str, limit: int) -> Sequence[str]:
        """The ids of this store's orders that end so, sorted."""

    def set_progress(self, call: Call, order_id: str, old: Progress, new: Progress) -> Receipt:
        """Reject unless the order is still as `old` says, or if one with an open case would be left unshipped."""


@runtime_checkable
class AfterSales(Receipts, Protocol):
    def cases(self, call: Call, reference: str) -> Sequence[Case]:
        """This store's case with that id, or the cases of its order with that id; exactly, then in any case."""

    def open_case(self, call: Call, order_id: str, reason: str) -> Receipt:
        """Reject if the order has an open case, or is neither shipped nor delivered. The reference is its id."""


@runtime_checkable
class CaseDecisions(Receipts, Protocol):
    def set_case_status(self, call: Call, case_id: str, old: CaseStatus, new: CaseStatus | None) -> Receipt:
        """None removes the case. Reject unless the status is still `old`, or if its order would have two open."""


@runtime_checkable
class Promotions(Receipts, Protocol):
    def promotions(self, call: Call) -> Sequence[Promotion]:
        """Past, running and coming ones, in id order."""

    def enrolments(self, call: Call, sku: str) -> Sequence[str]:
        """The ids of the promotions that a product is in."""

    def set_enrolled(self, call: Call, promotion_id: str, sku: str, enrolled: bool) -> Receipt:
        """Reject if it is so already."""


@runtime_checkable
class Enrolments(Receipts, Protocol):
    def enrolled_among(self, call: Call, promotion_id: str, skus: Sequence[str]) -> Sequence[str]:
        """Those of these products that are in the promotion."""

    def set_enrolments(self, call: Call, promotion_id: str, skus: Sequence[str], enrolled: bool) -> Receipt:
        """All or none. Reject if any of them is so already."""


@runtime_checkable
class Rescheduling(Receipts, Protocol):
    def set_last_day(self, call: Call, promotion_id: str, old: date, new: date) -> Receipt:
        """For the whole chain. Reject unless it still ends on `old`."""


INTERFACES: tuple[type, ...] = (Catalogue, Inventory, Batches, Shelf, Sales, Orders, AfterSales, Promotions)
INTERFACES += (Sets, Ledger, Reordering)
INTERFACES += (PricePlans, Costing, Fulfilment, CaseDecisions, Enrolments, Rescheduling)
INTERFACES += (Figures, StockLists, OrderLists)
