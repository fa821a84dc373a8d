from playwright.sync_api import expect

from tests.samples import topics
from tests.teams import PASSWORD

expect.set_options(timeout=20_000)


def sign_up(page, name):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create an account").click()


def test_from_the_set_up_link_through_invitation_upload_and_training_to_a_verdict(visit, site, tmp_path):
    teacher = visit(site.set_up_link())
    sign_up(teacher, "teacher")
    teacher.get_by_label("Name").fill("Class 3")
    teacher.get_by_role("button", name="Create").click()
    teacher.get_by_role("link", name="Team").click()
    teacher.get_by_role("button", name="Make an invitation link").click()

    student = visit(teacher.locator("#link").input_value(), viewport={"width": 360, "height": 740})
    sign_up(student, "student")
    for number, (label, text) in enumerate(topics(80, purity=0.9)):
        (tmp_path / "texts" / label).mkdir(parents=True, exist_ok=True)
        (tmp_path / "texts" / label / f"{number}.txt").write_text(text, encoding="utf-8")
    student.get_by_role("link", name="Import files").click()
    student.get_by_label("Or a whole folder").set_input_files(tmp_path / "texts")
    student.get_by_role("button", name="Preview").click()
    expect(student.locator("#preview .bar-name")).to_have_text(["hill", "sea", "town"])
    student.get_by_text("Correct how the files are read").click()
    student.get_by_label("Encoding").select_option("utf_8")
    expect(student.get_by_role("button", name="Import", exact=True)).to_be_disabled()
    student.get_by_role("button", name="Read again").click()
    student.get_by_role("button", name="Import", exact=True).click()
    expect(student.get_by_text("Rows imported: 80")).to_be_visible()
    assert student.evaluate("document.documentElement.scrollWidth") <= 360
    student.get_by_role("link", name="Train a model").click()
    student.get_by_role("button", name="Train").click()
    student.get_by_role("link", name="Classify a text").click()
    student.get_by_label("Text", exact=True).fill("海浪船鱼盐")
    student.get_by_role("button", name="Classify").click()
    expect(student.locator(".stamp")).to_have_text("sea")

    student.get_by_role("link", name="Keywords").click()
    student.get_by_role("button", name="Add 海 to the list").click()
    student.get_by_role("link", name="Added to Stopword list").click()
    expect(student.get_by_label("Words", exact=True)).to_have_value("海")

    teacher.get_by_role("link", name="Back").click()
    teacher.get_by_role("link", name="Team").click()
    teacher.get_by_role("link", name="Activity").click()
    expect(teacher.locator("#changes")).to_contain_text("student trained the model “texts v1”")
