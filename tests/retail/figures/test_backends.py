"""What a backend with only the first interfaces keeps, and the trials of those that it may add."""

import pytest

from storeops_skills import backends, retail
from storeops_skills.conformance.bench import Bench
from storeops_skills.conformance.reading_trials import examine_reads
from storeops_skills.records import DaySales
from storeops_skills.sql import SqlBackend
from tests.retail.figures.conftest import NOW, Asker, value

FIRST = ("Catalogue", "Receipts", "Inventory", "Batches", "Shelf", "Sales", "Orders", "AfterSales", "Promotions")


class FirstRelease:
    def __init__(self, database):
        backend = SqlBackend(database)
        for name in (name for each in FIRST for name in vars(getattr(backends, each)) if name[0] != "_"):
            setattr(self, name, getattr(backend, name))


def asking(url, backend):
    return Asker(url, packs=[lambda database: retail(backend(database))(database)])


@pytest.fixture
def old(shop_url):
    ask = asking(shop_url, FirstRelease)
    with ask.assistant:
        yield ask


@pytest.mark.parametrize(
    ("skill", "slots"),
    [
        ("sales_query", {"period": "this month", "compare": True}),
        ("sales_query", {"ranking": "bottom", "by": "units", "products": "Drinks", "year_ago": True}),
        ("sales_query", {"products": ["Ham", "Soap", "Cola"], "scope": "all"}),
        ("sales_query", {"split": "week", "excluded": "Tobacco", "weekdays": "weekdays", "average": True}),
        ("sales_query", {"split": "store", "ranking": "top"}),
        ("inventory_low_stock", {"products": "Drinks"}),
        ("inventory_expiring", {"products": "Valley Meats", "expired": True}),
        ("inventory_query_stock", {"products": "Leaf", "cover": True}),
        ("product_search", {"max_price": "4"}),
        ("promotion_query", {"promotion": "Summer"}),
    ],
)
def test_it_answers_what_its_interfaces_can_tell_just_as_the_tables_do(ask, old, skill, slots):
    theirs, ours = old(skill, "regional", **slots), ask(skill, "regional", **slots)
    assert (theirs.outcome, theirs.text, theirs.data) == ("answered", ours.text, ours.data)


@pytest.mark.parametrize(
    ("skill", "slots"),
    [
        ("sales_query", {"by": "profit"}),
        ("sales_query", {"by": "returns"}),
        ("sales_query", {"split": "category"}),
        ("sales_query", {"unsold": True}),
        ("inventory_low_stock", {"level": "out"}),
        ("product_query", {"products": "Cola", "about": "location"}),
        ("stock_report", {"measure": "loss"}),
        ("product_price_changes", {}),
        ("order_list", {}),
        ("daily_brief", {}),
    ],
)
def test_the_rest_is_declined_with_the_reason(old, skill, slots):
    reply = old(skill, **slots)
    assert reply.outcome in ("refused", "out_of_scope") and "The system behind this store" in reply.text


def test_a_subclass_with_sales_of_its_own_is_not_answered_from_the_tables(shop_url):
    class OwnSales(SqlBackend):
        def sales_by_day(self, call, store_ids, where):
            return [DaySales(day=where.end, amount=123, units=1)]

    ask = asking(shop_url, OwnSales)
    with ask.assistant:
        assert value(ask("sales_query")) == 123
        assert ask("sales_query", by="profit").outcome == "refused"


def ignoring(method, **parts):
    """A backend that takes no notice of some parts of a query."""

    def careless(self, *arguments):
        changed = [
            a.model_copy(update=parts) if parts.keys() <= getattr(a, "__dict__", {}).keys() else a for a in arguments
        ]
        return getattr(SqlBackend, method)(self, *changed)

    return type("Careless", (SqlBackend,), {method: careless})


@pytest.mark.parametrize(
    ("backend", "failed"),
    [
        (SqlBackend, []),
        (ignoring("figures", weekdays=()), ["Figures with Sales"]),
        (ignoring("figures", offset=0), ["Figures with Sales"]),
        (ignoring("figures", in_units=False), ["Figures with Inventory"]),
        (ignoring("stock_list", level="low"), ["StockLists with Inventory, Shelf"]),
        (ignoring("list_orders", statuses=()), ["OrderLists with Orders, AfterSales"]),
    ],
)
def test_the_trials_find_a_part_of_a_query_that_is_ignored(ask, backend, failed):
    (member,) = ask.assistant.members(user_id="manager", store_id="A")
    findings = list(examine_reads(Bench(backend(ask.assistant.database), member, (), NOW)))
    assert findings and [each.subject for each in findings if each.status != "passed"] == failed
