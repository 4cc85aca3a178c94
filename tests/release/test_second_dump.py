"""What 0.2.0 stores and 0.1.0 did not is carried on with."""

from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import MetaData, select

from storeops.chat.links import Links
from storeops.chat.notes import Card, Notes, Screen
from storeops.core.release import VERSION
from storeops.storage.tables import leases
from storeops.web import Tokens
from storeops.web.outcomes import own_requests
from tests.release.write_dump import CALL_BACK, JARGON, WRITTEN_AT, lines, make, take_turn
from tests.stores import talk


@pytest.fixture
def dump():
    return Path(__file__).with_name("0.2.0.sql")


def ask(assistant, skill, **slots):
    return take_turn(assistant, "ask", "answered", skill=skill, slots=slots).data


def on_hand(assistant, sku):
    return float(ask(assistant, "inventory_query_stock", products=sku)["items"][0]["on_hand"])


@pytest.mark.parametrize("dump", [Path(__file__).with_name(f"{VERSION}.sql")])
def test_this_releases_dump_has_a_row_in_every_table_that_needs_no_model_or_erp(restored):
    tables = MetaData()
    with restored.database.connect() as connection:
        tables.reflect(connection)
        empty = [name for name, table in tables.tables.items() if not connection.execute(select(table)).first()]

    assert empty == ["storeops_prompts", "storeops_tryton_locks", "storeops_tryton_writes"]


def test_the_rest_of_a_short_delivery_is_received(restored):
    [line] = ask(restored, "purchase_query")["items"]
    assert (line["sku"], float(line["quantity"]), line["due"]) == ("P3", 4, "2026-06-20")

    make(restored, "rest", "inventory_receive", supplier="Eastquay")
    moves = ask(restored, "inventory_movements", products="P3")["items"]
    assert sorted(float(move["quantity"]) for move in moves) == [4, 20]
    assert ask(restored, "purchase_query")["items"] == []


def test_a_delivery_is_undone_with_its_batch(restored):
    assert [batch["sku"] for batch in ask(restored, "inventory_expiring")["items"]] == ["P3"]
    make(restored, "received", "change_undo")
    assert (on_hand(restored, "P3"), ask(restored, "inventory_expiring")["items"]) == (30, [])


def test_a_transfer_arrives(restored):
    there = {"store": "S02", "conversation": "there"}
    talk(restored, "", skill="inventory_receive", slots={"lines": lines(P4="5")}, **there)
    assert talk(restored, "yes", **there).outcome == "done"
    assert talk(restored, "", skill="purchase_query", **there).data["items"] == []


@pytest.mark.parametrize(("days", "price"), [(2, 10), (3, 9), (4, 9), (5, 10)])
def test_a_dated_price_starts_and_ends(restored, days, price):
    restored.clock.now = WRITTEN_AT + timedelta(days=days)
    assert float(ask(restored, "product_query", product="P3")["items"][0]["price"]) == price


def test_returns_and_a_lines_cost_are_known(restored):
    figures = {by: float(ask(restored, "sales_query", by=by)["value"]) for by in ("amount", "returns", "profit")}
    assert figures == {"amount": 40, "returns": 10, "profit": 28}


def test_an_undo_is_linked_to_its_change_and_can_be_undone(restored):
    [undo] = (change for change in restored.audit.changes(subject="P4").items if change.revises)
    [first] = (change for change in restored.audit.changes(subject="P4").items if change.revised_by)
    assert (undo.revises.turn_id, first.revised_by) == (first.turn_id, undo.turn_id)

    make(restored, "undone", "change_undo")
    assert float(ask(restored, "product_query", product="P4")["items"][0]["price"]) == 8.5


def test_the_lines_of_the_pending_proposal_are_edited(restored):
    take_turn(restored, "lines", "needs_confirmation", edits={"1": "3"})
    take_turn(restored, "lines", "done", text="yes")
    assert (on_hand(restored, "P3"), on_hand(restored, "P4")) == (47, 23)


@pytest.mark.parametrize(
    ("conversation", "text", "skill"),
    [("stack", "carry on", "product_delist"), ("question", "7", "inventory_set_reorder_point")],
)
def test_a_request_that_was_set_aside_or_asked_about_goes_on(restored, conversation, text, skill):
    reply = talk(restored, text, "yes", conversation=conversation)
    assert (reply.skill, reply.outcome) == (skill, "done")


def test_the_interrupted_change_is_finished(restored):
    with restored.database.statement() as connection:  # A lease goes by the real clock, and the dump may be new.
        connection.execute(leases.update().values(expires_at="2000"))
    assert [(reply.skill, reply.outcome) for reply in restored.recover()] == [("promotion_enroll", "done")]


def test_the_bot_and_the_console_know_their_users(restored):
    notes = Notes(restored.database, "feishu")

    assert Links(restored, "feishu", same_ids=False).user_of("ou_clerk") == "clerk"
    assert (notes.get(Screen, "clerk").language, notes.get(Card, "card").buttons[0].turn) == ("zh", {"text": "yes"})
    assert [token.user_id for token in Tokens(restored).all()] == ["manager"]
    assert [each.is_news for each in own_requests(restored, "clerk", "S01") if each.status == "rejected"] == [False]
    assert CALL_BACK in restored.tickets.open_in("S01")[0].call_back


def test_the_review_stands_and_the_report_opens_in_each_language(restored):
    [review], [report] = restored.feedback.reviews(), restored.feedback.reports()

    assert "{product:marmalade}" in review.example
    assert talk(restored, JARGON).skill == "inventory_query_stock"
    assert len({restored.feedback.report_html(report.id, language) for language in ("en", "zh")} - {None}) == 2
