"""What the retail tools reach through `call.backend`: the host's backend, seen through each interface."""

import threading
import time
from typing import Any

from storeops import Call
from storeops_skills import backends
from storeops_skills.language.known import Known
from storeops_skills.records import Receipt

_UNVERSIONED_SECONDS = 60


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


ShopCall = Call[Shop]


def receipt(call: ShopCall) -> Receipt | None:
    """How every retail write is read back: by its key, since tills move the quantities all the time."""
    return call.backend.receipts.receipt(call)
