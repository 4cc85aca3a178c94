"""A small shop whose figures can be checked by eye, and a way to ask about them without an interpreter."""

import shutil
from datetime import datetime

import pytest

from storeops.testing import FixedClock, ScriptedInterpreter
from storeops_skills.exchange import import_tables
from tests.stores import open_store

NOW = datetime.fromisoformat("2026-05-20T10:00+01:00")  # A Wednesday.
TABLES = {
    "stores": """store_id,name,timezone,currency,day_ends
A,Alder,Europe/London,GBP,03:00
B,Birch,Europe/London,GBP,
E,Erlen,Europe/Berlin,EUR,""",
    "staff": """user_id,name,role,store_id,email
clerk,Clerk,clerk,A,
manager,Manager,manager,A,a@example.com
manager,Manager,clerk,B,a@example.com
other,Other,manager,B,
regional,Regional,regional,A,
regional,Regional,regional,B,
abroad,Abroad,regional,A,
abroad,Abroad,regional,E,""",
    "products": """sku,name,price,category,unit,packs,cost,brand,supplier,lead_days,description
TEA,Green tea,4,Drinks,box,case=12,2.37,Leaf,Hill Traders,3,Leaves and nothing else
COLA,Cola,1.5,Drinks,can,,1.41,Fizz,Hill Traders,1,
HAM,Ham,16,Deli,kg,,9.13,,Valley Meats,,
CIG,Cigars,30,Tobacco,box,,,,,,
SOAP,Soap,2,Household,piece,,0.83,Leaf,,,""",
    "inventory": """store_id,sku,on_hand,reorder_point,location
A,TEA,10,12,Aisle 3
A,COLA,0,5,
A,HAM,2.5,,
A,CIG,-1,,
A,SOAP,40,,
B,TEA,7777,,""",
    "batches": "store_id,sku,quantity,expires\nA,HAM,1,2026-05-19\nA,HAM,1,2026-05-20\nA,TEA,10,2026-12-01",
    "sales": """date,store_id,sku,quantity,amount
2025-05-10,A,TEA,20,70
2025-05-25,A,TEA,100,350
2026-04-05,A,TEA,10,40
2026-04-25,A,TEA,50,200
2026-05-11,A,TEA,5,20
2026-05-12,A,COLA,10,15
2026-05-16,A,TEA,12,48
2026-05-16,A,TEA,-2,-8
2026-05-16,A,CIG,1,30
2026-05-19,A,HAM,0.5,8
2026-05-19,A,COLA,20,30
2026-05-19,B,TEA,1111,4444
2026-05-19,E,TEA,3,15""",
    "movements": """date,store_id,sku,kind,quantity,reason
2026-05-02,A,HAM,loss,-1,expired
2026-05-03,A,TEA,loss,-2,damaged
2026-05-04,A,TEA,count,-1,""",
    "purchases": """purchase_id,store_id,sku,supplier,ordered,due,quantity
PO1,A,TEA,Hill Traders,2026-05-15,2026-05-18,12
PO2,A,COLA,Hill Traders,2026-05-19,2026-05-20,24
PO3,A,HAM,Valley Meats,2026-05-19,2026-05-21,2""",
    "orders": """order_id,store_id,status,created_at,sku,quantity,amount,phone
W1001,A,paid,2026-05-19T23:30:00+01:00,TEA,2,8,07700900111
W1001,A,paid,2026-05-19T23:30:00+01:00,COLA,1,1.5,07700900111
W1002,A,pending,2026-05-20T00:30:00+01:00,TEA,1,4,07700900222
W1003,A,delivered,2026-05-20T08:00:00+01:00,HAM,1,16,07700900333
W1004,B,delivered,2026-05-20T08:00:00+01:00,TEA,1,4,07700900444""",
    "aftersales": "case_id,order_id,status,reason\nAS1,W1003,open,warm\nAS2,W1004,open,torn",
    "promotions": """promotion_id,name,starts,ends,discount
PR1,Tea week,2026-05-14,2026-05-20,0.15
PR2,Summer,2026-06-01,2026-06-30,0.5""",
    "enrolments": "store_id,promotion_id,sku\nA,PR1,TEA\nA,PR2,TEA\nA,PR2,COLA\nB,PR1,HAM",
}


def load(assistant, folder, tables):
    folder.mkdir(exist_ok=True)
    for name, text in tables.items():
        (folder / f"{name}.csv").write_text(text, "utf-8")
    import_tables(assistant, folder)


class Asker:
    """Each request is also a script, so that follow-ups and "more" can be said."""

    def __init__(self, url, **options):
        self.interpreter = ScriptedInterpreter()
        self.assistant = open_store(url, **{"clock": FixedClock(NOW), "classifier": self.interpreter} | options)

    def __call__(self, skill, user="manager", store="A", now=None, **slots):
        who = {"user_id": user, "store_id": store, "conversation_id": f"{user}-{store}"}
        return self.assistant.handle(skill=skill, slots=slots, now=now, **who)

    def say(self, text, do=None, skill=None, user="manager", **slots):
        command = {"do": do, "skill": skill, "slots": slots}
        self.interpreter.script = ScriptedInterpreter({text: {"commands": [command]}} if do else {}).script
        return self.assistant.handle(text, user_id=user, store_id="A", conversation_id=f"{user}-A")


@pytest.fixture(scope="session")
def shop_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("figures")
    with Asker(f"sqlite:///{folder}/shop.db").assistant as assistant:
        load(assistant, folder / "tables", TABLES)
    return folder / "shop.db"


@pytest.fixture
def shop_url(shop_file, tmp_path):
    return f"sqlite:///{shutil.copy(shop_file, tmp_path / 'shop.db')}"


@pytest.fixture
def ask(shop_url):
    asker = Asker(shop_url)
    with asker.assistant:
        yield asker


def rows(reply):
    return {row["key"]: row["value"] and float(row["value"]) for row in reply.data["rows"]}


def value(reply):
    assert reply.outcome == "answered", reply.text
    return None if reply.data["value"] is None else float(reply.data["value"])


def skus(reply):
    return [item["sku"] for item in reply.model_dump()["data"]["items"]]
