"""Wherever a waiting approval is shown, it says what approving would do now."""

from dataclasses import replace

import pytest

from storeops_skills import retail
from tests.shop_floor import LOSS, open_floor, set_stock
from tests.stores import talk

LISTING = "what is waiting for approval?"


@pytest.fixture
def floor(demo_url):
    with open_floor(demo_url, requests={LISTING: "approval_list"}) as assistant:
        set_stock(assistant, 20)
        assert talk(assistant, LOSS, "yes", user="clerk").outcome == "awaiting_approval"
        yield assistant


def cards(assistant):
    [(approval, _)] = assistant.approvals_for("manager", "S01")
    listed = talk(assistant, LISTING)
    assert assistant.audit.replay(listed.turn_id).same
    return approval.origin.shown["en"], listed.text


def test_the_figures_are_those_of_now(floor):
    set_stock(floor, 12)
    for card in cards(floor):
        assert "12 → 7" in card
        assert "20 → 15" not in card


def test_a_change_that_no_longer_passes_says_so(floor):
    set_stock(floor, 3)
    for card in cards(floor):
        assert "can't be approved" in card


def test_old_figures_are_called_old_when_the_new_cannot_be_read(floor):
    with floor.database.statement() as connection:
        connection.exec_driver_sql("ALTER TABLE storeops_retail_inventory RENAME TO gone")
    for card in cards(floor):
        assert "can't check just now" in card


def test_a_request_for_a_removed_skill_is_listed_and_can_only_be_rejected(floor, demo_url):
    def smaller(database):
        pack = retail()(database)
        return replace(pack, skills=[skill for skill in pack.skills if skill.name != "inventory_adjust_stock"])

    with open_floor(demo_url, requests={LISTING: "approval_list"}, packs=[smaller]) as later:
        [(approval, _)] = later.approvals_for("manager", "S01")
        assert all("can only be rejected" in card for card in cards(later))
        assert talk(later, f"approve {approval.id}").outcome == "refused"
        assert talk(later, f"reject {approval.id}", "yes").outcome == "cancelled"
