from playwright.sync_api import expect


def test_a_teacher_finds_the_vernacular_phrase_on_a_phone_and_downloads_twice(visit):
    page = visit("/", viewport={"width": 360, "height": 740}, locale="zh-CN")
    page.locator("#id_text").fill("今日天朗气清，余与友人登山，风景真的很好看，遂坐而饮茶，至暮乃归。")
    page.get_by_role("button", name="判别", exact=True).click()
    with page.expect_navigation():
        page.get_by_role("button", name="逐个分句判别").click()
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
