import numpy as np
import pytest

from classifier.common.errors import InputError
from classifier.engine.multi_label import model_file
from classifier.engine.multi_label.recipe import recipe
from classifier.engine.multi_label.training import train
from classifier.engine.multi_label.truth import micro_f1, truth_of
from tests.multi_label_reviews import reviews

SEEDS = [["口味", "味道"], ["配送", "骑手"]]


def test_probabilities_and_the_held_out_figure_match_new_rows_whose_labels_are_as_noisy():
    model = train(reviews(1_500, noise=0.15), recipe({}))
    rows = reviews(2_000, seed=1, noise=0.15)
    truth = truth_of([labels for labels, _ in rows], model.labels)
    predictions = model.predict([text for _, text in rows])
    assert predictions.probabilities.mean(axis=0) == pytest.approx(truth.mean(axis=0), abs=0.04)
    # Even a perfect model is right about only 85% of these labels. An S-curve cannot quite level off there.
    sureness = np.maximum(predictions.probabilities, 1 - predictions.probabilities)
    assert sureness.mean() == pytest.approx(0.85, abs=0.06)
    assert model.held_out.micro_f1 == pytest.approx(micro_f1(truth, predictions.chosen), abs=0.03)


def test_row_order_and_unlabelled_rows_do_not_change_the_model():
    rows = reviews(80, noise=0.1)
    unlabelled = [(None, text) for _, text in reviews(50, seed=1)]
    first, second = train(rows, recipe({})), train(unlabelled + rows[::-1], recipe({}))
    assert model_file.dumps(first) == model_file.dumps(second)
    assert first.rows == 80


def test_picked_rows_teach_the_model_and_do_not_measure_it():
    rows = reviews(200)
    model = train(rows, recipe({}), picked={text for _, text in rows[20:]})
    assert (model.rows, model.held_out.rows, model.is_calibrated) == (200, 20, False)


def test_a_handful_of_rows_is_enough():
    rows = [
        (("口味",), "味道很好"),
        (("配送",), "送得很快"),
        (("口味", "配送"), "味道不错，送得也快"),
        (("价格",), "价格实惠"),
        ((), "今天下雨"),
    ]
    verdicts = train(rows, recipe({})).classify([text for _, text in rows])
    assert [tuple(sorted(verdict.labels)) for verdict in verdicts] == [labels for labels, _ in rows]


def test_one_label_and_a_label_that_every_row_has_can_both_be_learned():
    rows = [(tuple(sorted({"评论", *labels} - {"配送", "价格"})), text) for labels, text in reviews(100)]
    verdicts = train(rows, recipe({})).classify(["汤很鲜，周末在家", "今天下雨，周末在家"])
    assert [set(verdict.labels) for verdict in verdicts] == [{"评论", "口味"}, {"评论"}]
    alone = train([(tuple(set(labels) - {"评论"}), text) for labels, text in rows], recipe({}))
    assert alone.classify(["汤很鲜，周末在家"])[0].labels == ["口味"]


def test_seed_words_alone_give_their_labels():
    model = model_file.loads(model_file.dumps(train([], recipe({"seed_words": SEEDS}))))
    verdicts = model.classify(["味道不错，骑手也快", "骑手来了", "今天下雨"])
    assert [set(verdict.labels) for verdict in verdicts] == [{"口味", "配送"}, {"配送"}, set()]
    assert (model.rows, model.held_out, model.is_calibrated) == (0, None, False)


def test_a_seed_word_works_before_any_row_has_it_or_its_label():
    model = train(reviews(200), recipe({"seed_words": [["环境", "装修"], ["價格", "打折"]]}))
    assert model.labels == ("价格", "口味", "环境", "配送")
    verdicts = model.classify(["周末在家，装修", "周末在家，打折", "周末在家"])
    assert [verdict.labels for verdict in verdicts] == [["环境"], ["价格"], []]


def test_the_rows_outgrow_a_misleading_seed_word():
    misleading = recipe({"seed_words": [["价格", "下雨"]]})
    assert train([], misleading).classify(["今天下雨"])[0].labels == ["价格"]
    assert train(reviews(100), misleading).classify(["今天下雨"])[0].labels == []


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([(None, "味道很好")], "no labelled rows"),
        ([(("a", "b"), "味道很好"), (("a", "b"), "送得很快")], "same labels"),
        ([(("a",), "！"), ((), "？")], "no words or characters"),
        ([((str(number),), "好") for number in range(4)], "more than 3 different labels"),
    ],
)
def test_rows_that_cannot_be_learned_from_are_refused_with_the_cause(rows, cause):
    with pytest.raises(InputError, match=cause):
        train(rows, recipe({}), max_classes=3)


def test_a_setting_that_does_not_apply_is_refused():
    with pytest.raises(InputError, match="event_model, prior"):
        recipe({"prior": "uniform", "event_model": "bernoulli", "min_count": 1})


def test_progress_only_goes_forward():
    shares = []
    train(reviews(60), recipe({}), on_progress=shares.append)
    assert (np.diff(shares) >= -1e-9).all()
    assert 0.8 < shares[-1] <= 1
