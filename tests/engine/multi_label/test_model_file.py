import numpy as np
import pytest

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.engine.multi_label import model_file
from classifier.engine.multi_label.recipe import recipe
from classifier.engine.multi_label.training import train
from classifier.engine.scoring import model_file as single_label_file
from classifier.engine.text.fingerprints import fingerprints
from tests.engine.scoring.test_model_file import array, header, resealed
from tests.multi_label_reviews import reviews

ROWS = reviews(120, noise=0.1)
TEXTS = [text for _, text in ROWS]


@pytest.fixture(scope="module")
def model():
    trained = train(ROWS, recipe({"seed_words": [["环境", "装修"]]}))
    return trained.with_fingerprints(np.unique(fingerprints(TEXTS)))


@pytest.fixture(scope="module")
def saved(model):
    return model_file.dumps(model)


def test_a_loaded_model_gives_exactly_the_same_verdicts_and_the_same_file(model, saved):
    loaded = model_file.loads(saved)
    assert loaded.classify([*TEXTS, "装修", ""]) == model.classify([*TEXTS, "装修", ""])
    assert model_file.dumps(loaded) == saved
    assert len(loaded.fingerprints) == len(ROWS)


def test_what_needs_one_label_a_text_says_so_and_does_not_call_the_file_damaged(saved):
    with pytest.raises(InputError, match="any number of labels"):
        single_label_file.loads(saved)


def test_the_limit_on_classes_counts_its_labels(saved):
    with pytest.raises(InputError, match="NBSITE_MAX_CLASSES would have to be 4"):
        model_file.loads(saved, limits=Limits(classes=3))


@pytest.mark.parametrize(
    ("member", "change"),
    [
        ("wenbai.json", header(kind="other")),
        ("wenbai.json", header(labels=["a", "a", "b", "c"])),
        ("wenbai.json", header(intercepts=[0.0])),
        ("wenbai.json", header(rows=1)),
        ("wenbai.json", header(recipe={})),
        ("wenbai.json", header(calibrations=[{"temperature": 1, "growth": 0}])),
        ("weights.npy", array(lambda values: values[1:])),
        ("weights.npy", array(lambda values: np.full_like(values, np.nan))),
        ("weight_classes.npy", array(lambda values: values + 4)),
        ("feature_rows.npy", array(np.zeros_like)),
        ("feature_rows.npy", array(lambda values: values[1:])),
    ],
)
def test_a_file_whose_parts_disagree_is_refused(saved, member, change):
    with pytest.raises(InputError, match="damaged"):
        model_file.loads(resealed(saved, member, change))


def test_a_file_that_is_cut_short_is_refused(saved):
    with pytest.raises(InputError, match="damaged"):
        model_file.loads(saved[:-100])
