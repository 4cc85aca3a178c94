"""The chat's and the sign-in page's corners, read as HTML."""

import csv
from decimal import Decimal

import pytest

from storeops.web.console.charts import lengths
from storeops.web.console.spreadsheet import as_csv
from storeops_skills.sql import tables
from tests.stores import talk
from tests.web.serving import FROM_OWN_PAGE, STOCK, logged, soup


def test_text_stays_text_in_a_download_and_a_figure_stays_a_figure():
    texts = ["=1+1", " @A1", "-2", "＋1", "0012", "1e5", "3-4"]
    [saved] = csv.reader([as_csv([[*texts, "7 Up", Decimal("-2.50")]]).decode("utf-8-sig")])
    assert saved == [*(f"'{text}" for text in texts), "7 Up", "-2.50"]


def test_a_download_is_only_for_those_who_may_see_the_turn(site):
    with site.assistant.database.statement() as connection:
        connection.execute(tables.products.update().filter_by(category="饮料").values(category="=A1"))
    split = talk(site.assistant, "", skill="sales_query", slots={"period": "last month", "split": "category"})
    assert "'=A1,'=A1," in site.console("manager").get(f"/download/{split.turn_id}").text
    assert site.console("clerk").get(f"/download/{split.turn_id}").status_code == 404
    assert site.console("manager").get(f"/download/{talk(site.assistant, STOCK).turn_id}").status_code == 404


def test_a_loss_lies_left_of_zero():
    bars = lengths(["a", "b"], [Decimal(30), Decimal(-10)], ["", ""])
    assert [(bar.x, bar.width) for bar in bars] == [(25, 75), (0, 25)]


def test_unused_words_stand_out(site):
    reply = talk(site.assistant, "What is running low under $5?")
    marked = soup(site.console("manager").get("/chat")).select(".unused mark")
    assert [mark.text for mark in marked] == reply.unused != []


def test_a_long_conversation_is_read_back_to_its_start(site):
    talk(site.assistant, STOCK, *["hello"] * 20)
    manager = site.console("manager")
    earlier = soup(manager.get(soup(manager.get("/chat")).select_one(".paging")["href"]))
    assert [said.text for said in earlier.select(".said")] == [STOCK]


def test_no_brief_is_asked_for_someone_who_may_not_have_one(site):
    assert soup(site.console("auditor").get("/chat")).select(".welcome")
    assert logged(site.assistant, user_id="auditor") == []


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [
        ("/requests?store=S01", "/requests?store=S01"),
        ("/requests?store=S03", "/requests"),
        ("//elsewhere.invalid/x", "/elsewhere.invalid/x"),
        ("/\\elsewhere.invalid", "/%5Celsewhere.invalid"),
        ("/../x?self=1", "/x?self=1"),
    ],
)
def test_signing_in_leads_to_a_page_of_this_site_in_a_store_of_ones_own(site, wanted, reached):
    response = site.client(**FROM_OWN_PAGE).post("/sign-in", data={"token": site.token("clerk"), "next": wanted})
    assert response.headers["location"] == reached
