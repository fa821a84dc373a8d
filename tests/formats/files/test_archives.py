import gzip

import pytest

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from tests.formats.helpers import ROWS, lines, read_file, read_files, zipped

TABLE = lines("{label}\t{text}").encode()


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
@pytest.mark.parametrize("labels", [("文言", "白话"), ("好评", "差评"), ("正面", "负面"), ("体育", "财经")])
def test_folder_names_in_an_unstated_encoding_become_labels(labels, encoding):
    # zipfile would mark non-ASCII names as UTF-8, so they go in afterwards.
    names = [label.encode(encoding) for label in labels]
    stand_ins = [letter * len(names[0]) for letter in "QZ"]
    content = zipped({f"{stand_ins[0]}/1.txt": "一", f"{stand_ins[1]}\\1.txt": "二"})
    for stand_in, name in zip(stand_ins, names, strict=True):
        content = content.replace(stand_in.encode(), name)
    assert read_file("a.zip", content).rows == [(labels[0], "一"), (labels[1], "二")]


def test_litter_in_a_zip_is_ignored():
    files = {"x/a.tsv": TABLE, "__MACOSX/x/._a.tsv": b"\0\5", "x/Thumbs.db": b"\xd0", "x/.DS_Store": b"\0"}
    reading = read_file("all.zip", zipped(files))
    assert (reading.rows, reading.skipped, reading.records[0].file) == (ROWS, [], "all.zip/x/a.tsv")


def test_a_zip_for_each_class_gives_its_name_as_the_label():
    files = {"甲.zip": zipped({"1.txt": "一", "2.txt": "二"}), "乙.zip": zipped({"1.txt": "三"})}
    assert read_files(files).rows == [("甲", "一"), ("甲", "二"), ("乙", "三")]


def test_gzip_is_unpacked_alone_and_inside_a_zip():
    assert read_file("a.tsv.gz", gzip.compress(TABLE)).rows == ROWS
    assert read_file("a.zip", zipped({"a.tsv.gz": gzip.compress(TABLE)})).rows == ROWS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.zip", zipped({"a.txt": "a" * 3000, "b.txt": "b" * 3000}), "unpacks to more than"),
        ("a.zip", zipped(dict.fromkeys("abcd", "x")), "limit of 3 files"),
        ("a.gz", gzip.compress(b"a\n" * 3000), "unpacks to more than"),
        ("a.gz", gzip.compress(b"a\n" * 3000) + gzip.compress(b"a"), "unpacks to more than"),
        (
            "a.zip",
            zipped(dict.fromkeys(["a.gz", "b.gz"], gzip.compress(b"a" * 3000))),
            "unpacks to more than",
        ),
        ("a.gz", gzip.compress(TABLE)[:-20], "incomplete"),
        ("a.zip", zipped({"a.tsv": TABLE})[:-20], "damaged or incomplete"),
        ("a.zip", zipped({"b.zip": zipped({"a.tsv": TABLE})}), "archive inside an archive"),
        ("a.zip", zipped({}), "holds no texts"),
        ("a.rar", b"Rar!\x1a\x07\x00", "not a kind of file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_that_cannot_be_read_says_why(name, content, message):
    with pytest.raises(InputError, match=message):
        read_file(name, content, limits=Limits(unpacked_bytes=5000, unpacked_files=3))


def test_a_zip_with_a_password_says_so():
    content = bytearray(zipped({"a.tsv": TABLE}))
    content[content.index(b"PK\1\2") + 8] |= 1
    with pytest.raises(InputError, match="has a password"):
        read_file("a.zip", bytes(content))
