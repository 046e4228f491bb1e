"""A table that waits in a temporary file, so that no table is ever held in memory."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from tempfile import TemporaryFile
from typing import Any

import pyarrow as pa

from webapp.exporting.codebook import Schema, Type

BATCH_CELLS = 100_000
ARROW_TYPES: dict[Type, Any] = {
    "string": pa.string(),
    "integer": pa.int64(),
    "number": pa.float64(),
    "boolean": pa.bool_(),
    "datetime": pa.timestamp("ms", "UTC"),
}


def milliseconds(moment: float | None) -> int | None:
    """A stored time as a `datetime` column takes it."""
    return None if moment is None else round(moment * 1000)


class Spool:
    """`parts` are runs of rows, each given column by column."""

    def __init__(self, schema: Schema, parts: Iterable[Sequence[Any]]) -> None:
        self.schema, self.rows = schema, 0
        self.arrow = pa.schema([(each.name, ARROW_TYPES[each.type]) for each in schema.fields])
        self._file = TemporaryFile()  # noqa: SIM115
        options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
        with pa.ipc.new_stream(self._file, self.arrow, options=options) as writer:
            for batch in self._gathered(parts):
                self.rows += len(batch)
                writer.write_batch(batch)

    @staticmethod
    def of_rows(schema: Schema, rows: Iterable[Sequence[Any]]) -> "Spool":
        remaining = iter(rows)
        runs = iter(lambda: list(islice(remaining, 500)), [])
        return Spool(schema, (list(zip(*run, strict=True)) for run in runs))

    def batches(self) -> Iterator[Any]:
        self._file.seek(0)
        yield from pa.ipc.open_stream(self._file, options=pa.ipc.IpcReadOptions(use_threads=False))

    def close(self) -> None:
        self._file.close()

    def _gathered(self, parts: Iterable[Sequence[Any]]) -> Iterator[Any]:
        waiting, cells = [], 0
        for columns in parts:
            arrays = [
                column if isinstance(column, pa.Array) else pa.array(column, kind, from_pandas=True)
                for column, kind in zip(columns, self.arrow.types, strict=True)
            ]
            waiting.append(pa.RecordBatch.from_arrays(arrays, schema=self.arrow))
            cells += len(arrays) * len(arrays[0])
            if cells >= BATCH_CELLS:
                yield pa.concat_batches(waiting)
                waiting, cells = [], 0
        if waiting:
            yield pa.concat_batches(waiting)
