from playwright.sync_api import expect

from tests.samples import CLASSICAL, VERNACULAR


def test_a_teacher_finds_the_vernacular_phrase_on_a_phone_and_downloads_twice(visit):
    page = visit("/", viewport={"width": 360, "height": 740}, locale="zh-CN")
    page.locator("#id_text").fill("今日天朗气清，余与友人登山，风景真的很好看，遂坐而饮茶，至暮乃归。")
    page.get_by_role("button", name="判别", exact=True).click()
    with page.expect_navigation():
        page.get_by_role("button", name="按分句判别").click()
    page.locator("[data-next='1']").click()
    expect(page.locator("#pieces .current")).to_have_text("风景真的很好看，")
    expect(page.locator("#sheet .painting")).to_have_text("风景真的很好看，")
    page.keyboard.press("Escape")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#sheet .painting")).to_have_text("遂坐而饮茶，")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for _ in range(2):
        with page.expect_download() as download:
            page.locator("[name=column][value='1']").click()
        assert download.value.path().read_text("utf-8-sig") == "风景真的很好看，\n"


def test_the_api_reference_works_with_no_other_site(visit):
    expect(visit("/api/v1/docs").get_by_text("/api/v1/classify")).to_be_visible()


def test_a_long_document_is_read_searched_and_downloaded_across_its_parts(visit):
    page, book = visit("document/"), f"{CLASSICAL}\n" * 3_500 + f"{VERNACULAR}\n" + f"{CLASSICAL}\n" * 9
    page.locator("#id_file").set_input_files({"name": "book.txt", "mimeType": "", "buffer": book.encode()})
    page.get_by_role("button", name="Classify").click()
    part = page.locator(".pager .hint").first
    expect(part).to_have_text("Part 1 of 3")
    page.get_by_role("button", name="Next", exact=True).last.click()
    expect(part).to_have_text("Part 2 of 3")
    expect(part).to_be_in_viewport()
    page.locator("[data-next='1']").click()
    expect(page.locator("#sheet .painting")).to_have_text(VERNACULAR)
    expect(part).to_have_text("Part 3 of 3")
    page.locator("[data-piece='0']").dispatch_event("click")
    expect(part).to_have_text("Part 1 of 3")
    for _ in range(2):
        with page.expect_download() as download:
            page.locator("[name=column][value='1']").click()
        assert download.value.path().read_text("utf-8-sig") == f"{VERNACULAR}\n"
