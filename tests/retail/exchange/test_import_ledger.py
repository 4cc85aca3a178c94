"""Purchases and movements load as history, and batches stay within the stock."""

from decimal import Decimal

from storeops_skills.records import Entry
from storeops_skills.sql import SqlBackend
from tests.retail.test_sql_backend import call_in

MOVED = "date,store_id,sku,kind,quantity,reason\n"


def test_chinese_sheets_load_and_move_no_stock(every_chain):
    every_chain.load("库存.csv", "门店编码,商品编码,库存量,货位\nS1,P1,9,A3\n")
    every_chain.load("商品.csv", "商品编码,品牌,供应商,到货天数,秤码\nP1,青山,东港,3,00123\n")
    every_chain.load(
        "采购订单.csv", "采购单号,门店编码,商品编码,订货日期,订货数量,状态\nCG1,S1,P1,2026-03-01,24,未到货\n"
    )
    every_chain.load("库存流水.csv", "日期,门店编码,商品编码,变动类型,变动数量,原因\n2026-03-02,S1,P1,报损,-2,过期\n")
    assert every_chain.rows("products", "brand,supplier,lead_days,plu")[0] == "青山,东港,3,00123"
    assert every_chain.rows("purchases", "purchase_id,quantity,received,status") == ["CG1,24,0,open"]
    assert every_chain.rows("movements", "kind,quantity,reason") == ["loss,-2,expired"]
    assert every_chain.rows("inventory", "on_hand,in_transit,location") == ["9,0,A3"]


def test_movements_replace_imported_ones_and_never_confirmed_ones(every_chain):
    call = call_in("S1", key="k")
    SqlBackend(every_chain.assistant.database).move_stock(
        call, "S1", [Entry(sku="P1", on_hand=Decimal(5), kind="count")], False
    )
    twice = MOVED + f"{call.today},S1,P1,count,-1,\n" * 2
    for _ in range(2):
        every_chain.load("movements.csv", twice)
        assert every_chain.rows("movements", "quantity") == ["5", "-1", "-1"]
    every_chain.load("exported")
    assert every_chain.rows("movements", "quantity") == ["5", "-1", "-1"]
    every_chain.load("movements.csv", MOVED + f"{call.today},S1,P1,count,-3,\n")
    assert every_chain.rows("movements", "quantity") == ["5", "-3"]


def test_bad_rows_name_their_cause(chain):
    purchases = "purchase_id,store_id,sku,from_store,ordered,quantity\nT1,S1,P1,S9,2026-03-01,2\n"
    assert "'S9' is not another known store" in chain.refusal("purchases.csv", purchases)
    assert "is not one of loss, count" in chain.refusal("movements.csv", MOVED + "2026-03-01,S1,P1,sale,1,\n")
    assert "whole number of days" in chain.refusal("products.csv", "sku,lead_days\nP1,1.5\n")


def test_stock_that_the_tills_have_lowered_takes_the_earliest_batches_with_it(every_chain):
    every_chain.load("batches.csv", "store_id,sku,quantity,expires\nS1,P1,4,2026-07-01\nS1,P1,6,2026-08-01\n")
    report = every_chain.load("inventory.csv", "store_id,sku,on_hand\nS1,P1,5\n")
    assert every_chain.rows("batches", "quantity,expires") == ["5,2026-08-01"]
    assert "batches were lowered" in report.notes[0]
