"""What an import stores, and what it refuses."""

import pytest

from storeops_skills.exchange import Problem, writer

SALES = "date,store_id,sku,quantity,amount\n"
SOLD = "date,store_id,sku,quantity,amount"
ORDERS = "order_id,store_id,status,created_at,sku,quantity,amount,phone\n"


def test_rows_update_by_key_and_absent_columns_keep_their_values(every_chain):
    every_chain.load("products.csv", "sku,cost\nP1,2\n")
    every_chain.load("products.csv", "sku,name,price\nP2,Brown rice,\np1,Lower case,1\n")
    assert every_chain.rows("products", "sku,name,price,cost,barcode") == [
        "P1,Tea,3.50,2.00,6901234567892",
        "P2,Brown rice,,,",
        "p1,Lower case,1.00,,",
    ]


@pytest.mark.parametrize("batch_rows", [1, 1000])
def test_sales_lines_add_up_and_replace_the_total(every_chain, monkeypatch, batch_rows):
    monkeypatch.setattr(writer, "BATCH_ROWS", batch_rows)
    every_chain.write("days/sales-1.csv", SALES + "2026-03-01,S1,P1,1,0.1\n2026-03-01,S1,P2,5,60\n" * 2)
    every_chain.write("days/sales-2.csv", SALES + "2026-03-01,S1,P1,-0.5,-0.1\n")
    for _ in range(2):
        every_chain.load("days")
        assert every_chain.rows("sales", "sku,quantity,amount") == ["P1,1.5,0.10", "P2,10,120.00"]
    every_chain.load("sales.csv", SALES + "2026-03-01,S1,P1,7,21\n")
    assert every_chain.rows("sales", "sku,quantity,amount") == ["P1,7,21.00", "P2,10,120.00"]


def test_a_bad_last_row_undoes_every_file_and_batch_before_it(every_chain, monkeypatch):
    monkeypatch.setattr(writer, "BATCH_ROWS", 1)
    every_chain.write("all/products.csv", "sku,name\nP1,Renamed\nP3,New\n")
    every_chain.write("all/sales.csv", SALES + "2026-03-01,S1,P3,1,1\n2026-03-01,S1,P4,1,1\n")
    assert "sales.csv, row 3, column sku: unknown SKU 'P4'" in every_chain.refusal("all")


def test_an_interrupted_import_stores_nothing(every_chain, monkeypatch):
    def interrupt(file, rows):
        raise KeyboardInterrupt

    monkeypatch.setattr("storeops_skills.exchange.importer.PROGRESS_ROWS", 2)
    monkeypatch.setattr(writer, "BATCH_ROWS", 1)
    with pytest.raises(KeyboardInterrupt):
        every_chain.load("sales.csv", SALES + "2026-03-01,S1,P1,1,1\n" * 3, progress=interrupt)
    assert every_chain.rows("sales", "sku") == []


def test_an_import_is_logged_and_a_dry_run_leaves_no_trace(chain):
    def logged():
        return chain.assistant.audit.search(skill="import").items

    before = chain.files()
    assert chain.load("products.csv", "sku,name\nP3,Salt\n", dry_run=True).rows == {"products": 1}
    assert (chain.files(), len(logged())) == (before, 1)
    chain.load("products.csv")
    assert len(logged()) == 2
    assert "products.csv" in chain.assistant.audit.show(logged()[0].turn_id).model_dump_json()


def test_a_price_that_an_import_changes_is_found_under_its_sku(every_chain):
    def changes(sku):
        notes = (audit.show(note.turn_id) for note in audit.search(subject=sku).items)
        return [(note.store_id, each["before"], each["after"]) for note in notes for each in note.details["prices"]]

    audit = every_chain.assistant.audit
    for _ in range(2):
        every_chain.load("products.csv", "sku,name,price\nP1,Tea,4\nP2,Rice,12.00\nP3,Salt,1\n")
        every_chain.load("inventory.csv", "store_id,sku,on_hand,price\nS1,P1,5,3.9\nS1,P2,5,\n")
    assert changes("P1") == [("S1", None, "3.9"), ("", "3.50", "4")]
    assert changes("P2") == changes("P3") == []
    assert audit.verify().ok


def test_skip_invalid_stores_the_rest_and_reports_each_row(chain):
    report = chain.load("inventory.csv", "门店,货号,库存\nS1,P1,some\n\nS1,P2,-4\nS9,P1,1\n", skip_invalid=True)
    assert report.problems[0] == Problem("inventory.csv", 2, "库存", "'some' is not a number.")
    assert [(problem.row, problem.column) for problem in report.problems[1:]] == [(5, "门店")]
    assert chain.rows("inventory", "sku,on_hand,in_transit,listed") == ["P2,-4,0,true"]
    assert "No row is valid" in chain.refusal("sales.csv", SALES + "x,S1,P1,1,1\n", skip_invalid=True)


def test_a_long_list_of_problems_is_cut_short_but_counted(chain):
    message = chain.refusal("sales.csv", SALES + "2026-03-01,S1,P9,1,1\n" * 130)
    assert (message.count("unknown SKU"), "30 more" in message, "rows: 130" in message) == (100, True, True)


def test_one_sheet_holds_products_and_stock(chain):
    sheet = "商品编码,商品名称,零售价,库存量,产地\nP3,盐,2,40,甲\nP4,糖,5,-,乙\n"
    assert "--store" in chain.refusal("表.csv", sheet)
    report = chain.load("表.csv", store="S2")
    assert report.notes == ["表.csv: columns not read: '产地'."]
    assert chain.rows("products", "sku,price")[2:] == ["P3,2.00", "P4,5.00"]
    assert chain.rows("inventory", "store_id,sku,on_hand,price") == ["S2,P3,40,"]


def test_a_barcode_stands_in_for_a_missing_sku(chain):
    chain.load("products.csv", "条码,品名\n6901234567892,Green tea\n0012345678905,Jam\n")
    chain.load("inventory.csv", "条码,库存\n6901234567892,5\n0012345678905,6\n", store="S1")
    assert chain.rows("products", "sku,name") == ["0012345678905,Jam", "P1,Green tea", "P2,Rice"]
    assert chain.rows("inventory", "sku,on_hand") == ["0012345678905,6", "P1,5"]
    chain.load("products.csv", "sku,barcode\nP2,6901234567892\n")
    assert "barcode of P1 and P2" in chain.refusal("inventory.csv", store="S1")


def test_codes_and_text_stay_as_written(every_chain):
    rows = ["000123,NA,NA,", "1E5,null,N/A,0001234567890", "NA,3.10,-,6901234567908"]
    every_chain.load("products.csv", "\n".join(["sku,name,category,barcode", *rows]))
    assert every_chain.rows("products", "sku,name,category,barcode")[:3] == [row.replace(",-,", ",'-,") for row in rows]


@pytest.mark.parametrize("total", ["合计,,,3,9", ",,总计：,3,9", "Total,,,3,9", "2026-03-01,S1,小计,3,9"])
def test_title_and_total_rows_are_skipped_and_reported(chain, total):
    report = chain.load("sales.csv", f"三月销售报表\n\n{SALES}2026-03-01,S1,P1,3,9\n{total}\n制表人：甲\n")
    assert [note.split(" '")[0] for note in report.notes] == [
        "sales.csv, row 1: skipped the title",
        "sales.csv, row 5: skipped the total",
        "sales.csv, row 6: skipped the remark",
    ]
    assert chain.rows("sales", SOLD) == ["2026-03-01,S1,P1,3,9.00"]


def test_a_product_may_have_the_code_total(chain):
    chain.load("products.csv", "sku,name,price\nTOTAL,Total toothpaste,4\nSum,,4\n")
    chain.load("sales.csv", SALES + "2026-03-01,S1,TOTAL,3,12\n")
    assert chain.rows("products", "sku") == ["P1", "P2", "TOTAL"]
    assert chain.rows("sales", "sku") == ["TOTAL"]


def test_a_timestamp_means_its_day_in_the_store(chain):
    lines = "2026-03-01T18:00Z,S1,P1,1,1\n2026-03-01T03:00Z,S2,P1,1,1\n2026-03-01 23:59,S2,P2,1,1\n"
    chain.load("sales.csv", SALES + lines)
    assert chain.rows("sales", "date,store_id") == ["2026-02-28,S2", "2026-03-01,S2", "2026-03-02,S1"]


def test_a_unit_price_gives_the_amount_and_a_return_is_negative_once(chain):
    lines = "2026-03-01,P1,3,1.1\n2026-03-02,P1,-2,1.1\n2026-03-03,P1,-2,-1.1\n"
    chain.load("sales.csv", "date,sku,quantity,unit_price\n" + lines, store="S1")
    assert chain.rows("sales", "amount") == ["3.30", "-2.20", "-2.20"]


def test_an_orders_status_can_be_updated_alone(chain):
    lines = "O1,S1,已付款,2026-03-01 09:00,P1,1,3.5,10000001234\nO1,S1,paid,2026-03-01 09:00,P2,2,24,\n"
    chain.load("orders.csv", ORDERS + lines)
    chain.load("orders.csv", "order_id,status,tracking_no\nO1,shipped,T1\n")
    assert chain.rows("orders", "sku,quantity,status,created_at,phone,tracking_no") == [
        f"{line},shipped,2026-03-01T09:00:00+08:00,10000001234,T1" for line in ("P1,1", "P2,2")
    ]


@pytest.mark.parametrize(
    ("table", "content", "message"),
    [
        ("products", "sku,name\n6.9E+12,Tea", "row 2, column sku: '6.9E+12' is a code that a spreadsheet"),
        ("products", "sku,条码\nP1,6.90123E+12", "row 2, column 条码: '6.90123E+12' is a code"),
        ("products", "sku,name\nP3,", "row 2, column name: it is blank"),
        ("products", "sku,price\nP3,1", "row 2, column sku: unknown P3. To add it, the file needs"),
        ("products", "sku,price\nP1,-1", "row 2, column price: '-1' cannot be negative"),
        ("products", "sku,price\nP1,Infinity", "row 2, column price: 'Infinity' is not a number"),
        ("products", "sku,price\nP1,1e20", "row 2, column price: 100000000000000000000 is too large"),
        ("products", "sku,packs\nP1,case=0", "row 2, column packs: 'case=0' is not a pack"),
        ("products", "sku,name\nP1,a\0b", "row 2, column name: it holds a NUL"),
        ("products", f"sku,name\n{'x' * 129},a", "is longer than 128 characters"),
        ("products", "sku,name\nP1,Tea, green", "row 2: it has more cells than the header"),
        ("products", "sku,name,SKU\nP1,a,P2", "row 1: 'sku' and 'SKU' are both the column sku"),
        ("stores", "store_id,name,timezone\nS3,a,Mars", "row 2, column timezone: 'Mars' is not a time zone"),
        ("staff", "user_id,name,role,store_id\nu,a,boss,S1", "row 2, column role: 'boss' is not one of"),
        ("inventory", "store_id,sku,on_hand\ns1,P1,1", "row 2, column store_id: unknown store 's1'"),
        ("inventory", "store_id,sku,on_hand,listed\nS1,P1,1,?", "row 2, column listed"),
        ("batches", "store_id,sku,quantity,expires\nS1,P1,1,2026-02-30", "row 2, column expires"),
        ("sales", "date,store_id,sku,quantity\n2026-03-01,S1,P1,1", "needs the columns amount"),
        ("sales", SALES + "March 2026,S1,P1,1,1", "row 2, column date: 'March 2026' is not a date"),
        ("sales", SALES + "2026-03-01,S1,P1,1,n/a", "row 2, column amount: it is blank"),
        (
            "orders",
            ORDERS + "O1,S1,paid,2026-03-01,P1,1,1,\nO1,S2,paid,2026-03-01,P2,1,1,",
            "an earlier line of this order has",
        ),
        ("aftersales", "case_id,order_id,status\nA1,O9,open", "row 2, column order_id: unknown order 'O9'"),
        ("promotions", "promotion_id,name,starts,ends\nM,a,2026-03-01,2026-03-02", "row 2, column discount"),
        (
            "promotions",
            "promotion_id,name,starts,ends,discount\nM,a,2026-03-01,2026-03-02,20",
            "row 2, column discount: '20' is not between 0 and 1",
        ),
        (
            "promotions",
            "promotion_id,name,starts,ends,discount\nM,a,2026-03-02,2026-03-01,20%",
            "row 2, column ends: the promotion ends before it starts",
        ),
        ("enrolments", "store_id,promotion_id,sku\nS1,M,P1", "row 2, column promotion_id: unknown promotion"),
    ],
    ids=lambda value: value[-25:],
)
def test_an_error_names_the_file_row_and_column(chain, table, content, message):
    refusal = chain.refusal(f"{table}.csv", content)
    assert refusal.startswith(f"{table}.csv, row ")
    assert message in refusal


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "has the headers of no table"),
        ({"table": "goods"}, "There is no table 'goods'"),
        ({"mapping": {"Ref": "code"}}, "unknown column 'code'"),
        ({"mapping": {"Ref": "sku", "Left": "on_hand", "Lft": "price"}, "store": "S1"}, "header 'Lft'"),
        ({"mapping": {"Ref": "sku", "Left": "on_hand"}, "store": "S9"}, "unknown store 'S9'"),
        ({"encoding": "morse"}, "morse is not a text encoding"),
    ],
)
def test_a_wrong_option_is_named(chain, options, message):
    assert message in chain.refusal("list.csv", "Ref,Left\nP1,4\n", **options)


def test_a_map_renames_a_header_or_leaves_it_unread(chain):
    chain.load(
        "list.csv",
        "Ref,Left,Price\nP1,4,99\n",
        mapping={"ref": "sku", "Left": "on_hand", "Price": ""},
        store="S1",
    )
    assert chain.rows("inventory", "sku,on_hand,price") == ["P1,4,"]
    assert chain.rows("products", "price")[0] == "3.50"
