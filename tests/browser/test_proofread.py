from playwright.sync_api import expect

from tests.compositions import FIRST, class_files, comments, members


def test_a_pupil_applies_a_suggestion_and_takes_it_back(visit):
    page = visit("/proofread/", locale="en")
    page.fill("#id_text", f"𠮷曰：{FIRST}")
    page.get_by_role("button", name="Proofread").click()
    page.locator("#words .slip").click()
    page.get_by_role("button", name="以为").click()
    expect(page.locator("#words")).to_have_text("𠮷曰：余以为此言甚善，遂书之。")
    expect(page.locator("#words .slip")).to_have_count(0)
    page.locator("#words .word", has_text="以为").click()
    expect(page.locator("#renderings .bar-name").first).to_have_text("认为")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#words .slip")).to_have_text("觉得")
    expect(page.locator("#id_text")).to_have_value(f"𠮷曰：{FIRST}")


def test_a_teacher_s_notes_outlast_back_and_a_reload(visit):
    page = visit("/proofread/", locale="en")
    files = [{"name": name, "mimeType": "", "buffer": content} for name, content in class_files().items()]
    page.set_input_files("#id_uploads", files)
    page.get_by_role("button", name="Proofread").click()
    page.get_by_role("button", name="乙").click()
    page.get_by_role("button", name="老师").click()
    page.locator(":popover-open textarea").fill("可用")
    page.get_by_role("button", name="Dismiss this mark").click()
    expect(page.locator(".slip.dismissed.remarked")).to_have_text("老师")
    page.fill("#remark-whole", "甚好")
    page.reload()
    expect(page.locator("#remark-whole")).to_have_value("甚好")
    page.go_back()
    expect(page.locator("#pupils tbody tr").nth(1)).to_contain_text("69.2%")
    page.set_input_files("#id_uploads", files)
    with page.expect_download() as download:
        page.get_by_role("button", name="Word files").click()
    found = comments(members(download.value.path().read_bytes())["乙.docx"])
    assert {("老师", "可用"), ("。", "甚好")} < set(found)
