import struct

from playwright.sync_api import expect

from tests.books import book


def test_a_visitor_corrects_a_book_opens_a_chapter_and_saves_its_figure(visit):
    page = visit("/books/", locale="en")
    page.set_input_files("#id_uploads", {"name": "甲书.txt", "mimeType": "", "buffer": book().encode()})
    page.get_by_role("button", name="Make the profile").click()
    page.get_by_text("Chapters found: 10").click()
    page.get_by_role("button", name="Not a heading").last.click()
    expect(page.locator("#table-chapters tbody tr")).to_have_count(9)
    with page.expect_popup() as opened:
        page.locator("#chart-along-1 a").nth(6).click()
    expect(opened.value.locator("#result")).to_contain_text("第七回")
    with page.expect_download() as download:
        page.get_by_role("button", name="PNG : Shares along").click()
    image = download.value.path().read_bytes()
    assert struct.unpack(">I", image[16:20]) == (2400,)
    assert len(image) > 20_000  # so it is not blank

    page.set_viewport_size({"width": 360, "height": 700})
    drawing = page.locator("#chart-along-1 svg:visible").bounding_box()
    assert drawing["x"] + drawing["width"] < 360
