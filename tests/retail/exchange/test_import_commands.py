"""`storeops import` and `storeops export`, on small files and on public data as it was published."""

import json
from pathlib import Path

import pytest


@pytest.fixture
def run_in_store(run):
    Path("start").mkdir()
    Path("start/stores.csv").write_text("store_id,name,timezone\nUK,Online,Europe/London\n")
    Path("start/staff.csv").write_text("user_id,name,role,store_id\nm,Manager,manager,UK\n")
    run("import", "start")
    return run


def maps(*pairs):
    return [word for pair in pairs for word in ("--map", pair)]


def ask(run, text, user="m", store="UK"):
    return json.loads(run("ask", text, "--user", user, "--store", store, "--json").stdout)


def test_the_options_reach_the_import_and_a_failure_exits_non_zero(run_in_store):
    run = run_in_store
    Path("list.txt").write_bytes("Ref;品名;库存量\n000123;雪碧;1.500\n000124;可乐;很多\n".encode("gbk"))
    command = ["import", "list.txt", "--table", "products", "--store", "UK", *maps("Ref=sku")]
    assert "--encoding gbk" in run(*command, status=1).stderr
    command += ["--encoding", "gbk", "--decimal", "comma"]
    assert "list.txt, row 3, column 库存量" in run(*command, status=1).stderr
    assert "nothing stored" in run(*command, "--skip-invalid", "--dry-run").stdout
    assert "products 0" in run("export", "out").stdout
    assert "Invalid rows skipped: 1." in run(*command, "--skip-invalid").stdout
    run("export", "out")
    assert Path("out/inventory.csv").read_text("utf-8-sig").splitlines()[1:] == ["UK,000123,1500,0,,true,,"]
    assert "THEIRS=ours" in run("import", "list.txt", "--map", "Ref", status=2).stderr


def test_a_code_with_leading_zeros_is_found(run_in_store):
    Path("products.csv").write_text("sku,name,on_hand\n000123,Oat milk,7\n123,Rye bread,9\n")
    run_in_store("import", "products.csv", "--store", "UK")
    (item,) = ask(run_in_store, "how many 000123 are in stock?")["data"]["items"]
    assert (item["sku"], item["on_hand"]) == ("000123", "7")


def test_northwind(shared_data, run_in_store):
    columns = maps(
        "ProductID=sku", "ProductName=name", "UnitPrice=price",
        "UnitsInStock=on_hand", "UnitsOnOrder=in_transit", "ReorderLevel=reorder_point",
    )  # fmt: skip
    run_in_store("import", shared_data / "northwind/products.csv", "--store", "UK", *columns)
    assert [item["on_hand"] for item in ask(run_in_store, "how much Chai do we have?")["data"]["items"]] == ["39"]
    assert ask(run_in_store, "what is running low?")["data"]["total"] == 22


def test_online_retail(shared_data, run_in_store):
    columns = maps("StockCode=sku", "Description=name", "InvoiceDate=date")
    result = run_in_store("import", shared_data / "online_retail", "--store", "UK", *columns, "--skip-invalid")
    assert result.stdout.count("unknown SKU") == 28
    assert "sales 170950" in result.stdout
    assert "160,000 rows read" in result.stderr
    request = {
        "user_id": "m",
        "store_id": "UK",
        "text": "top 5 products last month",
        "now": "2011-12-09T12:00Z",
    }
    reply = json.loads(run_in_store("batch", input=json.dumps(request)).stdout)
    assert [item["sku"] for item in reply["data"]["items"]] == ["DOT", "23084", "22086", "85123A", "22197"]


def test_the_acceptance_tables(shared_data, run):
    run("import", shared_data / "acceptance/tables")
    reply = ask(run, "雪碧还有多少", "c1", "S01")
    assert [item["on_hand"] for item in reply["data"]["items"]] == ["86"]
    transitions = json.loads(run("audit", "show", reply["turn_id"], "--json").stdout)["transitions"]
    states = [transitions[0]["source"], *(transition["dest"] for transition in transitions)]
    assert states == ["INIT", "TOOL_EXECUTING", "VERIFYING", "ANSWER"]
