import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.common.errors import InputError
from classifier.engine.scoring import model_file
from classifier.engine.scoring.calibration import confidence_for
from classifier.engine.scoring.counts import FeatureCounter
from classifier.engine.scoring.recipe import Recipe, Rule
from classifier.engine.text.feature_config import FeatureConfig
from classifier.engine.training.presets import PRESETS
from classifier.engine.training.sampling import held_out_folds
from classifier.engine.training.trainers import train
from tests.samples import topics

examples = st.lists(
    st.tuples(st.sampled_from("abc"), st.text("之乎者，xy ", max_size=8)), min_size=1, max_size=12
)


def cells(counts):
    table = counts.table.tocoo()
    places = zip(table.row, table.col, table.data, strict=True)
    return {(counts.vocabulary.text(row), counts.labels[column]): n for row, column, n in places}


def log_odds(verdict):
    return np.log2(verdict.probabilities["sea"] / verdict.probabilities["hill"])


@given(examples, st.booleans())
def test_counts_are_what_counting_one_by_one_gives(rows, once):
    expected = Counter()
    for label, text in rows:
        seen = [character for character in text if character in "之乎者"]
        expected.update((character, label) for character in (set(seen) if once else seen))
    features = FeatureConfig(character_orders=(1,), alphabetic_words=False)
    assert cells(FeatureCounter(features, once=once).add(rows).counts()) == expected


@given(examples, examples, st.booleans())
def test_counts_add_up_and_can_be_taken_back(first, second, once):
    def count(*chunks):
        counter = FeatureCounter(FeatureConfig(), once=once)
        for chunk in chunks:
            counter.add(chunk)
        return counter.counts()

    assert cells(count(first, second)) == cells(count(second + first))
    assert cells(count(first, second).without(count(second))) == cells(count(first))


@pytest.mark.parametrize(
    "recipe",
    [
        Recipe(),
        Recipe(event_model="nb-logistic", fragments=1),
        Recipe(max_documents_per_class=30),
        PRESETS["spam"].recipe,
        PRESETS["language"].recipe,
    ],
    ids=["counted", "logistic", "capped", "spam", "language"],
)
def test_row_order_changes_nothing(recipe):
    rows = topics(200)
    shuffled = random.Random(1).sample(rows, len(rows))
    assert model_file.dumps(train(rows, recipe)) == model_file.dumps(train(shuffled, recipe))


def test_the_cap_and_the_minimum_count_are_kept():
    model = train(topics(300), Recipe(FeatureConfig(min_count=4), max_documents_per_class=40))
    assert model.counts.documents.tolist() == [40, 40, 40]
    assert model.counts.feature_totals.min() == 4


@pytest.mark.parametrize("classes", [2, 4])
def test_logistic_learns_any_number_of_classes(classes):
    model = train(topics(600, classes=classes, purity=0.7), Recipe(event_model="nb-logistic"))
    labels, texts = zip(*topics(300, classes=classes, purity=0.7, seed=5), strict=True)
    assert np.mean([v.label == label for v, label in zip(model.classify(texts), labels, strict=True)]) > 0.93


def test_two_logistic_classes_get_opposite_halves_of_each_weight():
    rows = train(topics(100, classes=2), Recipe(event_model="nb-logistic")).weights.rows(slice(None))
    assert rows.any()
    assert (rows[:, 0] == -rows[:, 1]).all()


def test_calibrated_probabilities_match_how_often_they_are_right():
    model = train(topics(3_000, purity=0.25), Recipe())
    labels, texts = zip(*topics(4_000, purity=0.25, seed=9), strict=True)
    predictions = model.decide(model.feature_sums(texts))
    accuracy = np.mean(np.array(model.labels)[predictions.favoured] == labels)
    raw = 2**predictions.scores / (2**predictions.scores).sum(axis=1, keepdims=True)
    assert predictions.probabilities.max(axis=1).mean() == pytest.approx(accuracy, abs=0.025)
    assert raw.max(axis=1).mean() > accuracy + 0.1
    assert (np.argsort(predictions.probabilities) == np.argsort(predictions.scores)).all()
    assert model.held_out.accuracy == pytest.approx(accuracy, abs=0.04)


def test_a_changed_prior_shifts_the_calibrated_odds_by_its_full_amount():
    model = train(topics(500, classes=2), Recipe(prior="uniform"))
    (before,), (after,) = model.classify(["海山船"]), model.classify(["海山船"], prior={"sea": 8, "hill": 1})
    assert before.calibrated
    assert log_odds(after) - log_odds(before) == pytest.approx(3)


def test_the_threshold_for_a_target_accuracy_is_the_lowest_that_reaches_it():
    confidence, right = np.array([0.9, 0.8, 0.7, 0.7, 0.6]), np.array([True, True, True, False, False])
    assert [confidence_for(target, confidence, right) for target in (1, 0.75, 0.5)] == [0.8, 0.7, 0.6]


def test_a_target_accuracy_holds_on_new_rows():
    model = train(topics(3_000, purity=0.3), Recipe(rule=Rule(confidence=0), target_accuracy=0.92))
    labels, texts = zip(*topics(3_000, purity=0.3, seed=3), strict=True)
    right = [v.label == label for v, label in zip(model.classify(texts), labels, strict=True) if v.decided]
    assert np.mean(right) == pytest.approx(0.92, abs=0.03)


def test_equal_texts_are_held_out_together():
    rows = topics(50) * 2
    folds = held_out_folds(rows, len(rows))
    assert len(folds) == 5
    assert all(count % 2 == 0 for fold in folds for count in Counter(fold).values())


def test_a_class_with_one_row_does_not_stop_calibration():
    assert train([*topics(200), ("rare", "孤")], Recipe(event_model="nb-logistic")).calibration


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([], "no labelled rows"),
        ([("a", "x"), ("a", "y")], "at least two classes"),
        ([("a", "…"), ("b", "！")], "no words or characters"),
        ([(str(label), "x") for label in range(1_001)], "more than 1000 different labels"),
    ],
)
@pytest.mark.parametrize("event_model", ["multinomial", "nb-logistic"])
def test_rows_that_cannot_be_learned_from_are_refused_with_the_cause(rows, cause, event_model):
    with pytest.raises(InputError, match=cause):
        train(rows, Recipe(event_model=event_model))
