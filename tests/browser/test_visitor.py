from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.samples import PEACH_BLOSSOM, REGISTERS, VERNACULAR, as_tsv

with_and_without_scripts = pytest.mark.parametrize("scripts", [True, False], ids=["scripts", "no scripts"])


@with_and_without_scripts
def test_a_visitor_classifies_a_text_and_moves_the_verdict(visit, scripts):
    page = visit(java_script_enabled=scripts)
    page.get_by_label("Text", exact=True).fill(PEACH_BLOSSOM)
    page.get_by_role("button", name="Classify").click()
    expect(page.locator(".stamp")).to_have_text("文言")
    expect(page.locator(".painting")).to_have_text(PEACH_BLOSSOM)
    page.get_by_label("Ratio threshold").fill("1e200")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".stamp")).to_have_text("Undecided")


@with_and_without_scripts
def test_an_example_is_one_click(visit, scripts):
    page = visit(java_script_enabled=scripts)
    page.get_by_role("link", name="Everyday speech").click()
    expect(page.locator(".stamp")).to_have_text("白话")


def test_choosing_the_classic_model_shows_its_working_at_once(visit):
    page = visit(f"?text={quote(VERNACULAR)}")
    page.get_by_label("Model", exact=True).select_option("classic")
    expect(page.locator(".formula").last).to_contain_text("100,000")


def test_the_language_switch_keeps_the_page(visit):
    page = visit("keywords/")
    page.get_by_role("button", name="中文").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("关键词")


def test_an_upload_is_mapped_and_a_wrong_row_opens_its_evidence(visit):
    rows = [({"文言": "1", "白话": "0"}[label], text) for label, text in REGISTERS] + [("1", VERNACULAR)]
    page = visit("report/")
    upload = {"name": "test.tsv", "mimeType": "text/plain", "buffer": as_tsv(rows).encode()}
    page.get_by_label("Or upload files").set_input_files(upload)
    page.get_by_role("button", name="Run the test").click()
    page.get_by_label("“1”").select_option(label="文言")
    page.get_by_label("“0”").select_option(label="白话")
    page.get_by_role("button", name="Apply").click()
    page.locator("#wrong summary").click()
    expect(page.locator("#wrong .painting")).to_have_text(VERNACULAR)
    with page.expect_popup() as popup:
        page.get_by_role("button", name="Open the full evidence").click()
    expect(popup.value.locator(".stamp")).to_have_text("白话")


@pytest.mark.parametrize("locale", ["en-US", "zh-CN"])
@pytest.mark.parametrize(
    "path", [f"?model=classic&text={quote(PEACH_BLOSSOM)}", "keywords/", "report/"], ids=len
)
def test_no_page_scrolls_sideways_on_a_phone(visit, path, locale):
    page = visit(path, viewport={"width": 360, "height": 740}, locale=locale)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_language_switch_keeps_the_text(visit):
    page = visit()
    page.get_by_label("Text", exact=True).fill(PEACH_BLOSSOM)
    page.get_by_role("button", name="中文").click()
    expect(page.locator(".verdict")).to_contain_text("文言的概率")
