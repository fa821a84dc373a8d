from playwright.sync_api import expect

from tests.browser.test_review import site  # noqa: F401
from tests.browser.test_team import sign_up
from tests.labelling import TRUTH


def at_classes_of_a_new_corpus(visit, site):  # noqa: F811
    page = visit(site.set_up_link())
    sign_up(page, "teacher")
    page.get_by_label("Name").fill("Comments")
    page.get_by_role("button", name="Create").click()
    page.goto("/projects/1/import/?are_unlabelled=1")
    page.get_by_label("Or paste rows").fill("\n".join(TRUTH))
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("link", name="Label rows").click()
    return page


def test_unlabelled_texts_become_a_saved_model_by_keyboard(visit, site):  # noqa: F811
    page = at_classes_of_a_new_corpus(visit, site)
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


def test_keys_tick_several_labels_and_a_second_enter_labels_nothing(visit, site):  # noqa: F811
    page = at_classes_of_a_new_corpus(visit, site)
    page.get_by_role("link", name="Allow several labels a row").click()
    page.get_by_role("button", name="Confirm").click()
    for line, name in enumerate(["口味", "配送速度", "价格"]):
        page.fill(f"[name=form-{line}-label]", name)
    page.get_by_role("button", name="Start labelling").click()
    page.wait_for_url("**/labelling/")

    for key in ("-", "1", "3", "3", "l"):
        page.keyboard.press(key)
    page.keyboard.insert_text("速度")
    for _ in range(2):  # The first ticks what was found, and the second confirms.
        page.keyboard.press("Enter")
    expect(page.locator("#last")).to_have_text("口味 配送速度")
    page.keyboard.press("Enter")
    expect(page.locator("#tick-first")).to_be_visible()
    for key in ("2", "-", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#last")).to_contain_text("None of these")
    expect(page.locator("#count")).to_have_text("You have labelled 2")
