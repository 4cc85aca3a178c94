"""What the retail tools reach through `call.backend`: the host's backend, seen through each interface."""

import threading
import time
from typing import Any

from storeops import Call
from storeops_skills import backends
from storeops_skills.language.known import Known
from storeops_skills.records import Receipt
from storeops_skills.sql.base import SqlDomain

_UNVERSIONED_SECONDS = 60
_SAME_ROWS: dict[type, tuple[str, ...]] = {
    backends.Figures: ("sales_by_day", "sales_by_product", "costs", "stock"),
    backends.StockLists: ("stock", "low_stock"),
    backends.Ledger: ("stock",),
    backends.Reordering: ("stock", "sales_by_product"),
    backends.Sets: ("products", "stock", "offers"),
    backends.OrderLists: ("order", "cases"),
    backends.PricePlans: ("offers", "price_at", "set_pricing"),
    backends.Costing: ("costs",),
    backends.Enrolments: ("enrolments", "set_enrolled"),
    backends.Rescheduling: ("promotions",),
    backends.Fulfilment: ("order", "set_order_status"),
    backends.CaseDecisions: ("cases", "open_case"),
}
"""Later interfaces, and the first release's methods that read or write the same rows."""


class Shop:
    def __init__(self, backend: Any) -> None:
        self.catalogue: backends.Catalogue = backend
        self.inventory: backends.Inventory = backend
        self.batches: backends.Batches = backend
        self.shelf: backends.Shelf = backend
        self.plans: backends.PricePlans = backend
        self.costing: backends.Costing = backend
        self.fulfilment: backends.Fulfilment = backend
        self.decisions: backends.CaseDecisions = backend
        self.enrolments: backends.Enrolments = backend
        self.rescheduling: backends.Rescheduling = backend
        self.sales: backends.Sales = backend
        self.figures: backends.Figures = backend
        self.stock_lists: backends.StockLists = backend
        self.order_lists: backends.OrderLists = backend
        self.orders: backends.Orders = backend
        self.aftersales: backends.AfterSales = backend
        self.promotions: backends.Promotions = backend
        self.ledger: backends.Ledger = backend
        self.reordering: backends.Reordering = backend
        self.sets: backends.Sets = backend
        self.receipts: backends.Receipts = backend
        self._offered = {interface for interface in backends.INTERFACES if isinstance(backend, interface)}
        self._offered -= {later for later, first in _SAME_ROWS.items() if _is_left_behind(backend, later, first)}
        self._version = backend.catalogue_version if isinstance(backend, backends.Versioned) else None
        self._known: tuple[str, Known] | None = None
        self._lock = threading.Lock()

    def offers(self, *interfaces: type) -> bool:
        return self._offered.issuperset(interfaces)

    def known(self, call: Call) -> Known:
        """The names that a message may use, indexed again whenever the catalogue changes."""
        version = self._version(call) if self._version else str(time.monotonic() // _UNVERSIONED_SECONDS)
        with self._lock:
            if self._known is None or self._known[0] != version:
                promotions = self.promotions.promotions(call) if self.offers(backends.Promotions) else []
                self._known = version, Known(self.catalogue.products(call), promotions)
            return self._known[1]


def _is_left_behind(backend: object, later: type, first: tuple[str, ...]) -> bool:
    """A subclass of `SqlBackend` that reads some rows from elsewhere must not be answered from the tables."""
    own = [
        name
        for kind in type(backend).__mro__
        if not kind.__module__.startswith("storeops_skills.")
        for name in vars(kind)
    ]
    is_inherited = not any(name in own for name in vars(later) if not name.startswith("_"))
    return is_inherited and any(name in own for name in first) and isinstance(backend, SqlDomain)


ShopCall = Call[Shop]


def receipt(call: ShopCall) -> Receipt | None:
    """How every retail write is read back: by its key, since tills move the quantities all the time."""
    return call.backend.receipts.receipt(call)
