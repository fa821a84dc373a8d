import pytest

import classifier
from classifier.workflows import built_in
from tests.needs import ROOT
from tests.samples import CLASSICAL, VERNACULAR


def test_a_model_file_classifies_explains_splits_and_lists_its_keywords():
    model = classifier.load(built_in.PATHS["classic"])
    assert [each.label for each in model.classify_many(iter([CLASSICAL, VERNACULAR]))] == list(model.labels)
    assert [each.text for each in model.split(CLASSICAL + VERNACULAR)] == [CLASSICAL, VERNACULAR]
    assert model.evidence(VERNACULAR)[0].label == "白话"
    assert "的" in [each.text for each in model.keywords("白话", 5)]


def test_mistakes_are_named():
    with pytest.raises(classifier.InputError, match=r"README\.md: This is not a Wenbai model"):
        classifier.load(ROOT / "README.md")
    with pytest.raises(TypeError, match="several texts"):
        classifier.load().classify_many(CLASSICAL)
    with pytest.raises(TypeError, match="not float"):
        classifier.load().classify_many([CLASSICAL, float("nan")])
