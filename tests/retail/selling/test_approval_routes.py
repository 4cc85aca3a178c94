"""No route gets round an approval: a set, a dated price, small steps, another store, an undo or a correction."""

from random import Random

import pytest

from tests.selling import day

PRICE = "product_change_price"


def waits(shops, **slots):
    before = [shops.exported(days) for days in (0, 5)]
    reply = shops.do(PRICE, **slots)
    assert reply.outcome == "awaiting_approval", reply.text
    assert [shops.exported(days) for days in (0, 5)] == before
    return reply


def test_one_line_below_cost_holds_up_its_whole_set(shops):
    assert shops.approve(waits(shops, product="Teas", price="down:20%")).outcome == "done"
    assert [shops.own_price(sku) for sku in ("T1", "T2", "T3")] == ["8.00", "17.60", "7.99"]


@pytest.mark.parametrize("when", [{"starts": day(5)}, {"during": day(5)}, {"until": day(5)}])
@pytest.mark.parametrize(("product", "price"), [("Assam", "6.99"), ("Oolong", "8.49"), ("Marmalade", "5.10")])
def test_a_dated_price_meets_every_rule(shops, when, product, price):
    waits(shops, product=product, price=price, **when)


@pytest.mark.parametrize("when", [{}, {"starts": day(5)}])
def test_small_steps_within_the_day_add_up(shops, when):
    assert shops.do(PRICE, product="Assam", price="down:20%", **when).outcome == "done"
    shops.wait(hours=23)
    waits(shops, product="Assam", price="down:20%", **when)
    shops.wait(hours=1, days=5 * bool(when))
    assert shops.do(PRICE, product="Assam", price="down:20%").outcome == "done"


def test_a_rise_and_a_cut_cannot_be_booked_for_following_days(shops):
    assert shops.do(PRICE, product="Assam", price="13", starts=day(4)).outcome == "done"
    waits(shops, product="Assam", price="7", starts=day(5))


@pytest.mark.parametrize("when", [{}, {"until": day(9)}])
def test_an_approved_offer_cannot_be_made_to_last_longer(shops, when):
    shops.settle(shops.ask(PRICE, product="Assam", price="5", until=day(2)))
    shops.wait(hours=25)
    waits(shops, product="Assam", price="5", **when)


def test_going_back_to_the_chains_price_is_a_move_like_any_other(shops):
    shops.load(inventory="store_id,sku,price\nS1,T1,20\n")
    waits(shops, product="Assam", reset=True)


def test_another_store_is_judged_by_its_own_price_and_by_someone_who_may_approve_there(shops):
    waiting = waits(shops, product="Assam", price="7.50", scope="all")
    assert "Regional" in waiting.text
    assert "Local" not in waiting.text
    assert "also makes changes in Hill" in shops.approve(waiting, "local").text
    assert shops.approve(waiting).outcome == "done"

    assert shops.ask("change_undo", "deputy", about="Assam").outcome == "denied"
    undoing = shops.do("change_undo", about="Assam")
    assert shops.approve(undoing, "local").outcome == "refused"
    assert shops.approve(undoing).outcome == "done"


def test_rights_that_were_lost_in_the_other_store_stop_the_approval(shops):
    waiting = waits(shops, product="Assam", price="5", stores="Hill")
    shops.load(staff="user_id,name,role,store_id\nmanager,Manager,clerk,S2\n")
    assert shops.approve(waiting).outcome != "done"
    assert shops.own_price("T1", "S2") == "11.00"


def test_an_undo_that_restores_a_price_below_cost_waits(shops):
    shops.load(inventory="store_id,sku,price\nS1,T3,8\n")
    assert shops.do(PRICE, product="Oolong", price="9").outcome == "done"
    assert shops.do("change_undo").outcome == "awaiting_approval"


@pytest.mark.parametrize(
    ("skill", "slots"),
    [
        ("product_change_cost", {"product": "Assam", "cost": "5"}),
        ("promotion_reschedule", {"promotion": "PR1", "ends": day(9)}),
    ],
)
def test_a_manager_needs_approval_to_undo_what_a_regional_did_for_the_chain(shops, skill, slots):
    assert shops.do(skill, user="regional", **slots).outcome == "done"
    assert shops.do("change_undo", person="Regional").outcome == "awaiting_approval"


def test_a_correction_is_judged_by_where_it_ends(shops):
    shops.do(PRICE, product="Assam", price="down:20%")
    assert shops.yes(shops.say("no, 35% off", "set", PRICE, price="down:35%")).outcome == "awaiting_approval"


@pytest.mark.parametrize("seed", range(4))
def test_whatever_a_manager_does_alone_in_a_day_no_price_leaves_its_limits(shops, seed):
    random, made = Random(seed), 0
    for _ in range(25):
        ahead = random.randrange(4)
        when = random.choice([{}, {"starts": day(ahead)}, {"starts": day(ahead), "until": day(ahead + 1)}])
        price = f"{random.choice(['up', 'down'])}:{random.choice([10, 25, 40])}%"
        how = {"reset": True} if random.random() < 0.1 else {"price": price}
        where = {"product": random.choice(["Assam", "Teas"]), "scope": random.choice(["all", None])}
        reply = shops.ask("change_undo") if random.random() < 0.2 else shops.ask(PRICE, **when, **how, **where)
        made += reply.outcome == "needs_confirmation" and shops.yes(reply).outcome == "done"
    assert made > 2
    limits = {("S1", "T1"): (7, 13), ("S2", "T1"): (7.7, 14.3), ("S1", "T2"): (15.4, 28.6), ("S1", "T3"): (8.5, 12.99)}
    for days in range(6):
        for row in shops.exported(days)["inventory"]:
            if row["price"] and (limit := limits.get((row["store_id"], row["sku"]))):
                assert limit[0] <= float(row["price"]) <= limit[1]
