import numpy as np
import pytest

from classifier.engine.evaluation.folds import FoldConfig, assign_folds
from classifier.engine.evaluation.multi_label.cross_validation import cross_validate, rarest_labels
from classifier.engine.evaluation.multi_label.label_names import LabelNames
from classifier.engine.evaluation.multi_label.results import explained, row_results
from classifier.engine.multi_label.recipe import recipe
from classifier.engine.multi_label.training import train
from classifier.engine.text.fingerprints import fingerprints
from tests.multi_label_reviews import reviews


@pytest.fixture(scope="module")
def model():
    return train(reviews(200), recipe({}))


def test_each_mistake_has_the_evidence_of_its_own_label(model):
    text = "味道很好，价格实惠。"
    results = list(row_results(model, [text], [("价格", "包装", "配送")]))
    ((answer, mistakes),) = explained(model, [text], results)
    assert answer.given == ("价格", "口味")
    by_label = {mistake.label: mistake for mistake in mistakes}
    assert {label: mistake.is_missed for label, mistake in by_label.items()} == {
        "口味": False,
        "配送": True,
        "包装": True,
    }
    start, end, bits = by_label["口味"].phrases[0]
    assert (set(text[start:end]) & set("味道很好") != set(), bits > 0) == (True, True)
    assert by_label["口味"].probability == model.classify([text])[0].probabilities["口味"]
    assert (mistakes[-1].label, mistakes[-1].probability, mistakes[-1].phrases) == ("包装", None, ())


def test_a_label_that_two_were_merged_into_is_given_wherever_either_is(model):
    names = ["菜品", "菜品", "配送"]
    texts = ["味道很好。", "价格实惠。", "送得很快。"]
    results = list(row_results(model, texts, [(), ("菜品",), ("配送",)], class_names=names))
    assert [result.answer.given for result in results] == [("菜品",), ("菜品",), ("配送",)]
    assert [mistake.own_label for mistake in results[0].mistakes] == ["口味"]


def test_labels_follow_the_models_spelling_and_the_users_mapping():
    names = LabelNames(["服务", "口味"], {"taste": "口味", "other": ""})
    assert names.of(("other", "taste", "口味", "服務", "价格")) == ("价格", "口味", "服务")
    assert names.of(("other",)) == ()


def test_no_row_is_judged_by_a_model_that_learned_from_it():
    # Each text is a character of its own, twice, so only a model that has seen it knows anything of it.
    texts = [chr(0x4E00 + number) * 2 for number in range(30)] * 2
    truth = [("a",), ("a", "b"), ()] * 20
    folds = assign_folds(rarest_labels(truth), fingerprints(texts), [], FoldConfig())
    results = cross_validate(texts, truth, folds, recipe({}), is_explained=False, max_classes=10)
    assert [result.answer.truth for result in results] == truth
    assert not any(result.answer.has_evidence for result in results)
    assert np.bincount(folds[1::3]).tolist() == [4] * 5
