"""Every kind of change of stock, drawn at random."""

from tests.retail.stock.conftest import line

NAMES = ("Cola", "Soda", "Milk", "Gin", "Pears")
MANAGERS = {"S1": "manager", "S2": "hill"}


def any_request(random):
    """A store, a skill and its slots. Many make no sense on the data, and are turned down."""
    store, other = random.choice([("S1", "S2"), ("S1", "S2"), ("S2", "S1")])
    pick = random.choice

    def lines(*senses, **more):
        names = random.sample(NAMES if store == "S1" else ("Cola", "Milk"), random.randint(1, 2))
        return {"lines": [line(name, f"{pick(senses or [''])}{random.randint(1, 9)}", **more) for name in names]}

    def maybe(**slots):
        return pick([{}, slots])

    sender = pick([{"supplier": "Eastquay"}, {"supplier": "Greenacre"}, {"from_store": other}])
    choices = [
        ("inventory_adjust_stock", lines("loss:", "count:", "surplus:") | maybe(reason="damaged")),
        ("inventory_adjust_stock", {"all_of": "expired"}),
        ("inventory_return", lines() | {"direction": pick(["customer", "supplier"])} | maybe(damaged=True)),
        ("inventory_replenish", lines("", "", "up_to:3")),
        ("inventory_replenish", {"basis": "suggested"}),
        ("inventory_receive", lines("", "", "free:", **maybe(expires=f"2026-07-0{random.randint(1, 3)}"))),
        ("inventory_receive", lines("", "short:", "damaged:") | maybe(shortfall="will_not_come") | maybe(**sender)),
        ("inventory_receive", sender),
        ("inventory_transfer", lines() | {pick(["to_store", "to_store", "from_store"]): other}),
        ("purchase_amend", lines("", "more:", "fewer:") | maybe(**sender)),
        ("purchase_amend", sender | pick([{"action": "cancel"}, {"due": "2026-06-30"}])),
        ("inventory_set_reorder_point", lines()),
    ]
    return store, *pick(choices)


def agree(shop, store, shown):
    """Pick the first option if asked, say yes, and have it approved if someone can. The last reply."""
    who = {"user": MANAGERS[store], "store": store, "conversation": shown.conversation_id}
    if shown.outcome == "needs_input" and shown.options:
        shown = shop.say(shown.options[0].label, **who)
    if shown.outcome != "needs_confirmation":
        return shown
    reply = shop.say("yes", **who)
    if reply.outcome == "awaiting_approval":
        for user, at in (("regional", "S1"), ("hill", "S2"), ("manager", "S1")):
            decider = {"user": user, "store": at, "conversation": f"{shown.conversation_id} {user}"}
            decision = {"approval_id": reply.data["approval_id"], "decision": "approve"}
            if shop.ask("approval_decide", **decider, **decision).outcome == "needs_confirmation":
                return shop.say("yes", **decider)
    return reply
