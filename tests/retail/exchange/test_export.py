"""Export, and importing what it wrote."""

import csv
import io
from datetime import timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storeops import InvalidInput, StorageError
from storeops_skills.demo import load_demo_tables
from storeops_skills.exchange import export_tables, exporter, import_tables
from storeops_skills.exchange.formulas import escape, unescape
from storeops_skills.price_plans import DAY, DatedPrice, Replan
from storeops_skills.records import Pricing
from storeops_skills.sql import SqlBackend
from tests.retail.test_sql_backend import call_in
from tests.sheets import Chain
from tests.stores import DEMO_NOW, open_store

HEADERS = {
    "stores": "store_id,name,timezone,currency,day_ends",
    "staff": "user_id,name,role,store_id,email",
    "products": "sku,name,price,category,unit,packs,cost,barcode,aliases,owner,description,"
    "brand,supplier,lead_days,plu",
    "inventory": "store_id,sku,on_hand,in_transit,reorder_point,listed,price,location",
    "batches": "store_id,sku,quantity,expires",
    "sales": "date,store_id,sku,quantity,amount,cost,returned_quantity,returned_amount",
    "orders": "order_id,store_id,status,created_at,sku,quantity,amount,phone,paid_at,carrier,tracking_no",
    "aftersales": "case_id,order_id,status,reason",
    "promotions": "promotion_id,name,starts,ends,discount,threshold,reduction,min_margin,min_units_30d,categories",
    "enrolments": "store_id,promotion_id,sku",
    "purchases": "purchase_id,store_id,sku,supplier,from_store,ordered,due,quantity,received,status",
    "movements": "date,store_id,sku,kind,quantity,reason,user_id",
}
FORMULAS = ["=1+1", "+86 tea", "-2+3", "@SUM(A1)", "＝A1", '=HYPERLINK("x","y")', "'=1+1", '="007"x']


@pytest.fixture(scope="module")
def demo_export(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    with open_store(f"sqlite:///{folder}/demo.db") as assistant:
        load_demo_tables(assistant.database, DEMO_NOW.date())
        return folder / "exported", Chain(assistant, folder).files()


def test_every_table_is_written_under_its_english_headers(demo_export):
    lines = {table: content.decode("utf-8-sig").splitlines() for table, content in demo_export[1].items()}
    assert {table: rows[0] for table, rows in lines.items()} == HEADERS
    assert all(len(rows) > 1 for rows in lines.values())


def test_an_export_comes_back_byte_for_byte_from_every_database(demo_export, database_url, tmp_path):
    folder, files = demo_export
    with open_store(database_url) as assistant:
        assert import_tables(assistant, folder).notes == []
        assert Chain(assistant, tmp_path).files() == files


def test_an_export_with_empty_tables_imports(chain):
    before = chain.files()
    assert chain.load("exported").rows == {"stores": 2, "products": 2}
    assert chain.files() == before


def test_formulas_are_exported_as_text_and_come_back_unchanged(every_chain):
    def stored():
        products = SqlBackend(every_chain.assistant.database).products(call_in("S1"))
        return {product.sku: product.name for product in products if product.sku not in ("P1", "P2")}

    names = {f"-{n}": name for n, name in enumerate([*FORMULAS[:-2], 'a,"b"\nc 🍵'])}
    csv.writer(sheet := io.StringIO()).writerows([("sku", "name"), *names.items()])
    every_chain.load("products.csv", sheet.getvalue())
    every_chain.load("inventory.csv", "store_id,sku,on_hand\nS1,-0,-4\n")
    assert every_chain.rows("products", "sku,name")[:2] == ["'-0,'=1+1", "'-1,'+86 tea"]
    assert every_chain.rows("inventory", "sku,on_hand") == ["'-0,-4"]
    assert stored() == names
    every_chain.load("exported")
    assert stored() == names


@given(st.sampled_from(FORMULAS) | st.text("='\"+-@ \t1a"))
def test_no_text_is_exported_as_a_formula_or_comes_back_changed(text):
    assert not escape(text).lstrip().startswith(("=", "+", "-", "@", "＝"))
    assert unescape(escape(text)) == text


def test_a_running_special_is_exported_and_survives_its_own_import(chain):
    backend, call = SqlBackend(chain.assistant.database), call_in("S1", "key")
    special = Pricing(regular=Decimal("3.5"), special=Decimal(3), until=DEMO_NOW.date())
    backend.set_pricing(call, "P1", Pricing(regular=Decimal("3.5")), special)
    assert chain.rows("inventory", "price") == ["3.00"]
    chain.load("exported")
    assert backend.offers(call, ["P1"])[0].pricing == special
    chain.assistant.clock = lambda: DEMO_NOW + timedelta(days=1)
    assert chain.rows("inventory", "price") == [""]
    chain.assistant.clock = lambda: DEMO_NOW
    chain.load("inventory.csv", "store_id,sku,price\nS1,P1,4\n")
    assert backend.offers(call, ["P1"])[0].pricing == Pricing(regular=Decimal(4))


def after_the_stores_are_written(monkeypatch, action):
    write = exporter._write

    def write_then_act(path, layout, rows):
        count = write(path, layout, rows)
        if layout.name == "stores":
            monkeypatch.undo()
            action()
        return count

    monkeypatch.setattr(exporter, "_write", write_then_act)


def test_all_tables_are_from_one_moment(every_chain, monkeypatch):
    after_the_stores_are_written(monkeypatch, lambda: every_chain.load("products.csv", "sku,name\nP3,Salt\n"))
    assert every_chain.rows("products", "sku") == ["P1", "P2"]
    assert every_chain.rows("products", "sku") == ["P1", "P2", "P3"]


def test_a_failed_export_leaves_the_earlier_one_whole(chain, monkeypatch):
    def fail():
        raise StorageError("The database failed.")

    before = chain.files()
    chain.load("stores.csv", "store_id,name\nS1,Renamed\n")
    after_the_stores_are_written(monkeypatch, fail)
    with pytest.raises(StorageError):
        chain.files()
    assert {path.stem: path.read_bytes() for path in (chain.folder / "exported").iterdir()} == before


def test_a_folder_that_cannot_be_written_is_named(chain):
    with pytest.raises(InvalidInput, match=r"Cannot write to the folder .*taken"):
        export_tables(chain.assistant, chain.write("taken", "a file"))


def test_a_dated_price_is_exported_from_its_day_and_an_import_leaves_those_to_come(chain):
    backend, call, today = SqlBackend(chain.assistant.database), call_in("S1", "key"), DEMO_NOW.date()
    old = backend.price_plans(call, ["S1"], ["P1"])[0].plan
    new = old.with_price(DatedPrice(starts=today + DAY, price=4)).with_price(
        DatedPrice(starts=today + 5 * DAY, price=6)
    )
    backend.set_price_plans(call, [Replan(store_id="S1", sku="P1", old=old, new=new)])
    assert chain.rows("inventory", "price") == [""]
    chain.assistant.clock = lambda: DEMO_NOW + DAY
    assert chain.rows("inventory", "price") == ["4.00"]
    chain.load("exported")
    assert backend.price_plans(call, ["S1"], ["P1"])[0].plan == new
    chain.load("inventory.csv", "store_id,sku,price\nS1,P1,5\n")
    assert chain.rows("inventory", "price") == ["5.00"]
    chain.assistant.clock = lambda: DEMO_NOW + 5 * DAY
    assert chain.rows("inventory", "price") == ["6.00"]
