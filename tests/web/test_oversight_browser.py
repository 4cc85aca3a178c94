"""What auditors and owners do in the console, in headless Chromium."""

from contextlib import closing
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from storeops import Settings
from tests.chat_server import says
from tests.local_http import local_server
from tests.stores import talk
from tests.toolshed import ROLES, do, open_shed, toolshed
from tests.web.browsing import PHONE, follow, go_to, press
from tests.web.serving import LOSS, Served, ask_for_approval, on_hand
from tests.workbench import say


def fits_a_phone(page):
    return page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_an_auditor_finds_a_change_by_its_products_name_and_follows_it_to_its_words(console, sign_in):
    before, asked = on_hand(console.assistant), ask_for_approval(console.assistant)
    talk(console.assistant, f"approve {asked.data['approval_id']}", "yes")
    page = sign_in("auditor", viewport=PHONE)
    go_to(page, "audit")
    page.get_by_label("Product").fill("lemon soda")
    page.get_by_label("Skill").fill(asked.skill)
    press(page, "Search")
    for shown in (LOSS, "小安 An", "岑店长 Cen", f"{before} → {before - 2}"):
        expect(page.locator(".change")).to_contain_text(shown)
    assert fits_a_phone(page)
    follow(page, "Asked by 小安 An")
    follow(page, "The decision on this request →")
    expect(page.locator("h1 + .badge")).to_have_text("Done")
    page.go_back()
    page.go_back()
    follow(page, LOSS)
    expect(page.locator("#commands")).to_contain_text("柠檬汽水")


def test_an_owner_mends_a_column_and_loads_a_file_in_chinese(console, sign_in, tmp_path):
    before, file = on_hand(console.assistant), tmp_path / "库存.csv"
    file.write_text("门店,商品编码,昨晚点的\nS01,D004,7\n", "utf-8")
    page = sign_in("regional", locale="zh-CN", viewport=PHONE)
    go_to(page, "import")
    page.set_input_files("[name=file]", file)
    press(page, "检查文件")
    expect(page.get_by_role("alert")).to_contain_text("库存表还缺这些列")
    page.get_by_label("昨晚点的").select_option(label="现有库存")
    press(page, "重新检查")
    expect(page.locator("#effect")).to_contain_text(f"{before} → 7")
    assert (on_hand(console.assistant), fits_a_phone(page)) == (before, True)
    press(page, "按以上内容导入")
    expect(page.get_by_role("status")).to_have_text("已导入 1 行。")
    assert on_hand(console.assistant) == 7


class TestQuality:
    """On the small pack, which retrains in a second or two."""

    @pytest.fixture
    def console(self, sqlite_url):
        pack = replace(toolshed({}), roles=ROLES | {"warden": {*ROLES["warden"], "quality.review"}})
        commands = (do("start", "tool_count", tools=["rake"]), do("unsupported", topic="tool_sale"))
        with local_server() as model:
            model.script(*(says({"commands": [command]}) for command in commands))
            settings = Settings(classifier="llm", llm={"base_url": model.url, "model": "m"})
            with open_shed(sqlite_url, packs=[pack], settings=settings) as shed, closing(Served(shed)) as served:
                yield served

    def test_a_reviewer_sees_what_is_wanted_teaches_an_offer_and_takes_it_back(self, console, sign_in):
        for text in ("tally ho on the rake", "flog the rake", "auction the ladder"):
            say(console.assistant, text, conversation=text)
        page = sign_in("warden", viewport=PHONE)
        go_to(page, "quality")
        expect(page.locator("#unmet td.number").first).to_have_text("2")
        example = page.locator("#offers textarea")
        expect(example).to_have_value("tally ho on the {tools:rake}")
        example.fill("tally ho on the {tools:rake} | state=lent")
        assert fits_a_phone(page)
        press(page, "Learn this")
        console.assistant.warm_up()
        expect(example).to_have_count(0)
        expect(page.locator("#reviews blockquote")).to_contain_text("state=lent")
        press(page, "Take back")
        expect(example).to_have_count(1)
        assert console.assistant.feedback.reviews() == []
