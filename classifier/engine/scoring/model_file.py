"""The file of a single-label model. See docs/model-file.md."""

from typing import Annotated

import msgspec
import numpy as np
from numpy.typing import NDArray

from classifier.common.errors import InputError
from classifier.common.limits import DEFAULT_LIMITS, Limits
from classifier.common.messages import ModelMessage
from classifier.engine.frozen import Frozen
from classifier.engine.scoring.calibration import Calibration
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.event_models.registry import event_model_of
from classifier.engine.scoring.fluency import Fluency, Thresholds
from classifier.engine.scoring.model import CandidateScore, HeldOut, Model, counted_weights
from classifier.engine.scoring.model_archive import (
    FORMAT_VERSION,
    SINGLE_LABEL,
    ModelArchive,
    RefusedModelError,
    read_back,
    require,
    sealed,
    smallest,
    table_layout,
    unsealed,
)
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.scoring.weights import LearnedWeights, Weights, stored_columns


class _Header(Frozen, frozen=True):
    format: int
    recipe: Recipe
    labels: Annotated[tuple[str, ...], msgspec.Meta(min_length=2)]
    documents: list[Annotated[int, msgspec.Meta(ge=0, le=2**48)]]
    bias: list[float] = msgspec.field(name="baseline")
    calibration: Calibration | None
    held_out: HeldOut | None
    scrambled_below: Thresholds | float | None  # Format 1 has one number for all texts.
    bits_per_word: dict[str, float] = msgspec.field(name="bits_a_word", default_factory=dict)
    leaderboard: tuple[CandidateScore, ...] = ()


def dumps(model: Model, *, compression_level: int = 1, limits: Limits = DEFAULT_LIMITS) -> bytes:
    """Return the model's file, once it has been read back. The same model always gives the same bytes."""
    data = sealed(_header(model), model.counts.vocabulary, _arrays(model), compression_level)
    if not _hold_the_same(model, read_back(data, limits, read_model)):
        raise InputError(ModelMessage.NOT_SAVED)
    return data


def loads(data: bytes, *, limits: Limits = DEFAULT_LIMITS) -> Model:
    """Return the model in a file of any format up to this one, or raise an InputError that says why not."""
    return unsealed(data, limits, read_model)


def _hold_the_same(model: Model, other: Model) -> bool:
    arrays = _arrays_in_memory(model)
    other_arrays = _arrays_in_memory(other)
    return (
        msgspec.to_builtins(_header(model)) == msgspec.to_builtins(_header(other))
        and list(model.counts.vocabulary.terms) == list(other.counts.vocabulary.terms)
        and len(arrays) == len(other_arrays)
        and all(map(np.array_equal, arrays, other_arrays))
    )


def _arrays_in_memory(model: Model) -> list[NDArray]:
    table = model.counts.table
    arrays = [model.counts.vocabulary.ngram_keys, table.indptr, table.indices, table.data]
    if isinstance(model.weights, LearnedWeights):
        arrays.append(model.weights.stored)
    if model.fingerprints is not None:
        arrays.append(model.fingerprints)
    return arrays


def _header(model: Model) -> _Header:
    return _Header(
        format=FORMAT_VERSION,
        recipe=model.recipe,
        labels=model.labels,
        documents=model.counts.documents.tolist(),
        bias=model.weights.bias.tolist(),
        calibration=model.calibration,
        held_out=model.held_out,
        bits_per_word=model.bits_per_word,
        leaderboard=model.leaderboard,
        scrambled_below=model.fluency.thresholds if model.fluency and model.recipe.flag_scrambled else None,
    )


def _arrays(model: Model) -> dict[str, NDArray]:
    table = model.counts.table
    arrays = {**table_layout("count", table), "counts": smallest(table.data)}
    if isinstance(model.weights, LearnedWeights):
        arrays["weights"] = model.weights.stored
    if model.fingerprints is not None:
        arrays["fingerprints"] = model.fingerprints
    return arrays


def read_model(archive: ModelArchive) -> Model:
    if archive.kind != SINGLE_LABEL:
        raise RefusedModelError(ModelMessage.NEEDS_SINGLE_LABEL_MODEL)
    header = archive.header(_Header)
    require(len(header.labels) == len(header.documents))
    require(all(header.documents) or bool(header.recipe.features.seed_words))
    archive.check_labels(header.labels)
    counts = _read_counts(archive, header)
    model = Model(
        recipe=header.recipe,
        counts=counts,
        weights=_read_weights(archive, header, counts),
        calibration=header.calibration,
        fluency=_read_fluency(header, counts),
        held_out=header.held_out,
        bits_per_word=header.bits_per_word,
        leaderboard=header.leaderboard,
        fingerprints=archive.fingerprints(),
    )
    model.recipe.check_labels(model.labels)
    return model


def _read_fluency(header: _Header, counts: Counts) -> Fluency | None:
    thresholds = header.scrambled_below
    if thresholds is None:
        return None
    if not isinstance(thresholds, tuple):
        thresholds = tuple((thresholds, thresholds) for _ in header.labels)
    require(len(thresholds) == len(header.labels))
    return Fluency(counts, thresholds)


def _read_counts(archive: ModelArchive, header: _Header) -> Counts:
    vocabulary = archive.vocabulary()
    shape = len(vocabulary), len(header.labels)
    table = archive.table("count", archive.integers("counts", np.int64), shape)
    return Counts(header.labels, np.array(header.documents), vocabulary, table)


def _read_weights(archive: ModelArchive, header: _Header, counts: Counts) -> Weights:
    if not event_model_of(header.recipe).learned:
        return counted_weights(counts, header.recipe)
    stored = archive.array("weights", kind="f", dimensions=2)
    features, classes = counts.table.shape
    require(stored.shape == (features, stored_columns(classes)) and len(header.bias) == classes)
    require(np.isfinite(stored).all())
    return LearnedWeights(stored, np.array(header.bias))
