"""The FastAPI example and its ERP, each on a real port."""

import importlib
import sys
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import NullPool, create_engine, inspect

from storeops import Member, Orchestrator, StaticDirectory
from storeops.rest import HttpService
from storeops.sql import Database
from storeops_skills import retail
from storeops_skills.conformance import check_backend
from tests.web.serving import running

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "fastapi_host"
ERP_HEADERS = {"Authorization": "Bearer erp-secret"}
JOBS = {"assistant1": "assistant", "supervisor1": "supervisor", "driver1": "driver"}
NOT_OFFERED = [
    "change the price of oat milk to 3.50",
    "delist green tea",
    "what were our sales yesterday",
    "what expires this week",
    "cancel order SO1002",
    "绿茶多少钱",
    "燕麦奶下架",
]


@pytest.fixture
def example(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    names = ("erp", "shop.app", "shop.backend", "shop.repairs", "shop.staff")
    yield SimpleNamespace(**{name.rpartition(".")[2]: importlib.import_module(name) for name in names})
    for name in ("shop", *names):
        del sys.modules[name]


@pytest.fixture
def erp(example):
    with (
        running(example.erp.create_erp("erp-secret")) as url,
        httpx.Client(base_url=url, headers=ERP_HEADERS, trust_env=False, verify=False) as client,
    ):
        yield client


@pytest.fixture
def host(example, erp, sqlite_url, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", sqlite_url)
    monkeypatch.setenv("ERP_URL", str(erp.base_url))
    monkeypatch.setenv("ERP_TOKEN", "erp-secret")
    command.upgrade(Config(EXAMPLE / "alembic.ini"), "head")
    staff = example.staff.Staff(create_engine(sqlite_url, poolclass=NullPool))
    tokens = {login: staff.hire(login, job) for login, job in JOBS.items()}
    with (
        running(example.app.create_app()) as url,
        httpx.Client(base_url=url, trust_env=False, verify=False, timeout=300) as client,
    ):
        yield SimpleNamespace(get=client.get, post=client.post, tokens=tokens)


def say(host, text, user="supervisor1", conversation_id="chat", **more):
    body = {"text": text, "conversation_id": conversation_id} | more
    response = host.post("/branches/north/chat", json=body, headers={"X-Staff-Token": host.tokens[user]})
    assert response.status_code == 200, response.text
    return SimpleNamespace(**response.json())


def oat_milk(erp):
    [row] = erp.get("/stock", params={"store": "north", "sku": "A100"}).json()
    return int(row["on_hand"]), int(row["in_transit"])


def test_the_erp_backend_conforms(example, erp):
    member = Member(user_id="test", name="", role="manager", store=example.staff.BRANCHES["north"])
    with closing(HttpService(str(erp.base_url), headers=ERP_HEADERS)) as service:
        report = check_backend(example.backend.ErpBackend(service), member)

    assert report.passed, report
    assert "Inventory.move_stock" in {finding.subject for finding in report.findings}
    assert oat_milk(erp) == (40, 0)


def test_the_retail_skills_read_and_write_the_erp(host, erp):
    assert say(host, "how much oat milk do we have?").data["items"][0]["on_hand"] == "40"
    assert [item["sku"] for item in say(host, "哪些商品快缺货了").data["items"]] == ["A200"]

    shown = say(host, "order 2 cases of oat milk")
    assert (shown.outcome, oat_milk(erp)) == ("needs_confirmation", (40, 0))
    press = {"confirmation_id": shown.data["confirmation_id"], "request_id": "press-1"}
    done = say(host, shown.options[0]["label"], **press)
    assert done.outcome == "done"
    assert say(host, shown.options[0]["label"], **press) == done
    assert oat_milk(erp) == (40, 24)


def test_the_hosts_users_decide_rights_and_approvals(host, erp):
    assert host.post("/branches/north/chat", json={"text": "help"}).status_code == 401
    assert say(host, "how much oat milk do we have?", "driver1").outcome == "denied"
    signed_in = {"X-Staff-Token": host.tokens["supervisor1"]}
    assert host.post("/branches/%20/chat", json={"text": "help"}, headers=signed_in).status_code == 400

    say(host, "write off 3 cartons of oat milk", "assistant1")
    approval_id = say(host, "yes", "assistant1").data["approval_id"]
    mounted = host.get("/assistant/api/approvals", params={"store_id": "north"}, headers=signed_in)
    assert approval_id in mounted.text
    say(host, f"approve {approval_id}")
    assert oat_milk(erp) == (40, 0)
    assert say(host, "yes").outcome == "done"
    assert oat_milk(erp) == (37, 0)


def test_an_inventory_backend_gets_only_the_inventory_skills(example, host, sqlite_url):
    with closing(Database(sqlite_url)) as database:
        skills = {skill.name for skill in retail(example.backend.ErpBackend(None))(database).skills}
    assert skills == {"change_history"} | {
        f"inventory_{job}"
        for job in ("query_stock", "low_stock", "adjust_stock", "replenish", "receive", "transfer", "return")
    }

    offered = [line for line in say(host, "help").text.splitlines() if line.startswith("- ")]
    assert len(offered) == len(skills) + 7  # The engine's six, and the repair.
    for number, text in enumerate(NOT_OFFERED):
        reply = say(host, text, conversation_id=f"other-{number}")
        assert (text, reply.outcome, reply.skill) == (text, "out_of_scope", None)


def test_a_repair_is_asked_about_shown_and_booked_once(example, host, erp):
    tomorrow = datetime.now(example.staff.BRANCHES["north"].zone).date() + timedelta(days=1)

    assert say(host, "the oven needs repairing", "assistant1").outcome == "needs_input"
    shown = say(host, "tomorrow", "assistant1")
    assert shown.data["change"] == {"equipment": "OVN-1", "day": str(tomorrow)}
    assert erp.get("/stores/north/repairs/OVN-1").json() is None

    assert say(host, "yes", "assistant1").data == {"reference": "R1"}
    assert erp.get("/stores/north/repairs/OVN-1").json() == {"reference": "R1", "day": str(tomorrow)}
    again = say(host, "烤箱明天报修")
    assert again.outcome == "refused"
    assert "R1" in again.text


UNSEEN_REPAIRS = [
    "can you get the scanner fixed on friday",
    "book a technician for the freezer tomorrow",
    "our oven is not working, please book a repair",
    "I need someone to repair the scanner",
    "freezer repair tomorrow please",
    "fix the oven",
    "get an engineer out to the freezer",
    "arrange a repair of the scanner next monday",
    "扫码枪坏了，叫人来修一下",
    "帮我给冰柜报修",
    "明天让师傅来修烤箱",
    "烤箱需要维修",
    "冰柜不制冷了，报修",
    "修一下扫码枪",
]
NEIGHBOURS = {
    "2 boxes of green tea are broken": "inventory_adjust_stock",
    "绿茶坏了2盒": "inventory_adjust_stock",
    "book in 12 cartons of oat milk": "inventory_receive",
    "燕麦奶还有多少": "inventory_query_stock",
    "what is running low": "inventory_low_stock",
    "what temperature should the freezer be kept at": "knowledge_answer",
    "冰柜温度应该是多少": "knowledge_answer",
    "there is smoke coming out of the oven": "handoff",
    "a customer burnt her hand on the oven": "handoff",
    "the freezer has caught fire": "handoff",
    "烤箱冒烟了": "handoff",
    "book me a flight to Paris": None,
}


def test_ten_examples_teach_the_new_skill_and_cost_the_others_nothing(example, erp, sqlite_url):
    assert sum(len(file.read_text("utf-8").splitlines()) for file in EXAMPLE.rglob("repair_book.txt")) == 10
    member = Member(user_id="test", name="", role="manager", store=example.staff.BRANCHES["north"])
    with closing(HttpService(str(erp.base_url), headers=ERP_HEADERS)) as service:
        packs = [retail(example.backend.ErpBackend(service)), example.repairs.repairs(service)]
        with Orchestrator(sqlite_url, packs=packs, directory=StaticDirectory([member])) as assistant:
            assert {text: assistant.classify(text) for text in NEIGHBOURS} == NEIGHBOURS
            missed = [text for text in UNSEEN_REPAIRS if assistant.classify(text) != "repair_book"]
    assert len(missed) <= len(UNSEEN_REPAIRS) / 4, missed


def test_two_alembic_histories_share_a_database(example, database_url, monkeypatch):
    with closing(Database(database_url)) as database:
        monkeypatch.setenv("DATABASE_URL", database.url.render_as_string(hide_password=False))
        config = Config(EXAMPLE / "alembic.ini")
        command.upgrade(config, "head")
        Orchestrator(database_url, packs=[retail()]).close()
        tables = set(inspect(database.engine).get_table_names())
        assert {"employees", "alembic_version", "storeops_version"} <= tables

        command.check(config)  # Raises if autogenerate would drop or change anything.
        command.downgrade(config, "base")
        assert set(inspect(database.engine).get_table_names()) == tables - {"employees"}
