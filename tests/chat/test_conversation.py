"""What is the same in every app, tried in one."""

import threading

import pytest

from storeops.chat.audience import Audience
from storeops.chat.notes import Notes
from storeops.chat.settings import BotSettings
from tests.chat.apps.feishu import Feishu
from tests.chat.apps.server import GROUP, PATIENCE
from tests.chat.conftest import (
    DONE,
    LOSS,
    ORDER,
    OTHER_LOSS,
    STOCK,
    STOCK_ZH,
    WHICH_LOSS,
    ask,
    on_hand,
    only,
    press,
    propose,
    running,
    scripted,
)
from tests.chat.test_each_app import approvers_cards


def test_an_option_is_a_button(chat):
    ask(chat, "manager", WHICH_LOSS)
    card = chat.next("manager")
    label = list(card.buttons)[1]

    assert label.partition(" /")[0] in press(chat, "manager", card, label)
    assert "Confirm" in chat.next("manager").buttons


@pytest.mark.parametrize("label", ["Confirm", "Cancel"])
def test_the_buttons_of_an_earlier_proposal_leave_a_later_one_alone(chat, assistant, label):
    earlier, later = propose(chat), propose(chat, text=OTHER_LOSS)

    assert "earlier message" in press(chat, "manager", earlier, label)
    press(chat, "manager", later, "Confirm")
    assert "earlier message" in press(chat, "manager", later, label)
    assert on_hand(assistant) == 206


def test_cancel_ends_the_proposal(chat, assistant):
    press(chat, "manager", propose(chat), "Cancel")
    ask(chat, "manager", "yes")

    assert on_hand(assistant) == 211


def test_a_rejection_reaches_whoever_asked(chat, assistant):
    press(chat, "clerk", propose(chat, "clerk"), "Confirm")
    cards = approvers_cards(chat, LOSS)

    assert "not one of yours" in press(chat, "clerk", cards["regional"], "Approve")
    press(chat, "regional", cards["regional"], "Reject")
    assert "Confirm" in chat.next("regional").buttons
    ask(chat, "regional", "yes")

    assert "rejected" in chat.next("clerk")
    assert on_hand(assistant) == 211


def test_a_yes_typed_before_the_proposal_arrived_is_not_one(chat, assistant, monkeypatch):
    both_received, handle = threading.Event(), assistant.handle
    monkeypatch.setattr(assistant, "handle", lambda **turn: both_received.wait(PATIENCE) and handle(**turn))
    for text in (LOSS, "yes"):
        chat.say("manager", text)
        chat.acknowledged.get(timeout=PATIENCE)
    both_received.set()

    *_, card = (chat.next("manager") for _ in range(4))

    assert "Confirm" in card.buttons and on_hand(assistant) == 211


def test_a_yes_in_a_group_is_not_one_to_what_was_asked_in_private(chat, assistant):
    propose(chat)

    ask(chat, "manager", "yes", group=GROUP)

    assert "private" in chat.next(GROUP) and "Confirm" in chat.next("manager").buttons
    assert on_hand(assistant) == 211


def test_a_customers_order_goes_to_the_asker_alone(chat):
    assert "SO1001" in ask(chat, "manager", ORDER, group=GROUP)
    assert chat.next(GROUP) == "I have answered you in private."


def test_the_answer_after_a_proposal_is_private_even_after_a_visit_to_another_store(chat):
    ask(chat, "regional", "/store S01")
    propose(chat, "regional")
    for text in ("/store S02", STOCK, "/store S01"):
        ask(chat, "regional", text)

    assert "211" in ask(chat, "regional", STOCK, group=GROUP)
    assert chat.next(GROUP) == "I have answered you in private."
    assert chat.next("regional").title == "Choose"


def test_a_stop_between_the_change_and_its_note_repeats_the_answer_and_not_the_change(assistant, server, monkeypatch):
    with running(assistant, server):
        propose(server)
    with monkeypatch.context() as patched, running(assistant, server):
        patched.setattr(Notes, "put", lambda *_: None)
        first = ask(server, "manager", "yes", message_id="the-yes")
    with running(assistant, server):
        assert ask(server, "manager", "yes", message_id="the-yes") == first
    assert on_hand(assistant) == 209


def test_a_user_with_several_stores_picks_one_and_can_move(chat, assistant):
    assert "done nothing" in ask(chat, "regional", LOSS)
    stores = chat.next("regional")
    first, second, _ = stores.buttons

    assert second in press(chat, "regional", stores, second)
    assert ask(chat, "regional", STOCK).startswith(f"({second})")
    card = propose(chat, "regional")
    assert first in ask(chat, "regional", "／门店 s01")
    assert "earlier message" in press(chat, "regional", card, "Confirm")
    assert "211" in ask(chat, "regional", STOCK)


def test_nobody_picks_a_store_that_is_not_theirs(chat):
    assert "S02" not in ask(chat, "clerk", "/store S02")
    assert len(chat.next("clerk").buttons) == 1


def test_without_buttons_the_yes_is_typed(start, server, assistant):
    start(card_template=None)
    ask(server, "manager", LOSS)
    assert "Confirm" in server.next("manager")

    assert DONE in ask(server, "manager", "Confirm")


def test_the_bots_own_words_follow_the_users_language(chat):
    ask(chat, "clerk", STOCK_ZH)

    assert ask(chat, "clerk", None) == "我只能看懂文字消息。"
    assert "绑定码" in ask(chat, "stranger", STOCK_ZH)


def test_an_answer_that_cannot_be_sent_in_private_never_goes_to_the_group(start, server):
    start(group_permissions="none")
    server.refusing["clerk"] = True
    server.say("clerk", STOCK, group=GROUP)

    assert server.next(GROUP) == "I could not reach you in private. Please write to me there."


@only(Feishu)
def test_the_result_of_a_change_is_kept_until_the_app_takes_it(assistant, demo_url, server):
    with running(assistant, server, poll_seconds=PATIENCE):
        card = propose(server)
        server.refusing["manager"] = True
        server.tap("manager", card, "Confirm")
        for _ in range(2):
            server.acknowledged.get(timeout=PATIENCE)
    server.refusing.clear()

    with scripted(demo_url) as restarted, running(restarted, server):
        assert DONE in server.next("manager")


def test_no_answer_that_a_group_may_read_changes_with_the_right_to_see_costs(assistant):
    registry = assistant._services.registry
    audience = Audience(registry, BotSettings().group_permissions.split(","))
    shared = set()
    for name, skill in registry.skills.items():
        for slots in ({}, {"products": ["D013"]} if "products" in skill.slots else {}):
            replies = [
                assistant.handle(skill=name, slots=slots, user_id=u, store_id="S01") for u in ("manager", "clerk")
            ]
            if audience.is_anyone(replies[0]):
                shared.add(name)
                assert replies[0].text == replies[1].text

    assert {"inventory_query_stock", "inventory_low_stock"} <= shared
    assert not any(name.startswith(("order_", "aftersale_", "sales_", "daily_", "change_")) for name in shared)


def test_an_expired_proposal_that_a_button_made_is_asked_for_again_by_its_title(chat, assistant):
    press(chat, "clerk", propose(chat, "clerk"), "Confirm")
    assert "Cola 330ml" in press(chat, "manager", approvers_cards(chat, LOSS)["manager"], "Approve")
    proposal = chat.next("manager")
    assistant.clock.advance(minutes=11)

    assert "I dropped it" in press(chat, "manager", proposal, "Confirm")
    again = chat.next("manager")
    [label] = again.buttons
    assert label == assistant._services.registry.phrases.text("approval_decide", "title")
    assert "Cola 330ml" in press(chat, "manager", again, label)
    assert "Confirm" in chat.next("manager").buttons
    assert on_hand(assistant) == 211
