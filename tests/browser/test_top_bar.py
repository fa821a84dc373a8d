import pytest
from playwright.sync_api import expect

from tests.processes import running_site
from tests.teams import PASSWORD

WIDTHS = 320, 360, 400, 480, 705, 992, 993, 1280
# Returns the words of each link or button that is off the screen, or that something else covers.
OUT_OF_REACH = """selector => [...document.querySelectorAll(selector)].filter((control) => {
  const { left, right, top, height } = control.getBoundingClientRect();
  const isOnTop = (x) => control.contains(document.elementFromPoint(x, top + height / 2));
  return !isOnTop(left + 2) || !isOnTop(right - 2);
}).map((control) => control.textContent)"""
IN_THE_BAR = ".brand, .masthead nav > a, .masthead summary, .masthead-tools > a, #language button"


def faults_at_every_width(page):
    faults = []
    for width in WIDTHS:
        page.set_viewport_size({"width": width, "height": 600})
        hidden = page.evaluate(OUT_OF_REACH, IN_THE_BAR)
        for menu in page.locator(".masthead .menu").all():
            menu.evaluate("menu => menu.open = true")
            hidden += page.evaluate(OUT_OF_REACH, ".menu[open] .card :is(a, button)")
            menu.evaluate("menu => menu.open = false")
        faults += [(width, words) for words in hidden]
    return faults


@pytest.mark.parametrize("locale", ["en", "zh-CN"])
def test_the_main_pages_and_the_menus_are_in_reach_at_every_width(visit, locale):
    page = visit(locale=locale)
    for address in ("/keywords/", "/report/"):
        expect(page.locator(f".masthead nav > a[href='{address}']")).to_be_visible()
    assert faults_at_every_width(page) == []


def test_a_menu_opens_and_closes_by_keyboard(visit):
    page = visit()
    more, document = page.get_by_text("More", exact=True), page.get_by_role("link", name="Document")
    more.press("Enter")
    page.keyboard.press("Tab")
    expect(document).to_be_focused()
    page.keyboard.press("Escape")
    expect(document).to_be_hidden()
    expect(more).to_be_focused()

    more.press("Enter")
    page.get_by_role("link", name="Lab", exact=True).press("Tab")
    expect(document).to_be_hidden()


class TestSignedIn:
    @pytest.fixture
    def site(self, tmp_path):
        with running_site(tmp_path) as running:
            yield running

    def test_a_long_name_leaves_room_for_everything_in_both_languages(self, visit, site):
        page = visit(site.set_up_link())
        page.fill("[name=username]", "第一中学高二年级语文教研组的欧阳老师")
        page.fill("[name=password1]", PASSWORD)
        page.fill("[name=password2]", PASSWORD)
        page.press("[name=password2]", "Enter")
        expect(page.locator(".username")).to_be_visible()
        assert faults_at_every_width(page) == []
        page.get_by_role("button", name="中文").click()
        expect(page.get_by_role("button", name="English")).to_be_visible()
        assert faults_at_every_width(page) == []
