import shutil
from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import sync_playwright

from tests.conftest import missing
from tests.web.browsing import PATIENCE_MS, give_token
from tests.web.deployed import deployed
from tests.web.serving import Served


@pytest.fixture
def serve(assistant):
    with ExitStack() as stack:
        yield lambda served=assistant, **options: stack.enter_context(closing(Served(served, **options)))


@pytest.fixture
def site(serve):
    return serve()


# Playwright keeps an event loop running in this thread, which other modules' `asyncio.run` cannot bear.
@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or missing("install chromium")
    quiet = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]
    only_here = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*quiet, only_here])


@pytest.fixture(params=["sqlite", "postgresql behind nginx"])
def console(request, tmp_path):
    """The site that a browser visits: one process, and then two behind a proxy."""
    if request.param == "sqlite":
        yield request.getfixturevalue("site")
    else:
        with deployed(tmp_path) as site:
            yield site


@pytest.fixture
def sign_in(browser, console):
    """Opens a user's own browser. Whatever it then loads must come from the site, and raise no error."""
    requested, errors = [], []

    def signed_in(user, **options):
        page = stack.enter_context(closing(browser.new_context(**{"locale": "en"} | options))).new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("request", lambda request: requested.append(request.url))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.goto(f"{console.url}/")
        give_token(page, console.token(user))
        return page

    with ExitStack() as stack:
        yield signed_in
    assert [url for url in requested if not url.startswith(f"{console.url}/")] == []
    assert errors == []
