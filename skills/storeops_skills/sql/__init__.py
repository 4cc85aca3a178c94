"""The default backend and directory: the retail tables, kept in the storeops database."""

from storeops_skills.sql.catalogue import SqlCatalogue
from storeops_skills.sql.directory import SqlDirectory
from storeops_skills.sql.figures import SqlFigures
from storeops_skills.sql.inventory import SqlInventory
from storeops_skills.sql.ledger import SqlLedger
from storeops_skills.sql.order_lists import SqlOrderLists
from storeops_skills.sql.orders import SqlOrders
from storeops_skills.sql.promotions import SqlPromotions
from storeops_skills.sql.reordering import SqlReordering
from storeops_skills.sql.sales import SqlSales
from storeops_skills.sql.sets import SqlSets
from storeops_skills.sql.shelf import SqlShelf
from storeops_skills.sql.stock_lists import SqlStockLists

__all__ = ["SqlBackend", "SqlDirectory"]


class SqlBackend(
    SqlCatalogue,
    SqlSets,
    SqlInventory,
    SqlLedger,
    SqlReordering,
    SqlShelf,
    SqlSales,
    SqlFigures,
    SqlStockLists,
    SqlOrderLists,
    SqlOrders,
    SqlPromotions,
):
    """Every interface of `storeops_skills.backends`, on one `Database`."""
