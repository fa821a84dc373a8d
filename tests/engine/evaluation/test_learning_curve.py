import random
from itertools import pairwise

import pytest

from classifier.common.errors import InputError
from classifier.engine.evaluation.learning_curve import learning_curve
from classifier.engine.training.presets import FAST
from tests.samples import topics


def test_the_curve_still_rises_while_words_remain_to_be_learned():
    chance = random.Random(0)
    words = [chance.randrange(600) for _ in range(600)]
    rows = [
        ("ab"[word % 2], f"w{chr(97 + word % 26)}{chr(97 + word // 26)} {'x' * (n + 1)}")
        for n, word in enumerate(words)
    ]
    curve = learning_curve(rows, {"fast": FAST})
    assert curve.tested == 600
    assert all(b.rows / a.rows == pytest.approx(2, rel=0.05) for a, b in pairwise(curve.points))
    gain = curve.points[-1].accuracy - curve.points[-2].accuracy
    assert gain == pytest.approx((curve.only_whole - curve.only_half) / curve.tested)
    assert gain > 0.05


def test_the_curve_is_flat_once_there_is_nothing_left_to_learn():
    curve = learning_curve(topics(400, purity=1), {"fast": FAST})
    assert (curve.points[-1].accuracy, curve.only_whole, curve.only_half) == (1, 0, 0)


def test_too_few_rows_are_refused():
    with pytest.raises(InputError, match="at least 30 labelled rows"):
        learning_curve(topics(29), {"fast": FAST})
