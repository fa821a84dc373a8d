import pytest
from playwright.sync_api import expect

from tests.browser.test_team import sign_up
from tests.processes import manage, running_site


@pytest.fixture
def site(tmp_path):
    """It has no worker, so a job waits until the test ends it."""
    manage("migrate", NBSITE_DATA_DIR=str(tmp_path))
    with running_site(tmp_path, "serve") as running:
        yield running


def test_a_slow_result_is_asked_for_once(visit, site):
    page = visit(site.set_up_link())
    sign_up(page, "teacher")
    page.get_by_label("Name").fill("Class 3")
    page.get_by_role("button", name="Create").click()
    page.get_by_role("link", name="Import files").click()
    page.get_by_label("Or paste rows").fill("label,text\na,天下\nb,我们")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#progress")).to_be_visible()
    reloads = []
    page.route(page.url, lambda route: reloads.append(route))
    token = page.locator("#job [name=csrfmiddlewaretoken]").input_value()
    with page.expect_request(page.url):
        page.request.post("/jobs/1/cancel/", form={"csrfmiddlewaretoken": token})
    page.wait_for_timeout(2500)  # The result is held back for longer than two polls.
    assert len(reloads) == 1
    reloads[0].continue_()
    expect(page.locator("#job")).to_contain_text("The job was cancelled")
