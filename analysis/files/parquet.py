"""A Parquet file's columns as text, so that they pass the same checks as any other table's."""

from collections.abc import Sequence

import pyarrow as pa
from pyarrow import parquet

from analysis.files.cells import Column, check_row_count, from_arrow
from analysis.files.layout import column_name
from analysis.files.sources import Upload, check_size, damage_reported


def parquet_cells(
    file: Upload, required: Sequence[str], optional: Sequence[str]
) -> dict[str, Column]:
    with damage_reported(file.name, "Parquet file"):
        stored = parquet.ParquetFile(pa.BufferReader(file.data))
        fields = {column_name(name): name for name in stored.schema_arrow.names}
        groups = [stored.metadata.row_group(index) for index in range(stored.num_row_groups)]
    check_row_count(file.name, sum(group.num_rows for group in groups))
    check_size(f"{file.name}, unpacked,", sum(group.total_byte_size for group in groups))
    if missing := [name for name in required if name not in fields]:
        raise ValueError(f"{file.name}: no column is named {missing[0]!r}")
    names = [name for name in (*required, *optional) if name in fields]
    with damage_reported(file.name, "Parquet file"):
        batches = (
            [each.cast(pa.string()).fill_null("").dictionary_encode() for each in batch.columns]
            for batch in stored.iter_batches(columns=[fields[name] for name in names])
        )
        return from_arrow(batches, names)
