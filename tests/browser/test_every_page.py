"""Every page, on the latest release's backup: no serious axe finding, sideways scroll or broken policy."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse

from tests.processes import manage, running_site
from tests.released.surface import facts_of, releases
from tests.teams import PASSWORD
from tests.views.test_access import ROUTES

NOT_PAGES = "download", "export", "csv", "chart", "healthz", "openapi", "status", "set_language"
# Pages that show a result once their first example is tried.
WITH_EXAMPLES = "/", "/proofread/", "/document/", "/report/", "/lab/spelling/", "/lab/tagging/"
UNFOLD = "document.querySelectorAll('main details:not(.menu, [data-evidence])').forEach(d => d.open = true)"
LOOKS = {
    "Chinese, phone, dark": {
        "locale": "zh-CN",
        "viewport": {"width": 360, "height": 740},
        "color_scheme": "dark",
    },
    "English, desktop, light": {"locale": "en"},
}


@pytest.fixture(scope="module")
def ids():
    return facts_of(releases()[-1])["ids"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    manage("restore", releases()[-1] / "backup.zip", NBSITE_DATA_DIR=str(folder))
    with running_site(folder, "serve", NBSITE_OPEN_SIGN_UP="1") as running:
        yield running


def addresses(ids):
    for name, (arguments, may_get, _) in ROUTES.items():
        if may_get and not any(word in name for word in NOT_PAGES):
            query = "?q=的" * name.startswith("concordance")
            yield reverse(name, args=[ids[argument] for argument in arguments]) + query
    yield "/lab/?example"
    for name in ("corpus", "model", "report"):
        yield reverse(name, args=[ids[f"multi-label {name}"]])
    yield reverse("labelling_progress", args=[ids["multi-label corpus"]])


def faults_of(page):
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    faults = [
        f"{each['id']}: {each['nodes'][0]['html'][:150]}"
        for each in found
        if each["impact"] in ("serious", "critical")
    ]
    if page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth"):
        faults.append("scrolls sideways")
    return [f"{page.url} {fault}" for fault in faults]


@pytest.mark.parametrize("look", LOOKS)
def test_every_page_can_be_used(visit, ids, look):
    page = visit("/login/", **LOOKS[look])
    faults = faults_of(page)
    page.fill("[name=username]", "administrator")
    page.fill("[name=password]", PASSWORD)
    with page.expect_navigation():
        page.press("[name=password]", "Enter")
    for address in addresses(ids):
        assert page.goto(address).status < 500
        assert page.locator("[href='/tokens/']").count(), address
        if address in WITH_EXAMPLES:
            page.locator("[data-example]").first.click()
            page.wait_for_selector("#result .card")
        page.evaluate(UNFOLD)
        faults += faults_of(page)
    assert faults == []
