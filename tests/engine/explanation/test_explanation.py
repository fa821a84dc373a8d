from decimal import Decimal
from functools import cache
from itertools import product
from math import log, log2

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.engine.explanation.contributions import explain
from classifier.engine.explanation.keywords import describe, search_features, top_keywords
from classifier.engine.explanation.score_table import score_table
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.text.features import FeatureKind
from classifier.engine.training.presets import PRESETS, adjusted
from classifier.engine.training.trainers import train
from classifier.workflows import built_in
from tests.samples import REGISTERS, topics

RECIPES = {
    "multinomial": Recipe(),
    "presence": Recipe(FeatureConfig(edges=True, jieba="search"), "presence"),
    "logistic": Recipe(event_model="nb-logistic"),
    "bernoulli": Recipe(FeatureConfig(word_order=3, edges=True, jieba="precise"), "bernoulli"),
    "complement": Recipe(FeatureConfig(edges=True, any_script=True, first_sentence_weight=3), "complement"),
    "spam": PRESETS["spam"].recipe,
    "language": PRESETS["language"].recipe,
    "word language": adjusted(PRESETS["language"].recipe, {"by_word": True}),
    "unsmoothed": Recipe(smoothing=0),
}
texts = st.text("海浪山石街楼之乎者也我们的了學，。 ab\n", max_size=60)


@cache
def model_named(name):
    return train([*topics(150), ("sea", "ab a")], RECIPES[name]) if name in RECIPES else built_in.load(name)


@pytest.mark.parametrize("name", [*RECIPES, *built_in.PATHS])
@given(text=texts, listed=st.integers(0, 40))
def test_the_printed_parts_add_up_exactly_to_the_printed_total_and_that_is_the_score(name, text, listed):
    model = model_named(name)
    explanation = explain(model, text)
    lines = score_table(model, explanation, list(range(len(model.labels))), listed=listed)
    for column, total in enumerate(lines.total):
        parts = [line[column] for line in (lines.prior, lines.bias, *lines.features, lines.others)]
        assert sum(parts, Decimal(0)) == total
        assert float(total) == pytest.approx(explanation.predictions.scores[0, column], abs=0.00051)


@pytest.mark.parametrize("name", [*list(RECIPES)[:-1], *built_in.PATHS])
@given(text=texts)
def test_the_paint_is_the_whole_difference_that_the_features_make(name, text):
    model = model_named(name)
    explanation = explain(model, text)
    sums = model.feature_sums([text]).sums[0]
    assert explanation.paint.sum() == pytest.approx(
        sums[explanation.favoured] - sums[explanation.runner_up], abs=1e-6
    )
    assert all(
        abs(contribution) < 1e-9
        for contribution, mark in zip(explanation.paint, text, strict=True)
        if mark in "，。\n"
    )
    covered = [place for phrase in explanation.phrases for place in range(phrase.start, phrase.end)]
    assert len(covered) == len(set(covered))


def test_a_feature_is_shared_evenly_among_its_characters():
    model = train([("a", "甲乙甲乙"), ("b", "乙甲")], Recipe(FeatureConfig(character_orders=(2,))))
    contribution = log2((2 + 1) / (3 + 2)) - log2((0 + 1) / (1 + 2))
    assert explain(model, "丙甲乙！").paint == pytest.approx([0, contribution / 2, contribution / 2, 0])


def test_a_keywords_weight_is_its_probability_here_over_its_probability_in_the_rest():
    model = train([("a", "x x x y"), ("b", "x y"), ("c", "y z")], Recipe())
    (keyword,) = top_keywords(model, 0, 5)
    assert (keyword.text, keyword.count, keyword.count_elsewhere) == ("x", 3, 1)
    assert keyword.weight == pytest.approx(log2((4 / 7) / (2 / 7)))


def test_a_feature_seen_twice_leads_by_weight_but_not_by_reliability():
    model = train([("a", "rare " * 3 + "common " * 300), ("b", "common " * 100 + "other " * 200)], Recipe())
    assert [keyword.text for keyword in top_keywords(model, 0, 2)] == ["common", "rare"]
    assert [keyword.text for keyword in top_keywords(model, 0, 1, ranking="weight")] == ["rare"]


def test_with_little_smoothing_a_common_word_s_z_score_still_follows_its_weight():
    rare_words = " ".join("".join(letters) for letters in product("bcdfghjklm", repeat=3))
    rows = [("small", "the " * 50 + "good " * 50), ("large", "the " * 1050 + "late " * 50 + rare_words)]
    model = train(rows, Recipe(smoothing=0.03))
    (the,) = describe(model, 1, search_features(model, "the", 1))
    error = (1 / 1050.5 + 1 / 50.5) ** 0.5 / log(2)
    assert the.reliability == pytest.approx(the.weight / error, abs=0.1)


def test_keywords_can_be_limited_to_one_kind():
    keywords = top_keywords(train(REGISTERS, Recipe()), 1, 7, kind=FeatureKind.BIGRAM)
    assert [len(keyword.text) for keyword in keywords] == [2] * 7


@pytest.mark.parametrize(
    ("query", "expected"),
    [("圖書", {"图书", "在图书", "图书馆"}), ("钥匙钥匙", {"钥", "匙", "钥匙"}), ("zebra", set())],
)
def test_a_search_finds_the_features_around_a_word_or_else_those_inside_it(query, expected):
    model = train(REGISTERS, Recipe())
    assert {keyword.text for keyword in describe(model, 0, search_features(model, query, 20))} == expected
