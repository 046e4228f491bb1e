"""A Parquet file's columns as text, so that they pass the same checks as any other table's."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from analysis.files.cells import Column, ColumnBuilder
from analysis.files.layout import column_name
from analysis.files.sources import Limit, Upload, check_size, damage_reported


class ParquetTable:
    """Its size is checked from its footer, before any value is unpacked."""

    def __init__(self, file: Upload, limit: Limit) -> None:
        self._name = file.name
        with damage_reported(file.name, "Parquet file"):
            footer = parquet.read_metadata(pa.BufferReader(file.data))
            groups = [footer.row_group(index) for index in range(footer.num_row_groups)]
            chunks = [[each.column(at) for each in groups] for at in range(footer.num_columns)]
            # Text that is stored once and used in many rows must not be copied for each.
            shared = [
                at for at, own in enumerate(chunks) if all(c.has_dictionary_page for c in own)
            ]
            self._stored = parquet.ParquetFile(pa.BufferReader(file.data), read_dictionary=shared)
            self._fields = self._stored.schema_arrow.names
        for own in chunks:
            limit.check_rows(file.name, sum(chunk.num_values for chunk in own))
        unpacked = sum(chunk.total_uncompressed_size for own in chunks for chunk in own)
        check_size(f"{file.name}, unpacked,", unpacked, limit.bytes)
        self.names = [
            "" if each.startswith("__index") else column_name(each) for each in self._fields
        ]

    def cells(self, wanted: Sequence[str]) -> dict[str, Column]:
        builders = {name: ColumnBuilder() for name in wanted}
        fields = [self._fields[self.names.index(name)] for name in wanted]
        with damage_reported(self._name, "Parquet file"):
            for batch in self._stored.iter_batches(columns=fields):
                for array, builder in zip(batch.columns, builders.values(), strict=True):
                    builder.add_column(_as_text(array.dictionary_encode()))
        return {name: builder.finish().take(slice(None)) for name, builder in builders.items()}


def _as_text(array: Any) -> Column:
    texts = [*array.dictionary.cast(pa.string()).to_pylist(), ""]
    filled = array.indices.cast(pa.int32()).fill_null(len(texts) - 1)
    indices: Any = np.from_dlpack(filled)  # to_numpy would import pandas
    return Column(texts, indices)
