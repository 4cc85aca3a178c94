"""The console's pages, read as HTML, and the parts that draw them."""

import re
from datetime import date
from decimal import Decimal
from pathlib import Path
from string import Formatter

import pytest

from storeops import Outcome, Settings
from storeops.core.machine import EDGES, State
from storeops.runtime.feedback.bad_cases import Why
from storeops.storage.tables import log
from storeops.web import console
from storeops.web.console.charts import by_day
from storeops.web.console.diagram import diagram
from storeops.web.console.page import STRINGS
from storeops.web.console.prose import Table, blocks, unbroken
from tests.chat_server import says, starts
from tests.local_http import local_server
from tests.stores import open_store, talk
from tests.web.serving import LOSS, STOCK, logged, on_hand, save_report, soup


def fields(form):
    return {field["name"]: field.get("value", "") for field in form.select("input")}


def test_every_string_is_in_both_languages_with_the_same_blanks():
    for key, texts in STRINGS.items():
        english, chinese = ({part[1] for part in Formatter().parse(texts[to])} - {None} for to in ("en", "zh"))
        assert english == chinese, key


def test_every_string_that_a_page_names_exists():
    templates = Path(console.__file__).with_name("templates").iterdir()
    named = {key for file in templates for key in re.findall(r'\bt\("(\w+)"[,)]', file.read_text("utf-8"))}
    for prefix, names in (("outcome", Outcome), ("state", State), ("why", Why)):
        named |= {f"{prefix}_{name}" for name in names}
    assert "no_bad_cases" in named
    assert named - set(STRINGS) == set()


def test_the_diagram_draws_every_step_of_the_machine():
    nodes, edges = diagram([])
    assert {node.state for node in nodes} == set(State)
    assert len({edge.curve for edge in edges}) == len(EDGES)


def test_a_chart_leaves_gaps_and_hangs_returns_below_zero():
    chart = by_day({date(2026, 1, 1): {"amount": Decimal(30)}, date(2026, 1, 4): {"amount": Decimal(-10)}})
    assert [(bar.x // 25, bar.y, bar.height) for bar in chart.bars] == [(0, 0, 75), (3, 75, 25)]


def test_a_lines_opening_alone_decides_how_it_is_shown():
    text = "Stock | now:\n| Name | Left |\n|------|------|\n| Tea | 12 |\n| - | -3 |\n- a\n-3 *b*\n— c.md"
    table = Table([["Name", "Left"], ["Tea", "12"], ["-", "-3"]], {1})
    assert list(blocks(text)) == [
        ("paragraph", ["Stock | now:"]),
        table,
        ("list", ["a"]),
        ("paragraph", ["-3 *b*"]),
        ("source", ["c.md"]),
    ]


def test_dates_and_changes_are_kept_on_one_line_and_the_rest_is_escaped():
    assert unbroken("<b>2026-06-17</b>: 16 → 12") == (
        '&lt;b&gt;<span class="tight">2026-06-17</span>&lt;/b&gt;: <span class="tight">16 → 12</span>'
    )


def test_a_double_click_is_one_turn(site):
    clerk = site.console("clerk")
    form = fields(soup(clerk.get("/chat")).select_one(".composer")) | {"text": STOCK}
    for _ in range(2):
        assert len(soup(clerk.post("/chat", data=form, follow_redirects=True)).select(".said")) == 1


def test_the_chat_resumes_until_a_new_one_is_asked_for(site):
    talk(site.assistant, STOCK, user="clerk")
    clerk = site.console("clerk")
    resumed = soup(clerk.get("/chat"))
    assert [said.text for said in resumed.select(".said")] == [STOCK]
    assert not soup(clerk.get(resumed.select(".chats a")[-1]["href"])).select(".said")


def test_a_confirm_button_left_open_in_another_tab_confirms_nothing_newer(site):
    talk(site.assistant, LOSS, user="clerk")
    clerk = site.console("clerk")
    button = soup(clerk.get("/chat?conversation=talk")).select_one(".reply button.primary")
    talk(site.assistant, "报损柠檬汽水5瓶", user="clerk")
    clerk.post("/chat", data=fields(button.parent) | {"text": button["value"]})
    assert [turn.outcome for turn in logged(site.assistant, user_id="clerk")] == ["needs_confirmation"] * 3


def test_the_log_is_paged_and_searched_by_the_stores_days(site):
    for _ in range(32):
        talk(site.assistant, "hello")
    auditor = site.console("auditor")
    first = soup(auditor.get("/audit?by=manager&skill=&outcome=&first="))
    rest = soup(auditor.get("/audit" + first.select_one("a[href*=cursor]:not([lang])")["href"]))
    assert [len(page.select("td.lead")) for page in (first, rest)] == [30, 2]
    day = first.select_one("td.tight").text[:10]
    assert soup(auditor.get(f"/audit?first={day}&last={day}")).select("td.lead")
    assert not soup(auditor.get("/audit?last=2001-01-01")).select("td.lead")


def test_an_altered_log_is_reported(site):
    turn_id = talk(site.assistant, STOCK).turn_id
    with site.assistant.database.statement() as connection:
        connection.execute(log.update().where(log.c.turn_id == turn_id).values(user_id="clerk"))
    page = soup(site.console("auditor").post("/audit/verify", follow_redirects=True))
    assert STRINGS["log_altered"]["en"] in page.text
    assert turn_id in page.select_one("[role=alert]").text
    assert turn_id not in soup(site.console("manager3").get("/audit")).text


def test_a_trace_shows_the_prompt_that_a_model_was_sent(serve, demo_url):
    with local_server() as model:
        model.script(says(starts("inventory_low_stock")))
        settings = Settings(classifier="llm", llm={"base_url": model.url, "model": "simulated"})
        with open_store(demo_url, settings=settings) as assistant:
            turn_id = talk(assistant, "What is running low?").turn_id
            site = serve(assistant)
            shown = [pre.text for pre in soup(site.console("auditor").get(f"/audit/{turn_id}")).select("pre")]
            site.close()
    for message in model.requests[-1].json["messages"]:
        assert message["content"] in shown


def test_quality_counts_outcomes_and_opens_a_report_for_those_who_review_every_store(site):
    talk(site.assistant, STOCK, STOCK, LOSS)
    path = f"/quality/reports/{save_report(site.assistant, 'Nightly', STOCK)}"
    manager, regional = site.console("manager"), site.console("regional")
    page = soup(regional.get("/quality"))
    assert [fact.get_text(" ") for fact in page.select(".facts div")] == [
        "Answered 2",
        "Needs confirmation 1",
    ]
    assert page.select_one(f"a[href^='{path}']").text == "Nightly"
    assert "sandbox" in regional.get(path).headers["content-security-policy"]
    assert (manager.get(path).status_code, regional.get(path + "0").status_code) == (403, 404)


def test_bad_input_gets_a_page_that_says_so(site):
    manager, turn_id = site.console("manager"), talk(site.assistant, STOCK).turn_id
    file, backwards = {"file": ("a.md", b"Words.")}, {"valid_from": "2026-02-01", "valid_until": "2026-01-01"}
    refusals = [
        manager.get("/nowhere"),
        manager.get("/audit/%00"),
        manager.get("/audit?first=0001-01-01"),
        manager.get("/audit?last=9999-12-31"),
        manager.get("/audit?outcome=fine&cursor=x"),
        manager.get("/audit?by=%00"),
        manager.get("/quality/reports/%00"),
        manager.get("/documents", params={"question": "x" * 3000}),
        manager.post("/chat"),
        manager.post("/chat", data={"text": "hi", "conversation": " ", "nonce": "1"}),
        manager.post(f"/quality/{turn_id}/review", data={"intent": "nothing"}),
        manager.post("/documents/upload"),
        manager.post("/documents/upload", files={"file": ("a.md", "退货".encode("gbk"))}),
        manager.post("/documents/upload", files=file, data=backwards),
        manager.post("/documents/upload", files=file, data={"valid_from": "soon"}),
        manager.post("/documents/upload", content=b"x", headers={"Content-Type": "multipart/form-data"}),
        manager.post("/documents/remove", data={"source": "\0"}),
    ]
    for response in refusals:
        assert response.is_client_error, response.url
        assert soup(response, response.status_code).h1


def test_an_upload_takes_the_place_of_its_namesake_and_each_version_is_removed_alone(site):
    def upload(days, **form):
        manager.post("/documents/upload", files={"file": ("parcels.md", f"Parcels wait {days} days.")}, data=form)

    def shown():
        page = soup(manager.get("/documents?question=parcels"))
        rows = [row for row in page.select(".entry") if "parcels.md" in row.text]
        return [each.text for each in page.select("blockquote") if "Parcels" in each.text], rows

    manager = site.console("manager")
    site.assistant.knowledge.add_bytes("parcels.md", b"Parcels wait 5 days.")
    upload(3)
    upload(9, valid_from="2099-01-01")
    quoted, rows = shown()
    assert quoted == ["Parcels wait 3 days."]
    badges = [[badge.text for badge in row.select(".badge")] for row in rows]
    assert badges == [[STRINGS["superseded"]["en"]], [], [STRINGS["not_yet_valid"]["en"]]]
    manager.post("/documents/remove", data=fields(rows[1].form) | {"source": "parcels.md"})
    quoted, rows = shown()
    assert (quoted, len(rows)) == (["Parcels wait 5 days."], 2)


@pytest.mark.parametrize("damage", [{"body": "{"}, {"body": "[]"}, {"at": "soon"}, {"outcome": "odd"}])
def test_a_damaged_record_is_listed_as_such_and_takes_no_page_down(site, damage):
    damaged = talk(site.assistant, STOCK).turn_id
    talk(site.assistant, "hello")
    with site.assistant.database.statement() as connection:
        connection.execute(log.update().where(log.c.turn_id == damaged).values(damage))
    manager = site.console("manager")
    listed = {cell.get_text(" ", strip=True) for cell in soup(manager.get("/audit?by=manager")).select("td.lead")}
    assert listed == {"hello", f"Damaged record {damaged}"}
    assert [said.text for said in soup(manager.get("/chat")).select(".said")] == ["hello"]
    assert soup(manager.get("/quality")).h1
    first = site.assistant.audit.search(user_id="manager", limit=1)
    assert len(site.assistant.audit.search(user_id="manager", cursor=first.cursor).items) == 1


def test_a_verified_log_says_what_the_check_cannot_show(site):
    page = soup(site.console("auditor").post("/audit/verify", follow_redirects=True))
    for said in ("log_whole", "log_unkeyed", "log_no_checkpoint"):
        assert STRINGS[said]["en"] in page.text


def test_a_yes_typed_in_another_tab_confirms_only_what_that_tab_showed(site):
    clerk = site.console("clerk")

    def composer():
        return fields(soup(clerk.get("/chat?conversation=talk")).select_one(".composer")) | {"text": "确认"}

    tabs = [composer()]
    talk(site.assistant, LOSS, user="clerk")
    tabs.append(composer())
    talk(site.assistant, "报损柠檬汽水5瓶", user="clerk")
    for tab in tabs:
        clerk.post("/chat", data=tab)
    clerk.post("/chat", data=composer())
    outcomes = [turn.outcome for turn in logged(site.assistant, user_id="clerk")]
    assert outcomes == ["awaiting_approval", *["needs_confirmation"] * 4, "answered"]


def test_an_approvals_card_has_the_figures_of_now(site):
    talk(site.assistant, LOSS, "确认", user="clerk")
    talk(site.assistant, "报损柠檬汽水1瓶", "确认")
    left = on_hand(site.assistant)
    assert f"{left} → {left - 2}" in soup(site.console("manager").get("/approvals")).select_one("article").text
    [listed] = site.api("manager").get("/api/approvals?store_id=S01").json()
    assert f"{left} → {left - 2}" in listed["shown"]["en"]
