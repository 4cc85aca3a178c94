"""A small shop with orders on their way, and requests without words."""

import shutil
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from storeops import Settings
from storeops.testing import ScriptedInterpreter
from storeops_skills import retail
from storeops_skills.exchange import import_tables
from storeops_skills.sql import SqlBackend, tables
from tests.stores import open_store
from tests.workbench import rows

# Today is 2026-06-17.
TABLES = {
    "stores": "store_id,name,timezone\nS1,Quay,Asia/Shanghai\nS2,Hill,Asia/Shanghai\nS3,Vale,Asia/Shanghai",
    "staff": """user_id,name,role,store_id
clerk,Clerk,clerk,S1
clerk2,Second,clerk,S1
manager,Manager,manager,S1
manager,Manager,manager,S3
hill,Lender,manager,S2
regional,Regional,regional,S1""",
    "products": """sku,name,price,cost,unit,packs,category,brand,supplier,lead_days,barcode
COLA,Cola,2,1,can,case=24|tray=6,Drinks,Fizz,Eastquay,3,5000000000012
SODA,Soda,2,1,can,case=24,Drinks,Fizz,Eastquay,,5000000000029
MILK,Milk,3,2,bottle,case=6,Dairy,,Greenacre,1,5000000000036
GIN,Gin,200,120,bottle,,Spirits,,Eastquay,3,
PEAR,Pears,4,2,kg,,Fruit,,,,
OLD,Tonic,2,1,can,,Drinks,,Eastquay,3,""",
    "inventory": """store_id,sku,on_hand,in_transit,reorder_point,listed
S1,COLA,40,48,10,true
S1,SODA,5,24,10,true
S1,MILK,20,12,6,true
S1,GIN,10,0,,true
S1,PEAR,8.5,4,,true
S1,OLD,0,0,5,false
S2,COLA,30,0,,true
S2,MILK,9,0,,true
S3,COLA,12,0,,true""",
    "batches": "store_id,sku,quantity,expires\nS1,MILK,3,2026-06-15\nS1,MILK,4,2026-06-16\nS1,MILK,8,2026-06-25",
    "sales": """date,store_id,sku,quantity,amount
2026-05-18,S1,COLA,900,1
2026-05-19,S1,COLA,300,1
2026-06-17,S1,MILK,120,1
2026-06-10,S1,PEAR,50,1""",
    "purchases": """purchase_id,store_id,sku,supplier,from_store,ordered,due,quantity,received,status
PO17001,S1,COLA,Eastquay,,2026-06-01,2026-06-04,96,96,closed
PO17001,S1,GIN,Eastquay,,2026-06-01,2026-06-04,6,6,closed
PO17002,S1,COLA,Eastquay,,2026-06-13,2026-06-16,48,0,open
PO17002,S1,SODA,Eastquay,,2026-06-13,2026-06-16,24,0,open
TR27002,S1,MILK,,S2,2026-06-16,2026-06-18,12,0,open""",
    "movements": """date,store_id,sku,kind,quantity
2026-06-04,S1,COLA,receipt,96
2026-06-04,S1,GIN,receipt,6
2026-06-16,S2,MILK,transfer_out,-12""",
}


def line(product, quantity=None, **more):
    return {"product": product, **({} if quantity is None else {"quantity": str(quantity)}), **more}


class Shop:
    def __init__(self, assistant, script):
        self.assistant, self.script = assistant, script

    def ask(self, skill, *lines, user="manager", store="S1", conversation=None, **slots):
        slots |= {"lines": list(lines)} if lines else {}
        who = {"user_id": user, "store_id": store, "conversation_id": conversation or user}
        return self.assistant.handle(skill=skill, slots=slots, **who)

    def say(self, text, *commands, user="manager", store="S1", conversation=None, **more):
        if commands:
            self.script.script[text] = {"commands": list(commands)}
        return self.assistant.handle(text, user_id=user, store_id=store, conversation_id=conversation or user, **more)

    def do(self, skill, *lines, user="manager", store="S1", **slots):
        """The reply to the yes."""
        shown = self.ask(skill, *lines, user=user, store=store, **slots)
        assert shown.outcome == "needs_confirmation", shown.text
        return self.say("yes", user=user, store=store)

    def approve(self, reply, user="manager", store="S1"):
        assert reply.outcome == "awaiting_approval", reply.text
        id_ = reply.data["approval_id"]
        return self.do("approval_decide", user=user, store=store, approval_id=id_, decision="approve")

    def rows(self, table, *columns, **where):
        found = (row._asdict() for row in rows(self.assistant, getattr(tables, table)))
        fitting = [row for row in found if all(row[name] == value for name, value in where.items())]
        return sorted((tuple(row[name] for name in columns) for row in fitting), key=str)

    def held(self, sku, store="S1"):
        [figures] = self.rows("inventory", "on_hand", "in_transit", sku=sku, store_id=store)
        return figures

    def moved(self, store="S1"):
        return self.rows("movements", "sku", "kind", "quantity", "reason", store_id=store, imported=False)

    def batches(self, store="S1"):
        return {day.day: quantity for day, quantity in self.rows("batches", "expires", "quantity", store_id=store)}

    def lines(self, purchase_id):
        return self.rows("purchases", "sku", "quantity", "received", "status", purchase_id=purchase_id)

    def state(self):
        """What an export shows, the movements aside. A row with nothing in it is as good as none."""
        stock = self.rows("inventory", "store_id", "sku", "on_hand", "in_transit", "reorder_point", "listed")
        return (
            [row for row in stock if any(row[2:])],
            self.rows("batches", "store_id", "sku", "expires", "quantity"),
            self.rows("purchases", *tables.purchases.c.keys()),
        )


@contextmanager
def open_shop(url, backend=SqlBackend):
    script, settings = ScriptedInterpreter(), Settings(tools={"backoff_seconds": 0, "breaker_failures": 1000})
    script.script = {}
    packs = [lambda database: retail(backend(database))(database)]
    with open_store(url, packs=packs, classifier=script, settings=settings) as assistant:
        yield Shop(assistant, script)


def load_shop(url):
    with open_shop(url) as shop, TemporaryDirectory() as folder:
        for name, text in TABLES.items():
            Path(folder, f"{name}.csv").write_text(text)
        import_tables(shop.assistant, Path(folder))
    return url


@pytest.fixture(scope="session")
def shop_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("stock") / "shop.db"
    load_shop(f"sqlite:///{path}")
    return path


@pytest.fixture
def shop_url(shop_file, tmp_path):
    return f"sqlite:///{shutil.copy(shop_file, tmp_path / 'shop.db')}"


@pytest.fixture
def shop(shop_url):
    with open_shop(shop_url) as opened:
        yield opened


@pytest.fixture
def every_shop(database_url):
    with open_shop(load_shop(database_url)) as opened:
        yield opened
