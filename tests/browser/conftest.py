import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.needs import missing
from tests.processes import running_site


@pytest.fixture(scope="package")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        missing("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    with running_site(
        tmp_path_factory.mktemp("data"), NBSITE_MAX_VISITOR_REQUESTS_PER_MINUTE="9999"
    ) as running:
        yield running


@pytest.fixture
def visit(browser, site):
    """Opens a page as a new visitor. A script error, a broken policy or an outside request fails."""
    contexts, faults = [], []

    def open_page(path="", **options):
        contexts.append(browser.new_context(base_url=site.url, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda request: request.url.startswith(site.url) or faults.append(request.url))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
