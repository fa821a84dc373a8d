"""Reads and writes the file of a model of either kind. See docs/model-file.md."""

from typing import Annotated, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from classifier.common.errors import InputError
from classifier.common.limits import DEFAULT_LIMITS, Limits
from classifier.common.messages import ModelMessage
from classifier.engine.frozen import Frozen
from classifier.engine.multi_label.base_recipe import is_multi_label_recipe
from classifier.engine.multi_label.model import AnyModel, MultiLabelHeldOut, MultiLabelModel
from classifier.engine.scoring import model_file as single_label_file
from classifier.engine.scoring.calibration import Calibration
from classifier.engine.scoring.model import Model
from classifier.engine.scoring.model_archive import (
    FORMAT_VERSION,
    SINGLE_LABEL,
    ModelArchive,
    read_back,
    require,
    sealed,
    smallest,
    table_layout,
    unsealed,
)
from classifier.engine.scoring.recipe import Recipe

_RowCount = Annotated[int, msgspec.Meta(ge=0, le=2**48)]


class _Header(Frozen, frozen=True):
    format: int
    kind: Literal["multi-label"]
    recipe: Recipe
    labels: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]
    rows: _RowCount
    label_rows: list[_RowCount]
    intercepts: list[Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]]
    always_labels: bool
    calibrations: tuple[Calibration, ...]
    held_out: MultiLabelHeldOut | None


def dumps(model: AnyModel, *, compression_level: int = 1, limits: Limits = DEFAULT_LIMITS) -> bytes:
    """Return the model's file, once it has been read back. The same model always gives the same bytes."""
    if isinstance(model, Model):
        return single_label_file.dumps(model, compression_level=compression_level, limits=limits)
    data = sealed(_header(model), model.vocabulary, _arrays(model), compression_level)
    if not _hold_the_same(model, read_back(data, limits, _read_multi_label)):
        raise InputError(ModelMessage.NOT_SAVED)
    return data


def loads(data: bytes, *, limits: Limits = DEFAULT_LIMITS) -> AnyModel:
    """Return the model in a file of any format up to this one, or raise an InputError that says why not."""
    return unsealed(data, limits, _read_either)


def _hold_the_same(model: MultiLabelModel, other: MultiLabelModel) -> bool:
    return (
        msgspec.to_builtins(_header(model)) == msgspec.to_builtins(_header(other))
        and list(model.vocabulary.terms) == list(other.vocabulary.terms)
        and np.array_equal(model.vocabulary.ngram_keys, other.vocabulary.ngram_keys)
        and np.array_equal(model.feature_rows, other.feature_rows)
        and not (model.counts != other.counts).nnz
        and not (model.weights != other.weights).nnz
    )


def _header(model: MultiLabelModel) -> _Header:
    return _Header(
        format=FORMAT_VERSION,
        kind="multi-label",
        recipe=model.recipe,
        labels=model.labels,
        rows=model.rows,
        label_rows=model.label_rows.tolist(),
        intercepts=model.intercepts.tolist(),
        always_labels=model.always_labels,
        calibrations=model.calibrations,
        held_out=model.held_out,
    )


def _arrays(model: MultiLabelModel) -> dict[str, NDArray]:
    arrays = {
        "feature_rows": smallest(model.feature_rows),
        **table_layout("count", model.counts),
        "counts": smallest(model.counts.data),
        **table_layout("weight", model.weights),
        "weights": model.weights.data.astype(np.float16),
    }
    if model.fingerprints is not None:
        arrays["fingerprints"] = model.fingerprints
    return arrays


def _read_either(archive: ModelArchive) -> AnyModel:
    if archive.kind == SINGLE_LABEL:
        return single_label_file.read_model(archive)
    return _read_multi_label(archive)


def _read_multi_label(archive: ModelArchive) -> MultiLabelModel:
    header = archive.header(_Header)
    archive.check_labels(header.labels)
    require(is_multi_label_recipe(header.recipe))
    require(len(header.labels) == len(header.label_rows) == len(header.intercepts))
    require(len(header.calibrations) in (0, len(header.labels)))
    require(max(header.label_rows) <= header.rows)

    vocabulary = archive.vocabulary()
    shape = len(vocabulary), len(header.labels)
    feature_rows = archive.integers("feature_rows", np.int64)
    counts = archive.table("count", archive.integers("counts", np.int64), shape)
    require(len(feature_rows) == len(vocabulary) and counts.has_canonical_format)
    require((counts.data <= np.repeat(feature_rows, np.diff(counts.indptr))).all())
    weights = archive.array("weights", kind="f", dimensions=1)
    require(weights.dtype == np.float16 and np.isfinite(weights).all())
    return MultiLabelModel(
        recipe=header.recipe,
        labels=header.labels,
        rows=header.rows,
        label_rows=np.array(header.label_rows, np.int64),
        vocabulary=vocabulary,
        feature_rows=feature_rows,
        counts=counts,
        weights=archive.table("weight", weights.astype(np.float64), shape),
        intercepts=np.array(header.intercepts),
        always_labels=header.always_labels,
        calibrations=header.calibrations,
        held_out=header.held_out,
        fingerprints=archive.fingerprints(),
    )
