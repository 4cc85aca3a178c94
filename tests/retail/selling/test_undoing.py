"""A change and its undo leave the exported tables as they were, and a correction leaves what was meant."""

from random import Random

import pytest

from storeops_skills.sql import tables
from tests.selling import day

PRICE = "product_change_price"
GOODS = ["Assam", "Teas", "Leafy", ["Sencha", "Marmalade"]]


def a_price(random):
    ahead = random.randrange(4)
    when = random.choice(
        [{}, {"starts": day(ahead)}, {"starts": day(ahead), "until": day(ahead + random.randrange(3))}]
    )
    how = random.choice([{"price": "up:7%"}, {"price": "down:0.5"}, {"price": "6"}, {"back_to": "chain"}])
    # The store has no row for honey, and has no price for chutney.
    return {"product": random.choice([*GOODS, "Honey", "Chutney"]), "scope": random.choice(["all", None])} | when | how


REQUESTS = {
    PRICE: a_price,
    "product_change_cost": lambda r: {"product": r.choice(GOODS), "cost": r.choice(["up:5%", "3", "3.125"])},
    "product_delist": lambda r: {"products": r.choice(GOODS)},
    "product_list": lambda r: {"product": "Rooibos", "user": r.choice(["clerk", "manager"])},
    "promotion_enroll": lambda r: {"products": r.choice(GOODS), "promotion": r.choice(["PR1", "PR2"])},
    "promotion_withdraw": lambda r: {"promotion": "PR2"} | r.choice([{"products": "Teas"}, {"everything": True}]),
    "promotion_reschedule": lambda r: {"promotion": r.choice(["PR1", "PR2", "PR3"]), "ends": day(r.randrange(20))},
    "order_cancel": lambda r: {"order_id": r.choice(["WEB75011", "WEB85012"])},
    "order_update": lambda r: {
        "user": "clerk",
        "order_id": r.choice(["WEB75011", "WEB75012"]),
        "status": r.choice(["shipped", "delivered"]),
        "carrier": r.choice([None, "Swift"]),
        "tracking_no": r.choice([None, "SW12"]),
    },
    "aftersale_open": lambda r: {"order_id": "WEB75012", "reason": "torn", "user": r.choice(["clerk", "manager"])},
    "aftersale_decide": lambda r: {"reference": "AS101", "decision": r.choice(["approve", "reject", "close"])},
}


def sell(shops, quantity):
    stock = tables.inventory
    with shops.assistant.database.statement() as connection:
        connection.execute(stock.update().where(stock.c.on_hand > 0).values(on_hand=stock.c.on_hand - quantity))


@pytest.mark.parametrize(("skill", "seed"), [*((skill, 0) for skill in REQUESTS), *((PRICE, n) for n in (1, 2, 3))])
def test_a_change_and_its_undo_leave_the_tables_as_they_were(shops, skill, seed):
    random, undone = Random(f"{skill} {seed}"), 0
    days = range(7) if skill == PRICE else [0]
    for _ in range(8):
        request, before = REQUESTS[skill](random), [shops.exported(ahead) for ahead in days]
        asked = shops.ask(skill, **request)
        if asked.outcome != "needs_confirmation":
            assert asked.outcome in ("answered", "refused", "needs_input"), asked.text
            continue
        shops.settle(asked)
        if undone and random.random() < 0.4:
            continue  # It stays, so that later changes meet what it left.
        sold = random.randrange(3)
        sell(shops, sold)
        shops.settle(shops.ask("change_undo", request.get("user", "manager")))
        undone += 1
        for row in (row for tables_then in before for row in tables_then["inventory"] if row["on_hand"] != "0"):
            row["on_hand"] = str(int(row["on_hand"]) - sold)
        assert [shops.exported(ahead) for ahead in days] == before, request
    assert undone


@pytest.mark.parametrize(
    ("skill", "slots", "since"),
    [
        (PRICE, {"product": "Leafy", "price": "up:1"}, {"inventory": "store_id,sku,price\nS1,T2,25"}),
        ("product_change_cost", {"product": "Assam", "cost": "5"}, {"products": "sku,cost\nT1,6"}),
        ("product_delist", {"products": "Leafy"}, {"inventory": "store_id,sku,listed\nS1,T2,true"}),
        ("promotion_withdraw", {"products": "Oolong"}, {"enrolments": "store_id,promotion_id,sku\nS1,PR2,T3"}),
        (
            "promotion_reschedule",
            {"promotion": "PR1", "ends": day(9)},
            {"promotions": f"promotion_id,ends\nPR1,{day(8)}"},
        ),
        (
            "order_update",
            {"order_id": "WEB75011", "status": "shipped"},
            {"aftersales": "case_id,order_id,status\nAS7,WEB75011,open"},
        ),
        (
            "aftersale_decide",
            {"reference": "AS101", "decision": "reject"},
            {"aftersales": "case_id,order_id,status\nAS7,WEB75014,open"},
        ),
    ],
)
def test_what_was_changed_or_used_since_is_not_undone(shops, skill, slots, since):
    shops.settle(shops.ask(skill, **slots))
    shops.load(**since)
    assert shops.ask("change_undo").outcome == "refused"


def test_a_dated_price_is_undone_after_it_has_begun_but_not_after_it_has_ended(shops):
    shops.do(PRICE, product="Assam", price="9", during="today")
    shops.do(PRICE, product="Sencha", price="21", starts="tomorrow")
    shops.wait(hours=20)
    assert "¥21.00 → ¥22.00" in shops.do("change_undo").text
    assert shops.own_price("T2") == "22.00"
    assert "days have passed" in shops.ask("change_undo", about="Assam").text


@pytest.mark.parametrize(
    ("skill", "first", "corrections"),
    [
        (PRICE, {"product": "Leafy", "price": "down:2"}, [{"price": "down:1"}, {"price": "down:0.5"}]),
        (PRICE, {"product": "Assam", "price": "9"}, [{"product": "Oolong"}, {"price": "9.5"}]),
        (PRICE, {"product": "Assam", "price": "down:10%"}, [{"during": "this weekend"}]),
        (PRICE, {"product": "Assam", "price": "9"}, [{"during": "this weekend"}]),
        (PRICE, {"product": "Assam", "price": "9", "during": "Friday"}, [{"during": "Saturday"}]),
        (PRICE, {"product": "Assam", "price": "9", "until": "Sunday"}, [{"until": "Friday"}]),
        (PRICE, {"product": "Assam", "price": "9", "scope": "all"}, [{"scope": "here"}]),
        (PRICE, {"product": "Leafy", "price": "up:1"}, [{"excluded": "Sencha"}]),
        ("product_change_cost", {"product": "Assam", "cost": "up:2"}, [{"cost": "up:1"}, {"product": "Sencha"}]),
        ("product_delist", {"products": "Assam"}, [{"products": "Sencha"}]),
        ("product_delist", {"products": "Assam"}, [{"products": "Leafy"}]),
        ("product_delist", {"products": "Leafy"}, [{"excluded": "Sencha"}]),
        ("promotion_enroll", {"products": "Assam", "promotion": "PR1"}, [{"promotion": "PR2"}]),
        ("promotion_enroll", {"products": "Leafy", "promotion": "PR1"}, [{"excluded": "Sencha"}]),
        ("promotion_withdraw", {"products": "Oolong", "promotion": "PR2"}, [{"products": "Marmalade"}]),
        ("promotion_withdraw", {"products": ["Teas", "Preserves"], "promotion": "PR2"}, [{"excluded": "Oolong"}]),
        ("promotion_reschedule", {"promotion": "PR1", "ends": "later:a week"}, [{"ends": "later:3 days"}]),
        ("order_cancel", {"order_id": "WEB75011"}, [{"order_id": "WEB85012"}]),
        ("order_update", {"order_id": "WEB75011", "status": "delivered"}, [{"status": "shipped"}]),
        ("order_update", {"order_id": "WEB75011", "status": "delivered"}, [{"order_id": "WEB75012"}]),
        ("aftersale_decide", {"reference": "AS101", "decision": "approve"}, [{"decision": "reject"}]),
    ],
)
def test_corrections_leave_what_asking_rightly_would_have(open_shops, skill, first, corrections):
    corrected, direct, meant = open_shops(), open_shops(), first
    assert corrected.do(skill, user="regional", **first).outcome == "done"
    for correction in corrections:
        words = " ".join(value.split(":")[-1] for value in correction.values())
        assert corrected.yes(corrected.say(f"no {words}", "set", skill, **correction)).outcome == "done"
        meant = meant | correction
    direct.do(skill, user="regional", **meant)
    days = range(6) if skill == PRICE else [0]
    assert [corrected.exported(ahead) for ahead in days] == [direct.exported(ahead) for ahead in days]


def test_a_case_opened_for_the_wrong_order_is_moved(shops):
    shops.do("order_update", order_id="WEB75011", status="shipped")
    shops.do("aftersale_open", order_id="WEB75012", reason="torn")
    assert shops.yes(shops.say("no, WEB75011", "set", "aftersale_open", order_id="WEB75011")).outcome == "done"
    assert shops.cell("aftersales", "order_id", status="open") == ["WEB75014", "WEB75011"]
