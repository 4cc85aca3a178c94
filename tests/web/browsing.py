"""What a person does in a browser, each step waiting for the page that it leads to."""

from playwright.sync_api import expect

PHONE = {"width": 360, "height": 740}
PATIENCE_MS = 60_000

expect.set_options(timeout=PATIENCE_MS)


def give_token(page, token):
    page.fill("[name=token]", token)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def send(page, text):
    page.fill(".composer [name=text]", text)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    return page.locator(".reply").last


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).last.click()


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name, exact=True).last.click()


def menu(page, section):
    return page.locator(f"nav a[href*='/{section}?']")


def go_to(page, section):
    with page.expect_navigation():
        menu(page, section).click()
