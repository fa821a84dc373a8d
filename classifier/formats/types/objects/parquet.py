"""Parquet, a few rows at a time."""

from collections.abc import Iterator
from typing import Any

from classifier.common.errors import InputError
from classifier.formats import problems
from classifier.formats.base import InputFile, Table
from classifier.formats.events import Layout
from classifier.formats.files.budget import UnpackBudget
from classifier.formats.types.objects.object_rows import ObjectFormat

_BATCH_ROWS = 1_000
_BYTES_PER_VALUE = 8


class Parquet(ObjectFormat):
    suffixes = (".parquet",)
    is_binary = True

    def matches(self, file: InputFile) -> bool:
        # A text that opens with a word such as PAR1A has the same first four bytes.
        return file.signature == b"PAR1" and not file.source.first_bytes(5)[4:].isalnum()

    def layout(self, file: InputFile) -> Layout:
        return Layout(file.name, "parquet")

    def items(self, file: InputFile) -> Iterator[tuple[int, Any]]:
        return enumerate(_rows(file), 1)

    def result_suffix(self, name: str, table: Table, *, adds_columns: bool) -> str:
        return ".jsonl"


def _rows(file: InputFile) -> Iterator[dict[str, Any]]:
    from pyarrow import ArrowException
    from pyarrow.parquet import ParquetFile

    budget = UnpackBudget(file.name, file.limits)
    size = 0
    with file.source.open() as stream:
        try:
            parquet = ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
            groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
            chunks = [group.column(place) for group in groups for place in range(group.num_columns)]
            stated_size = sum(
                max(chunk.total_uncompressed_size, _BYTES_PER_VALUE * chunk.num_values) for chunk in chunks
            )
            budget.record(file.name, stated_size)
            # A value that is stored once may stand in every row, but it is no larger than its chunk.
            largest = max((chunk.total_uncompressed_size for chunk in chunks), default=0)
            batch_rows = min(_BATCH_ROWS, file.limits.unpacked_bytes // max(largest, 1))
            for batch in parquet.iter_batches(batch_rows, use_threads=False):
                size += batch.nbytes
                budget.record(file.name, size)
                yield from batch.to_pylist()
        except InputError:
            raise
        except (ArrowException, OSError, ValueError, OverflowError) as error:
            raise problems.damaged(file.name) from error
