"""A small chain for tests of prices, promotions and orders, and requests to it that need no interpreter."""

import csv
import shutil
import uuid
from datetime import timedelta

import pytest

from storeops import Settings
from storeops.testing import ScriptedInterpreter
from storeops_skills import retail
from storeops_skills.exchange import export_tables, import_tables
from storeops_skills.sql import SqlBackend
from tests.stores import DEMO_NOW, open_store

FILES = {
    "stores": """store_id,name,timezone,currency
        S1,Quay,Asia/Shanghai,CNY
        S2,Hill,Asia/Shanghai,CNY
        S3,Mill,Asia/Shanghai,CNY
        S4,Kobe,Asia/Tokyo,JPY""",
    "staff": """user_id,name,role,store_id
        clerk,Clerk,clerk,S1
        manager,Manager,manager,S1
        manager,Manager,manager,S2
        manager,Manager,clerk,S3
        deputy,Deputy,manager,S1
        deputy,Deputy,manager,S4
        regional,Regional,regional,S1
        regional,Regional,regional,S2
        regional,Regional,regional,S3
        local,Local,regional,S1""",
    "products": """sku,name,price,cost,category,brand
        T1,Assam,10,4,Teas,Leafy
        T2,Sencha,20,8,Teas,Leafy
        T3,Oolong,9.99,8.5,Teas,Hilltop
        T4,Rooibos,12,5,Teas,Hilltop
        J1,Marmalade,5,,Preserves,
        J2,Chutney,,2,Preserves,
        J3,Honey,30,10,Preserves,""",
    "inventory": """store_id,sku,on_hand,listed,price
        S1,T1,50,,
        S1,T2,50,,22
        S1,T3,50,,
        S1,T4,50,false,
        S1,J1,50,,
        S1,J2,50,,
        S2,T1,50,,11
        S2,T3,50,,
        S3,T1,50,,
        S4,T1,50,,155""",
    "promotions": """promotion_id,name,starts,ends,discount,min_margin,categories
        PR1,Brew Week,2026-06-15,2026-06-21,0.1,0.2,Teas
        PR2,Pantry Days,2026-06-25,2026-06-30,0.2,,
        PR3,Spring Fair,2026-05-01,2026-05-10,0.2,,""",
    "enrolments": """store_id,promotion_id,sku
        S1,PR2,T3
        S1,PR2,J1
        S2,PR2,T3""",
    "orders": """order_id,store_id,status,created_at,sku,quantity,amount,phone,tracking_no
        WEB75011,S1,paid,2026-06-16,T1,1,10,13800004117,
        WEB75012,S1,shipped,2026-06-16,T1,1,10,13800004118,TRACK9
        WEB85012,S1,pending,2026-06-16,T1,1,10,,
        WEB75014,S1,delivered,2026-06-16,T1,1,10,,
        WEB95011,S2,paid,2026-06-16,T1,1,10,,
        WEB75016,S2,paid,2026-06-16,T1,1,10,,""",
    "aftersales": """case_id,order_id,status,reason
        AS101,WEB75014,open,torn
        AS100,WEB75014,closed,late""",
}
_HARDWARE = [(f"{kind[0]}{n:03}", kind) for kind in ("Bolts", "Nuts") for n in range(100)]
BOLTS = {
    "products": "sku,name,price,cost,category\n" + "\n".join(f"{sku},Part {sku},5,1,{kind}" for sku, kind in _HARDWARE),
    "inventory": "store_id,sku,on_hand\n" + "\n".join(f"{s},{sku},9" for sku, _ in _HARDWARE for s in ("S1", "S2")),
}
"""A hundred bolts and a hundred nuts, in two stores."""
SETTINGS = Settings(tools={"backoff_seconds": 0, "breaker_failures": 1000})


class Chain:
    """It is Wednesday 2026-06-17, until `wait` is called."""

    def __init__(self, url, folder, backend=SqlBackend):
        self.folder, self.interpreter, self.conversation = folder, ScriptedInterpreter(), "talk"
        packs = [lambda database: retail(backend(database))(database)]
        self.assistant = open_store(url, packs=packs, classifier=self.interpreter, settings=SETTINGS)

    def load(self, **files):
        folder = self.folder / uuid.uuid4().hex
        folder.mkdir()
        for name, content in files.items():
            (folder / f"{name}.csv").write_text(content, encoding="utf-8")
        import_tables(self.assistant, folder)

    def wait(self, **time):
        self.assistant.clock.now += timedelta(**time)

    def _handle(self, *text, user="manager", store="S1", **request):
        self.wait(seconds=1)
        self._last = {"user": user, "store": store}
        return self.assistant.handle(*text, user_id=user, store_id=store, conversation_id=self.conversation, **request)

    def ask(self, skill, user="manager", store="S1", **slots):
        return self._handle(user=user, store=store, skill=skill, slots=slots)

    def say(self, text, do, skill, **slots):
        """The last user goes on, and is understood to mean this."""
        self.interpreter.script[text] = {"commands": [{"do": do, "skill": skill, "slots": slots}]}
        return self._handle(text, **self._last)

    def press(self, option):
        return self._handle(option.label, **self._last)

    def yes(self, proposal):
        assert proposal.outcome == "needs_confirmation", proposal.text
        return self._handle("yes", confirmation_id=proposal.data["confirmation_id"], **self._last)

    def do(self, skill, **request):
        return self.yes(self.ask(skill, **request))

    def approve(self, waiting, user="regional", store="S1"):
        assert waiting.outcome == "awaiting_approval", waiting.text
        approval_id = waiting.data["approval_id"]
        asked = self.ask("approval_decide", user, store, approval_id=approval_id, decision="approve")
        return self.yes(asked) if asked.outcome == "needs_confirmation" else asked

    def settle(self, proposal):
        """Say yes, and have it approved if it must be."""
        reply = self.yes(proposal)
        reply = self.approve(reply) if reply.outcome == "awaiting_approval" else reply
        assert reply.outcome == "done", reply.text
        return reply

    def exported(self, days=0):
        """Every table, as it would be exported that many days from now."""
        self.wait(days=days)
        export_tables(self.assistant, self.folder / "out")
        self.wait(days=-days)
        files = (self.folder / "out").iterdir()
        return {file.stem: list(csv.DictReader(file.read_text(encoding="utf-8-sig").splitlines())) for file in files}

    def cell(self, table, column, days=0, **key):
        return [row[column] for row in self.exported(days)[table] if key.items() <= row.items()]

    def own_price(self, sku, store="S1", days=0):
        (price,) = self.cell("inventory", "price", days, store_id=store, sku=sku)
        return price


@pytest.fixture(scope="session")
def shops_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shops")
    made = Chain(f"sqlite:///{folder}/shops.db", folder)
    with made.assistant:
        made.load(**FILES)
    return folder / "shops.db"


@pytest.fixture
def open_shops(shops_file, tmp_path):
    """Opens a fresh copy of the chain each time that it is called."""
    opened = []

    def open_copy(backend=SqlBackend):
        opened.append(Chain(f"sqlite:///{shutil.copy(shops_file, tmp_path / f'{len(opened)}.db')}", tmp_path, backend))
        return opened[-1]

    yield open_copy
    for each in opened:
        each.assistant.close()


@pytest.fixture
def shops(open_shops):
    return open_shops()


def day(ahead):
    return str(DEMO_NOW.date() + timedelta(days=ahead))
