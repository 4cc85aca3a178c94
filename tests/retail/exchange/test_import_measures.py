"""Units, packs, codes, returns and money in files."""

import pytest

from storeops_skills.exchange import writer

SOLD = "quantity,amount,returned_quantity,returned_amount"


@pytest.fixture
def shop(chain):
    chain.load(
        "products.csv",
        "sku,name,price,unit,packs,barcode,plu\nC,Cola,2.5,bottle,case=24,049900000413,\nH,Ham,20,kg,,,417\n"
        "R,Rope,1,FEET,,,\n",
    )
    return chain


def product(chain, sku, columns):
    return next(row for row in chain.rows("products", f"sku,{columns}") if row.startswith(f"{sku},"))


@pytest.mark.parametrize("batch_rows", [1, 1000])
@pytest.mark.parametrize("order", [1, -1])
def test_stock_in_two_units_adds_up_and_leaves_the_product_alone(shop, monkeypatch, order, batch_rows):
    monkeypatch.setattr(writer, "BATCH_ROWS", batch_rows)
    rows = ["C,Cola case,Cases,48,2\n", "H,Ham,g,0.02,500\n", "C,Cola,bottle,2.6,5\n", "H,Ham,kg,20,3\n"]
    for _ in range(2):
        report = shop.load("goods.csv", "sku,name,unit,price,stock\n" + "".join(rows[::order]), store="S1")
        assert shop.rows("inventory", "sku,on_hand") == ["C,53", "H,3.5"]
    assert product(shop, "C", "name,unit,price") == "C,Cola,bottle,2.60"
    assert "replaces" not in str(report) and "converted" in str(report)


def test_a_lone_row_in_a_pack_or_another_measure_is_converted(shop):
    shop.load("goods.csv", "sku,name,unit,price,stock\nC,Cola,case,48,2\nH,Ham,斤,11,5\n", store="S1")
    assert shop.rows("inventory", "sku,on_hand") == ["C,48", "H,2.5"]
    assert [product(shop, sku, "unit,price") for sku in "CH"] == ["C,bottle,2.50", "H,kg,22.00"]


@pytest.mark.parametrize("rows", ["R,FEET,35\nR,PCS,4\n", "C,bottle,1\nC,件,2\n", "H,kg,1\nC,pallet,2\n"])
def test_a_unit_of_unknown_size_names_its_row(shop, rows):
    refusal = shop.refusal("count.csv", "sku,UOM,stock\n" + rows, store="S1")
    assert "row 3, column UOM" in refusal and "is kept in the unit" in refusal


def test_a_new_products_rows_may_bring_the_pack_and_a_list_may_change_a_unit(shop):
    shop.load("goods.csv", "货号,品名,单位,换算率,售价,库存\nW,水,箱,12,20,2\nW,水,瓶,1,2,3\n", store="S1")
    assert product(shop, "W", "unit,packs,price") == "W,瓶,箱=12,2.00"
    assert shop.rows("inventory", "on_hand") == ["27"]
    shop.load("products.csv", "sku,unit,price\nH,lb,9\n")
    assert product(shop, "H", "unit,price") == "H,lb,9.00"


def test_sales_in_packs_count_their_pieces(shop):
    shop.load(
        "sales.csv", "date,sku,unit,qty,unit_price\n2026-03-01,C,case,1,48\n2026-03-01,C,bottles,2,2.5\n", store="S1"
    )
    assert shop.rows("sales", "quantity,amount") == ["26,53.00"]


@pytest.mark.parametrize(
    ("size", "packs"), [("12", "case=12"), ("1*12", "case=12"), ("12瓶/箱", "箱=12"), ("1箱=12瓶", "箱=12")]
)
def test_a_case_price_gives_the_price_of_one(chain, size, packs):
    chain.load("products.csv", f"sku,name,Case size,Case price,Case cost\nW,Water,{size},18,6\n")
    assert product(chain, "W", "packs,price,cost") == f"W,{packs},1.50,0.50"


def test_a_case_price_needs_the_size_of_the_case(chain):
    assert "row 2, column Case price: nothing says how many" in chain.refusal("products.csv", "sku,Case price\nP1,18\n")


@pytest.mark.parametrize("column", ["sku", "barcode"])
def test_a_code_is_found_whatever_its_leading_zeros_and_a_label_by_its_plu(shop, column):
    codes = ("049900000413", "0049900000413", "49900000413", "2100417003520")
    shop.load("sales.csv", f"date,{column},qty,amount\n" + "".join(f"2026-03-01,{c},1,1\n" for c in codes), store="S1")
    assert shop.rows("sales", "sku,quantity") == ["C,3", "H,1"]


def test_a_barcode_in_its_other_length_makes_no_second_product(shop):
    shop.load("products.csv", "barcode,name\n0049900000413,Cola Zero\n")
    assert shop.rows("products", "sku") == ["C", "H", "P1", "P2", "R"]


@pytest.mark.parametrize(
    ("headers", "lines"),
    [
        ("qty,amount", ["3,30", "1,-10"]),
        ("qty,amount", ["3,30", "-1,10"]),
        ("qty,price", ["3,10", "1,-10"]),
        ("qty,amount,Type", ["3,30,Sale", "1,10,REFUND", "5,50,Void"]),
        ("数量,金额,销售方式", ["3,30,销售", "1,10,退货"]),
        ("销售数量,销售金额,退货数量,退货金额", ["3,30,1,10"]),
        ("Items sold,Gross sales,Discounts,Items refunded,Refunds", ["3,35,-5,1,-10"]),
        ("Items sold,Gross sales,Items refunded,Refunds,Net sales", ["3,35,1,10,20"]),
        (SOLD, ["2,20,1,10"]),
    ],
)
def test_however_returns_are_written_the_day_is_net_and_keeps_them(chain, headers, lines):
    chain.load("day.csv", f"date,sku,{headers}\n" + "".join(f"2026-03-01,P1,{line}\n" for line in lines), store="S1")
    assert chain.rows("sales", SOLD) == ["2,20.00,1,10.00"]


def test_an_exported_day_whose_totals_differ_in_sign_comes_back_the_same(chain):
    chain.load("sales.csv", "date,sku,qty,amount\n2026-03-01,P1,2,2\n2026-03-01,P1,-1,-5\n", store="S1")
    before = chain.files()
    chain.load("exported/sales.csv")
    assert chain.files() == before and chain.rows("sales", "quantity,amount") == ["1,-3.00"]


def test_where_money_has_no_decimals_a_comma_groups_thousands(chain):
    prices = 'sku,price\nP1,"1,280円"\n'
    assert "--decimal" in chain.refusal("products.csv", prices)
    chain.load("stores.csv", "store_id,currency\nS1,JPY\nS2,JPY\n")
    chain.load("products.csv", prices)
    assert product(chain, "P1", "price") == "P1,1280.00"


@pytest.mark.parametrize("sku", ["6999000003002.0", '"6,999,000,003,002"', "6.999.000.003.002"])
def test_a_sku_loses_a_numbers_format_and_a_name_its_hard_spaces(chain, sku):
    chain.load("products.csv", f"sku,name\n{sku},Iced\u00a0tea\n100.200,Bolt\n")
    assert chain.rows("products", "sku,name")[:2] == ["100.200,Bolt", "6999000003002,Iced tea"]
