import random
from collections import Counter

import numpy as np
import pytest

from classifier.common.errors import InputError
from classifier.engine.evaluation.folds import FoldConfig, assign_folds
from classifier.engine.text.fingerprints import fingerprints
from classifier.engine.text.positions import titled
from tests.samples import topics


def folds_of(rows, sources=(), **folding):
    labels, texts = zip(*rows, strict=True)
    return assign_folds(labels, fingerprints(texts), sources, FoldConfig(**folding))


def test_a_text_is_recognised_in_any_script_case_width_punctuation_or_title():
    same = ["学而时习之，OK", "學而時習之 ok！", titled("论语", "学而时习之ＯＫ")]
    assert len(set(fingerprints(same))) == 1
    assert len(set(fingerprints(["学而时习之", "学而时习", "。", "！", "a\ud800"]))) == 5


def test_fingerprints_never_change_because_models_store_them():
    assert fingerprints(["學而時習之。"]).tolist() == [-2092461139002537917]


def test_folds_are_stratified_and_depend_on_the_seed_but_not_on_the_order():
    rows = list(dict.fromkeys(topics(300, purity=1))) + [("rare", f"词{n}") for n in range(5)]
    folds = folds_of(rows)
    for label in {label for label, _ in rows}:
        sizes = np.bincount(folds[[each == label for each, _ in rows]], minlength=5)
        assert np.ptp(sizes) <= 1
    assert folds_of(rows[::-1]).tolist() == folds[::-1].tolist()
    assert folds_of(rows, seed=1).tolist() != folds.tolist()


@pytest.mark.parametrize("by_source", [False, True])
def test_equal_texts_stay_together_whatever_their_labels_and_sources(by_source):
    rows = topics(100)
    rows += [("other", f"{text}！") for _, text in rows]
    sources = [f"book {random.Random(n).randrange(20)}" for n in range(len(rows))]
    folds = folds_of(rows, sources, by_source=by_source)
    assert folds[:100].tolist() == folds[100:].tolist()


@pytest.mark.parametrize("books", [5, 3_000])
def test_whole_sources_are_held_out(books):
    rows = [("ab"[n % 2], f"text {n}") for n in range(6_000)]
    sources = [f"book {n // 2 % books}" for n in range(len(rows))]
    folds = folds_of(rows, sources, by_source=True)
    assert len(set(zip(sources, folds, strict=True))) == books
    assert set(Counter(folds).values()) == {1_200}


def test_too_few_sources_are_refused():
    with pytest.raises(InputError, match=r"5 different sources.*have 1"):
        folds_of(topics(20), [""] * 20, by_source=True)
