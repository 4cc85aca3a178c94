"""The audit, trace and quality pages, and errors in Chinese, read as HTML."""

import ast
import re
from pathlib import Path

import pytest

from storeops import InvalidInput, web
from storeops.storage.tables import history
from storeops.testing import ScriptedInterpreter
from storeops.web.console.errors import CHINESE, worded
from tests.stores import open_demo, open_store, talk
from tests.toolshed import do
from tests.web.serving import LOSS, STOCK, ask_for_approval, on_hand, save_report, soup

ENGLISH_PROSE = re.compile(r"[A-Za-z]+ [a-z]+ [a-z]+")


def approved(assistant):
    asked = ask_for_approval(assistant)
    return asked, talk(assistant, f"approve {asked.data['approval_id']}", "yes")


def rows(client, **query):
    return soup(client.get("/audit", params=query)).select(".change")


def links(tag):
    return [a["href"].partition("?")[0].removeprefix("/audit/") for a in tag.select("a")]


def test_an_approved_change_is_one_row_under_its_own_skill_its_asker_and_its_products_name(site):
    before, (asked, done) = on_hand(site.assistant), approved(site.assistant)
    auditor = site.console("auditor")
    for query in ({}, {"skill": asked.skill}, {"by": "clerk"}, {"by": "小安"}, {"subject": "lemon soda"}):
        (row,) = rows(auditor, **query)
        for shown in (LOSS, "Asked by 小安 An", "Approved by 岑店长 Cen", f"{before} → {before - 2}"):
            assert shown in row.text, query
        assert links(row) == [asked.turn_id, done.turn_id]
    for query in ({"skill": "product_delist"}, {"subject": "可乐"}, {"subject": "zebra"}, {"outcome": "failed"}):
        assert not rows(auditor, **query)
    assert soup(auditor.get("/audit?outcome=done")).select_one("td.lead a").text == LOSS
    assert not rows(site.console("manager3"), everywhere=True)


def test_a_request_and_its_decision_lead_to_each_other(site):
    asked, done = approved(site.assistant)
    other = ask_for_approval(site.assistant)
    rejected = talk(site.assistant, f"reject {other.data['approval_id']}", "yes")
    auditor = site.console("auditor")
    for one, another in ((asked, done), (done, asked), (other, rejected), (rejected, other)):
        assert another.turn_id in links(soup(auditor.get(f"/audit/{one.turn_id}")).main)


def test_a_name_that_fits_several_products_finds_each_turn_once(database_url):
    with open_demo(database_url) as assistant:
        colas = assistant.audit.subjects_named("可乐")
        who = {"user_id": "manager", "store_id": "S01"}
        turns = [
            assistant.handle(skill="inventory_query_stock", slots={"product": skus}, **who)
            for skus in (colas, colas[1])
        ]
        newest_first = [turn.turn_id for turn in reversed(turns)]
        assert len(colas) > 1
        assert [turn.turn_id for turn in assistant.audit.search(subject=colas).items] == newest_first
        assert len(list(assistant.audit.export("jsonl", {"subject": colas}))) == 2
        asked, _ = approved(assistant)
        (change,) = assistant.audit.changes(subject=assistant.audit.subjects_named("柠檬汽水")).items
        assert (change.asked_in, assistant.audit.changes(subject=colas).total) == (asked.turn_id, 0)
        with pytest.raises(InvalidInput, match="limit must"):
            assistant.audit.changes(skip=-1)


def test_changes_are_paged_and_an_undone_one_says_so(site):
    for _ in range(11):
        assert talk(site.assistant, "报损柠檬汽水1瓶", "确认").outcome == "done"
    undo = talk(site.assistant, "undo", "yes")
    auditor = site.console("auditor")
    first = soup(auditor.get("/audit"))
    rest = soup(auditor.get("/audit" + first.select_one("a[href*=skip]")["href"]))
    assert [len(page.select(".change")) for page in (first, rest)] == [10, 2]
    undone = first.select(".change")[1]
    assert ("Undone since" in undone.text, links(undone)[-1]) == (True, undo.turn_id)


def test_a_damaged_history_leaves_the_records_listed(site):
    talk(site.assistant, "报损柠檬汽水1瓶", "确认")
    with site.assistant.database.statement() as connection:
        connection.execute(history.update().values(body="{"))
    assert len(soup(site.console("auditor").get("/audit?by=manager")).select("td.lead")) == 2


def test_a_trace_shows_the_commands_and_the_unused_words(serve, demo_url):
    text = "lemon soda stock in the <b>basement</b>"
    command = do("start", "inventory_query_stock", product="lemon soda", cannot=["in the <b>basement</b>"])
    with open_store(demo_url, classifier=ScriptedInterpreter({text: {"commands": [command]}})) as assistant:
        turn_id, site = talk(assistant, text).turn_id, serve(assistant)
        card = soup(site.console("auditor").get(f"/audit/{turn_id}")).select_one("#commands")
        site.close()
    assert [badge.text for badge in card.select(".badge")] == ["Start", "Unsupported"]
    assert (card.code.text, card.dd.text.strip()) == ("inventory_query_stock", "lemon soda")
    assert [mark.text for mark in card.select("mark")] == ["in the <b>basement</b>"]


def test_a_report_opens_in_the_readers_language(site):
    path, regional = (
        f"/quality/reports/{save_report(site.assistant, 'Nightly', '柠檬汽水还有多少')}",
        site.console("regional"),
    )
    assert "outcome answered, not done" in soup(regional.get(path)).text
    chinese = soup(regional.get(f"{path}?lang=zh")).body
    assert "结果是 answered，应为 done" in chinese.text
    headings = [each.text for each in chinese.select("h2, dt, thead th, strong")]
    assert [text for text in headings if text.isascii()] == ["one"]


def test_errors_on_chinese_pages_are_in_chinese(site):
    manager, turn_id = site.console("manager"), talk(site.assistant, STOCK).turn_id
    manager.get("/audit?lang=zh")
    backwards = {"valid_from": "2026-02-01", "valid_until": "2026-01-01"}
    files = [("a.md", "退货".encode("gbk")), ("a.md", b""), ("a.exe", b"x"), ("a.pdf", b"x"), ("a.csv", b'a,b\n"c')]
    refusals = [
        *map(manager.get, ("/nowhere", "/audit/%00", "/audit/none", "/audit?first=0001-01-01", "/audit?first=soon")),
        *map(manager.get, ("/audit?cursor=x", "/audit?store=S09", "/audit?subject=%00", "/quality/reports/none")),
        manager.get("/documents", params={"question": "x" * 3000}),
        manager.post(f"/quality/{turn_id}/review", data={"intent": "nothing"}),
        manager.post(f"/quality/{turn_id}/review", data={"intent": "sales_query", "example": "other words"}),
        manager.post("/documents/upload"),
        manager.post("/documents/upload", files={"file": ("a.md", b"Words.")}, data=backwards),
        *(manager.post("/documents/upload", files={"file": file}) for file in files),
    ]
    for response in refusals:
        page = soup(response, response.status_code)
        message = page.select_one("[role=alert]") or page.select_one("main .soft")
        assert response.is_client_error and not message.details, message.text
        assert not message.text.isascii() and not ENGLISH_PROSE.search(message.text), message.text


def test_every_refusal_that_the_console_words_itself_has_a_translation():
    folder, messages = Path(web.__file__).parent, []
    for file in (*folder.glob("console/*.py"), folder / "user.py", folder / "site.py", folder / "envelope.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "HTTPException":
                parts = getattr(node.args[1], "values", [node.args[1]])
                messages.append("".join(part.value if isinstance(part, ast.Constant) else "{}" for part in parts))
    assert len(messages) > 10
    assert {message for message in messages if not CHINESE.find(message)} <= {"{} {} that store."}


def test_what_nobody_translated_is_kept_and_marked():
    assert worded("The till is on fire.\nNot Found", "zh") == [
        ("The till is on fire.", False),
        ("没有这个页面。", True),
    ]
