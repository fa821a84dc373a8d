"""What the user typed or chose survives, and refusals are seen."""

from itertools import count
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.browser.test_review import import_noisy_rows
from tests.processes import running_site
from tests.samples import CLASSICAL, PEACH_BLOSSOM, VERNACULAR
from tests.teams import PASSWORD

PHONE = {"width": 360, "height": 740}
BAD_GATEWAY = {"status": 502, "content_type": "text/html", "body": "<h1>Bad Gateway</h1>"}


def classified(visit, text, **options):
    page = visit(f"?text={quote(text)}", **options)
    expect(page.locator(".stamp")).to_be_visible()
    return page


def test_a_changed_verdict_is_in_view(visit):
    page = classified(visit, PEACH_BLOSSOM, viewport=PHONE)
    page.get_by_label("Ratio threshold").fill("1e200")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".stamp")).to_have_text("Undecided")
    expect(page.locator(".stamp")).to_be_in_viewport()


def test_another_language_keeps_the_text_and_a_typed_prior(visit):
    page = visit()
    page.locator("#id_text").fill("天下")
    page.get_by_role("button", name="Classify").click()
    page.locator("[name='prior-文言']").fill("0.001")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".stamp")).to_have_text("白话")
    page.get_by_role("button", name="中文").click()
    expect(page.locator("html")).to_have_attribute("lang", "zh-hans")
    expect(page.locator("[name='prior-文言']")).to_have_value("0.001")
    expect(page.locator(".stamp")).to_have_text("白话")


def test_another_language_keeps_the_unit_and_an_uploaded_documents_result(visit):
    page = visit("document/")
    page.locator("#id_unit").select_option("clause")
    page.locator("#id_file").set_input_files({"name": "a.txt", "mimeType": "", "buffer": CLASSICAL.encode()})
    page.get_by_role("button", name="Classify").click()
    expect(page.locator("#pieces")).to_contain_text(CLASSICAL)
    page.get_by_role("button", name="中文").click()
    expect(page.locator("html")).to_have_attribute("lang", "zh-hans")
    expect(page.locator("#pieces")).to_contain_text(CLASSICAL)
    expect(page.locator("#id_unit")).to_have_value("clause")


BLOCK_STORAGE = """for (const name of ["sessionStorage", "localStorage", "indexedDB"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("Denied", "SecurityError"); } });
}"""


def test_pages_work_without_drafts_in_a_browser_that_blocks_storage(visit):
    page = visit()
    page.add_init_script(BLOCK_STORAGE)
    page.goto("/document/")
    assert page.locator("#alerts").inner_text() == ""
    page.set_input_files("#id_file", {"name": "a.txt", "mimeType": "", "buffer": CLASSICAL.encode()})
    page.get_by_role("button", name="中文").click()
    expect(page.get_by_role("button", name="English")).to_be_visible()


def test_a_slow_refresh_leaves_the_field_that_is_being_typed(visit):
    page, held = classified(visit, CLASSICAL), []
    page.route("**/*", lambda route: held.append(route))
    page.locator("#id_rule").select_option("ratio")
    page.get_by_label("Ratio threshold").press_sequentially("1e2")
    with page.expect_response("**/*"):
        held.pop().continue_()
    page.unroute("**/*")
    page.keyboard.type("00")
    expect(page.get_by_label("Ratio threshold")).to_have_value("1e200")
    page.keyboard.press("Tab")
    expect(page.locator(".stamp")).to_have_text("Undecided")


def test_clause_by_clause_takes_the_edited_text_and_back_keeps_the_result(visit):
    page = classified(visit, CLASSICAL)
    page.locator("#id_text").fill(VERNACULAR)
    page.get_by_role("button", name="Judge it clause by clause").click()
    expect(page.locator("#pieces")).to_contain_text(VERNACULAR)
    page.go_back()
    expect(page.locator("#id_text")).to_have_value(VERNACULAR)
    expect(page.locator(".stamp")).to_have_text("白话")


def test_a_proxys_error_page_does_not_replace_the_result(visit):
    page = classified(visit, CLASSICAL)
    page.route("**/*", lambda route: route.fulfill(**BAD_GATEWAY))
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#alerts")).to_contain_text("did not answer properly")
    expect(page.locator("#alerts .notice")).to_be_in_viewport()
    expect(page.locator("#result.outdated .stamp")).to_have_text("文言")


def test_evidence_is_never_that_of_another_piece_and_is_asked_for_again_after_a_failure(visit):
    page, requests = visit("document/"), count(1)
    # One route throughout: switching interception on or off races with the requests beside it.
    page.route(
        "**/evidence/",
        lambda route: route.fulfill(**BAD_GATEWAY) if next(requests) == 2 else route.continue_(),
    )
    page.locator("#id_text").fill(CLASSICAL + VERNACULAR)
    page.get_by_role("button", name="Classify").click()
    page.locator("#pieces").get_by_text(CLASSICAL).click()
    expect(page.locator("#sheet .painting")).to_have_text(CLASSICAL)
    page.keyboard.press("ArrowRight")
    expect(page.locator("#sheet-evidence")).to_contain_text("did not answer properly")
    page.locator("#pieces").get_by_text(VERNACULAR).click()
    expect(page.locator("#sheet .painting")).to_have_text(VERNACULAR)


def test_a_download_of_keywords_takes_the_number_just_typed(visit):
    page = visit("keywords/")
    page.locator("#id_k").fill("3")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert len(download.value.path().read_text("utf-8-sig").splitlines()) == 1 + 2 * 3


class TestInAProject:
    @pytest.fixture
    def site(self, tmp_path):
        with running_site(tmp_path) as running:
            yield running

    def test_an_edit_outlives_its_sign_in_and_a_deleted_models_verdict_goes(self, visit, site):
        page = visit(site.set_up_link())
        import_noisy_rows(page)
        page.goto("/corpora/1/rows/1/")
        page.locator("#id_text").fill("改了很久的一行")
        page.context.clear_cookies(name="wenbai_session")
        page.get_by_role("button", name="Save").click()
        page.get_by_label("Username").fill("teacher")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        expect(page.locator("#id_text")).to_have_value("改了很久的一行")
        page.get_by_role("button", name="Save").click()
        expect(page.locator(".rows a").first).to_have_text("改了很久的一行")

        page.goto("/projects/1/models/new/")
        page.get_by_role("button", name="Train").click()
        page.get_by_role("link", name="Classify a text").click()
        page.locator("#id_text").fill("海浪船鱼盐")
        page.get_by_role("button", name="Classify").click()
        expect(page.locator(".stamp")).to_have_text("sea")
        other = page.context.new_page()
        other.goto("/models/1/delete/")
        other.get_by_role("button", name="Delete").click()
        other.wait_for_url("**/models/")
        page.get_by_role("button", name="Classify").click()
        expect(page.locator("#alerts .problem")).to_be_visible()
        expect(page.locator(".stamp")).to_have_count(0)
