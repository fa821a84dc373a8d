from itertools import cycle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.common.errors import InputError
from classifier.engine.scoring.event_models.registry import EVENT_MODELS
from classifier.engine.scoring.recipe import Recipe, Rule
from classifier.engine.text.batch import Batch
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.training.presets import FAST, adjusted
from classifier.engine.training.trainers import train
from tests.samples import topics

# 4 spam (3 with "free", 3 with "prize") and 6 ham (1 with "free").
MAIL = [("spam", text) for text in ("free prize", "free prize", "free", "prize")]
MAIL += [("ham", "free"), *[("ham", "")] * 5]


def scores(model, texts, **options):
    return model.decide(model.feature_sums(texts), **options).scores


def test_presence_gives_the_worked_spam_numbers():
    model = train(MAIL, Recipe(event_model="presence"))
    assert 2 ** scores(model, ["free prize free"])[0] == pytest.approx([0.01875, 0.177778], rel=1e-5)
    (verdict,) = model.classify(["free prize"])
    assert verdict.probabilities["spam"] == pytest.approx(0.904594, rel=1e-6)
    assert not verdict.calibrated


def test_without_smoothing_a_zero_probability_is_zero():
    model = train(MAIL, Recipe(event_model="presence", smoothing=0))
    assert 2 ** scores(model, ["free prize"])[0] == pytest.approx([0, 0.225])
    assert model.classify(["free prize"])[0].probabilities == {"ham": 0, "spam": 1}


def test_a_text_that_is_impossible_in_every_class_is_undecided():
    (verdict,) = train([("a", "x"), ("b", "y")], Recipe(smoothing=0)).classify(["x y"])
    assert (verdict.decided, verdict.reason, verdict.probabilities) == (
        False,
        "impossible",
        {"a": 0.5, "b": 0.5},
    )


@pytest.mark.parametrize(
    ("prior", "spam"),
    [("empirical", 0.4), ("smoothed", 5 / 12), ("uniform", 0.5), ({"ham": 1, "spam": 3}, 0.75)],
)
def test_a_text_without_evidence_is_undecided_and_gets_the_prior(prior, spam):
    (verdict,) = train(MAIL, Recipe()).classify(["🙂 unheard"], prior=prior)
    assert (verdict.label, verdict.decided, verdict.reason) == (None, False, "no_evidence")
    assert verdict.probabilities["spam"] == pytest.approx(spam)


@pytest.mark.parametrize("prior", [{"ham": 1}, {"ham": 1, "spam": 0}, {"ham": 1, "spam": float("nan")}])
def test_a_prior_that_does_not_fit_the_classes_is_refused(prior):
    with pytest.raises(InputError, match="ham, spam"):
        train(MAIL, Recipe()).classify(["free"], prior=prior)


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        (Rule("best"), None),
        (Rule("ratio", ratio=9.48), None),  # The worked ratio is 0.177778 / 0.01875 = 9.481.
        (Rule("ratio", ratio=9.49), "low_ratio"),
        (Rule("confidence", confidence=0.904), None),
        (Rule("confidence", confidence=0.905), "low_confidence"),
    ],
)
def test_each_rule_decides_up_to_its_threshold(rule, reason):
    (verdict,) = train(MAIL, Recipe(event_model="presence")).classify(["free prize"], rule=rule)
    assert (verdict.label, verdict.decided, verdict.reason) == ("spam", reason is None, reason)


def test_level_classes_are_undecided_even_by_the_best_rule():
    assert train([("a", "x"), ("b", "y")], Recipe(rule=Rule("best"))).classify(["x y"])[0].reason == "tie"


@pytest.mark.parametrize("event_model", EVENT_MODELS)
def test_a_million_characters_neither_underflow_nor_overflow(event_model):
    model = train(topics(200), adjusted(FAST, {"event_model": event_model, "edges": True}))
    text = "海浪船鱼，" * 200_000
    (verdict,) = model.classify([text])
    assert verdict.label == "sea"
    assert sum(verdict.probabilities.values()) == pytest.approx(1)
    assert np.isfinite(scores(model, [text])).all()


def test_a_verdict_does_not_depend_on_its_neighbours():
    model = train(topics(200), Recipe(FeatureConfig(edges=True)))
    texts = ["", "海浪\n山石", "", "街", *(text for _, text in topics(5_000, seed=2))]
    together = model.classify(texts)
    assert [together[place] for place in (0, 1, 2, 3, -1)] == [
        model.classify([texts[p]])[0] for p in (0, 1, 2, 3, -1)
    ]
    assert model.classify([]) == []


@given(
    orders=st.sets(st.integers(1, 3), min_size=1),
    edges=st.booleans(),
    rows=st.lists(st.text("之乎者也，", max_size=12), min_size=2, max_size=6),
    text=st.text("之乎者也矣，a", max_size=20),
)
def test_scoring_by_the_longest_n_gram_equals_scoring_every_n_gram(orders, edges, rows, text):
    features = FeatureConfig(tuple(orders), edges, min_count=2)
    model = train([("x", "a a"), *zip(cycle("xy"), rows)], Recipe(features))
    values = model.counts.vocabulary.matrix(Batch([text]), features, once=False)
    sums, known, *_ = model.feature_sums([text])
    assert sums == pytest.approx(values @ model.weights.rows(slice(None)))
    assert known == values.sum()
