"""A clerk's and a manager's everyday jobs, in a browser the size of a phone."""

import csv
from decimal import Decimal

from playwright.sync_api import expect

from tests.stores import talk
from tests.web.browsing import PHONE, follow, give_token, go_to, menu, press, send
from tests.web.serving import LOSS, STOCK, ask_for_approval, on_hand, open_ticket


def outcome(page):
    return page.locator(".reply .badge").last


def test_the_chat_opens_with_the_brief_and_an_earlier_one_is_found_again(sign_in):
    page = sign_in("clerk", locale="zh-CN", viewport=PHONE)
    expect(page.locator(".said")).to_have_count(0)
    expect(page.locator(".reply")).to_contain_text("晴檐折叠伞")
    expect(page.locator(".reply p").first).to_be_in_viewport()
    expect(page.locator(".reply")).not_to_contain_text("Today")
    press(page, "断货")
    expect(outcome(page)).to_have_text("已回答")
    send(page, "柠檬汽水还有多少")
    follow(page, "新对话")
    page.reload()
    expect(page.locator(".reply")).to_have_count(1)

    follow(page, "历史对话")
    expect(page.locator(".conversation")).to_contain_text("柠檬汽水还有多少")
    page.click(".conversation")
    expect(page.locator(".reply")).to_have_count(3)


def test_a_clerk_learns_what_became_of_each_request(console, sign_in):
    page = sign_in("clerk", viewport=PHONE)
    for bottles, decision in ((2, "approve"), (3, "reject"), (4, None)):
        send(page, f"write off {bottles} lemon soda")
        press(page, "Confirm")
        ((approval, _),) = console.assistant.approvals_for("clerk", "S01")
        if decision:
            talk(console.assistant, f"{decision} {approval.id}", "yes")
    page.reload()
    expect(menu(page, "requests").locator(".count")).to_have_text("2")
    expect(page.locator(".reply footer", has_text="岑店长 Cen").locator(".badge")).to_have_text(
        ["Approved", "Rejected"]
    )
    expect(page.get_by_role("status").last).to_be_in_viewport()

    go_to(page, "requests")
    expect(page.locator("article .badge")).to_have_text(["Awaiting approval", "Rejected", "Approved"])
    press(page, "Withdraw")
    press(page, "Confirm")
    expect(menu(page, "requests").locator(".count")).to_have_count(0)
    assert console.assistant.approvals_for("clerk", "S01") == []


def test_signing_in_again_keeps_the_message_and_the_page(console, sign_in):
    page, typed = sign_in("manager", viewport=PHONE), 'a "long" <note> & 备注'
    send(page, STOCK)
    page.context.clear_cookies()
    send(page, typed)
    assert "note" not in page.url
    give_token(page, console.token("manager"))
    expect(page.locator(".composer [name=text]")).to_have_value(typed)
    expect(page.locator(".said")).to_have_text([STOCK])

    page.context.clear_cookies()
    page.goto(asked := f"{console.url}/requests?store=S01")
    give_token(page, console.token("manager"))
    assert page.url == asked


def test_a_ticket_gives_its_number_and_bears_a_double_tap(console, sign_in):
    open_ticket(console.assistant, "转人工，顾客电话13812345678")
    ask_for_approval(console.assistant, LOSS)
    page = sign_in("manager", viewport=PHONE)
    expect(menu(page, "approvals").locator(".count")).to_have_text("2")
    go_to(page, "approvals")
    expect(page.get_by_role("link", name="13812345678")).to_have_attribute("href", "tel:13812345678")
    second_tap = page.context.new_page()
    second_tap.goto(page.url)
    for tab in (page, second_tap):
        press(tab, "Close ticket")
        expect(tab.locator("main")).to_contain_text("No ticket is open")

    clerk = sign_in("clerk", viewport=PHONE)
    expect(clerk.get_by_role("status")).to_contain_text("Ticket closed")


def test_a_split_is_a_chart_a_table_and_a_download(console, sign_in):
    slots = {"period": "last month", "split": "category"}
    rows = talk(console.assistant, "", skill="sales_query", slots=slots).data["rows"]
    page = sign_in("manager", viewport=PHONE)
    expect(page.locator(".lengths rect")).to_have_count(len(rows))
    expect(page.locator(".reply tr")).to_have_count(len(rows) + 1)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    saved = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [(row["Key"], Decimal(row["Sales"])) for row in saved] == [(r["key"], Decimal(r["value"])) for r in rows]


def test_lines_are_changed_and_removed_and_the_change_is_undone(console, sign_in):
    before, page = on_hand(console.assistant), sign_in("manager", viewport=PHONE)
    follow(page, "New chat")
    send(page, "write off 2 lemon soda, 1 whole milk and 1 peach soda")
    press(page, "Update lines")
    expect(page.locator(".proposed tr")).to_have_count(3)
    press(page, "Remove Dawnslope Whole Milk")
    soda = page.get_by_role("textbox", name="Lemon Soda")
    soda.fill("4")
    with page.expect_navigation():
        soda.press("Enter")
    expect(page.locator(".proposed tr")).to_have_count(2)
    soda.fill("5")
    press(page, "Confirm")
    expect(page.locator(".proposed")).to_contain_text(f"{before} → {before - 5}")
    assert on_hand(console.assistant) == before
    press(page, "Confirm")
    assert on_hand(console.assistant) == before - 5

    send(page, STOCK)
    talk(console.assistant, "write off 1 lemon soda", "yes", conversation="elsewhere")
    press(page, "Undo")
    press(page, "Confirm")
    assert on_hand(console.assistant) == before - 1
    expect(page.get_by_role("button", name="Undo")).to_have_count(0)
