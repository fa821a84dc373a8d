import random

import pytest

from classifier.engine.evaluation.shortcuts import find_shortcuts

ACCIDENTS = {
    "punctuation": lambda text: text[:-1] + "！",
    "spacing": lambda text: f"{text[:3]} {text[3:]}",
    "script": lambda text: text.translate(str.maketrans("学鱼车书", "學魚車書")),
    "length": lambda text: text[:-1] * 4 + "。",
}


def rows(count, change=str):
    """Two classes with the same characters, the second changed in one way."""
    chance = random.Random(0)
    texts = [
        "".join(chance.choices("学鱼车书山水田人", k=chance.randint(8, 20))) + "。" for _ in range(count)
    ]
    return [("b", change(text)) if n % 2 else ("a", text) for n, text in enumerate(texts)]


@pytest.mark.parametrize("signal", ACCIDENTS)
def test_only_the_signal_that_gives_the_label_away_is_named(signal):
    (warning,) = (each for each in find_shortcuts(rows(400, ACCIDENTS[signal])) if each.is_warning)
    assert (warning.kind, warning.majority_baseline) == (signal, 0.5)
    assert warning.accuracy > 0.95


def test_different_words_are_no_shortcut():
    found = find_shortcuts(rows(400, lambda text: text.replace("山", "海").replace("学", "读")))
    assert [each.is_warning for each in found] == [False] * 4


def test_one_class_or_a_handful_of_rows_is_not_checked():
    assert find_shortcuts(rows(10)) == find_shortcuts(rows(100)[::2]) == []
