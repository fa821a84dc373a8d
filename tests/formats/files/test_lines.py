import re
import tracemalloc
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.common.limits import Limits
from classifier.common.messages import Message
from classifier.formats import read_lines
from tests.formats.helpers import ROWS

TEXTS = [text for _, text in ROWS]


class Pipe:
    """Gives one chunk for each read, as a pipe does."""

    def __init__(self, chunks):
        self.chunks = iter(chunks)

    def read(self, size):
        return next(self.chunks, b"")

    def readline(self, size):
        line = b""
        while b"\n" not in line and (chunk := self.read(size)):
            line += chunk
        return line


def all_lines(stream, **options):
    return [line for batch in read_lines(stream, **options) for line in batch]


@settings(derandomize=True, deadline=None)
@given(st.text("a文𠮷\r\n\u2028\f \t"), st.integers(1, 9))
def test_lines_end_at_lf_crlf_and_cr_however_the_bytes_arrive(text, size):
    data = text.encode()
    expected = re.split("\r\n|\r|\n", text)
    chunks = [data[start : start + size] for start in range(0, len(data), size)]
    assert all_lines(Pipe(chunks)) == (expected if expected[-1] else expected[:-1])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_the_encoding_is_found(encoding):
    assert all_lines(BytesIO("\r\n".join(["", *TEXTS]).encode(encoding))) == ["", *TEXTS]


@pytest.mark.parametrize("line", ["hello\n", "学而时习之\n", "学而时习之\r"])
def test_a_line_is_yielded_without_waiting_for_the_next(line):
    pipe = Pipe([line.encode(), b"later\n"])
    assert next(read_lines(pipe)) == [line[:-1]]
    assert list(pipe.chunks) == [b"later\n"]


@pytest.mark.parametrize("bad", [b"\xff\xfe\xfd", b"caf\xe9", TEXTS[1].encode("gbk")])
def test_one_bad_line_does_not_garble_the_others(bad):
    first, second, third = all_lines(BytesIO(b"ok\n" + bad + "\n学而\n".encode()))
    assert (first, type(second), third) == ("ok", Message, "学而")


def test_an_endless_line_is_reported_without_being_held():
    pipe = Pipe([b"12345\n", *[b"x" * 2**16] * 500, b"\nend"])
    tracemalloc.start()
    first, second, third = all_lines(pipe, limits=Limits(text_characters=5))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (first, str(second), third) == (
        "12345",
        "The line is longer than the limit of 5 characters.",
        "end",
    )
    assert peak < 2**20
