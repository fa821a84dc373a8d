import pytest
from playwright.sync_api import expect

from tests.browser.test_team import sign_up
from tests.processes import running_site
from tests.reviews import NOISY, WRONG
from tests.samples import as_tsv


@pytest.fixture
def site(tmp_path):
    """Its own, because the set-up link works once."""
    with running_site(tmp_path) as running:
        yield running


def import_noisy_rows(page):
    sign_up(page, "teacher")
    page.get_by_label("Name").fill("Class 3")
    page.get_by_role("button", name="Create").click()
    page.get_by_role("link", name="Import files").click()
    page.get_by_label("Or paste rows").fill(as_tsv([("label", "text"), *NOISY]))
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Rows imported")).to_be_visible()


def start_review(page):
    import_noisy_rows(page)
    page.goto("/corpora/1/")
    page.get_by_role("link", name="Review labels").click()
    page.get_by_role("button", name="Find wrong labels").click()


def test_a_review_is_worked_through_by_keyboard_alone(visit, site):
    page = visit(site.set_up_link(), viewport={"width": 360, "height": 740})
    start_review(page)
    card, last = page.locator("#card .painting"), page.locator("#last")
    expect(card).to_have_text(WRONG[0][1])
    page.wait_for_load_state()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    def press(key, outcome):
        page.keyboard.press(key)
        expect(last).to_have_text(outcome)

    page.dispatch_event("body", "keydown", {"key": "d", "code": "KeyD", "repeat": True})
    page.dispatch_event("body", "keydown", {"key": "d", "code": "KeyD", "ctrlKey": True})
    press("a", "No. 1 · sea")
    press("d", "No. 2 · Deleted")
    press("u", "No. 1 · sea")
    expect(card).to_have_text(WRONG[1][1])

    page.keyboard.press("l")
    page.keyboard.type("dusk1")
    press("Enter", "No. 2 · dusk1")
    press("4", "No. 3 · dusk1")
    press("U", "No. 2 · dusk1")
    page.keyboard.press("l")
    page.keyboard.press("Escape")
    press("s", "No. 3 · Skipped")
    press("u", "No. 2 · dusk1")

    # As a Chinese input method on Windows sends K.
    page.dispatch_event("body", "keydown", {"key": "Process", "code": "KeyK", "keyCode": 229})
    expect(page.locator("#finished dd")).to_have_text(["1", "2", "0", "0"])

    page.context.clear_cookies(name="wenbai_session")
    page.keyboard.press("u")
    expect(page.locator("#alerts")).to_contain_text("no longer signed in")
