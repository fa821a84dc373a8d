import math
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.engine.scoring.fluency import Fluency
from classifier.engine.text.batch import Batch
from classifier.engine.training.presets import FAST, adjusted
from classifier.engine.training.trainers import train

ROWS = [("a", "学而时习之，不亦说乎"), ("a", "学而不思，时而习之"), ("b", "说之不学"), ("b", "不学不习")]
FLUENCY = Fluency(train(ROWS, adjusted(FAST, {"min_count": 1, "edges": True})).counts)


def pairs_of(text):
    runs = (f"│{run}│" for run in re.findall("[^，]+", text))
    return [run[place : place + 2] for run in runs for place in range(len(run) - 1)]


@given(st.lists(st.text("学而时习之不亦说乎猫，", max_size=25), min_size=1, max_size=4))
def test_a_score_is_the_sum_of_pmi_over_the_root_of_the_pairs(texts):
    seen = Counter(pair for _, text in ROWS for pair in pairs_of(text))
    firsts, seconds = (Counter(pair[side] for pair in seen.elements()) for side in (0, 1))
    found = FLUENCY.scores(Batch(texts))
    for text, value, is_punctuated in zip(texts, *found, strict=True):
        pairs = pairs_of(text)
        bits = sum(
            math.log2((seen[pair] + 0.5) / (firsts[pair[0]] * seconds[pair[1]] / seen.total() + 0.5))
            for pair in pairs
        )
        assert value == pytest.approx(bits / len(pairs) ** 0.5 if len(pairs) >= 8 else math.inf, abs=1e-4)
        assert is_punctuated == ("，" in text.strip("，"))
