"""The model file: a zip of JSON and numpy arrays, sealed with a checksum. See docs/model-file.md."""

import hashlib
import io
import sys
import zipfile
import zlib
from tokenize import TokenError
from typing import Annotated

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from classifier.common.errors import DamagedModelError, InputError
from classifier.common.limits import DEFAULT_LIMITS, Limits
from classifier.common.messages import ModelMessage
from classifier.engine.frozen import Frozen
from classifier.engine.scoring.calibration import Calibration
from classifier.engine.scoring.counts import Counts
from classifier.engine.scoring.event_models.registry import event_model_of
from classifier.engine.scoring.fluency import Fluency, Thresholds
from classifier.engine.scoring.model import MAX_FINGERPRINTS, CandidateScore, HeldOut, Model, counted_weights
from classifier.engine.scoring.recipe import Recipe
from classifier.engine.scoring.vocabulary import Vocabulary
from classifier.engine.scoring.weights import LearnedWeights, Weights, stored_columns
from classifier.engine.text import ngrams
from classifier.engine.text.features import FeatureKind

FORMAT_VERSION = 3
_SEAL_LENGTH = 64
# A file may unpack to this many bytes, plus this many times its size. Real models grow only a few times.
_ANY_SIZE = 2**26
_MAX_GROWTH = 100
_HEADER = "wenbai.json"
_MAX_COUNT = 2**40
_DAMAGE = (zipfile.BadZipFile, zlib.error, msgspec.MsgspecError, ValueError, KeyError, EOFError, RuntimeError)
_DAMAGE_IN_ARRAY_HEADER = (SyntaxError, TokenError, TypeError)  # numpy reads it as Python


class _PastLimitError(InputError):
    """A sound model is larger than a setting allows, so nobody should be told that it is damaged."""

    def __init__(self, setting: str, needed: int) -> None:
        super().__init__(ModelMessage.TOO_LARGE, setting=setting, needed=needed)


class _Version(msgspec.Struct):
    format: int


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
    data = _sealed_zip(model, compression_level)
    try:
        read_back = loads(data, limits=limits)
    except DamagedModelError as error:
        raise InputError(ModelMessage.NOT_SAVED) from error
    if not _hold_the_same(model, read_back):
        raise InputError(ModelMessage.NOT_SAVED)
    return data


def loads(data: bytes, *, limits: Limits = DEFAULT_LIMITS) -> Model:
    """Return the model in a file of any format up to this one, or raise an InputError that says why not."""
    if not data.startswith(b"PK") or _HEADER.encode() not in data[:64]:
        raise InputError(ModelMessage.NOT_A_MODEL)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_size(archive, len(data), limits)
            version = msgspec.json.decode(_member(archive, _HEADER), type=_Version).format
            # The version comes first, because a later format may be sealed in another way.
            if version <= FORMAT_VERSION:
                _require(data[-_SEAL_LENGTH:] == _seal(data[:-_SEAL_LENGTH]))
                return _read_model(archive, limits)
    except _PastLimitError:
        raise
    except (*_DAMAGE, *_DAMAGE_IN_ARRAY_HEADER) as error:
        raise DamagedModelError from error
    raise InputError(ModelMessage.NEWER_FORMAT, found=version, known=FORMAT_VERSION)


def _seal(body: bytes) -> bytes:
    return hashlib.sha256(body).hexdigest().encode()


def _require(condition: bool | np.bool_) -> None:
    if not condition:
        raise ValueError("inconsistent model file")


def _check_size(archive: zipfile.ZipFile, file_size: int, limits: Limits) -> None:
    unpacked = sum(member.file_size for member in archive.infolist())
    _require(unpacked <= _ANY_SIZE + _MAX_GROWTH * file_size)
    if unpacked > limits.unpacked_bytes:
        raise _PastLimitError("NBSITE_MAX_UNPACKED_BYTES", unpacked)


def _sealed_zip(model: Model, compression_level: int) -> bytes:
    members = {
        _HEADER: _header_bytes(model),
        "terms.json": msgspec.json.encode(model.counts.vocabulary.terms),
        **{f"{name}.npy": _array_bytes(array) for name, array in _arrays(model).items()},
    }
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.comment = bytes(_SEAL_LENGTH)  # The comment ends the file, and leaves room for the seal.
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compression_level)
    body = out.getvalue()[:-_SEAL_LENGTH]
    return body + _seal(body)


def _hold_the_same(model: Model, other: Model) -> bool:
    arrays = _arrays_in_memory(model)
    other_arrays = _arrays_in_memory(other)
    return (
        # The headers are decoded because a setting of 10 reads back as 10.0.
        msgspec.json.decode(_header_bytes(model)) == msgspec.json.decode(_header_bytes(other))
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


def _header_bytes(model: Model) -> bytes:
    header = _Header(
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
    return msgspec.json.encode(header)


def _arrays(model: Model) -> dict[str, NDArray]:
    """Return the arrays to store, by name. Those of the counts take the smallest type that holds them."""
    table = model.counts.table
    arrays = {
        "grams": ngrams.unpack(model.counts.vocabulary.ngram_keys),
        "count_sizes": np.diff(table.indptr),
        "count_classes": table.indices,
        "counts": table.data,
    }
    arrays = {name: array.astype(np.min_scalar_type(array.max(initial=0))) for name, array in arrays.items()}
    if isinstance(model.weights, LearnedWeights):
        arrays["weights"] = model.weights.stored
    if model.fingerprints is not None:
        arrays["fingerprints"] = model.fingerprints
    return arrays


def _array_bytes(array: NDArray) -> bytes:
    """Return the array as a .npy file in row order, whichever order it has in memory."""
    out = io.BytesIO()
    np.save(out, np.ascontiguousarray(array), allow_pickle=False)
    return out.getvalue()


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    """Return a member, unpacked no further than its stated size, which `ZipFile.read` checks too late."""
    _require(archive.getinfo(name).compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED))
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size)


def _read_array(archive: zipfile.ZipFile, name: str, kind: str, dimensions: int) -> NDArray:
    """Return an array of this numpy kind. Its memory is that of its bytes, whatever its header claims."""
    with io.BytesIO(_member(archive, f"{name}.npy")) as member:
        np.lib.format.read_magic(member)
        shape, by_column, dtype = np.lib.format.read_array_header_1_0(member)
        _require(dtype.kind == kind and len(shape) == dimensions)
        # Release 0.2.0 wrote some weights in column order.
        values = np.frombuffer(member.read(), dtype).reshape(shape, order="F" if by_column else "C")
        return np.ascontiguousarray(values)


def _read_integers(archive: zipfile.ZipFile, name: str, dtype: type[np.signedinteger]) -> NDArray:
    values = _read_array(archive, name, kind="u", dimensions=1)
    _require(int(values.max(initial=0)) <= min(_MAX_COUNT, np.iinfo(dtype).max))
    return values.astype(dtype)


def _read_gram_keys(archive: zipfile.ZipFile) -> NDArray[np.int64]:
    points = _read_array(archive, "grams", kind="u", dimensions=2)
    _require(points.itemsize <= 4 and int(points.max(initial=0)) <= sys.maxunicode and points[0].all())
    keys = ngrams.pack(points)
    _require((keys[1:] > keys[:-1]).all())
    return keys


def _read_model(archive: zipfile.ZipFile, limits: Limits) -> Model:
    header = msgspec.json.decode(_member(archive, _HEADER), type=_Header)
    _require(len(set(header.labels)) == len(header.labels) == len(header.documents))
    _require(all(header.documents) or bool(header.recipe.features.seed_words))
    if len(header.labels) > limits.classes:
        raise _PastLimitError("NBSITE_MAX_CLASSES", len(header.labels))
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
        fingerprints=_read_fingerprints(archive),
    )
    model.recipe.check_labels(model.labels)
    return model


def _read_fluency(header: _Header, counts: Counts) -> Fluency | None:
    thresholds = header.scrambled_below
    if thresholds is None:
        return None
    if not isinstance(thresholds, tuple):
        thresholds = tuple((thresholds, thresholds) for _ in header.labels)
    _require(len(thresholds) == len(header.labels))
    return Fluency(counts, thresholds)


def _read_fingerprints(archive: zipfile.ZipFile) -> NDArray[np.int64] | None:
    if "fingerprints.npy" not in archive.namelist():
        return None
    fingerprints = _read_array(archive, "fingerprints", kind="i", dimensions=1)
    _require(fingerprints.dtype == "<i8" and len(fingerprints) <= MAX_FINGERPRINTS)
    _require((fingerprints[1:] > fingerprints[:-1]).all())
    return fingerprints


def _read_counts(archive: zipfile.ZipFile, header: _Header) -> Counts:
    terms = msgspec.json.decode(_member(archive, "terms.json"), type=list[str])
    _require({term[:1] for term in terms} <= set(FeatureKind))
    vocabulary = Vocabulary(_read_gram_keys(archive), terms)
    counts = _read_integers(archive, "counts", np.int64)
    classes = _read_integers(archive, "count_classes", np.int32)
    sizes = _read_integers(archive, "count_sizes", np.int32)
    _require(sizes.sum(dtype=np.int64) == len(counts) < 2**31)
    row_bounds = np.cumsum(np.insert(sizes, 0, 0), dtype=np.int32)
    table = sparse.csr_array((counts, classes, row_bounds), shape=(len(vocabulary), len(header.labels)))
    table.check_format(full_check=True)
    return Counts(header.labels, np.array(header.documents), vocabulary, table)


def _read_weights(archive: zipfile.ZipFile, header: _Header, counts: Counts) -> Weights:
    if not event_model_of(header.recipe).learned:
        return counted_weights(counts, header.recipe)
    stored = _read_array(archive, "weights", kind="f", dimensions=2)
    features, classes = counts.table.shape
    _require(stored.shape == (features, stored_columns(classes)) and len(header.bias) == classes)
    _require(np.isfinite(stored).all())
    return LearnedWeights(stored, np.array(header.bias))
