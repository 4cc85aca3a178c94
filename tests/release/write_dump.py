"""Writes a small store as this release leaves it: `python -m tests.release.write_dump`.

Run it once for each release, last. A released dump is never written again: it is what users' databases hold.
"""

import sqlite3
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from storeops import Orchestrator, Settings
from storeops.audit.recorder import Recorder
from storeops.chat.links import Links, new_code
from storeops.chat.notes import Button, Card, Notes, Screen
from storeops.core.release import VERSION
from storeops.evals import Case, evaluate
from storeops.testing import FixedClock
from storeops.web import Tokens
from storeops.web.outcomes import mark_seen, own_requests
from storeops.web.tokens import Sessions
from storeops.web.uploads import Uploads
from storeops_skills import retail
from storeops_skills.exchange import import_tables

WRITTEN_AT = datetime.fromisoformat("2026-06-17T10:00+08:00")
AUDIT_KEY = "the key of the release dumps"
TABLES = {
    "stores": """store_id,name,timezone,currency,day_ends
        S01,Quayside,Asia/Shanghai,CNY,03:00
        S02,Hillside,Asia/Shanghai,CNY,""",
    "staff": """user_id,name,role,store_id
        clerk,Clerk,clerk,S01
        manager,Manager,manager,S01
        manager,Manager,manager,S02""",
    "products": """sku,name,price,cost,unit,packs,category,brand,supplier,lead_days
        P1,Oat milk,12.50,8.00,carton,,,,,
        P2,绿茶,6.00,3.50,盒,,,,,
        P3,Marmalade,10.00,4.00,jar,case=12,Preserves,Sunpot,Eastquay,3
        P4,Chutney,8.00,3.00,jar,,Preserves,Sunpot,Eastquay,3""",
    "inventory": """store_id,sku,on_hand,in_transit,reorder_point,location
        S01,P1,40,0,10,
        S01,P2,20,0,5,
        S01,P3,30,0,5,A1
        S01,P4,30,0,5,A2
        S02,P4,10,0,5,""",
    "sales": """date,store_id,sku,quantity,amount,cost
        2026-06-16,S01,P3,5,50,15
        2026-06-16,S01,P3,-1,-10,-3""",
    "orders": """order_id,sku,store_id,status,created_at,quantity,amount
        WEB1001,P3,S01,delivered,2026-06-15,1,10""",
    "aftersales": "case_id,order_id,status\nAS101,WEB1001,open",
    "promotions": "promotion_id,name,starts,ends,discount\nPR1,Pantry Days,2026-06-25,2026-06-30,0.1",
    "enrolments": "store_id,promotion_id,sku\nS01,PR1,P4",
}
RETURNS = "# Returns\n\n## Refund period\n\nUnopened goods can be returned within 14 days with a receipt.\n"
TURNS = [
    ("manager", "finished", "write off 3 cartons of oat milk", "needs_confirmation"),
    ("manager", "finished", "yes", "done"),
    ("clerk", "sent", "绿茶报损2盒", "needs_confirmation"),
    ("clerk", "sent", "确认", "awaiting_approval"),
    ("manager", "shown", "order 24 cartons of oat milk", "needs_confirmation"),
]
"""Every release's dump has these."""
CALL_BACK, JARGON = "13800004117", "tally ho on the marmalade"


class Killed(BaseException):
    """Ends a turn with nothing more written, as the death of its worker does."""


def open_at(path, clock):
    settings = Settings(audit_key=AUDIT_KEY)
    return Orchestrator(f"sqlite:///{path}", packs=[retail()], settings=settings, clock=clock)


def lines(**quantities):
    return [{"product": sku, "quantity": quantity} for sku, quantity in quantities.items()]


def take_turn(assistant, conversation, outcome, user="manager", **request):
    reply = assistant.handle(user_id=user, store_id="S01", conversation_id=conversation, **request)
    assert reply.outcome == outcome, reply
    return reply


def propose(assistant, conversation, skill, user="manager", **slots):
    return take_turn(assistant, conversation, "needs_confirmation", user, skill=skill, slots=slots)


def make(assistant, conversation, skill, user="manager", outcome="done", **slots):
    propose(assistant, conversation, skill, user, **slots)
    return take_turn(assistant, conversation, outcome, user, text="yes")


def make_changes(assistant):
    make(assistant, "ordered", "inventory_replenish", lines=lines(P3="2 cases"))
    make(assistant, "received", "inventory_receive", lines=[lines(P3="20")[0] | {"expires": "2026-06-20"}])
    make(assistant, "moved", "inventory_transfer", lines=lines(P4="5"), to_store="S02")
    make(assistant, "priced", "product_change_price", product="P3", price="9", starts="2026-06-20", until="2026-06-21")
    make(assistant, "undone", "product_change_price", product="P4", price="8.5")
    make(assistant, "undone", "change_undo")
    loss = lines(P4="loss:9")
    asked = make(assistant, "rejected", "inventory_adjust_stock", "clerk", "awaiting_approval", lines=loss)
    decision = {"approval_id": asked.data["approval_id"], "decision": "reject"}
    make(assistant, "rejected", "approval_decide", outcome="cancelled", **decision)


def leave_open(assistant):
    propose(assistant, "lines", "inventory_adjust_stock", lines=lines(P3="loss:1", P4="loss:2"))
    propose(assistant, "stack", "product_delist", products="P4")
    take_turn(assistant, "stack", "answered", skill="inventory_query_stock", slots={"products": "P4"})
    take_turn(assistant, "question", "needs_input", skill="inventory_set_reorder_point", slots={"product": "P4"})
    take_turn(assistant, "ticket", "handoff", "clerk", text=f"顾客吃了面包拉肚子，要投诉，电话{CALL_BACK}")
    propose(assistant, "killed", "promotion_enroll", products="P3", promotion="PR1")
    with patch.object(Recorder, "finish", side_effect=Killed), suppress(Killed):
        take_turn(assistant, "killed", "done", text="yes")


def use_bots_and_console(assistant):
    assert Links(assistant, "feishu", same_ids=False).redeem(new_code(assistant, "clerk", 24), "ou_clerk")
    new_code(assistant, "manager", 24)
    notes, confirm = Notes(assistant.database, "feishu"), Button(label="Confirm", turn={"text": "yes"}, store_id="S01")
    notes.put("clerk", Screen(store_id="S01", language="zh"))
    notes.put("card", Card(account="ou_clerk", user_id="clerk", buttons=[confirm]))
    token, _ = Tokens(assistant).create("manager", "till")
    Sessions(assistant.database, 12, ()).open("manager", token.id)
    mark_seen(assistant, "clerk", own_requests(assistant, "clerk", "S01"))
    Uploads(assistant.database, "manager").keep("products.csv", b"sku,price\nP3,11\n", "upload")


def give_feedback(assistant):
    turns = [{"say": "how many P3 in stock", "expect": {"outcome": "answered"}}]
    case = Case(id="stock", kind="tool", store="S01", user="clerk", turns=turns)
    assistant.feedback.save_report(evaluate(assistant, [case]))
    turn_id = assistant.handle(JARGON, user_id="clerk", store_id="S01").turn_id
    assistant.feedback.mark(turn_id, user_id="clerk", good=False, comment="I meant its stock")
    example = JARGON.replace("marmalade", "{product:marmalade}")
    assistant.feedback.review(turn_id, intent="inventory_query_stock", user_id="manager", example=example)


def write_dump(dump):
    """The SQL goes to `dump`, and a checkpoint of its log beside it."""
    with TemporaryDirectory() as scratch:
        tables, database = Path(scratch, "tables"), Path(scratch, "store.db")
        tables.mkdir()
        for name, rows in TABLES.items():
            (tables / f"{name}.csv").write_text("\n".join(map(str.strip, rows.splitlines())), "utf-8")
        with open_at(database, FixedClock(WRITTEN_AT)) as assistant:
            import_tables(assistant, tables)
            assistant.knowledge.add_bytes("returns.md", RETURNS.encode())
            for user, conversation, text, outcome in TURNS:
                take_turn(assistant, conversation, outcome, user, text=text, request_id=f"{conversation}-{outcome}")
            for step in (make_changes, leave_open, use_bots_and_console, give_feedback):
                step(assistant)
            dump.with_suffix(".json").write_text(assistant.audit.checkpoint().model_dump_json(indent=1) + "\n")
        with closing(sqlite3.connect(database)) as connection:
            dump.write_text("\n".join([*connection.iterdump(), ""]), "utf-8", newline="\n")


if __name__ == "__main__":
    write_dump(Path(__file__).with_name(f"{VERSION}.sql"))
