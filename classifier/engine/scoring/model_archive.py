"""What every kind of model file shares: a zip of JSON and numpy arrays, sealed with a checksum."""

import hashlib
import io
import sys
import zipfile
import zlib
from collections.abc import Callable
from tokenize import TokenError
from typing import TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from classifier.common.errors import DamagedModelError, InputError
from classifier.common.limits import Limits
from classifier.common.messages import ModelMessage
from classifier.engine.arrays import Integers
from classifier.engine.scoring.model import MAX_FINGERPRINTS
from classifier.engine.scoring.vocabulary import Vocabulary
from classifier.engine.text import ngrams
from classifier.engine.text.features import FeatureKind

Loaded = TypeVar("Loaded")
Header = TypeVar("Header")

FORMAT_VERSION = 3
SINGLE_LABEL = "single-label"
_SEAL_LENGTH = 64
# A file may unpack to this many bytes, plus this many times its size. Real models grow only a few times.
_ANY_SIZE = 2**26
_MAX_GROWTH = 100
_HEADER = "wenbai.json"
_MAX_COUNT = 2**40
_DAMAGE = (zipfile.BadZipFile, zlib.error, msgspec.MsgspecError, ValueError, KeyError, EOFError, RuntimeError)
_DAMAGE_IN_ARRAY_HEADER = (SyntaxError, TokenError, TypeError)  # numpy reads it as Python


class RefusedModelError(InputError):
    """A sound model cannot be used here, so nobody should be told that it is damaged."""


class _Version(msgspec.Struct):
    format: int


class _Kind(msgspec.Struct):
    kind: str = SINGLE_LABEL


def require(condition: bool | np.bool_) -> None:
    """Call the file damaged unless the condition holds."""
    if not condition:
        raise ValueError("inconsistent model file")


class ModelArchive:
    """Reads the members of a model file, and trusts none of the sizes that they claim."""

    def __init__(self, archive: zipfile.ZipFile, limits: Limits) -> None:
        self._zip = archive
        self._limits = limits

    @property
    def kind(self) -> str:
        return self.header(_Kind).kind

    def header(self, shape: type[Header]) -> Header:
        return msgspec.json.decode(self._member(_HEADER), type=shape)

    def check_labels(self, labels: tuple[str, ...]) -> None:
        require(len(set(labels)) == len(labels))
        if len(labels) > self._limits.classes:
            raise RefusedModelError(ModelMessage.TOO_LARGE, setting="NBSITE_MAX_CLASSES", needed=len(labels))

    def array(self, name: str, kind: str, dimensions: int) -> NDArray:
        """Return an array of this numpy kind. It takes the memory of its bytes, whatever its header says."""
        with io.BytesIO(self._member(f"{name}.npy")) as member:
            np.lib.format.read_magic(member)
            shape, by_column, dtype = np.lib.format.read_array_header_1_0(member)
            require(dtype.kind == kind and len(shape) == dimensions)
            # Release 0.2.0 wrote some weights in column order.
            values = np.frombuffer(member.read(), dtype).reshape(shape, order="F" if by_column else "C")
            return np.ascontiguousarray(values)

    def integers(self, name: str, dtype: type[np.signedinteger]) -> NDArray:
        values = self.array(name, kind="u", dimensions=1)
        require(int(values.max(initial=0)) <= min(_MAX_COUNT, np.iinfo(dtype).max))
        return values.astype(dtype)

    def table(self, name: str, values: NDArray, shape: tuple[int, int]) -> sparse.csr_array:
        """Return the sparse table that `table_layout` stored under this name, with these values."""
        columns = self.integers(f"{name}_classes", np.int32)
        sizes = self.integers(f"{name}_sizes", np.int32)
        require(sizes.sum(dtype=np.int64) == len(values) < 2**31)
        row_bounds = np.cumsum(np.insert(sizes, 0, 0), dtype=np.int32)
        table = sparse.csr_array((values, columns, row_bounds), shape=shape)
        table.check_format(full_check=True)
        return table

    def vocabulary(self) -> Vocabulary:
        terms = msgspec.json.decode(self._member("terms.json"), type=list[str])
        require({term[:1] for term in terms} <= set(FeatureKind))
        points = self.array("grams", kind="u", dimensions=2)
        require(points.itemsize <= 4 and int(points.max(initial=0)) <= sys.maxunicode and points[0].all())
        keys = ngrams.pack(points)
        require((keys[1:] > keys[:-1]).all())
        return Vocabulary(keys, terms)

    def fingerprints(self) -> Integers | None:
        if "fingerprints.npy" not in self._zip.namelist():
            return None
        fingerprints = self.array("fingerprints", kind="i", dimensions=1)
        require(fingerprints.dtype == "<i8" and len(fingerprints) <= MAX_FINGERPRINTS)
        require((fingerprints[1:] > fingerprints[:-1]).all())
        return fingerprints

    def _member(self, name: str) -> bytes:
        """Return a member, unpacked no further than its stated size, which `ZipFile.read` checks too late."""
        info = self._zip.getinfo(name)
        require(info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED))
        with self._zip.open(name) as member:
            return member.read(info.file_size)


def unsealed(data: bytes, limits: Limits, read: Callable[[ModelArchive], Loaded]) -> Loaded:
    """Return what `read` makes of a file of any format up to this one, or raise an InputError."""
    if not data.startswith(b"PK") or _HEADER.encode() not in data[:64]:
        raise InputError(ModelMessage.NOT_A_MODEL)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as opened:
            _check_size(opened, len(data), limits)
            archive = ModelArchive(opened, limits)
            version = archive.header(_Version).format
            # The version comes first, because a later format may be sealed in another way.
            if version <= FORMAT_VERSION:
                require(data[-_SEAL_LENGTH:] == _seal(data[:-_SEAL_LENGTH]))
                return read(archive)
    except RefusedModelError:
        raise
    except (*_DAMAGE, *_DAMAGE_IN_ARRAY_HEADER) as error:
        raise DamagedModelError from error
    raise InputError(ModelMessage.NEWER_FORMAT, found=version, known=FORMAT_VERSION)


def read_back(data: bytes, limits: Limits, read: Callable[[ModelArchive], Loaded]) -> Loaded:
    """Return the model in a file that was written a moment ago, so that any damage is Wenbai's own fault."""
    try:
        return unsealed(data, limits, read)
    except DamagedModelError as error:
        raise InputError(ModelMessage.NOT_SAVED) from error


def sealed(
    header: msgspec.Struct, vocabulary: Vocabulary, arrays: dict[str, NDArray], compression_level: int
) -> bytes:
    """Return the bytes of a model file. The same contents always give the same bytes."""
    arrays = {"grams": smallest(ngrams.unpack(vocabulary.ngram_keys)), **arrays}
    members = {
        _HEADER: msgspec.json.encode(header),
        "terms.json": msgspec.json.encode(vocabulary.terms),
        **{f"{name}.npy": _array_bytes(array) for name, array in arrays.items()},
    }
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.comment = bytes(_SEAL_LENGTH)  # The comment ends the file, and leaves room for the seal.
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compression_level)
    body = out.getvalue()[:-_SEAL_LENGTH]
    return body + _seal(body)


def table_layout(name: str, table: sparse.csr_array) -> dict[str, NDArray]:
    """Return the arrays that say how many cells each row of a sparse table has, and in which columns."""
    return {f"{name}_sizes": smallest(np.diff(table.indptr)), f"{name}_classes": smallest(table.indices)}


def smallest(integers: NDArray) -> NDArray:
    """Return the integers, of which none is negative, in the smallest type that holds them."""
    return integers.astype(np.min_scalar_type(integers.max(initial=0)))


def _seal(body: bytes) -> bytes:
    return hashlib.sha256(body).hexdigest().encode()


def _check_size(archive: zipfile.ZipFile, file_size: int, limits: Limits) -> None:
    unpacked = sum(member.file_size for member in archive.infolist())
    require(unpacked <= _ANY_SIZE + _MAX_GROWTH * file_size)
    if unpacked > limits.unpacked_bytes:
        raise RefusedModelError(ModelMessage.TOO_LARGE, setting="NBSITE_MAX_UNPACKED_BYTES", needed=unpacked)


def _array_bytes(array: NDArray) -> bytes:
    """Return the array as a .npy file in row order, whichever order it has in memory."""
    out = io.BytesIO()
    np.save(out, np.ascontiguousarray(array), allow_pickle=False)
    return out.getvalue()
