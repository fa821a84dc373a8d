"""Every preset through its file, at a size where numpy and scipy lay arrays out as they do for users."""

import numpy as np
import pytest

import classifier
from classifier.engine.scoring import model_file
from classifier.engine.training import presets
from tests.headlines import headlines


@pytest.mark.parametrize("classes", [2, 3, 10])
@pytest.mark.parametrize("preset", presets.PRESETS)
def test_a_saved_model_gives_exactly_the_probabilities_of_the_trained_one(preset, classes, tmp_path):
    recipes, rows = presets.recipes(preset, {}), headlines(2000, classes=classes)
    if preset == "few-labels":
        rows += [("", text) for _, text in headlines(500, classes=classes, seed=2)]
    trained = presets.train_best(rows, recipes)
    (tmp_path / "model.wenbai").write_bytes(model_file.dumps(trained))
    labels, texts = zip(*headlines(200, classes=classes, seed=1), strict=True)
    loaded = classifier.load(tmp_path / "model.wenbai")
    assert loaded.classify_many(texts) == trained.classify(texts)
    assert np.mean(loaded.predict(texts).labels == labels) > 1.2 / classes
