"""A visitor chooses among a published multi-label model's labels."""

import pytest
from playwright.sync_api import expect

from benchmarks.site import id_in
from tests.browser.test_back import leave_and_come_back
from tests.browser.test_every_page import LOOKS, UNFOLD, faults_of
from tests.multi_label_reviews import BOTH, model_bytes
from tests.processes import running_site

SEED_WORDS = (("包装", "盒子"), ("服务", "态度"), ("配送", "骑手"))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with running_site(
        tmp_path_factory.mktemp("data"), NBSITE_MAX_VISITOR_REQUESTS_PER_MINUTE="9999"
    ) as running:
        yield running


@pytest.fixture(scope="module")
def address(site):
    owner = site.administrator()
    file = {"file": ("Reviews.wenbai", model_bytes(seed_words=SEED_WORDS))}
    model = owner.submit(f"{owner.new_project()}models/upload/", file)
    owner.post(f"{model}publish/", published="yes")
    return f"/?model={id_in(model)}"


def test_the_chosen_label_outlasts_a_reload_and_back_but_not_its_text(visit, address):
    page = visit(address)
    heading = page.locator("#label-evidence-title")
    page.locator("#id_text").fill(BOTH)
    page.get_by_role("button", name="Classify").click()
    page.locator("#other-labels summary").click()
    folded = page.locator("#other-labels button")
    label = folded.get_attribute("value")
    folded.click()
    expect(heading).to_contain_text(label)
    expect(page.locator("#likeliest-labels [aria-current]")).to_be_focused()
    page.reload()
    expect(heading).to_contain_text(label)
    leave_and_come_back(page)
    expect(heading).to_contain_text(label)
    page.locator("#id_text").fill("非常好吃")
    page.get_by_role("button", name="Classify").click()
    expect(heading).to_contain_text("口味")


@pytest.mark.parametrize("look", LOOKS)
def test_the_result_is_accessible(visit, address, look):
    page = visit(f"{address}&text={BOTH}，盒子破了", **LOOKS[look])
    page.evaluate(UNFOLD)
    expect(page.locator(".by-seed-words")).to_be_visible()
    assert faults_of(page) == []
