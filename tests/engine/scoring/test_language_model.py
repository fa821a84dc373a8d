from math import log2

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.engine.explanation.contributions import explain
from classifier.engine.scoring.event_models.language_weights import UNKNOWN
from classifier.engine.text import ngrams
from classifier.engine.training.presets import FAST, adjusted
from classifier.engine.training.trainers import train
from tests.engine.scoring.test_scores import scores

lines = st.lists(st.text("甲乙丙，", max_size=8), max_size=5)


def language_model(rows, **changes):
    return train(rows, adjusted(FAST, {"event_model": "language-model", "prior": "uniform", **changes}))


def test_add_one_bigrams_give_the_textbook_product():
    model = language_model([("a", "甲乙。甲"), ("b", "丙")], order=2, kneser_ney=False)
    # Five outcomes: 甲, 乙, 丙, the end and the unknown token.
    # │甲 2 of 2, 甲乙 1 of 2, 乙丁 0 of 1, 丁│ 0 of 0.
    assert scores(model, ["甲乙丁"])[0, 0] == pytest.approx(log2(1 / 2 * 3 / 7 * 2 / 7 * 1 / 6 * 1 / 5))


def test_kneser_ney_gives_the_worked_probability():
    model = language_model([("a", "甲乙。甲"), ("b", "丙")], order=2)
    # Four kinds of bigram: 甲 and 乙 end one each, and │ ends two.
    continuation = {"甲": (0.25 + 0.75 * 3 / 5) / 4, "│": (1.25 + 0.75 * 3 / 5) / 4}
    first, end = (1.25 + 0.75 * continuation["甲"]) / 2, (0.25 + 0.75 * 2 * continuation["│"]) / 2
    assert scores(model, ["甲"])[0, 0] == pytest.approx(log2(first * end / 2))


@pytest.mark.parametrize("order", [1, 2, 3])
@pytest.mark.parametrize(
    "smoothing", [{}, {"kneser_ney": False}, {"kneser_ney": False, "smoothing": 0}], ids=str
)
@given(first=lines, second=lines, min_count=st.integers(1, 2), data=st.data())
def test_each_conditional_distribution_sums_to_one(order, smoothing, first, second, min_count, data):
    rows = [
        ("a", "甲乙丙"),
        ("b", "丙乙甲"),
        *(("a", text) for text in first),
        *(("b", text) for text in second),
    ]
    weights = language_model(rows, order=order, min_count=min_count, **smoothing).weights
    tokens = [*map(ord, "甲乙丙"), UNKNOWN, ngrams.BOUNDARY]
    history = data.draw(st.lists(st.sampled_from(tokens), min_size=order - 1, max_size=order - 1))
    history = history[-1:] if history[-1:] == [ngrams.BOUNDARY] else history
    keys = ngrams.pack(np.array([[*history, token, 0, 0][:3] for token in tokens]).T)
    assert (2 ** weights.rows(keys)).sum(axis=0) == pytest.approx([1, 1])


@pytest.mark.parametrize("by_word", [False, True])
def test_word_order_matters_to_bigrams_and_not_to_a_bag_of_words(by_word):
    rows, texts = [("a", "武松打死了老虎"), ("b", "老虎吃了人")], ["武松打死了老虎", "老虎打死了武松"]
    first, second = scores(language_model(rows, order=2, by_word=by_word), texts)[:, 0]
    assert first > second
    first, second = scores(train(rows, adjusted(FAST, {"character_orders": (), "jieba": "precise"})), texts)[
        :, 0
    ]
    assert first == pytest.approx(second)


def test_a_model_of_words_scores_each_word_and_each_end():
    model = language_model([("a", "the cat sat"), ("b", "a dog ran")], order=3, by_word=True)
    names = model.scorer.names(explain(model, "The cat flew. Dog").ids)
    assert sorted(names) == sorted(["│ the", "│ the cat", "the cat ?", "cat ? │", "│ dog", "│ dog │"])
    assert [verdict.reason for verdict in model.classify(["flew away", ""])] == ["no_evidence"] * 2
