from playwright.sync_api import expect

from tests.browser.test_review import site  # noqa: F401
from tests.browser.test_team import sign_up
from tests.labelling import TRUTH


def test_unlabelled_texts_become_a_saved_model_by_keyboard(visit, site):  # noqa: F811
    page = visit(site.set_up_link())
    sign_up(page, "teacher")
    page.get_by_label("Name").fill("Comments")
    page.get_by_role("button", name="Create").click()
    page.goto("/projects/1/import/?are_unlabelled=1")
    page.get_by_label("Or paste rows").fill("\n".join(TRUTH))
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("link", name="Label rows").click()
    page.fill("[name=form-0-label]", "好评")
    page.fill("[name=form-1-label]", "差评")
    page.get_by_role("button", name="Start labelling").click()
    page.wait_for_url("**/labelling/")
    for number in range(1, 36):
        page.keyboard.press("1" if TRUTH[page.inner_text("#card .painting")] == "好评" else "2")
        expect(page.locator("#count")).to_have_text(f"You have labelled {number}")
    expect(page.locator("#panel svg")).to_be_visible(timeout=30_000)
    page.keyboard.press("u")
    expect(page.locator("#count")).to_have_text("You have labelled 34")
    page.get_by_role("button", name="Save the model").click()
    expect(page.locator("#saved")).to_contain_text("v1", timeout=30_000)
