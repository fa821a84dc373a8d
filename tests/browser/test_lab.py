from playwright.sync_api import expect

from tests.engine.lab.test_tables import FRUIT


def test_a_table_is_uploaded_with_every_choice_left_automatic_and_follows_the_smoothing(visit):
    page = visit("/lab/")
    page.set_input_files(
        "[name=file]", {"name": "fruit.csv", "mimeType": "text/csv", "buffer": FRUIT.encode()}
    )
    page.get_by_role("button", name="Read the table").click()
    expect(page.locator("#working")).to_contain_text("(2 + 1) / (3 + 2×1)")
    page.get_by_label("Smoothing (λ)").fill("0")
    expect(page.locator("#working")).to_contain_text("2 / 3")
