"""The same rows, as different programs and people save them."""

import gzip
import io
from datetime import datetime

import openpyxl
import pytest
import xlwt

from storeops_skills.exchange import importer, sheets

PLAIN = "商品编码,商品名称,零售价\n007,雪碧,3.5\n"
ROWS = [["商品编码", "商品名称", "零售价"], ["007", "雪碧", 3.5]]


def xlsx(**tabs):
    book = openpyxl.Workbook()
    for name, rows in tabs.items():
        tab = book.create_sheet(name)
        for row in rows:
            tab.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def xls(rows):
    book = xlwt.Workbook()
    tab = book.add_sheet("Sheet1")
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            tab.write(y, x, cell)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


FORMS = {
    "plain.csv": PLAIN,
    "bom.csv": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "tabs.tsv": PLAIN.replace(",", "\t"),
    "semicolons.csv": PLAIN.replace(",", ";").replace(".", ","),
    "padded.csv": ' SKU , Product Name ,Price (CNY),,\n\n="007",\u3000雪碧 , "¥3.50",,\n,,,,\n',
    "packed.csv.gz": gzip.compress(PLAIN.encode(), mtime=0),
    "packed.tsv.gz": gzip.compress(PLAIN.replace(",", "\t").encode(), mtime=0),
    "book.xlsx": xlsx(Sheet1=ROWS),
    "book.xls": xls(ROWS),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_row(chain, name):
    assert chain.load(name, FORMS[name]).rows == {"products": 1}
    assert chain.rows("products", "sku,name,price")[0] == "007,雪碧,3.50"


@pytest.mark.parametrize("encoding", ["gbk", "gb18030", "utf-16"])
def test_another_encoding_is_refused_until_it_is_named(chain, encoding):
    message = chain.refusal("商品.csv", PLAIN.encode(encoding))
    assert message.startswith("商品.csv is not UTF-8")
    assert "--encoding gbk for a GBK file" in message
    chain.load("商品.csv", encoding=encoding)
    assert chain.rows("products", "name")[0] == "雪碧"


def test_a_workbook_gives_each_sheet_its_table_and_keeps_numbers_and_dates(chain):
    sales = [
        ["日期", "条码", "数量", "金额"],
        [datetime(2026, 3, 1, 23, 30), 6900000000017, 1.234, 0.1 + 0.2],
    ]
    book = xlsx(销售=sales, 说明=[["每周一导出"]], 商品=[["条码", "名称"], [6900000000017, "散装米"]])
    report = chain.load("三月.xlsx", book, store="S1", decimal="comma")
    assert chain.rows("sales", "date,sku,quantity,amount") == ["2026-03-01,6900000000017,1.234,0.30"]
    assert report.notes == ["三月.xlsx, sheet 说明: skipped, as it holds none of the tables."]


@pytest.mark.parametrize("error", ["#DIV/0!", "#REF!", "#NAME?"])
@pytest.mark.parametrize("column", ["price", "barcode", "category"])
def test_a_formulas_error_is_refused_and_never_clears_a_value(chain, column, error):
    forms = {"products.xlsx": xlsx(tab=[["sku", column], ["P1", error]]), "products.csv": f"sku,{column}\nP1,{error}\n"}
    for name, content in forms.items():
        assert f"row 2, column {column}: '{error}' is a formula's error" in chain.refusal(name, content)


def test_a_look_up_that_found_nothing_is_a_blank(chain):
    rows = [["sku", "name", "price", "barcode"], ["P3", 'Size t="e"', "#N/A", "#N/A"]]
    chain.load("products.xlsx", xlsx(tab=rows))
    chain.load("products.csv", "sku,name,price,barcode\nP4,Salt,#N/A,#N/A\n")
    assert chain.rows("products", "name,price,barcode")[2:] == ['Size t="e",,', "Salt,,"]


def test_a_workbooks_rows_are_numbered_as_it_shows_them(chain):
    book = xlsx(Sheet1=[[], [], [None, "sku", "name"], [None, 690123456789012345, "Rounded"]])
    assert "a.xlsx, row 4, column sku: '6.90123456789012e+17' is a code" in chain.refusal("a.xlsx", book)


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("1,234.5", "1234.5"),
        ("1.234,5", "1234.5"),
        ("1\u00a0234,5", "1234.5"),
        ("1.234", "1.234"),
        ("(12)", "-12"),
        ("12-", "-12"),
        ("−１２", "-12"),
        ("12.0", "12"),
        ("1.2E+3", "1200"),
    ],
)
def test_a_number_is_read_however_it_is_spelt(chain, written, value):
    chain.load("inventory.csv", f'sku,on_hand\nP1,"{written}"\n', store="S1")
    assert chain.rows("inventory", "on_hand") == [value]


@pytest.mark.parametrize(
    "written",
    ["2026/3/18 8:41", "2026年3月18日 上午8:41", "18.03.2026 08:41", "3/18/2026 8:41 AM", "18 Mar 2026 08:41",
     "2026-03-18T00:41:00Z", "2026-03-18 09:41 GMT+9", "46099.3618055556"],
)  # fmt: skip
def test_a_time_is_read_however_it_is_spelt(chain, written):
    header = "order_id,status,created_at,sku,quantity,amount"
    chain.load("orders.csv", f"{header}\nO1,paid,{written},P1,1,1\n", store="S1")
    assert chain.rows("orders", "created_at") == ["2026-03-18T08:41:00+08:00"]


@pytest.mark.parametrize(
    "written",
    ["6,900,000,000,017", "6.900.000.000.017", "6\u202f900\u202f000\u202f000\u202f017", "6900000000017.0"],
)
def test_a_barcode_loses_the_number_format_that_a_spreadsheet_gave_it(chain, written):
    chain.load("products.csv", f'sku,barcode\nP2,"{written}"\n')
    assert chain.rows("products", "barcode")[1] == "6900000000017"


def test_a_doubtful_date_is_settled_by_the_sheet_or_the_user_and_never_guessed(chain):
    sheet = "date,store_id,sku,quantity,amount\n03/04/2026,S1,P1,1,1\n"
    message = chain.refusal("sales.csv", sheet, skip_invalid=True)
    assert "row 2, column date: '03/04/2026' may be 2026-04-03 or 2026-03-04" in message
    chain.load("sales.csv", date_order="mdy")
    chain.load("sales.csv", sheet + "25/04/2026,S1,P1,1,1\n")
    assert chain.rows("sales", "date") == ["2026-03-04", "2026-04-03", "2026-04-25"]


def test_a_doubtful_number_is_settled_by_the_sheet_or_the_user_and_never_guessed(chain):
    sheet = 'store_id,sku,on_hand\nS1,P1,"1,234"\n'
    assert "may be 1234 or 1.234" in chain.refusal("inventory.csv", sheet)
    chain.load("inventory.csv", decimal="comma")
    assert chain.rows("inventory", "on_hand") == ["1.234"]
    chain.load("inventory.csv", sheet + "S1,P2,0.5\n")
    assert chain.rows("inventory", "on_hand") == ["1234", "0.5"]


DAMAGED = {
    "products.csv": ("", "is empty"),
    "quote.csv": ('sku,name\nP3,"Salt\nP4,Sugar\n', "row 2: unexpected end of data"),
    "long.csv": ("sku,name\nP3," + "x" * 1_000_000, "a line of over 1,000,000 characters"),
    "cut.csv.gz": (gzip.compress(PLAIN.encode() * 99)[:-9], "cannot be read"),
    "text.csv.gz": (PLAIN, "cannot be read"),
    "text.xlsx": (PLAIN, "cannot be read as a workbook"),
    "cut.xlsx": (FORMS["book.xlsx"][:-99], "cannot be read as a workbook"),
    "absent.csv": (None, "There is no file"),
}


@pytest.mark.parametrize("name", DAMAGED)
def test_a_damaged_file_is_named(chain, name):
    content, message = DAMAGED[name]
    refusal = chain.refusal(name, content)
    assert name in refusal
    assert message in refusal


def test_the_size_limit_applies_to_the_unpacked_file(chain, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_TEXT_MB", 1)
    packed = gzip.compress(b"sku,name\n" + (b"P1," + b"x" * 1000 + b"\n") * 1001)
    assert "more than the limit of 1 MB" in chain.refusal("products.csv.gz", packed)


def test_a_folder_is_read_in_the_order_that_rows_need_and_strangers_are_reported(chain):
    chain.write("in/a-stock.csv", "store_id,sku,on_hand\nS1,007,4\n")
    chain.write("in/z.csv", PLAIN)
    for stranger in ("notes.txt", "logo.png", "~$book.xlsx"):
        chain.write(f"in/{stranger}", "Exported on Monday")
    report = chain.load("in")
    assert report.rows == {"products": 1, "inventory": 1}
    assert [note.split(":")[0] for note in report.notes] == ["logo.png", "notes.txt"]


def test_an_oversized_packed_file_is_refused_before_a_row_is_imported(chain, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_TEXT_MB", 1)
    monkeypatch.setattr(importer, "PROGRESS_ROWS", 1)
    parts = gzip.compress(b"sku,name\n") + gzip.compress(b"P1,Tea\n" * 1000) * 150
    read = []
    assert "limit of 1 MB" in chain.refusal("products.csv.gz", parts, progress=lambda _, rows: read.append(rows))
    assert read == []


def test_a_stray_cell_far_away_is_named_and_an_empty_one_does_no_harm(chain):
    def saved():
        book.save(file := io.BytesIO())
        return file.getvalue()

    book = openpyxl.load_workbook(io.BytesIO(FORMS["book.xlsx"]))
    book["Sheet1"]["BZ100000"].number_format = "0%"
    assert chain.load("products.xlsx", saved()).rows == {"products": 1}
    book["Sheet1"]["BZ100000"] = "x"
    assert "reach row 100000 and column BZ" in chain.refusal("products.xlsx", saved())


@pytest.mark.parametrize(("name", "save"), [("inventory.xlsx", lambda rows: xlsx(tab=rows)), ("inventory.xls", xls)])
def test_a_workbooks_text_with_a_doubtful_point_is_never_guessed(chain, name, save):
    rows = [["store_id", "sku", "on_hand"], ["S1", "P1", "1.200"]]
    assert "row 2, column on_hand: '1.200' may be 1.200 or 1200" in chain.refusal(
        name, save([*rows, ["S1", "P2", 0.5]])
    )
    chain.load(name, decimal="comma")
    assert chain.rows("inventory", "on_hand") == ["1200", "0.5"]
    chain.load(name, save([*rows, ["S1", "P2", "0.5"]]))
    assert chain.rows("inventory", "on_hand") == ["1.2", "0.5"]


def test_an_xls_keeps_its_dates_and_its_errors(chain):
    book = xlwt.Workbook()
    tab = book.add_sheet("sales")
    for x, cells in enumerate(zip(["sku", "quantity", "amount"], ["P1", 1, 2], ["P2", 1, 2], strict=True)):
        for y, cell in enumerate(cells):
            tab.write(y, x, cell)
    tab.write(0, 3, "date")
    tab.write(1, 3, datetime(2026, 3, 4), xlwt.easyxf(num_format_str="dd/mm/yy"))
    tab.row(2).set_cell_error(3, "#REF!")
    book.save(saved := io.BytesIO())
    report = chain.load("sales.xls", saved.getvalue(), store="S1", skip_invalid=True)
    assert chain.rows("sales", "date,sku") == ["2026-03-04,P1"]
    assert "'#REF!' is a formula's error" in report.problems[0].reason
