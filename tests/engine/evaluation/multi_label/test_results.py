import numpy as np
import pytest

from classifier.engine.evaluation.folds import FoldConfig, assign_folds
from classifier.engine.evaluation.multi_label.cross_validation import cross_validate, rarest_labels
from classifier.engine.evaluation.multi_label.label_names import LabelNames
from classifier.engine.evaluation.multi_label.results import explained, row_results
from classifier.engine.multi_label.recipe import recipe
from classifier.engine.multi_label.training import train
from classifier.engine.text.fingerprints import fingerprints
from tests.reports import scenes


@pytest.fixture(scope="module")
def model():
    return train(scenes(200), recipe({}))


def test_each_mistake_has_the_evidence_of_its_own_label(model):
    text = "那里有海浪，还有山石。"
    results = list(row_results(model, [text], [("hill", "moon", "town")]))
    ((answer, mistakes),) = explained(model, [text], results)
    assert answer.given == ("hill", "sea")
    by_label = {mistake.label: mistake for mistake in mistakes}
    assert {label: mistake.is_missed for label, mistake in by_label.items()} == {
        "sea": False,
        "town": True,
        "moon": True,
    }
    start, end, bits = by_label["sea"].phrases[0]
    assert (set(text[start:end]) & set("海浪") != set(), bits > 0) == (True, True)
    assert by_label["sea"].probability == model.classify([text])[0].probabilities["sea"]
    assert (mistakes[-1].label, mistakes[-1].probability, mistakes[-1].phrases) == ("moon", None, ())


def test_a_label_that_two_were_merged_into_is_given_wherever_either_is(model):
    names = ["nature", "nature", "town"]
    texts = ["那里有海浪。", "那里有山石。", "那里有街楼。"]
    results = list(row_results(model, texts, [(), ("nature",), ("town",)], class_names=names))
    assert [result.answer.given for result in results] == [("nature",), ("nature",), ("town",)]
    assert [mistake.own_label for mistake in results[0].mistakes] == ["sea"]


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
