"""What people do in the console, in headless Chromium."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.local_http import Answer, local_server
from tests.stores import talk
from tests.web.browsing import PHONE, follow, go_to, press, send
from tests.web.serving import LOSS, STOCK, ask_for_approval, on_hand, open_ticket


def test_a_clerk_asks_on_a_phone_in_chinese(console, sign_in):
    before, page = on_hand(console.assistant), sign_in("clerk", locale="zh-CN", viewport=PHONE)
    expect(send(page, "柠檬汽水还有多少")).to_contain_text(str(before))
    expect(send(page, "退货期限是多久").locator("cite").first).to_contain_text("退换货规定.md")
    confirm = send(page, LOSS).locator("button.primary")
    expect(confirm).to_be_in_viewport()
    expect(page.locator(".composer [name=text]")).to_be_focused()
    confirm.click()

    expect(page.locator(".reply .badge").last).to_have_text("等待审批")
    expect(page.locator(".reply button.primary")).to_have_count(0)
    ((approval, _),) = console.assistant.approvals_for("clerk", "S01")
    assert (approval.origin.words, on_hand(console.assistant)) == (LOSS, before)
    follow(page, "处理过程")
    expect(page.locator("main")).to_contain_text(approval.turn_id)


def test_a_manager_picks_an_option_and_sees_a_table_and_a_chart(sign_in):
    page = sign_in("manager")
    option = send(page, "可乐还有多少").locator("button[name=text]").last
    label = option.inner_text()
    press(page, label)
    expect(page.locator(".said").last).to_have_text(label)
    expect(page.locator(".reply .badge").last).to_have_text("Answered")
    expect(send(page, "Top 5 products last month").locator("tr")).to_have_count(6)
    expect(send(page, "Sales in the last 7 days").locator(".bars rect")).to_have_count(7)


def test_a_manager_approves_and_closes_a_ticket(console, sign_in):
    before, asked = on_hand(console.assistant), ask_for_approval(console.assistant)
    ticket_id = open_ticket(console.assistant).data["ticket_id"]
    page = sign_in("manager")
    go_to(page, "approvals")
    card = page.locator("article", has_text=asked.data["approval_id"])
    for shown in ("小安 An", LOSS, re.compile(rf"{before}.*→.*{before - 2}")):
        expect(card).to_contain_text(shown)
    press(page, "Approve")
    assert on_hand(console.assistant) == before
    page.click(".reply button.primary")
    expect(page.locator(".reply .badge").last).to_have_text("Done")
    assert on_hand(console.assistant) == before - 2

    go_to(page, "approvals")
    expect(page.locator("article")).to_contain_text(ticket_id)
    press(page, "Close ticket")
    expect(page.locator("article")).to_have_count(0)


def test_an_auditor_traces_a_change_and_verifies_the_log(console, sign_in):
    approval_id = ask_for_approval(console.assistant).data["approval_id"]
    done = talk(console.assistant, f"approve {approval_id}", "yes")
    page = sign_in("auditor")
    press(page, "Verify now")
    expect(page.locator("main")).to_contain_text("Log verified")
    page.get_by_label("Outcome").select_option("done")
    press(page, "Search")
    page.locator("tbody a").click()

    expect(page.locator(".origin")).to_contain_text(re.compile(f"{LOSS}.*小安 An.*岑店长 Cen", re.DOTALL))
    steps = console.assistant.audit.show(done.turn_id).transitions
    lit = {name.partition(":")[0] for name in page.locator(".edge.lit title").all_text_contents()}
    assert lit == {f"{step['source']} → {step['dest']}" for step in steps}
    expect(page.locator(".state.last")).to_have_text("Answer")
    write = page.locator("details", has=page.locator(".badge.warn")).last
    write.locator("summary").click()
    expect(write.locator("pre")).to_be_visible()
    expect(write).to_contain_text('"arguments"')


# One process, since another worker takes up to a minute to hear of a review.
@pytest.mark.parametrize("console", ["sqlite"], indirect=True)
def test_a_bad_case_is_marked_reviewed_and_learnt(console, sign_in):
    words = "give me the gappy bays"
    assert console.assistant.classify(words, "S01") != "inventory_low_stock"
    clerk = sign_in("clerk")
    send(clerk, words)
    press(clerk, "Bad reply")
    follow(clerk, "Chat")
    expect(clerk.locator("[aria-pressed=true]")).to_have_attribute("aria-label", "Bad reply")

    page = sign_in("manager")
    follow(page, "Audit")
    follow(page, "A reply was marked")
    follow(page, "The turn that this is about →")
    expect(page.locator("blockquote")).to_have_text(words)
    follow(page, "Quality")
    case = page.locator(".case", has_text=words)
    expect(case).to_contain_text("Thumbs down")
    title = dict(console.assistant.feedback.intents())["inventory_low_stock"]
    case.get_by_label("What was meant").select_option(label=title)
    case.get_by_role("button", name="Add the case").click()
    expect(page.get_by_role("status")).to_be_visible()
    other = talk(console.assistant, STOCK, user="clerk")
    console.assistant.feedback.mark(other.turn_id, user_id="clerk", good=False)
    follow(page, "Quality")
    press(page, "Dismiss")
    expect(page.locator(".case")).to_have_count(0)

    ((turn,),) = (added["turns"] for added in console.assistant.feedback.cases())
    assert (turn["say"], turn["expect"]["skill"]) == (words, "inventory_low_stock")
    assert console.assistant.classify(words, "S01") == "inventory_low_stock"


def test_a_manager_uploads_lints_searches_and_removes_a_document(console, sign_in, tmp_path):
    file = tmp_path / "夏季须知.md"
    file.write_text("# 遮阳棚\n\n遮阳棚每晚九点收起。\n\n# 饮料\n\n柠檬汽水售价99元。\n", "utf-8")
    page = sign_in("manager")
    follow(page, "Documents")
    page.set_input_files("[name=file]", file)
    press(page, "Upload")
    expect(page.get_by_role("status")).to_contain_text(file.name)
    expect(page.locator("#findings")).to_contain_text(re.compile("99.*Out of date", re.DOTALL))
    page.fill("[name=question]", "遮阳棚几点收起")
    press(page, "Search")
    expect(page.locator("#search blockquote")).to_contain_text("九点")

    page.get_by_text("Remove", exact=True).click()
    press(page, "Remove for good")
    assert file.name not in [document.source for document in console.assistant.knowledge.documents()]


def test_no_page_is_wider_than_a_phone_and_the_language_sticks(console, sign_in):
    approval_id = ask_for_approval(console.assistant).data["approval_id"]
    turn = talk(console.assistant, f"approve {approval_id}", "yes").turn_id
    ask_for_approval(console.assistant)
    open_ticket(console.assistant)
    talk(console.assistant, "Top 5 products last month", "x" * 300, STOCK, user="regional")
    page = sign_in("regional", viewport=PHONE)
    for language, other in (("en", "中文"), ("zh-Hans", "English")):
        for path in (
            "chat?conversation=talk",
            "conversations",
            "requests",
            "approvals",
            "audit",
            f"audit/{turn}",
            "quality",
            "documents",
            "import",
        ):
            page.goto(f"{console.url}/{path}")
            assert page.get_attribute("html", "lang") == language
            widths = page.eval_on_selector_all("html, .log, nav", "all => all.map(each => each.scrollWidth)")
            assert max(widths) <= PHONE["width"], path
        follow(page, other)


def test_another_sites_form_cannot_post_for_a_signed_in_manager(site, browser):
    ticket_id = open_ticket(site.assistant).data["ticket_id"]
    form = f'<form method="post" action="{site.url}/tickets/{ticket_id}/close"><button>Win</button></form>'
    with local_server() as other, closing(browser.new_context()) as context:
        # Another port is the hard case: the browser does send the session's cookie.
        other.script(Answer(form.encode(), headers={"Content-Type": "text/html"}))
        session = site.console("manager").cookies["storeops_session"]
        context.add_cookies([{"name": "storeops_session", "value": session, "url": site.url}])
        page = context.new_page()
        page.goto(other.url)
        with page.expect_navigation() as posted:
            page.click("button")
        assert session in posted.value.request.header_value("cookie")
        assert posted.value.status == 403
    assert len(site.assistant.tickets.open_in("S01")) == 1
