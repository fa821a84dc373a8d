"""Back shows what was typed, together with the result that belongs to it."""

from playwright.sync_api import expect

from tests.browser.test_keeping_work import classified
from tests.engine.lab.test_tables import FRUIT
from tests.samples import CLASSICAL, VERNACULAR

CANTONESE = "佢哋今日唔得閒，我哋聽日先去睇戲啦，你話好唔好呀？"  # model-written


def leave_and_come_back(page):
    page.get_by_role("link", name="Sign in").click()
    page.wait_for_url("**/login/")
    page.go_back()


def test_each_visit_to_classify_keeps_its_own_model_and_verdict(visit):
    page = visit()
    page.locator("#id_text").fill(CANTONESE)
    default = page.locator("#model").input_value()
    page.get_by_role("button", name="Classify").click()
    page.get_by_role("button", name="See the verdict among four registers").click()
    expect(page.locator(".stamp")).to_have_text("粤语")
    page.go_back()
    expect(page.locator("#hidden-register")).to_be_visible()
    expect(page.locator("#model")).to_have_value(default)
    page.go_forward()
    expect(page.locator(".stamp")).to_have_text("粤语")
    expect(page.locator("#model")).to_have_value("registers")


def test_every_button_that_sends_the_text_on_takes_the_edited_one(visit):
    page = classified(visit, CLASSICAL)
    page.locator("#id_text").fill(CANTONESE)
    page.get_by_role("button", name="Proofread it word by word").click()
    page.wait_for_url("**/proofread/*")
    expect(page.locator("#id_text")).to_have_value(CANTONESE)
    page.go_back()
    expect(page.locator("#hidden-register")).to_be_visible()
    page.locator("#id_text").fill(VERNACULAR)
    page.get_by_role("button", name="See the verdict among four registers").click()
    expect(page.locator("#model")).to_have_value("registers")
    expect(page.locator("#id_text")).to_have_value(VERNACULAR)


def test_the_labs_table_and_typed_row_outlive_back_and_another_language(visit):
    page = visit("lab/")
    page.locator("[name=pasted]").fill(FRUIT + "Total,,20,\n")
    page.get_by_role("button", name="Read the table").click()
    page.get_by_label("Keep the totals as cases").check()
    expect(page.locator("#accuracy")).to_contain_text("Rows with no class")
    page.locator("[name=cell2]").fill("8.25")
    expect(page.locator("#working")).to_contain_text("weight = 8.25")
    leave_and_come_back(page)
    expect(page.locator("[name=cell2]")).to_have_value("8.25")
    expect(page.locator("#working")).to_contain_text("weight = 8.25")
    page.get_by_role("button", name="中文").click()
    expect(page.get_by_label("把这些合计行也当作样本")).to_be_checked()
    page.locator("[name=cell1]").fill("green")
    expect(page.locator("#working")).to_contain_text("colour = green")
    expect(page.locator("#working")).to_contain_text("weight = 8.25")


def test_the_labs_counts_come_back_with_their_own_result(visit):
    page = visit("lab/counts/")
    page.locator("[name=word2]").fill("发票")
    expect(page.locator("#working")).to_contain_text("发票")
    leave_and_come_back(page)
    expect(page.locator("[name=word2]")).to_have_value("发票")
    expect(page.locator("#working")).to_contain_text("发票")


def test_the_keywords_form_names_the_model_whose_words_are_shown(visit):
    page = visit("keywords/")
    default = page.locator("#model").input_value()
    page.goto(f"keywords/?model={default}")
    page.locator("#model").select_option("registers")
    page.wait_for_url("**model=registers*")
    page.go_back()
    page.wait_for_function("() => new Promise((done) => setTimeout(() => done(true)))")
    expect(page.locator("#model")).to_have_value(default)


def test_an_uploaded_document_comes_back_with_its_result(visit, tmp_path):
    file = tmp_path / "a.txt"  # A browser remembers only a file that is on the disk.
    file.write_text(CLASSICAL, encoding="utf-8")
    page = visit("document/")
    page.locator("#id_file").set_input_files(file)
    page.get_by_role("button", name="Classify").click()
    expect(page.locator("#pieces")).to_contain_text(CLASSICAL)
    leave_and_come_back(page)
    expect(page.locator("#pieces")).to_contain_text(CLASSICAL)
