"""A Tryton that warns of a count that is over 5% off."""

import pytest

from tests.stores import talk
from tests.tryton.documents import counts, held
from tests.tryton.server import running


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One of their own, since Tryton's cache of its configuration would outlast a reset."""
    with running(tmp_path_factory.mktemp("strict")) as strict:
        strict.call("stock.configuration", "write", [1], {"inventory_quantity_tolerance": 0.05})
        strict.keep("fresh.sqlite")
        yield strict


def test_a_warning_that_the_user_has_not_seen_stops_the_change(shop, tryton):
    reply = talk(shop, "counted whole milk, there are 60", "yes")

    assert (reply.outcome, "tolerance" in reply.text) == ("refused", True)
    assert (counts(tryton), held(tryton, "M001")) == ([], 100)


def test_a_change_that_tryton_stops_half_way_is_not_called_done_or_unmade(shop, tryton):
    reply = talk(shop, "2 lemon soda broke, and there are 60 whole milk", "yes")

    assert (reply.data["changed"], "ticket_id" in reply.data) == ("unknown", True)
    assert (held(tryton, "D001"), held(tryton, "M001")) == (98, 100)
