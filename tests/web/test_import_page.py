"""The import page: a preview that stores nothing, mending it, and loading what was shown."""

from contextlib import closing
from decimal import Decimal

import pytest
from sqlalchemy import select

from storeops import ImportChoices
from storeops.language.translation import Translation
from storeops_skills.sql import tables
from tests.stores import open_demo
from tests.web.serving import Served, logged, soup

PRICES = "sku,name,sticker\nD004,Lemon soda,9.75\nN001,New tea,4\n"


def price(assistant, sku="D004"):
    with assistant.database.connect() as connection:
        return connection.scalar(select(tables.products.c.price).filter_by(sku=sku))


def upload(client, content=PRICES, name="products.csv"):
    response = client.post("/import/upload", files={"file": (name, content)})
    assert response.status_code == 303, response.text
    return response.headers["location"]


def load(client, page):
    return client.post(page.select_one("#effect")["action"], follow_redirects=True)


def test_a_column_is_mended_previewed_on_one_worker_and_loaded_once_on_another(database_url):
    with open_demo(database_url) as assistant, closing(Served(assistant)) as one, closing(Served(assistant)) as other:
        owner, before = one.console("regional"), price(assistant)
        where = upload(owner)
        as_found = [select.option.text for select in soup(owner.get(where)).select(".mapping select")]
        assert as_found == ["Auto: sku", "Auto: name", "Auto: Not read"]
        page = soup(owner.get(f"{where}&column.sticker=price&column.name=-&skip_invalid=true"))
        effect = page.select_one("#effect").text
        assert "0 new, 1 changed, 0 unchanged" in effect and f"{before.normalize():f} → 9.75" in effect
        assert "Invalid rows that will be left out: 1" in effect
        assert price(assistant) == before

        elsewhere = other.console("regional")
        assert soup(load(elsewhere, page)).select_one("[role=status]").text == "Loaded. Rows: 1."
        assert (price(assistant), price(assistant, "N001")) == (Decimal("9.75"), None)
        assert load(owner, page).status_code == 404
        assert [note.user_id for note in logged(assistant, skill="import", subject="D004")] == ["regional"]


def test_what_would_change_is_what_then_changes(assistant, tmp_path):
    def counts():
        return [
            (each.added, each.changed, each.unchanged) for each in assistant.importer.preview(file, choices).changes
        ]

    (file := tmp_path / "sales.csv").write_text("date,sku,quantity,amount\n" + "2020-01-01,D004,1,2.50\n" * 10_001)
    choices = ImportChoices(store="S01")
    assert counts() == [(1, 0, 0)]
    assistant.importer.load(file, choices, "regional")
    assert counts() == [(0, 0, 1)]


def test_a_file_that_is_not_understood_can_be_mended_in_chinese(site):
    owner = site.console("regional")
    owner.get("/import?lang=zh")
    where = upload(owner, "甲,乙\nD004,7\nD001,许多\n".encode("gbk"), "表.csv")
    steps = [
        ("", "请选择“编码”"),
        ("&encoding=gbk", "看不出 表.csv 是哪张表"),
        ("&table=inventory&column.甲=sku&column.乙=on_hand", "请在“门店”里选择这是哪家店的库存"),
        ("&for_store=S01", "表.csv 第 3 行“乙”列：'许多' 不是数字。"),
    ]
    for choice, message in steps:
        page = soup(owner.get(where := where + choice))
        assert message in page.select_one("[role=alert]").text
        assert not page.select("#effect, [role=alert] details")
    assert "→ 7" in soup(owner.get(f"{where}&skip_invalid=true")).select_one("#effect").text


def test_every_table_and_column_has_a_chinese_name(assistant):
    importer = assistant.importer
    names = {name for table, columns in importer.tables.items() for name in (table, *columns)}
    assert names - Translation.read(importer.chinese).messages.keys() == set()


def test_only_those_who_may_import_into_every_store_do(site):
    where, manager = upload(site.console("regional")), site.console("manager")
    refusals = [
        manager.get("/import"),
        manager.get(where),
        manager.post("/import/upload", files={"file": ("products.csv", PRICES)}),
        manager.post(where.replace("/import", "/import/load")),
    ]
    assert [response.status_code for response in refusals] == [403] * 4
    assert not soup(manager.get("/audit")).select("a[href^='/import']")


def test_a_load_that_the_data_no_longer_allows_goes_back_to_the_preview(site):
    owner = site.console("regional")
    page = soup(owner.get(upload(owner, "sku,price\nD004,9\n")))
    with site.assistant.database.statement() as connection:
        connection.execute(tables.products.delete().filter_by(sku="D004"))
    assert "unknown D004" in soup(load(owner, page)).select_one("[role=alert]").text


@pytest.mark.parametrize("name", ["../../products.csv", "C:\\files\\products.csv"])
def test_a_files_name_is_never_a_path(site, name):
    owner = site.console("regional")
    assert soup(owner.get(upload(owner, name=name))).h1.text == "products.csv"


def test_bad_input_gets_a_page_that_says_so(serve):
    owner = serve(max_import_bytes=1000).console("regional")
    where = upload(owner, "sku,<img planted src=x>\nD004,<img planted src=y>\n")
    refusals = [
        owner.post("/import/upload"),
        owner.post("/import/upload", files={"file": ("..", PRICES)}),
        owner.post("/import/upload", files={"file": ("x" * 300 + ".csv", PRICES)}),
        owner.post("/import/upload", files={"file": ("big.csv", "x" * 70_000)}),
        *(owner.get(where + query) for query in ("0", "%00", "&encoding=rot13", "&decimal=dash")),
    ]
    assert [response.status_code for response in refusals] == [422, 422, 422, 413, 404, 400, 422, 422]
    for query in ("", "&table=nothing", "&column.sku=nothing", "&for_store=%00&table=inventory"):
        page = soup(owner.get(where + query))
        assert page.select("[role=alert]") and not page.select("[planted]")
    for name, content in (("a.xlsx", b"PK"), ("a.csv", b""), ("a.pdf", b"%PDF\0\xff")):
        assert soup(owner.get(upload(owner, content, name))).select("[role=alert]")
