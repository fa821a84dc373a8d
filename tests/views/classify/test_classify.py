from decimal import Decimal
from math import log2

import pytest
from django.test import Client
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.presenters.classify import evidence
from tests.pages import soup, table_rows, texts
from tests.samples import CLASSICAL, PEACH_BLOSSOM, SCRAMBLED, VERNACULAR, rambling

pytestmark = pytest.mark.django_db


def classify(text, **fields):
    return soup(Client().post("/", {"text": text, **fields}))


def number(cell):
    return Decimal(cell.replace("−", "-").replace(",", ""))


def assert_columns_add_up(page):
    rows = [[number(cell) for cell in texts(row, ".score")] for row in page.select("#ledger tbody tr")]
    totals = [number(cell) for cell in texts(page, "#ledger tfoot .score")]
    assert [sum(column) for column in zip(*rows, strict=True)] == totals
    *parts, shown = ([number(cell) for cell in row[1:]] for row in table_rows(page, ".scores")[:4])
    assert [sum(column) for column in zip(*parts, strict=True)] == shown == totals


def test_the_verdict_is_painted_on_the_users_own_text():
    text = f"學而時習之，<b>不亦說乎</b>？\n{PEACH_BLOSSOM}"
    page = classify(text.replace("\n", "\r\n"))
    assert texts(page, ".stamp") == ["文言"]
    assert page.select_one(".painting").get_text() == text
    assert "之" in "".join(texts(page, ".painting mark.tone-0"))
    assert not page.select(".painting b")


@pytest.mark.parametrize("model", ["default", "classic"])
@settings(max_examples=15)
@given(text=st.text(CLASSICAL + VERNACULAR, max_size=80), prior=st.integers(1, 99))
def test_the_numbers_on_the_page_add_up_exactly(model, text, prior):
    assert_columns_add_up(classify(f"之，{text}", model=model, **{"prior-文言": prior}))


def test_a_long_text_is_shown_in_part_and_still_adds_up(monkeypatch):
    monkeypatch.setattr(evidence, "LISTED_FEATURES", 5)
    page = classify(rambling(1_000_000))
    assert_columns_add_up(page)
    assert len(page.select("#ledger .feature")) == 5
    assert "Another 980,000 characters" in page.get_text()


def test_a_classic_verdict_can_be_checked_by_hand():
    rows = table_rows(classify(VERNACULAR, model="classic"), "#ledger")
    _, _, *counts, first, second = next(row for row in rows if row[0] == "我们")
    by_hand = [log2((number(count) + 1) / 100_002) for count in counts]
    assert [float(number(first)), float(number(second))] == pytest.approx(by_hand, abs=0.001)


@pytest.mark.parametrize("model", ["default", "classic"])
def test_the_prior_and_the_ratio_move_the_verdict(model):
    def verdict(**fields):
        return texts(classify("不知所云", model=model, **fields), ".stamp")

    assert verdict(**{"prior-文言": 99.9999}) == ["文言"]
    assert verdict(**{"prior-文言": 0.0001}) == ["白话"]
    assert verdict(ratio=1) != ["Undecided"]
    assert verdict(ratio=1e30) == ["Undecided"]
    assert verdict(ratio=1e30, rule="best") != ["Undecided"]


@pytest.mark.parametrize(
    ("text", "reason"), [("", "no evidence"), ("42 🙂", "no evidence"), (SCRAMBLED, "unlike")]
)
def test_an_undecided_verdict_says_why(text, reason):
    (verdict,) = texts(classify(text), ".verdict")
    assert verdict.startswith("Undecided")
    assert reason in verdict


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"ratio": "0.5"}, "greater than"),
        ({"prior-文言": "nan"}, "number"),
        ({"text": "之" * 51}, "limit is 50"),
    ],
)
def test_bad_input_is_explained_and_the_text_is_kept(fields, cause, limit):
    limit(text_characters=50)
    fields = {"text": CLASSICAL, **fields}
    page = classify(**fields)
    assert cause in texts(page, "#result .problem")[0]
    assert texts(page, "textarea") == [fields["text"]]


def test_the_chosen_model_follows_the_user_to_other_pages(client):
    client.get("/", {"model": "classic"})
    for address in ("/", "/keywords/", "/report/"):
        assert soup(client.get(address)).select_one("#model [selected]")["value"] == "classic"


def test_an_unknown_model_is_not_found(client):
    assert client.get("/", {"model": "../secret"}).status_code == 404


@pytest.mark.parametrize(("language", "title"), [("zh-CN", "判别"), ("zh-TW", "判别"), ("de", "Classify")])
def test_the_language_follows_the_browser(client, language, title):
    assert texts(soup(client.get("/", headers={"Accept-Language": language})), "nav a")[0] == title


@pytest.mark.parametrize("model", ["default", "classic"])
@pytest.mark.parametrize(
    ("text", "label"), [(PEACH_BLOSSOM, "文言"), ("学而时习之", "文言"), (VERNACULAR, "白话")]
)
def test_the_built_in_models_have_a_fitted_threshold_for_the_top_k_rule(model, text, label):
    page = classify(text, model=model, rule="top-k")
    assert texts(page, ".stamp") == [label]
    assert "only a guess" not in page.text


def test_two_thresholds_are_not_taken_for_one():
    assert "Only one of these can apply" in classify(CLASSICAL, confidence="95", ratio="5").text
    assert "This rule does not use" in classify(CLASSICAL, confidence="95", ratio="5", rule="ratio").text


def test_a_threshold_is_shown_as_it_was_typed():
    assert "99.99%" in texts(classify("春天", confidence="99.99"), ".verdict")[0]


def test_a_stamp_that_the_raw_scores_contradict_is_explained():
    (verdict,) = texts(classify(PEACH_BLOSSOM, confidence=50, **{"prior-文言": 0.0001}), ".verdict")
    assert verdict.startswith("白话")
    assert "The raw scores favour 文言" in verdict
