"""Compressed files and tars."""

import bz2
import gzip
import lzma
import tarfile
from io import BytesIO

import pytest

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from classifier.formats.files.compression import zstd
from tests.formats.helpers import ROWS, lines, read_file

PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}
TABLE = lines("{label},{text}", [("label", "text"), *ROWS]).encode()
each_packer = pytest.mark.parametrize(("suffix", "pack"), PACKERS.items(), ids=PACKERS)


def tar(files, **options):
    with tarfile.open(fileobj=(out := BytesIO()), mode="w", **options) as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, str):
                info.type, info.linkname, content = tarfile.SYMTYPE, content, b""
            info.size = len(content)
            archive.addfile(info, BytesIO(content))
    return out.getvalue()


@each_packer
def test_a_file_is_read_whole_even_if_it_was_packed_in_parts(suffix, pack):
    assert read_file(f"a.csv.{suffix}", pack(TABLE[:50]) + pack(TABLE[50:])).rows == ROWS


@each_packer
def test_a_tar_is_read_as_a_folder(suffix, pack):
    files = {f"./{label}/{n}.txt": text.encode() for n, (label, text) in enumerate(ROWS)}
    assert read_file(f"a.tar.{suffix}", pack(tar(files | {"./文言/._0.txt": b"\0\5"}))).rows == ROWS


@each_packer
@pytest.mark.parametrize("is_tar", [False, True])
def test_the_unpacking_limit_holds(suffix, pack, is_tar):
    large = b"a line\n" * 2**18
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_file(
            f"a.{suffix}", pack(tar({"a": large}) if is_tar else large), limits=Limits(unpacked_bytes=2**20)
        )


@each_packer
def test_a_cut_file_is_refused(suffix, pack):
    with pytest.raises(InputError, match=r"damaged|incomplete"):
        read_file(f"a.csv.{suffix}", pack(TABLE)[:-12])


def test_a_tar_that_is_cut_between_two_files_is_refused():
    with pytest.raises(InputError, match="damaged"):
        read_file("a.tar", tar({"a.csv": TABLE, "b.csv": TABLE}, format=tarfile.GNU_FORMAT)[:1024])


def test_a_link_is_not_followed_and_a_path_outside_is_refused():
    reading = read_file("a.tar", tar({"a.csv": TABLE, "b.csv": "a.csv"}))
    assert (reading.rows, reading.skipped) == (ROWS, [(0, "a.tar/b.csv is a link, not a file.")])
    with pytest.raises(InputError, match="outside itself"):
        read_file("a.tar", tar({"../a.csv": TABLE}))
