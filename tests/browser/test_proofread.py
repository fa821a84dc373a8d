from urllib.parse import urljoin

from playwright.sync_api import expect

from benchmarks.site import running_site
from tests.compositions import FIRST, THIRD, class_files, comments, members


def test_a_pupil_applies_a_suggestion_and_takes_it_back(visit):
    page = visit("/proofread/", locale="en")
    page.fill("#id_text", f"𠮷曰：{FIRST}")
    page.get_by_role("button", name="Proofread").click()
    page.locator("#words .slip").click()
    page.locator("#editor [data-word=以为]").click()
    expect(page.locator("#words")).to_have_text("𠮷曰：余以为此言甚善，遂书之。")
    expect(page.locator("#words .slip")).to_have_count(0)
    page.locator("#words .word", has_text="以为").click()
    expect(page.locator("#renderings .bar-name").first).to_have_text("认为")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#words .slip")).to_have_text("觉得")
    expect(page.locator("#id_text")).to_have_value(f"𠮷曰：{FIRST}")


def choose(page, files):
    chosen = [{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()]
    page.set_input_files("#id_uploads", chosen)


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path().read_bytes()


def hand_back_straight_after_typing(page):
    page.fill("#remark-whole", "甚好")
    assert ("。", "甚好") in comments(downloaded(page, "Word file with comments"))
    page.locator("#words .slip").first.click()
    page.fill("#editor-remark", "可再思")
    page.locator("#hand-back-print").focus()  # The editor may lie over it.
    with page.expect_popup() as printed:
        page.keyboard.press("Enter")
    expect(printed.value.locator("article")).to_contain_text("可再思")
    printed.value.close()
    page.keyboard.press("Escape")
    page.fill("#remark-whole", "甚佳")
    with page.expect_popup() as printed:
        page.get_by_role("button", name="Page to print").click()
    expect(printed.value.locator(".remark")).to_have_text("甚佳")
    printed.value.close()


def test_a_visitor_s_notes_outlast_every_button_another_page_and_late_work(visit):
    page = visit("/proofread/", locale="en")
    choose(page, class_files())
    page.get_by_role("button", name="Proofread").click()
    page.get_by_role("button", name="甲").click()
    hand_back_straight_after_typing(page)
    page.fill("#remark-whole", "甚妙")
    page.reload()
    expect(page.locator("#remark-whole")).to_have_value("甚妙")
    page.goto("/books/")
    page.goto("/proofread/")
    expect(page.locator("#pupils tbody tr")).to_have_count(3)
    choose(page, {"戊.txt": FIRST.encode()})
    expect(page.locator("#pupils tbody tr")).to_have_count(4)
    found = comments(members(downloaded(page, "Word files"))["甲.docx"])
    assert {("觉得", "可再思"), ("。", "甚妙")} < set(found)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear the class").click()
    expect(page.locator("#pupils")).to_have_count(0)
    assert page.evaluate("localStorage.length") == 0


def test_a_member_s_notes_outlast_every_button_and_back(browser, tmp_path):
    with running_site(tmp_path) as (user, _), browser.new_context(locale="en") as context:
        files = [("uploads", file) for file in class_files().items()]
        address = user.submit(f"{user.new_project('Class')}assignments/", files, name="游记")
        user.wait_for_job(address)
        site = str(user.http.base_url)
        context.add_cookies(
            [{"name": name, "value": value, "url": site} for name, value in user.http.cookies.items()]
        )
        page = context.new_page()
        page.goto(urljoin(site, address))
        mark_in_a_project(page)


def mark_in_a_project(page):
    page.get_by_role("link", name="甲").click()
    hand_back_straight_after_typing(page)
    page.fill("#remark-whole", "甚妙")
    page.go_back()
    page.get_by_role("link", name="甲").click()
    expect(page.locator("#remark-whole")).to_have_value("甚妙")
    page.fill("#remark-whole", "尚可")
    page.get_by_role("link", name="The class").click()
    expect(page.locator(".pupil-remark").first).to_have_text("尚可")


def test_any_stretch_is_marked_by_mouse_or_keyboard_even_with_storage_full(visit):
    page = visit("/proofread/", locale="en")
    page.evaluate("() => { localStorage.full = 'x'.repeat(5 * 2 ** 20 - 10); }")
    page.fill("#id_text", f"𠮷曰：\n{THIRD}")
    page.get_by_role("button", name="Proofread").click()
    expect(page.locator("#not-kept")).to_be_visible()
    page.locator("#words").focus()
    for key in ["ArrowRight", *["Shift+ArrowRight"] * 5, "Enter"]:
        page.keyboard.press(key)
    page.keyboard.insert_text("某日")
    page.keyboard.press("Enter")
    expect(page.locator("#mark-0-6 .correction")).to_have_text("Write: 某日")
    first, last = (page.locator(f"#words [data-start='{start}']").bounding_box() for start in (6, 10))
    page.mouse.move(first["x"] + 1, first["y"] + 9)
    page.mouse.down()
    page.mouse.move(last["x"] + 1, last["y"] + 9)
    page.mouse.up()
    expect(page.locator("#editor-words")).to_have_text("天朗气清")
    page.get_by_label("白话 pattern").check()
    page.get_by_role("button", name="OK", exact=True).click()
    expect(page.locator("#mark-6-10 .kind")).to_have_text("白话 pattern")
