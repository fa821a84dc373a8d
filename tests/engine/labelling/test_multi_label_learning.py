import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from classifier.engine.labelling.agreement import agreements
from classifier.engine.labelling.multi_label_learning import MultiLabelLesson
from classifier.engine.labelling.shares import multi_label_estimate
from classifier.engine.labelling.suggestions import suggestions
from classifier.engine.labelling.texts import Text
from tests.multi_label_queue import LABEL_SETS, SEED_WORDS


def texts(labelled, truth=LABEL_SETS):
    return [
        Text(text, labels, is_random=True) if place < labelled else Text(text)
        for place, (text, labels) in enumerate(truth.items())
    ]


def test_label_sets_that_mean_nothing_are_not_measured_as_learned():
    shuffled = list(LABEL_SETS.values())
    np.random.default_rng(0).shuffle(shuffled)
    _, figures = MultiLabelLesson(texts(200, dict(zip(LABEL_SETS, shuffled, strict=True)))).measured(300)
    assert figures.curve[-1].micro_f1 < figures.majority_baseline
    assert not figures.beats_guessing


def test_an_easy_task_levels_off_and_every_label_has_a_share():
    model, figures = MultiLabelLesson(texts(240), offered=["包装"]).measured(300)
    assert [(each.labels, each.micro_f1) for each in figures.curve[-2:]] == [(120, 1), (240, 1)]
    assert (figures.beats_guessing, figures.has_levelled) == (True, True)
    assert (model.held_out.rows, model.held_out.micro_f1) == (240, 1)
    shares = {each.label: each.share for each in figures.estimates[0].shares}
    true = {name: np.mean([name in labels for labels in LABEL_SETS.values()]) for name in model.labels}
    true |= {"包装": 0, "": np.mean([not labels for labels in LABEL_SETS.values()])}
    assert shares == pytest.approx(true, abs=0.01)


def test_a_test_row_is_measured_and_never_learned_from():
    hidden = [Text("鹦鹉学舌", ("鸟",), is_test=True, is_random=True), Text("鹦鹉", is_test=True)]
    lesson = MultiLabelLesson(texts(100) + hidden)
    model, figures = lesson.measured(302)
    assert ("鸟" in model.labels, figures.labels, figures.sample) == (False, 100, 101)
    assert figures.curve[-1].micro_f1 < 1
    assert sorted(lesson.least_sure(999)) == list(range(100, 300))


def test_where_every_row_has_a_label_a_topic_that_is_new_is_asked_about_first():
    with_labels = {text: labels for text, labels in LABEL_SETS.items() if labels}
    new_topic = Text("今天下雨，周末在家，盒子破损")
    assert MultiLabelLesson([*texts(100, with_labels), new_topic]).least_sure(1) == [len(with_labels)]


def test_seed_words_alone_suggest_labels_with_their_evidence():
    model, figures = MultiLabelLesson(texts(0), SEED_WORDS).measured(300)
    assert (figures.curve, figures.estimates[0].shares) == ([], [])
    known, unknown = suggestions(model, ["好吃，实惠", "鹦鹉"])
    assert (known.labels, unknown) == (("价格", "口味"), None)


def test_share_intervals_cover_common_and_rare_labels_though_the_model_is_biased():
    chance = np.random.default_rng(0)
    truth = chance.random((3000, 3)) < [0.7, 0.4, 0.03]
    guesses = (0.6 * truth + chance.normal(0.05, 0.2, truth.shape)).clip(0, 1)
    covered = []
    for _ in range(300):
        shares = multi_label_estimate("abc", guesses, truth, chance.permutation(3000) < 150, 3000).shares
        covered.append(
            [each.low <= true <= each.high for each, true in zip(shares, truth.mean(axis=0), strict=True)]
        )
    assert (np.mean(covered, axis=0) >= 0.93).all()


def test_each_label_has_its_own_kappa():
    pairs = [(("a", "b"), ("a", "b"))] * 5 + [(("a", "b"), ("a",))] * 3 + [((), ())] * 4 + [((), ("b",))]
    whole, a, b = agreements(pairs)
    assert (whole.rows, whole.agreed, a.rows, a.kappa, b.rows, b.agreed) == (13, 9, 8, 1, 9, 5)
    # With two answers a row, Fleiss's κ is Cohen's over every pair taken in both orders.
    first, second = np.array([["b" in answer for answer in pair] for pair in pairs]).T
    assert b.kappa == pytest.approx(cohen_kappa_score([*first, *second], [*second, *first]), abs=1e-4)
