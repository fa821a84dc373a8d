"""Parquet, a few rows at a time."""

from collections.abc import Iterator
from typing import Any

from classifier.common.errors import InputError
from classifier.formats import problems
from classifier.formats.base import InputFile, Table
from classifier.formats.events import Layout
from classifier.formats.files.budget import UnpackBudget
from classifier.formats.types.objects.object_rows import ObjectFormat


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
    from classifier.formats.types.objects.arrow_values import python_rows
    from classifier.formats.types.objects.parquet_batches import (
        BYTES_PER_VALUE,
        READ_ERRORS,
        batches,
        decoded_size,
        open_parquet,
    )

    budget = UnpackBudget(file.name, file.limits)
    size = 0
    with file.source.open() as stream:
        try:
            parquet = open_parquet(stream)
            groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
            chunks = [group.column(place) for group in groups for place in range(group.num_columns)]
            stated_size = sum(
                max(chunk.total_uncompressed_size, BYTES_PER_VALUE * chunk.num_values) for chunk in chunks
            )
            budget.record(file.name, stated_size)
            for batch in batches(parquet, stream):
                size += sum(map(decoded_size, batch.columns))
                budget.record(file.name, size)
                yield from python_rows(batch)
        except InputError:
            raise
        except READ_ERRORS as error:
            raise problems.damaged(file.name) from error
