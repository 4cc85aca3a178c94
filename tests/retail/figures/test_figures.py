"""sales_query and stock_report: comparisons, follow-ups, long lists, and what they decline."""

import csv
import gzip
from collections import Counter
from datetime import date, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal

import pytest

from storeops_skills import RetailSettings, retail
from storeops_skills.exchange import import_tables
from storeops_skills.sql import tables
from tests.retail.figures.conftest import Asker, load, rows, skus, value


def compared(reply):
    (then,) = reply.model_dump(mode="json")["data"]["compared"]
    return then["period"]["start"], then["period"]["end"]


def test_an_answer_opens_with_what_of_what_where_and_when(ask):
    reply = ask("sales_query", by="profit", products="Drinks", excluded="Cola", period="last week", weekdays="weekends")
    assert reply.text.startswith(
        "Gross profit for Drinks except Cola in Alder, 2026-05-11 to 2026-05-17, weekends only: £16.30 (margin 40.8%"
    )


@pytest.mark.parametrize(
    ("slots", "today", "days"),
    [
        ({"period": "this month", "compare": True}, "2026-05-20", ("2026-04-01", "2026-04-20")),
        ({"period": "month to date", "baseline": "last month"}, "2026-05-20", ("2026-04-01", "2026-04-20")),
        ({"period": "this month", "compare": True}, "2026-03-30", ("2026-02-01", "2026-02-28")),
        ({"period": "this month", "compare": True}, "2026-06-03", ("2026-05-01", "2026-05-03")),
        ({"period": "this week", "compare": True}, "2026-06-03", ("2026-05-25", "2026-05-27")),
        ({"period": "last 3 days", "compare": True}, "2026-05-20", ("2026-05-15", "2026-05-17")),
        ({"period": "today", "compare": True}, "2026-05-18", ("2026-05-17", "2026-05-17")),
        ({"baseline": "last week"}, "2026-05-20", ("2026-05-11", "2026-05-13")),
        ({"period": "this month", "year_ago": True}, "2026-05-20", ("2025-05-01", "2025-05-20")),
        ({"period": "last month", "year_ago": True}, "2025-03-10", ("2024-02-01", "2024-02-29")),
        ({"period": "last month", "baseline": "last year"}, "2026-05-20", ("2025-04-01", "2025-04-30")),
        ({"period": "yesterday", "baseline": "last week"}, "2026-05-20", ("2026-05-12", "2026-05-12")),
        ({"period": "March", "baseline": "the month before"}, "2026-05-20", ("2026-02-01", "2026-02-28")),
        ({"period": "March", "baseline": "April"}, "2026-05-20", ("2026-04-01", "2026-04-30")),
    ],
)
def test_what_a_period_is_set_against(ask, slots, today, days):
    assert compared(ask("sales_query", now=datetime.fromisoformat(f"{today}T12:00Z"), **slots)) == days


def test_a_running_period_says_that_it_is_set_against_the_same_days(ask):
    reply = ask("sales_query", period="this month", compare=True, split="category")
    assert "Against £40.00 from 2026-04-01 to 2026-04-20, that is up 257.5%." in reply.text
    assert "same days" in reply.text
    assert "| Drinks | £105.00 | 45 | £40.00 | up 162.5% |" in " ".join(reply.text.split())


def test_one_store_against_another(ask):
    reply = ask("sales_query", "regional", period="yesterday", against_store="Birch")
    assert (value(reply), rows(reply)) == (38, {"B": 4444, "A": 38})
    assert "99.1% lower" in reply.text


def test_a_follow_up_changes_one_part(ask):
    ask("sales_query", period="last week", products="Drinks")
    assert value(ask.say("in units", "set", "sales_query", by="units")) == 25
    assert value(ask.say("and tobacco", "set", "sales_query", products="tobacco")) == 1
    assert value(ask.say("green tea this month", "set", "sales_query", products="green tea", period="this month")) == 15
    assert value(ask.say("this time last year", "set", "sales_query", period="this time last year")) == 20
    assert rows(ask.say("by month", "set", "sales_query", split="month")) == {"2025-05": 20}


def test_the_saturday_before_is_a_week_before(ask):
    ask("sales_query", period="saturday")
    assert "2026-05-09" in ask.say("the saturday before", "set", "sales_query", period="the saturday before").text


def test_the_best_day_is_the_value_and_the_days_stay_in_order(ask):
    reply = ask("sales_query", period="last week", split="day", ranking="top")
    assert (value(reply), list(rows(reply))) == (70, ["2026-05-11", "2026-05-12", "2026-05-16"])
    assert "Highest: Sat 2026-05-16, with £70.00." in reply.text


def test_more_continues_a_ranking_and_then_says_that_it_has_ended(shop_url):
    ask = Asker(shop_url, packs=[retail(settings=RetailSettings(page_size=3))])
    with ask.assistant:
        first = ask("sales_query", period="this month", split="product")
        second, third = ask.say("more", "more"), ask.say("more", "more")
    assert (skus(first), skus(second), skus(third)) == (["TEA", "COLA", "CIG"], ["HAM"], [])
    assert value(first) == value(second) == value(third) == 143
    assert "first 3 of 4" in first.text and "4 to 4 of 4" in second.text and "no more" in third.text


def test_what_did_not_sell(ask):
    reply = ask("sales_query", period="last week", unsold=True)
    assert (skus(reply), value(reply)) == (["HAM", "SOAP"], 2)
    assert rows(ask("sales_query", period="last week", unsold=True, split="brand")) == {"": 1, "Leaf": 1}
    assert skus(ask("sales_query", period="last week", unsold=True, excluded="Deli")) == ["SOAP"]


def test_a_missing_cost_is_named_and_never_taken_for_none(ask):
    assert "leaves out 1 product with no cost" in ask("sales_query", period="last week", by="profit").text
    assert value(ask("sales_query", period="last week", by="profit", products="Cigars")) is None


def test_returns_that_the_first_release_netted_away_are_said_to_be_unknown(ask):
    assert value(ask("sales_query", period="last week", by="returns")) == 8
    with ask.assistant.database.statement() as connection:
        connection.execute(tables.sales.update().values(returned_amount=None, returned_quantity=None))
    reply = ask("sales_query", period="last week", by="returns")
    assert value(reply) is None and "not known for 3 days" in reply.text


@pytest.mark.parametrize(("clock", "day", "taken"), [("02:59", "2026-05-19", 38), ("03:00", "2026-05-20", 0)])
def test_today_lasts_until_the_stores_day_ends(ask, clock, day, taken):
    reply = ask("sales_query", period="today", now=datetime.fromisoformat(f"2026-05-20T{clock}+01:00"))
    assert value(reply) == taken and day in reply.text


def test_two_currencies_are_never_added_and_another_is_named(ask):
    assert ask("sales_query", "abroad", scope="all").outcome == "refused"
    assert ask("sales_query", "abroad", against_store="Erlen").outcome == "refused"
    assert "15.00 EUR" in ask("sales_query", "abroad", stores="Erlen").text


@pytest.mark.parametrize(
    ("skill", "slots"),
    [
        ("sales_query", {"period": "tomorrow"}),
        ("sales_query", {"unsold": True, "split": "day"}),
        ("stock_report", {"measure": "stock_value", "period": "last month"}),
        ("stock_report", {"measure": "stock_value", "compare": True}),
        ("stock_report", {"measure": "stock_value", "split": "reason"}),
    ],
)
def test_what_cannot_be_told_gets_no_other_figure(ask, skill, slots):
    reply = ask(skill, **slots)
    assert reply.outcome == "refused" and "£" not in reply.text


def test_a_report_asks_which_total_unless_a_reason_tells(ask):
    assert ask("stock_report").outcome == "needs_input"
    assert rows(ask("stock_report", split="reason")) == {"expired": 9.13, "damaged": 4.74}


def test_a_real_shops_best_day_weeks_and_returns(shared_data, sqlite_url, tmp_path):
    (file,) = (shared_data / "online_retail").glob("sales_*.csv.gz")
    days, weeks, returned = Counter(), Counter(), Decimal(0)
    with gzip.open(file, "rt", encoding="utf-8", newline="") as lines:
        for line in csv.DictReader(lines):
            day, amount = (
                date.fromisoformat(line["InvoiceDate"][:10]),
                int(line["Quantity"]) * Decimal(line["UnitPrice"]),
            )
            days[str(day)] += amount
            weeks[str(day - timedelta(day.weekday()))] += amount
            returned -= min(amount, 0)

    def pence(amount):
        return float(amount.quantize(Decimal("0.01"), ROUND_HALF_UP))

    ask = Asker(sqlite_url)
    with ask.assistant as assistant:
        staff = "user_id,name,role,store_id\nmanager,M,manager,A"
        load(assistant, tmp_path / "tables", {"stores": "store_id,name,currency\nA,Web,GBP", "staff": staff})
        import_tables(assistant, file.with_name("products.csv"), mapping={"Description": "name"})
        # A few lines name no listed product, and have no price either.
        import_tables(assistant, file, table="sales", store="A", skip_invalid=True)
        period = "2011-10-01 to 2011-12-09"
        (best, most), *_ = days.most_common()
        assert rows(ask("sales_query", period=period, split="day", ranking="top", places=1)) == {best: pence(most)}
        by_week = rows(ask("sales_query", period=period, split="week"))
        assert list(by_week.items()) == [(week, pence(weeks[week])) for week in sorted(weeks)]
        assert value(ask("sales_query", period=period, by="returns")) == pence(returned) > 0
