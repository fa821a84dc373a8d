import hashlib
import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.engine.scoring import model_file
from classifier.engine.scoring.event_models.registry import EVENT_MODELS
from classifier.engine.scoring.model import MAX_FINGERPRINTS
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.scoring.weights import LearnedWeights
from classifier.engine.training.presets import FAST, adjusted
from classifier.engine.training.seen_texts import SeenTexts
from classifier.engine.training.trainers import train
from tests.samples import topics

ROWS = [*topics(400), ("sea", "ship ahoy")]


@pytest.fixture(scope="module")
def saved():
    seen = SeenTexts()
    model = train(seen.noting(ROWS), Recipe(event_model="nb-logistic"))
    return model_file.dumps(model.with_fingerprints(seen.fingerprints()))


def resealed(data, name, change):
    """The file with one member changed by someone who also knows how it is sealed."""
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out, "w") as new:
        new.comment = old.comment
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    body = out.getvalue()[:-64]
    return body + hashlib.sha256(body).hexdigest().encode()


def header(**changes):
    return lambda content: json.dumps(json.loads(content) | changes)


def array(change):
    def rewrite(content):
        out = io.BytesIO()
        np.save(out, change(np.load(io.BytesIO(content))))
        return out.getvalue()

    return rewrite


@pytest.mark.parametrize("event_model", EVENT_MODELS)
def test_a_loaded_model_gives_the_same_verdicts_and_the_same_file(event_model):
    model = train(ROWS, adjusted(FAST, {"event_model": event_model, "edges": True, "flag_scrambled": True}))
    loaded = model_file.loads(model_file.dumps(model))
    texts = ["ship", *(text for _, text in topics(50, seed=4))]
    assert loaded.classify(texts) == model.classify(texts)
    assert model_file.dumps(loaded) == model_file.dumps(model)


@given(st.data())
def test_a_file_cut_short_or_with_any_byte_altered_is_refused(saved, data):
    place = data.draw(st.integers(0, len(saved) - 1) | st.integers(len(saved) - 700, len(saved) - 1))
    altered = bytearray(saved)
    altered[place] ^= data.draw(st.integers(1, 255))
    for damaged in (saved[:place], bytes(altered)):
        with pytest.raises(InputError, match=r"damaged|not a Wenbai model"):
            model_file.loads(damaged)


def test_a_newer_format_asks_for_an_upgrade(saved):
    with pytest.raises(InputError, match=r"newer format 99.*Upgrade"):
        model_file.loads(resealed(saved, "wenbai.json", header(format=99, novelty=True)))


def test_weights_are_read_in_either_order_and_written_in_row_order(saved):
    model = model_file.loads(saved)
    by_column = model_file.loads(resealed(saved, "weights.npy", array(np.asfortranarray)))
    assert np.array_equal(by_column.weights.stored, model.weights.stored)
    weights = LearnedWeights(np.asfortranarray(model.weights.stored), model.weights.bias)
    assert model_file.dumps(replace(model, weights=weights)) == saved


def test_a_model_that_would_not_open_is_not_written(saved):
    model = model_file.loads(saved)
    weights = LearnedWeights(np.full_like(model.weights.stored, np.inf), model.weights.bias)
    with pytest.raises(InputError, match="not saved, because its file could not be read back"):
        model_file.dumps(replace(model, weights=weights))


def test_a_model_that_would_open_as_another_is_not_written():
    model = train(ROWS, FAST)
    # The recipe is plain counting, so the reader would not look for these weights.
    weights = LearnedWeights(np.ones(model.weights.shape, np.float16), model.weights.bias)
    with pytest.raises(InputError, match="not saved"):
        model_file.dumps(replace(model, weights=weights))


@pytest.mark.parametrize(
    ("limits", "named"),
    [(Limits(classes=2), "NBSITE_MAX_CLASSES would have to be 3"), (Limits(unpacked_bytes=9), "UNPACKED")],
)
def test_a_sound_model_past_a_limit_is_not_called_damaged(saved, limits, named):
    with pytest.raises(InputError, match=named):
        model_file.loads(saved, limits=limits)


def test_resealing_alone_does_no_harm(saved):
    assert model_file.loads(resealed(saved, "wenbai.json", header())).labels == ("hill", "sea", "town")


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("wenbai.json", header(labels=["a", "a", "b"])),
        ("wenbai.json", header(recipe={"smoothing": -1})),
        ("wenbai.json", header(recipe={"prior": {"nobody": 1}})),
        ("wenbai.json", header(recipe={"features": {"character_orders": [], "alphabetic_words": False}})),
        ("wenbai.json", header(baseline=[0])),
        ("count_classes.npy", array(lambda classes: classes + 3)),
        ("counts.npy", array(lambda counts: counts[:-1])),
        ("counts.npy", array(lambda counts: counts.astype(object))),
        ("grams.npy", array(lambda points: points[:, ::-1])),
        ("weights.npy", array(lambda weights: weights * np.nan)),
        ("wenbai.json", header(scrambled_below=[[-2, -2]])),
        ("fingerprints.npy", array(lambda prints: prints[::-1])),
        ("fingerprints.npy", array(lambda prints: prints.astype(float))),
        ("fingerprints.npy", array(lambda prints: np.arange(MAX_FINGERPRINTS + 1))),
    ],
)
def test_parts_that_do_not_fit_together_are_refused(saved, name, change):
    with pytest.raises(InputError, match="damaged"):
        model_file.loads(resealed(saved, name, change))


@pytest.mark.parametrize("garbled", [b"{'descr' ", b"('descr':", b"{[]:0,'':"])
def test_a_resealed_file_with_a_garbled_array_header_is_refused(saved, garbled):
    with pytest.raises(InputError, match="damaged"):
        model_file.loads(resealed(saved, "grams.npy", lambda content: content.replace(b"{'descr':", garbled)))


def test_the_one_threshold_of_format_1_is_given_to_every_class(saved):
    model = model_file.loads(resealed(saved, "wenbai.json", header(format=1, scrambled_below=-2.5)))
    assert model.fluency.thresholds == ((-2.5, -2.5),) * 3


def test_fingerprints_are_carried_up_to_a_limit(saved):
    assert len(model_file.loads(saved).fingerprints) == len({text for _, text in ROWS})
    model = train(ROWS, FAST)
    full = model_file.loads(model_file.dumps(model.with_fingerprints(np.arange(MAX_FINGERPRINTS))))
    assert len(full.fingerprints) == MAX_FINGERPRINTS
    assert model.with_fingerprints(np.arange(MAX_FINGERPRINTS + 1)).fingerprints is None
