"""Who changed what, by person, kind and set, and what became of each change."""

import pytest


@pytest.fixture
def turns(shops):
    """Four changes, by the turns that made them."""
    made = {
        "assam": shops.do("product_change_price", product="Assam", price="11"),
        "order": shops.do("inventory_replenish", product="Assam", quantity="5"),
        "jam": shops.do("product_delist", user="deputy", products="Marmalade"),
        "oolong": shops.do("product_change_price", user="deputy", product="Oolong", price="10.5"),
    }
    return {reply.turn_id: name for name, reply in made.items()}


def items(shops, **request):
    reply = shops.ask("change_history", **request)
    assert reply.outcome == "answered", reply.text
    return reply.data["items"]


def test_each_filter_narrows_it_and_they_combine(shops, turns):
    for slots, expected in [
        ({}, "oolong jam order assam"),
        ({"kind": "price"}, "oolong assam"),
        ({"kind": ["listing", "purchase"]}, "jam order"),
        ({"person": "Deputy"}, "oolong jam"),
        ({"products": "Teas"}, "oolong order assam"),
        ({"products": "Teas", "excluded": "Oolong"}, "order assam"),
        ({"excluded": "Teas"}, "jam"),
        ({"products": "Leafy", "kind": "price", "person": "Manager"}, "assam"),
        ({"products": "Assam", "excluded": "Teas"}, ""),
        ({"kind": "cost"}, ""),
    ]:
        assert [turns[item["turn_id"]] for item in items(shops, **slots)] == expected.split(), slots


def test_a_change_to_a_set_is_found_by_any_of_its_products(shops):
    shops.do("product_change_price", product="Leafy", price="up:5%")
    assert [len(items(shops, products=name)) for name in ("Sencha", "Oolong")] == [1, 0]
    assert shops.ask("change_undo", about="Sencha").outcome == "needs_confirmation"


def test_an_auditor_may_name_a_set(shops, turns):
    shops.load(staff="user_id,name,role,store_id\nauditor,Auditor,auditor,S1")
    assert len(items(shops, user="auditor", products="Teas")) == 3


def test_an_undo_is_listed_as_its_changes_kind_and_each_names_the_other(shops):
    made, undone = shops.do("product_change_price", product="Assam", price="11"), shops.do("change_undo")
    later, earlier = items(shops, kind="price", products="Assam")
    assert (later["revises"], earlier["revised_by"]) == (made.turn_id, undone.turn_id)
    assert "later undone" in shops.ask("change_history").text


def test_a_price_set_from_another_store_is_listed_there_and_undone_only_with_rights_there(shops):
    shops.do("product_change_price", user="regional", product="Assam", price="11.5", stores=["Quay", "Hill"])
    assert [len(items(shops, user="regional", store=store)) for store in ("S1", "S2", "S3")] == [1, 1, 0]
    assert shops.ask("change_undo", user="deputy", person="Regional").outcome == "denied"
    assert (shops.do("change_undo", person="Regional").outcome, shops.own_price("T1", "S2")) == ("done", "11.00")


def test_a_manager_needs_approval_to_undo_what_only_a_regional_may_do_alone(shops):
    shops.do("product_change_cost", user="regional", product="Assam", cost="5")
    assert shops.do("change_undo", about="Assam").outcome == "awaiting_approval"


def test_a_message_that_was_sent_says_that_it_cannot_be_undone(shops):
    shops.load(
        products="sku,name,owner\nT1,Assam,deputy", sales="date,store_id,sku,quantity,amount\n2026-06-16,S1,T1,1,10"
    )
    shops.do("sales_send_report", top_n="1", period="yesterday")
    reply = shops.ask("change_undo")
    assert (reply.outcome, "has been sent" in reply.text) == ("refused", True)
