"""A sale's returns, its cost and its trading day."""

import pytest

from storeops_skills.exchange import writer
from storeops_skills.sql import tables

SALES = "date,store_id,sku,quantity,amount\n"
RETURNS = "quantity,amount,returned_quantity,returned_amount"


@pytest.mark.parametrize("batch_rows", [1, 1000])
def test_returns_are_kept_beside_the_net_total(every_chain, monkeypatch, batch_rows):
    monkeypatch.setattr(writer, "BATCH_ROWS", batch_rows)
    lines = "2026-03-01,S1,P1,5,20\n2026-03-01,S1,P1,-1,-4\n2026-03-01,S1,P1,-2,-7.5\n2026-03-01,S1,P2,1,12\n"
    for _ in range(2):
        every_chain.load("sales.csv", SALES + lines)
        assert every_chain.rows("sales", RETURNS) == ["2,8.50,3,11.50", "1,12.00,0,0.00"]


def test_an_export_brings_back_its_returns_and_what_was_unknown(chain):
    chain.load("sales.csv", SALES + "2026-03-01,S1,P1,5,20\n2026-03-01,S1,P1,-1,-4\n2026-03-02,S1,P1,-1,-4\n")
    with chain.assistant.database.statement() as connection:
        unknown = tables.sales.update().where(tables.sales.c.quantity < 0)
        connection.execute(unknown.values(returned_quantity=None, returned_amount=None))
    before = chain.files()
    chain.load("again/sales.csv", before["sales"])
    assert chain.files() == before
    assert chain.rows("sales", RETURNS) == ["4,16.00,1,4.00", "-1,-4.00,,"]


@pytest.mark.parametrize("batch_rows", [1, 1000])
@pytest.mark.parametrize(("header", "first", "second"), [("cost", 10, 2), ("销售成本", 10, -2), ("进价", 2, 2)])
def test_cost_is_the_lines_and_a_return_takes_its_own_off(every_chain, monkeypatch, batch_rows, header, first, second):
    monkeypatch.setattr(writer, "BATCH_ROWS", batch_rows)
    lines = f"2026-03-01,S1,P1,5,20,{first}\n2026-03-01,S1,P1,-1,-4,{second}\n"
    partly_costed = "2026-03-01,S1,P2,1,12,9\n2026-03-01,S1,P2,1,12,\n"
    every_chain.load("sales.csv", f"date,store_id,sku,quantity,amount,{header}\n{lines}{partly_costed}")
    assert every_chain.rows("sales", "sku,cost") == ["P1,8.00", "P2,"]


def test_a_cost_outlives_a_file_without_costs_only_with_its_quantity(every_chain):
    every_chain.load("sales.csv", SALES[:-1] + ",cost\n2026-03-01,S1,P1,5,20,10\n2026-03-01,S1,P2,1,12,9\n")
    every_chain.load("sales.csv", SALES + "2026-03-01,S1,P1,5,21\n2026-03-01,S1,P2,2,24\n")
    assert every_chain.rows("sales", "amount,cost") == ["21.00,10.00", "24.00,"]


@pytest.mark.parametrize(
    ("sold", "day"),
    [
        ("2026-03-08 02:59", "2026-03-07"),
        ("2026-03-08 03:00", "2026-03-08"),
        ("2026-03-08 00:00", "2026-03-07"),
        ("2026-03-08", "2026-03-08"),
        ("2026-03-08T06:59:00Z", "2026-03-07"),
        ("2026-03-08T07:00:00Z", "2026-03-08"),  # New York's clocks went from 02:00 to 03:00.
        ("2026-11-01T07:59:00Z", "2026-10-31"),
        ("2024-03-01 01:00", "2024-02-29"),
    ],
)
def test_a_sale_before_the_day_ends_is_the_day_befores(chain, sold, day):
    chain.load("stores.csv", "store_id,日结时间\nS2,3:00\n")
    chain.load("sales.csv", f"{SALES}{sold},S2,P1,1,1\n2026-03-08 01:00,S1,P1,1,1\n")
    assert set(chain.rows("sales", "store_id,date")) == {f"S2,{day}", "S1,2026-03-08"}
    assert chain.rows("stores", "day_ends") == ["", "03:00"]


def test_midnight_in_every_row_is_only_a_date(chain):
    chain.load("stores.csv", "store_id,day_ends\nS1,03:00\n")
    chain.load("sales.csv", SALES + "2026-03-08 00:00:00,S1,P1,1,1\n2026-03-09 00:00:00,S1,P1,1,1\n")
    assert chain.rows("sales", "date") == ["2026-03-08", "2026-03-09"]


@pytest.mark.parametrize("ends", ["22:00", "3", "03:60", "late"])
def test_a_closing_time_is_not_the_end_of_the_trading_day(chain, ends):
    assert "is not a time before noon" in chain.refusal("stores.csv", f"store_id,day_ends\nS1,{ends}\n")
