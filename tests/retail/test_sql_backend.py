"""The SQL backend gives the same answers, and writes exactly once, on every database."""

import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import pytest
from sqlalchemy import delete

from storeops import Call, Member, Rejected, Store, ToolError
from storeops.sql import Database
from storeops_skills.backends import INTERFACES
from storeops_skills.exchange import import_tables
from storeops_skills.records import Move, Pricing, Product, SalesFilter
from storeops_skills.sql import SqlBackend, SqlDirectory, tables
from tests.conftest import scratch_database
from tests.stores import DEMO_NOW, open_store

TODAY = DEMO_NOW.date()
SINCE = TODAY - timedelta(29)
# B sorts before a by code point, and after it in most collations.
FILES = {
    "stores": """store_id,name,timezone
        S1,One,Asia/Shanghai
        S2,Two,""",
    "staff": """user_id,name,role,store_id,email
        u,Lower,clerk,S1,
        U,Upper,manager,S1,u@example.com
        U,Upper,regional,S2,""",
    "products": """sku,name,price,cost,category,packs,aliases
        a,茶🍵,3.5,2,drinks,箱=24|提=6,tea|cha
        B,Rice,12,,food,,
        b,Salt,,1,food,,
        c,Jam,5,,food,,
        d,Oil,9,,food,,
        e,Gum,1,,food,,""",
    "inventory": """store_id,sku,on_hand,in_transit,reorder_point,listed,price
        S1,a,6,2,6,,
        S1,B,6,,10,,11
        S1,b,1,,5,,
        S1,c,0,,5,false,
        S1,d,91,,,,
        S1,e,90,,,,
        S2,a,0.3,,,,""",
    "batches": """store_id,sku,quantity,expires
        S1,a,1,2026-06-20
        S1,B,2,2026-06-20
        S1,b,3,2026-06-10
        S1,c,0,2026-06-18
        S1,d,4,2026-06-21
        S2,a,5,2026-06-18""",
    "sales": """date,store_id,sku,quantity,amount
        2026-05-18,S1,b,500,500
        2026-06-16,S1,a,1,0.1
        2026-06-17,S1,a,2,0.2
        2026-06-17,S1,B,3,0.3
        2026-05-19,S1,d,30,270
        2026-05-19,S1,e,30,30
        2026-06-17,S2,a,7,0.7""",
    "orders": """order_id,store_id,status,created_at,sku,quantity,amount
        SO1,S1,paid,2026-06-16 23:30,a,1,3.5
        SO1,S1,paid,2026-06-16 23:30,B,2,22
        so1,S1,shipped,2026-06-15,a,1,3.5
        SO2,S2,delivered,2026-06-15,a,1,3.5""",
    "aftersales": """case_id,order_id,status
        AS1,so1,closed
        AS2,SO2,open""",
    "promotions": """promotion_id,name,starts,ends,discount,threshold,reduction,categories
        m1,Tenth,2026-06-01,2026-06-30,10%,,,drinks|food
        M2,Fifth,2026-06-01,2026-06-30,,100,20,""",
}


def call_in(store_id="S1", key="", now=DEMO_NOW):
    store = Store(id=store_id, name="", timezone="Asia/Shanghai")
    return Call(None, Member(user_id="u", name="", store=store, role="manager"), now, time.monotonic() + 60, key)


def writing(store_id="S1", now=DEMO_NOW):
    return call_in(store_id, uuid.uuid4().hex, now)


@pytest.fixture(scope="module", params=["sqlite", "postgresql", "mariadb"])
def opened(request, tmp_path_factory):
    if request.param == "sqlite":
        with open_store(f"sqlite:///{tmp_path_factory.mktemp('backend')}/store.db") as assistant:
            yield assistant
    else:
        with scratch_database(request.param) as url, open_store(url) as assistant:
            yield assistant


@pytest.fixture
def backend(opened, tmp_path):
    with opened.database.transaction() as connection:
        for table in tables.metadata.tables.values():
            connection.execute(delete(table))
    for name, content in FILES.items():
        (tmp_path / f"{name}.csv").write_text(content, encoding="utf-8")
    import_tables(opened, tmp_path)
    return SqlBackend(opened.database)


def skus(page):
    return [item.sku for item in page.items]


def held(backend, sku, store_id="S1"):
    (stock,) = backend.stock(call_in(), [store_id], [sku])
    return stock.on_hand, stock.in_transit


def successes(writes):
    """How many of these writes, started together, were not rejected."""

    def attempt(write):
        try:
            return write() is not None
        except Rejected:
            return False

    with ThreadPoolExecutor(len(writes)) as pool:
        return sum(pool.map(attempt, writes))


def test_the_catalogue(backend, opened, tmp_path):
    call = call_in()
    assert all(isinstance(backend, interface) for interface in INTERFACES)
    assert [product.sku for product in backend.products(call)] == list("Babcde")
    assert backend.products(call, ["b", "A", "a"]) == [
        Product(sku="b", name="Salt", category="food"),
        Product(sku="a", name="茶🍵", category="drinks", packs={"箱": 24, "提": 6}, aliases=("tea", "cha")),
    ]
    assert backend.costs(call, ["a", "B"]) == {"a": 2}
    version = backend.catalogue_version(call)
    import_tables(opened, tmp_path / "sales.csv")
    assert backend.catalogue_version(call) == version
    for table in ("products", "promotions"):
        import_tables(opened, tmp_path / f"{table}.csv")
        assert version != (version := backend.catalogue_version(call))


def test_the_directory_matches_ids_exactly(backend):
    directory = SqlDirectory(backend.database)
    assert [(m.store.id, m.role) for m in directory.members(user_id="U")] == [
        ("S1", "manager"),
        ("S2", "regional"),
    ]
    assert [(m.user_id, m.email) for m in directory.members(store_id="S1")] == [
        ("U", "u@example.com"),
        ("u", None),
    ]
    assert directory.members(user_id="u ") == directory.members(user_id="u", store_id="S2") == []
    assert [store.timezone for store in directory.stores()] == ["Asia/Shanghai", "UTC"]


def test_lists_of_stock_are_ranked_and_counted(backend):
    call = call_in()
    low = backend.low_stock(call, None, SINCE, 20)
    assert [(item.sku, item.days_of_cover) for item in low.items] == [("B", 60), ("a", 60), ("b", None)]
    first = backend.low_stock(call, "food", SINCE, 1)
    assert (skus(first), first.total) == (["B"], 2)
    assert backend.low_stock(call, "toys", SINCE, 20).total == 0
    assert skus(backend.overstock(call, None, SINCE, 90, 20)) == ["b", "d"]
    assert skus(backend.expiring(call, TODAY + timedelta(3), [], None, 20)) == ["b", "B", "a"]
    assert skus(backend.expiring(call, TODAY + timedelta(3), ["a", "b"], None, 20)) == ["b", "a"]


def test_sales_add_up_exactly_and_ties_go_by_sku(backend):
    call, lately = call_in(), SalesFilter(start=TODAY - timedelta(1), end=TODAY)
    days = backend.sales_by_day(call, ["S1", "S2"], lately)
    assert [(day.day.day, str(day.amount), day.units) for day in days] == [(16, "0.10", 1), (17, "1.20", 12)]
    month = SalesFilter(start=SINCE, end=TODAY)
    assert skus(backend.sales_by_product(call, ["S1"], month, "amount", True, 9)) == list("deBa")
    assert skus(backend.sales_by_product(call, ["S1"], month, "units", False, 3)) == list("Bad")
    for narrower in ({"category": "drinks"}, {"skus": ("a",)}):
        (item,) = backend.sales_by_product(call, ["S1"], month.model_copy(update=narrower), "units", True, 9).items
        assert (item.sku, item.amount) == ("a", Decimal("0.3"))


def test_moves_land_all_or_none(backend):
    moves, call = [Move(sku="B", on_hand=-1), Move(sku="a", on_hand=3, in_transit=-3)], writing()
    with pytest.raises(Rejected, match="not enough of a"):
        backend.move_stock(call, "S1", moves, force=False)
    assert (held(backend, "B"), backend.receipt(call)) == ((6, 0), None)
    backend.move_stock(call, "S1", moves, force=True)
    assert (held(backend, "B"), held(backend, "a")) == ((5, 0), (9, -1))
    for _ in range(3):
        backend.move_stock(writing(), "S2", [Move(sku="a", on_hand=Decimal("-0.1"))], force=False)
    assert held(backend, "a", "S2") == (0, 0)


def test_stock_sent_to_a_store_that_does_not_carry_it_is_not_on_sale(backend):
    backend.move_stock(writing(), "S2", [Move(sku="B", in_transit=4)], force=False)
    assert held(backend, "B", "S2") == (0, 4)
    assert not backend.offers(call_in("S2"), ["B"])[0].listed
    for store_id, sku in [("S9", "a"), ("S1", "z")]:
        with pytest.raises(Rejected, match="There is no"):
            backend.move_stock(writing(), store_id, [Move(sku=sku, on_hand=1)], force=False)


def test_one_key_writes_once_also_when_sent_many_times_at_once(backend):
    call, moves = writing(), [Move(sku="a", on_hand=-1)]
    assert successes([lambda: backend.move_stock(call, "S1", moves, force=False)] * 6) == 6
    assert held(backend, "a") == (5, 2)
    assert backend.receipt(call) is not None
    with pytest.raises(ToolError, match="idempotency key"):
        backend.move_stock(replace(call, key=""), "S1", moves, force=False)


def test_racing_writers_neither_oversell_nor_deadlock(backend):
    moves = [Move(sku="a", on_hand=-1), Move(sku="B", on_hand=-1)]
    writes = [lambda order=order: backend.move_stock(writing(), "S1", moves[::order], False) for order in (1, -1)]
    assert successes(writes * 4) == 6
    assert (held(backend, "a")[0], held(backend, "B")[0]) == (0, 0)


def test_listing_is_all_or_none(backend):
    def listed():
        return [offer.listed for offer in backend.offers(call_in(), ["c", "a", "z"])]

    with pytest.raises(Rejected, match="c is off sale already"):
        backend.set_listed(writing(), ["a", "c"], False)
    assert listed() == [False, True]
    backend.set_listed(writing(), ["a"], False)
    assert listed() == [False, False]


def test_a_price_changes_only_from_the_one_that_was_seen_and_its_past_is_kept(backend):
    chain, own, unknown = (offer.pricing for offer in backend.offers(call_in(), ["a", "B", "b"]))
    assert (chain.regular, own.regular, unknown.regular) == (Decimal("3.5"), 11, None)
    special = Pricing(regular=chain.regular, special=3, until=TODAY)
    assert successes([lambda: backend.set_pricing(writing(), "a", chain, special)] * 4) == 1
    backend.set_pricing(writing(now=DEMO_NOW + timedelta(days=2)), "a", special, Pricing(regular=4))
    prices = [backend.price_at(call_in(), "a", DEMO_NOW + timedelta(hours=hours)) for hours in (-1, 13, 14, 49)]
    assert prices == [Decimal("3.5"), 3, Decimal("3.5"), 4]
    assert backend.offers(call_in("S2"), ["a"])[0].pricing == chain


def test_an_order_is_found_exactly_then_in_any_case_and_only_in_its_store(backend):
    call = call_in()
    assert [backend.order(call, typed).order_id for typed in ("so1", "SO1", "So1")] == ["so1", "SO1", "SO1"]
    order = backend.order(call, "SO1")
    assert [(line.sku, line.amount) for line in order.lines] == [("B", 22), ("a", Decimal("3.5"))]
    assert order.created_at.isoformat() == "2026-06-16T23:30:00+08:00"
    assert backend.order(call, "SO2") is None
    assert successes([lambda: backend.set_order_status(writing(), "SO1", "paid", "cancelled")] * 3) == 1
    assert [backend.order(call, typed).status for typed in ("SO1", "so1")] == ["cancelled", "shipped"]
    with pytest.raises(Rejected):
        backend.set_order_status(writing(), "SO2", "delivered", "cancelled")


def test_an_order_has_one_open_case(backend):
    call = call_in()
    assert [case.case_id for case in backend.cases(call, "as1")] == ["AS1"]
    assert backend.cases(call, "AS2") == backend.cases(call, "SO2") == []
    calls = [writing() for _ in range(4)]
    assert successes([lambda each=each: backend.open_case(each, "so1", "漏了") for each in calls]) == 1
    (winner,) = filter(backend.receipt, calls)
    case_id = backend.open_case(winner, "so1", "漏了").reference
    assert [(c.case_id, c.reason) for c in backend.cases(call, "so1") if c.status == "open"] == [(case_id, "漏了")]
    with pytest.raises(Rejected, match="neither shipped nor delivered"):
        backend.open_case(writing(), "SO1", "late")


def test_promotions_and_enrolments(backend):
    found = [(each.promotion_id, each.rate, each.categories) for each in backend.promotions(call_in())]
    assert found == [("M2", Decimal("0.2"), ()), ("m1", Decimal("0.1"), ("drinks", "food"))]
    assert successes([lambda: backend.set_enrolled(writing(), "m1", "a", True)] * 2) == 1
    assert [backend.enrolments(call_in(store_id), "a") for store_id in ("S1", "S2")] == [["m1"], []]
    assert successes([lambda: backend.set_enrolled(writing(), "m1", "a", False)] * 2) == 1
    assert successes([lambda: backend.set_enrolled(writing(), "m9", "a", True)]) == 0


def test_a_database_that_fails_is_a_tool_error(tmp_path):
    backend = SqlBackend(Database(f"sqlite:///{tmp_path}/absent/store.db"))
    with pytest.raises(ToolError):
        backend.products(call_in())
    with pytest.raises(ToolError):
        backend.set_listed(writing(), ["a"], True)
