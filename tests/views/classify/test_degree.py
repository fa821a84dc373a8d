import pytest
from django.test import Client

import classifier
from classifier.presenters.classify.degree import degree_panel
from tests.degree_texts import AT_THE_STATION, ON_TEACHERS, YOUNG_CHINA
from tests.pages import soup, texts
from tests.samples import CLASSICAL, JAPANESE

pytestmark = pytest.mark.django_db

MIXED = ON_TEACHERS + AT_THE_STATION


def classify(text, **fields):
    return soup(Client().post("/", {"text": text, **fields}))


@pytest.mark.parametrize("model", ["default", "registers"])
def test_the_panel_has_the_degree_its_counts_and_its_place_among_works(model):
    page = classify(MIXED, model=model)
    degree = classifier.degree(MIXED)
    assert texts(page, "#degree strong") == [f"{100 * degree.value:.0f}"]
    assert sum(map(int, texts(page, "#degree li small"))) == degree.words
    assert f"之 {MIXED.count('之')}" in texts(page, "#degree .tone-0 li")
    rows = texts(page, "#degree svg g > title")
    assert rows.index("三国演义") < rows.index("▶ This text") < rows.index("红楼梦")


def test_a_short_text_is_told_so():
    (said,) = texts(classify(CLASSICAL), "#degree")
    assert "too short" in said
    assert said.endswith("it has 3.")


def test_junk_and_other_kinds_of_model_get_no_panel():
    assert not classify(JAPANESE).select("#degree")
    assert degree_panel("之乎者也" * 50, ["文言", "白话"]) is None
    assert degree_panel(MIXED, ["spam", "ham"]) is None


def test_the_api_adds_the_degree_only_if_asked():
    def results(**options):
        body = {"texts": [MIXED, CLASSICAL], **options}
        return Client().post("/api/v1/classify", body, content_type="application/json").json()["results"]

    degree = classifier.degree(MIXED)
    long, short = results(degree=True, evidence=True, spans="sentence")
    assert (long["degree"], tuple(long["degree_interval"])) == (degree.value, degree.interval)
    assert (short["degree"], short["degree_interval"]) == (None, None)
    assert "degree" not in results()[0]


def test_a_mixed_verdict_does_not_contradict_a_degree_of_100():
    page = classify(YOUNG_CHINA)
    assert texts(page, "#degree strong") == ["100"]
    assert texts(page, "#verdict p")[0].startswith("By its function words this text is 文言")


def test_a_true_mix_is_called_so_and_its_degree_is_told_from_its_shares():
    page = classify(MIXED)
    assert texts(page, "#verdict p") == ["This text is partly 文言 and partly 白话."]
    assert "can differ from the shares" in texts(page, "#degree")[0]
