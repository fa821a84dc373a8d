from math import log

import pytest

from classifier.common.errors import InputError
from classifier.engine.study.keyness import keyness
from tests.engine.study.helpers import placed


def compared(first, second):
    passages, _ = placed([*first, *second])
    return keyness(((int(n >= len(first)), each) for n, each in enumerate(passages)), "characters")


def test_log_likelihood_and_log_ratio_by_hand():
    found = {each.word: each for each in compared(["說" * 20 + "山" * 80], ["说" * 10 + "山" * 190]).words}
    assert (found["说"].counts, found["说"].rates, found["说"].log_ratio) == ((20, 10), (2000, 500), 2)
    assert found["说"].log_likelihood == pytest.approx(2 * (20 * log(20 / 10) + 10 * log(10 / 20)), abs=0.01)


def test_one_chapter_s_name_does_not_lead():
    first = ["之" * (8 + n % 2) + ("琏" if n == 0 else "山") * 300 + "山" * 700 for n in range(6)]
    words = compared(first, ["之" * (1 + n % 2) + "山" * 1007 for n in range(6)]).words
    name = next(each for each in words if each.word == "琏")
    assert (words[0].word, words[0].spread, name.spread) == ("之", (6, 6), (1, 0))
    assert name.log_likelihood > words[0].log_likelihood


def test_an_empty_group_is_named():
    with pytest.raises(InputError, match="Group B"):
        compared(["之"], ["……"])
