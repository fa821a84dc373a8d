from datetime import date
from io import BytesIO

import pyarrow
import pytest
from pyarrow import parquet

from classifier.common.errors import InputError
from classifier.common.limits import Limits
from tests.formats.helpers import ROWS, read_file, zipped


def written(rows, **options):
    parquet.write_table(pyarrow.Table.from_pylist(rows), out := BytesIO(), **options)
    return out.getvalue()


TYPED = [{"label": label, "doc": {"text": text}, "day": date(2024, 5, 1), "n": 7} for label, text in ROWS]


@pytest.mark.parametrize("compression", ["none", "snappy", "zstd"])
def test_every_row_group_is_read_with_its_other_columns(compression):
    reading = read_file("part-0", written(TYPED, compression=compression, row_group_size=3))
    assert reading.rows == ROWS
    assert reading.records[3].columns == {"day": "2024-05-01", "n": "7"}


def test_it_can_be_in_a_zip():
    assert read_file("a.zip", zipped({"data/train.parquet": written(TYPED)})).rows == ROWS


def test_a_cut_file_is_called_damaged():
    with pytest.raises(InputError, match="damaged"):
        read_file("a.parquet", written(TYPED)[:-20])


def test_a_value_that_is_stored_once_counts_in_every_row():
    small = written([{"text": "之" * 10_000}] * 500)
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_file("a.parquet", small, limits=Limits(unpacked_bytes=2**20))
