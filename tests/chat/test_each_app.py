"""Each adapter, through its maker's SDK, against a server that speaks the app's protocol."""

import pytest

from storeops_skills.brief.sending import send_briefs
from tests.chat.apps.dingtalk import DingTalk
from tests.chat.apps.feishu import Feishu
from tests.chat.apps.server import GROUP, PATIENCE, SECRET, Card, new_id
from tests.chat.apps.wecom import WeCom
from tests.chat.conftest import (
    COST,
    DONE,
    LOSS,
    MARKED_UP,
    STOCK,
    WHICH_LOSS,
    ask,
    every_app,
    on_hand,
    only,
    press,
    propose,
    running,
    scripted,
)


def approvers_cards(chat, saying):
    cards = {}
    for approver in ("manager", "manager2", "regional", "regional2"):
        assert saying in chat.next(approver)
        cards[approver] = chat.next(approver)
    return cards


@every_app
def test_a_change_is_confirmed_and_approved_by_buttons(chat, assistant):
    assert "Sent for approval" in press(chat, "clerk", propose(chat, "clerk"), "Confirm")
    request = approvers_cards(chat, LOSS)["manager"]
    assert "Cola 330ml" in press(chat, "manager", request, "Approve")
    assert on_hand(assistant) == 211

    press(chat, "manager", chat.next("manager"), "Confirm")

    assert "approved" in chat.next("clerk")
    assert on_hand(assistant) == 209


@every_app
def test_what_is_delivered_again_is_done_and_answered_once(chat, assistant):
    asked, agreed = new_id(), new_id()
    for _ in range(2):
        chat.say("manager", LOSS, message_id=asked)
    _, card = chat.next("manager"), chat.next("manager")
    for _ in range(2):
        chat.push(chat.click(agreed, "manager", card.id, card.buttons["Confirm"]))
    chat.say("manager", LOSS, message_id=asked)

    assert DONE in chat.next("manager")
    assert "209" in ask(chat, "manager", STOCK)
    assert on_hand(assistant) == 209


@every_app
@pytest.mark.parametrize("cleanly", [True, False])
def test_a_conversation_goes_on_after_a_dropped_connection(chat, assistant, cleanly):
    card = propose(chat)
    assert "not linked" in ask(chat, "stranger", STOCK)

    chat.drop(cleanly=cleanly)
    chat.await_connection()

    assert DONE in press(chat, "manager", card, "Confirm")


@every_app
def test_a_foreign_or_forged_tap_does_nothing(chat, assistant):
    card = propose(chat)

    assert "not one of yours" in press(chat, "manager2", card, "Confirm")
    assert "not linked" in press(chat, "stranger", card, "Confirm")
    for forged in (card._replace(id="guessed"), *(card._replace(buttons={"Confirm": key}) for key in ("-2", "9", ""))):
        assert "not one of yours" in press(chat, "manager", forged, "Confirm")
    assert on_hand(assistant) == 211
    assert DONE in press(chat, "manager", card, "Confirm")


@every_app
def test_a_group_hears_stock_but_no_cost_or_proposal_and_only_the_asker_can_agree(chat, assistant):
    chat.say("manager", STOCK, group=GROUP)
    assert "211" in chat.next(GROUP)
    for text, private in ((COST, "¥1.80"), (LOSS, "Cola 330ml")):
        assert private in ask(chat, "manager", text, group=GROUP)
        assert chat.next(GROUP) == "I have answered you in private."
    assert isinstance(chat.next("manager"), Card)

    ask(chat, "manager2", "yes", group=GROUP)
    assert on_hand(assistant) == 211
    ask(chat, "manager", "yes", group=GROUP)
    assert on_hand(assistant) == 209
    assert {chat.next(GROUP), chat.next(GROUP)} == {"I have answered you in private."}


@every_app
def test_what_a_user_typed_reaches_the_approver_as_no_markup(chat):
    press(chat, "clerk", propose(chat, "clerk", f"{LOSS} {MARKED_UP}"), "Confirm")

    for approver in ("manager", "manager2", "regional", "regional2"):
        notice, _ = chat.next(approver), chat.next(approver)
        assert "＠all ［pay］" in notice
        assert set(notice).isdisjoint("@<>[]" if chat.name == "dingtalk" else "@<>[]*")


@every_app
def test_a_brief_that_another_process_queued_arrives(chat, demo_url):
    with scripted(demo_url) as other:
        assert [fate for _, fate in send_briefs(other, stores=["S02"])] == ["queued"]

    assert "Running low" in chat.next("manager3")


@every_app
def test_a_picture_is_answered(chat):
    assert ask(chat, "clerk", None) == "I can read only typed text."


@every_app
def test_a_wrong_secret_is_reported_and_tried_again(start):
    reports = start(secret=f"not-{SECRET}", connects=False)

    for report in (reports.get(timeout=PATIENCE), reports.get(timeout=PATIENCE)):
        assert any(code in report for code in ("401", "40001", "10014")) and SECRET not in report


@every_app
def test_a_frame_that_makes_no_sense_stops_nothing(chat):
    nonsense = {
        "dingtalk": {"type": "CALLBACK", "headers": {"topic": "/v1.0/card/instances/callback"}, "data": "{}"},
        "wecom": {"cmd": "aibot_msg_callback", "body": {"msgtype": "text"}},
        "feishu": b"\xff\xff",
    }
    chat.push(nonsense[chat.name])

    assert "211" in ask(chat, "clerk", STOCK)


@every_app
def test_a_proposal_outlives_a_restart(assistant, server):
    with running(assistant, server):
        card = propose(server)
    with running(assistant, server):
        assert DONE in press(server, "manager", card, "Confirm")


@only(DingTalk, Feishu)
def test_each_frame_is_acknowledged(chat):
    press(chat, "manager", propose(chat), "Confirm")

    assert [chat.acknowledged.get(timeout=PATIENCE) for _ in range(2)] == [200, 200]


@only(DingTalk, Feishu)
def test_a_token_that_ends_early_is_replaced(chat):
    card = propose(chat)
    chat.token = "second-token"

    assert DONE in press(chat, "manager", card, "Confirm")


@only(DingTalk, Feishu)
def test_a_yes_that_the_app_held_back_is_no_yes_to_a_later_proposal(chat, assistant):
    propose(chat)

    ask(chat, "manager", "yes", age=300)

    assert "Confirm" in chat.next("manager").buttons
    assert on_hand(assistant) == 211


@only(DingTalk)
def test_the_same_staff_id_in_another_organisation_gets_nothing(chat):
    chat.say("manager", COST, corp="theirs")

    assert "211" in ask(chat, "manager", STOCK)


@only(DingTalk)
def test_it_moves_to_a_new_connection_when_told_to(chat):
    chat.push(chat.frame("disconnect", new_id(), {"reason": "upgrade"}, "SYSTEM"))
    chat.await_connection()

    assert "211" in ask(chat, "clerk", STOCK)


@only(Feishu)
def test_talk_in_a_group_that_is_for_someone_else_is_ignored(chat):
    chat.say("manager", LOSS, group=GROUP, to="ou_colleague")

    assert "211" in ask(chat, "manager", STOCK)


@only(WeCom)
def test_long_labels_are_listed_and_their_buttons_numbered(chat):
    ask(chat, "manager", WHICH_LOSS)
    listed, card = chat.next("manager"), chat.next("manager")
    number, label = listed.split("\n")[1].split(" ", 1)

    chat.push(chat.click(new_id(), "manager", card.id, card.buttons[number], is_flat=True))

    assert label.partition(" /")[0] in chat.next("manager")
    assert list(chat.next("manager").buttons) == ["Confirm", "Cancel"]
