import numpy as np
import pytest

from classifier.engine.labelling.agreement import agreements
from classifier.engine.labelling.drawing import is_random_turn, lots
from classifier.engine.labelling.learning import Lesson
from classifier.engine.labelling.shares import estimate, estimates
from classifier.engine.labelling.texts import Text
from tests.labelling import TRUTH


def texts(labelled=60, truth=TRUTH):
    return [
        Text(text, (label,) if n < labelled else None, is_random=n < labelled)
        for n, (text, label) in enumerate(truth.items())
    ]


def test_labels_that_mean_nothing_are_not_measured_as_learned():
    chance = np.random.default_rng(0)
    noise = {text: str(chance.choice(["a", "b"])) for text in TRUTH}
    _, figures = Lesson(texts(200, noise)).measured(400)
    assert figures.curve[-1].low < 0.5
    assert not figures.beats_guessing


def test_an_easy_task_levels_off():
    _, figures = Lesson(texts(160)).measured(400)
    assert [(each.labels, each.accuracy) for each in figures.curve[-2:]] == [(80, 1), (160, 1)]
    assert figures.beats_guessing
    assert figures.has_levelled


def test_a_test_row_is_neither_learned_from_nor_asked_about():
    hidden = [
        Text("鹦鹉学舌", labels, is_test=True, is_random=bool(labels))
        for labels in [("好评",), None, None, None]
    ]
    lesson = Lesson(texts() + hidden)
    assert lesson.measured(404)[0].classify(["鹦鹉学舌"])[0].reason == "no_evidence"
    assert sorted(lesson.least_sure(999)) == list(range(60, 400))


def test_a_mixed_text_is_asked_about_first():
    assert Lesson([*texts(), Text("米饭，很好吃，太难吃，送得快，都凉了")]).least_sure(1) == [400]


def test_share_intervals_cover_the_truth_though_the_model_is_biased():
    chance = np.random.default_rng(0)
    truth = (chance.random(5000) < 0.3).astype(int)
    second = (0.6 * truth + chance.normal(0.05, 0.2, 5000)).clip(0, 1)
    found = []
    for _ in range(400):
        known = np.where(chance.permutation(5000) < 150, truth, -1)
        found.append(estimate("ab", np.column_stack([1 - second, second]), known, 5000).shares[1])
    assert 0.93 <= np.mean([each.low <= truth.mean() <= each.high for each in found]) <= 0.98
    assert np.mean([each.high - each.low for each in found]) < 0.75 * 2 * 1.96 * (0.21 / 150) ** 0.5


def test_a_share_is_exact_when_every_row_is_labelled_and_absent_when_few_are():
    truth, guesses = np.array([0, 1, 1, 1] * 5), np.full((20, 2), 0.5)
    columns = [{"id": str(n), "shop": "x" if n < 16 else "y"} for n in range(20)]
    whole, x, y = estimates("ab", guesses, truth, 20, columns)
    assert (whole.shares[0].low, whole.shares[0].high) == (0.25, 0.25)
    assert [(each.value, each.sample) for each in (x, y)] == [("x", 16), ("y", 4)]
    assert estimate("ab", guesses, np.where(np.arange(20) < 9, truth, -1), 20).shares == []


def test_kappa_is_fleiss_s_for_a_worked_table_whoever_answered_first():
    """35 of 50 agree. 55 of the 100 answers are y, so chance is 0.505: (0.7 − 0.505) / (1 − 0.505)."""
    y, n = ("y",), ("n",)
    agreeing = [(y, y)] * 20 + [(n, n)] * 15
    for y_first in (0, 5, 15):
        pairs = agreeing + [(y, n)] * y_first + [(n, y)] * (15 - y_first)
        assert [(e.label, e.rows, e.agreed, e.kappa) for e in agreements(pairs)] == [
            ("", 50, 35, 0.3939),
            ("n", 30, 15, 0.3939),
            ("y", 35, 20, 0.3939),
        ]
    assert agreements([(y, y)])[0].kappa is None


def test_the_first_forty_rows_are_random_and_then_every_third():
    random = picked = 0
    for _ in range(100):
        random, picked = (random + 1, picked) if is_random_turn(random, picked) else (random, picked + 1)
    assert (random, picked) == (60, 40)
    assert np.corrcoef(lots(np.arange(9999), 1), lots(np.arange(9999), 2))[0, 1] == pytest.approx(0, abs=0.03)
