"""The retail pack, put together."""

import pkgutil
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from inspect import iscoroutinefunction

from storeops import ConfigurationError, Importer, Orchestrator, Pack, from_environment
from storeops.sql import Database
from storeops_skills import history
from storeops_skills.aftersales.deciding import aftersale_decide
from storeops_skills.aftersales.opening import aftersale_open
from storeops_skills.aftersales.questions import aftersale_query
from storeops_skills.backends import (
    AfterSales,
    Batches,
    CaseDecisions,
    Catalogue,
    Costing,
    Declining,
    Figures,
    Fulfilment,
    Inventory,
    Ledger,
    OrderLists,
    Orders,
    PricePlans,
    Promotions,
    Reordering,
    Rescheduling,
    Sales,
    Shelf,
    StockLists,
)
from storeops_skills.brief.parts import daily_brief
from storeops_skills.figures.sales_query import sales_query
from storeops_skills.figures.sending import sales_send_report
from storeops_skills.figures.stock_report import stock_report
from storeops_skills.inventory import adjusting, lists, movements, questions, reorder_points, returning, transferring
from storeops_skills.language.claims import find_claims
from storeops_skills.language.resolvers import CatalogueNames, OrderIds
from storeops_skills.orders.cancelling import order_cancel
from storeops_skills.orders.questions import order_list, order_query
from storeops_skills.orders.updating import order_update
from storeops_skills.prices.changing import product_change_price
from storeops_skills.prices.costing import product_change_cost
from storeops_skills.products import listing, looking_up, price_changes, recommending, searching
from storeops_skills.promotions.membership import promotion_enroll, promotion_withdraw
from storeops_skills.promotions.questions import promotion_query
from storeops_skills.promotions.rescheduling import promotion_reschedule
from storeops_skills.purchases import amending, ordering, receiving, suggesting
from storeops_skills.purchases.questions import purchase_query
from storeops_skills.roles import ROLES, may_approve
from storeops_skills.settings import RetailSettings
from storeops_skills.shop import Shop
from storeops_skills.snapshot import snapshot, stand_in_shop
from storeops_skills.sql import SqlBackend, SqlDirectory

NEEDS = {
    questions.inventory_query_stock: (Inventory,),
    lists.inventory_low_stock: (Inventory,),
    lists.inventory_expiring: (Batches,),
    lists.inventory_overstock_risk: (Sales,),
    adjusting.inventory_adjust_stock: (Inventory,),
    ordering.inventory_replenish: (Inventory,),
    receiving.inventory_receive: (Inventory,),
    transferring.inventory_transfer: (Inventory,),
    returning.inventory_return: (Inventory,),
    movements.inventory_movements: (Inventory, Ledger),
    purchase_query: (Inventory, Ledger),
    amending.purchase_amend: (Inventory, Ledger),
    suggesting.inventory_suggest_order: (Inventory, Reordering),
    reorder_points.inventory_set_reorder_point: (Inventory, Reordering),
    looking_up.product_query: (Shelf,),
    searching.product_search: (Shelf,),
    price_changes.product_price_changes: (PricePlans,),
    recommending.product_recommend: (Shelf, Inventory),
    listing.product_list: (Shelf, Inventory),
    listing.product_delist: (Shelf,),
    product_change_price: (Shelf,),
    product_change_cost: (Costing, Shelf),
    promotion_query: (Promotions, Shelf, Sales),
    promotion_enroll: (Promotions, Shelf, Sales),
    promotion_withdraw: (Promotions,),
    promotion_reschedule: (Promotions, Rescheduling),
    sales_query: (Sales,),
    stock_report: (Figures,),
    daily_brief: (Inventory, StockLists),
    sales_send_report: (Sales,),
    order_query: (Orders,),
    order_list: (OrderLists,),
    order_cancel: (Orders,),
    order_update: (Orders, Fulfilment),
    aftersale_query: (AfterSales, Orders),
    aftersale_open: (AfterSales, Orders),
    aftersale_decide: (AfterSales, Orders, CaseDecisions),
    history.change_history: (),
}
"""The interfaces that a backend must implement to get each skill."""

DECLINED = (
    "multi_buy_price", "member_price", "time_of_day_price", "case_price", "edit_product", "edit_promotion",
    "edit_online_order", "refund_or_payment", "footfall", "tax_or_cash", "rota", "print_labels",
)  # fmt: skip
"""What shops ask for and no skill does, by design. A skill that the backend cannot serve is declined like these."""


def retail(
    backend: Catalogue | None = None,
    settings: RetailSettings | None = None,
    *,
    throwaway: Callable[[Database], Catalogue] | None = None,
) -> Callable[[Database], Pack]:
    """The retail pack, on a host's backend, or the one that the settings name, or tables in the storeops database.

    Evals never run on a host's backend. `throwaway` makes a stand-in for it, given a copy of the database.
    """
    if backend is not None:
        _check(backend)

    def build(database: Database) -> Pack:
        rules = settings or from_environment(RetailSettings)
        hosts = _named(rules.backend, database) if backend is None and rules.backend else backend
        make_stand_in = throwaway or (SqlBackend if hosts is None else None)
        shop, unserved = Shop(SqlBackend(database) if hosts is None else hosts), _declined_by(hosts)
        return Pack(
            skills=[skill for skill, needs in NEEDS.items() if shop.offers(*needs) and skill.name not in unserved],
            phrases=files("storeops_prompts") / "retail",
            backend=shop,
            settings=rules,
            roles=ROLES,
            may_approve=may_approve,
            resolvers=[CatalogueNames(), OrderIds()],
            declined=[*DECLINED, *(skill.name for skill in NEEDS)],
            subjects=["product"],
            document_checks=[find_claims],
            directory=SqlDirectory(database),
            throwaway=make_stand_in and partial(stand_in_shop, make_stand_in, hosts),
            snapshot=snapshot,
            importer=_importer if hosts is None else None,
        )

    return build


def _check(backend: object) -> None:
    if not isinstance(backend, Catalogue):
        raise ConfigurationError("A retail backend needs `products` and `costs`: see storeops_skills.backends.")
    for name in {name for kind in {Catalogue}.union(*NEEDS.values()) for name in dir(kind)}:
        if iscoroutinefunction(getattr(backend, name, None)):
            raise ConfigurationError(f"A retail backend's methods must be synchronous, and `{name}` is async.")


def _named(name: str, database: Database) -> Catalogue:
    try:
        make = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise ConfigurationError(f"STOREOPS_RETAIL__BACKEND: {error}") from None
    if not callable(make):
        raise ConfigurationError("STOREOPS_RETAIL__BACKEND must name a class or a function, as MODULE:NAME.")
    backend: Catalogue = make(database)
    _check(backend)
    return backend


def _declined_by(backend: object) -> set[str]:
    names = set(backend.declined_skills()) if isinstance(backend, Declining) else set()
    if unknown := names - {skill.name for skill in NEEDS}:
        raise ConfigurationError(f"The retail backend declines {min(unknown)}, which is no retail skill.")
    return names


def _importer(assistant: Orchestrator) -> Importer:
    from storeops_skills.exchange.previewing import TableImporter

    return TableImporter(assistant)
