"""Writes some of a Parquet file's rows as Parquet, with no trace of the others.

A category column brings the names of all its categories, and Arrow would write those that no row has.
"""

import base64
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.parquet import ParquetWriter

from classifier.common.messages import ExportMessage, Message
from classifier.formats.types.objects.arrow_values import has_type, leaves

WriteTable = Callable[[pa.Table], object]
_POLARS_ENUM = b"_PL_ENUM_VALUES"  # opens the key under which Polars lists a field's categories
_UNVIEWED = {pa.string_view().id: pa.large_string(), pa.binary_view().id: pa.large_binary()}


def parquet_writer(out: BinaryIO, schema: pa.Schema) -> ParquetWriter:
    """Return a writer whose own schema has no views of strings, which Arrow cannot write inside a struct.

    Parquet stores them as it does any string, and the file still tells readers the schema that is given here.
    """
    writable = pa.schema(_with_fields(field, _without_view) for field in schema)
    writer = ParquetWriter(out, writable, compression="zstd", store_schema=False)
    writer.add_key_value_metadata(
        (schema.metadata or {}) | {b"ARROW:schema": base64.b64encode(schema.serialize())}
    )
    return writer


@contextmanager
def tables_writer(out: BinaryIO, name: str, on_notice: Callable[[Message], object]) -> Iterator[WriteTable]:
    """Yield a function that writes a table. The first gives the schema, even if it has no rows."""
    with ExitStack() as stack:
        write_batch = None

        def write(table: pa.Table) -> None:
            nonlocal write_batch
            if write_batch is None:
                fields = [_with_fields(field, _without_enum) for field in table.schema]
                for field, given in zip(fields, table.schema, strict=True):
                    if not field.equals(given, check_metadata=True):
                        on_notice(Message(ExportMessage.ENUM_AS_CATEGORY, file=name, column=field.name))
                schema = pa.schema(fields, table.schema.metadata)
                write_batch = stack.enter_context(_batch_writer(out, schema))
            for batch in filter(len, table.to_batches()):
                write_batch(batch)

        yield write


@contextmanager
def _batch_writer(out: BinaryIO, schema: pa.Schema) -> Iterator[Callable[[pa.RecordBatch], object]]:
    ordered_in_use: defaultdict[int, set[Any]] = defaultdict(set)  # by the place of their column

    def write(batch: pa.RecordBatch) -> None:
        columns = [
            _with_dictionaries(column, partial(_trimmed, also_kept=ordered_in_use[place]))
            for place, column in enumerate(batch.columns)
        ]
        writer.write_batch(pa.RecordBatch.from_arrays(columns, schema=writer.schema))

    with parquet_writer(out, schema) as writer:
        if not any(has_type(field.type, _is_ordered) for field in schema):
            yield write
            return
        # Readers order categories as they first meet them, so the first row group must list all that are
        # used. The rows wait on disk until that is known.
        with tempfile.TemporaryFile() as waiting:
            with pa.ipc.new_stream(waiting, schema) as stream:

                def hold(batch: pa.RecordBatch) -> None:
                    for place, column in enumerate(batch.columns):
                        for values in leaves(column):
                            if _is_ordered(values.type):
                                ordered_in_use[place].update(_in_use(values).to_pylist())
                    stream.write_batch(batch)

                yield hold
            waiting.seek(0)
            for batch in pa.ipc.open_stream(waiting):
                write(batch)


def _is_ordered(data_type: pa.DataType) -> bool:
    return pa.types.is_dictionary(data_type) and data_type.ordered


def _in_use(array: pa.DictionaryArray) -> pa.Array:
    return array.dictionary.take(array.indices.unique().drop_null())


def _trimmed(array: pa.DictionaryArray, also_kept: set[Any]) -> pa.DictionaryArray:
    """Return the same values with only the categories that are used, in their old order."""
    wanted = pa.concat_arrays([_in_use(array), pa.array(list(also_kept), array.type.value_type)])
    is_kept = pc.is_in(array.dictionary, wanted)
    old_places = pc.indices_nonzero(is_kept).cast(array.type.index_type)
    indices = pc.index_in(array.indices, old_places).cast(array.type.index_type)
    return pa.DictionaryArray.from_arrays(
        indices, array.dictionary.filter(is_kept), ordered=array.type.ordered
    )


def _with_dictionaries(array: pa.Array, change: Callable[[pa.DictionaryArray], pa.Array]) -> pa.Array:
    """Return the array with each dictionary in it changed, at any depth."""
    if not has_type(array.type, pa.types.is_dictionary):
        return array
    if isinstance(array, pa.DictionaryArray):
        return change(array)
    if isinstance(array, pa.ExtensionArray):
        return pa.ExtensionArray.from_storage(array.type, _with_dictionaries(array.storage, change))
    if isinstance(array, pa.StructArray):
        children = [_with_dictionaries(array.field(place), change) for place in range(array.type.num_fields)]
        return pa.StructArray.from_arrays(children, fields=list(array.type), mask=array.is_null())
    own_buffers = array.buffers()[: array.type.num_buffers]
    items = _with_dictionaries(array.values, change)
    return pa.Array.from_buffers(array.type, len(array), own_buffers, offset=array.offset, children=[items])


def _with_fields(field: pa.Field, change: Callable[[pa.Field], pa.Field]) -> pa.Field:
    """Return the field with itself changed, and each field inside it."""
    data_type = field.type
    inner = [_with_fields(data_type.field(place), change) for place in range(data_type.num_fields)]
    if pa.types.is_struct(data_type):
        data_type = pa.struct(inner)
    elif pa.types.is_map(data_type):
        data_type = pa.map_(*inner[0].type, keys_sorted=data_type.keys_sorted)
    elif pa.types.is_large_list(data_type):
        data_type = pa.large_list(*inner)
    elif pa.types.is_list(data_type):
        data_type = pa.list_(*inner)
    elif pa.types.is_fixed_size_list(data_type):
        data_type = pa.list_(*inner, data_type.list_size)
    return change(field.with_type(data_type))


def _without_enum(field: pa.Field) -> pa.Field:
    metadata = field.metadata or {}
    kept = {key: value for key, value in metadata.items() if not key.startswith(_POLARS_ENUM)}
    return field.with_metadata(kept) if kept else field.remove_metadata()


def _without_view(field: pa.Field) -> pa.Field:
    return field.with_type(_UNVIEWED.get(field.type.id, field.type))
