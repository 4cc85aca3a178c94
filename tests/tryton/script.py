"""The right commands for these tests' messages, so that they test all that follows an interpreter."""


def start(skill, *lines, **slots):
    named = {"lines": [{"product": product, "quantity": quantity} for product, quantity in lines]} if lines else {}
    return {"commands": [{"do": "start", "skill": skill, "slots": named | slots}]}


JUICE, MILK, SODA = "orange juice", "whole milk", "lemon soda"
ORDER, RECEIVE, ADJUST = "inventory_replenish", "inventory_receive", "inventory_adjust_stock"

SCRIPT = {
    "order 1 case of lemon soda": start(ORDER, (SODA, "1 case")),
    "order 24 orange juice": start(ORDER, (JUICE, "24")),
    "order 10 orange juice and 6 whole milk": start(ORDER, (JUICE, "10"), (MILK, "6")),
    "order the same orange juice as last time": {
        "commands": [{"do": "start", "skill": ORDER, "slots": {"lines": {"product": JUICE}, "basis": "last_time"}}]
    },
    "what is on order?": start("purchase_query"),
    "received 20 orange juice, the rest will not come": start(RECEIVE, (JUICE, "20"), shortfall="will_not_come"),
    "received 3 whole milk, the rest will not come": start(RECEIVE, (MILK, "3"), shortfall="will_not_come"),
    "received 5 whole milk, 2 damaged": start(RECEIVE, (MILK, "5"), (MILK, "damaged:2")),
    "order 0001 came: 8 lemon soda and 2 free": start(RECEIVE, (SODA, "8"), (SODA, "free:2"), purchase_id="0001"),
    "received 6 whole milk, expiring 2040-01-05": {
        "commands": [
            {
                "do": "start",
                "skill": RECEIVE,
                "slots": {"lines": {"product": MILK, "quantity": "6", "expires": "2040-01-05"}},
            }
        ]
    },
    "write off 3 whole milk": start(ADJUST, (MILK, "loss:3")),
    "酸奶过期了3个，报损": start(ADJUST, ("酸奶", "loss:3个"), reason="expired"),
    "counted the apples, there are 92.35 kg": start(ADJUST, ("apples", "count:92.35 kg")),
    "2 lemon soda broke, and there are 60 whole milk": start(ADJUST, (SODA, "loss:2"), (MILK, "count:60")),
    "show the movements": start("inventory_movements"),
    "undo that": start("change_undo"),
    "sales in March 2025": start("sales_query", period="March 2025"),
    "sales by product in March 2025": start("sales_query", period="March 2025", split="product"),
}
for name in (JUICE, MILK, SODA):
    SCRIPT[f"how much {name} do we have?"] = start("inventory_query_stock", products=name)
for number in ("4", "5", "8", "9", "10", "20", "30", "60", "90"):
    SCRIPT |= {f"received {number} {name}": start(RECEIVE, (name, number)) for name in (MILK, SODA)}
    SCRIPT |= {
        f"transfer {number} {MILK} to Maple Bridge": start(
            "inventory_transfer", (MILK, number), to_store="Maple Bridge"
        ),
        f"counted {MILK}, there are {number}": start(ADJUST, (MILK, f"count:{number}")),
        f"change the order to {number} {JUICE}": start("purchase_amend", (JUICE, number)),
    }
