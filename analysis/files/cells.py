"""Reads a table's body into columns, each a list of distinct texts and an index for every row."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import count, islice
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.files.layout import Layout
from analysis.files.sources import MAX_ROWS, MIB
from analysis.files.views import Row, TextView

# Below this size, importing Arrow costs more than it saves.
ARROW_FROM_BYTES = MIB // 2
# Small batches die young, which spares the garbage collector.
BATCH_ROWS = 500


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds `values[codes[i]]`. Checks and conversions run once for each distinct value."""

    values: list[str]
    codes: NDArray[np.int32]

    def tolist(self) -> list[str]:
        return [self.values[code] for code in self.codes.tolist()]

    def take(self, rows: NDArray[Any]) -> "Column":
        codes = self.codes[rows]
        used = np.zeros(len(self.values), bool)
        used[codes] = True
        values = [value for value, kept in zip(self.values, used, strict=True) if kept]
        return Column(values, (np.cumsum(used, dtype=np.int32) - 1)[codes])


def read_cells(layout: Layout) -> dict[str, Column]:
    """The wanted columns of every row after the header, empty rows included."""
    view = layout.view
    if isinstance(view, TextView) and layout.has_header and len(view.data) >= ARROW_FROM_BYTES:
        return _read_regular(view, layout) or _read_any(layout)
    return _read_any(layout)


def from_arrow(batches: Any, names: list[str]) -> dict[str, Column]:
    """Columns from Arrow batches of dictionary-encoded text."""
    seen: list[dict[str, int]] = [defaultdict(count().__next__) for _ in names]
    parts: list[list[NDArray[np.int32]]] = [[np.zeros(0, np.int32)] for _ in names]
    for batch in batches:
        for array, index, part in zip(batch, seen, parts, strict=True):
            codes = np.array([index[value] for value in array.dictionary.to_pylist()], np.int32)
            indices: Any = np.from_dlpack(array.indices)  # to_numpy would import pandas
            part.append(codes[indices])
    return _joined(names, seen, parts)


def _read_any(layout: Layout) -> dict[str, Column]:
    seen: list[dict[str, int]] = [defaultdict(count().__next__) for _ in layout.positions]
    parts: list[list[NDArray[np.int32]]] = [[np.zeros(0, np.int32)] for _ in layout.positions]
    rows = islice(layout.view.rows(layout.width), layout.skip, None)
    number = layout.skip + 1
    while batch := list(islice(rows, BATCH_ROWS)):
        if not layout.has_header or set(map(len, batch)) != {layout.width}:
            batch = [_fitted(row, number + place, layout) for place, row in enumerate(batch)]
        for position, index, part in zip(layout.positions.values(), seen, parts, strict=True):
            codes = map(index.__getitem__, map(itemgetter(position), batch))
            part.append(np.fromiter(codes, np.int32, len(batch)))
        number += len(batch)
        check_row_count(layout.view.name, number - layout.skip - 1)
    return _joined(list(layout.positions), seen, parts)


def check_row_count(name: str, rows: int) -> None:
    if rows > MAX_ROWS:
        raise ValueError(f"{name} has more than {MAX_ROWS:,} rows, which is the limit")


def _fitted(row: Row, number: int, layout: Layout) -> Row:
    if row and row[0].startswith("#") and not layout.has_header and not row[0][1:2].isupper():
        row = []  # a comment, unlike #N/A
    if any(cell.strip() for cell in row[layout.width :]):
        above = "the header" if layout.has_header else "the first row"
        raise ValueError(
            f"{layout.view.name}, row {number}: it has {len(row)} cells, and {above} has"
            f" {layout.width}: name every column, and quote cells that hold the separator"
        )
    return row + [""] * (layout.width - len(row))


def _read_regular(view: TextView, layout: Layout) -> dict[str, Column] | None:
    """The quick way, for rows of one length. None leaves the file to `_read_any`."""
    import pyarrow as pa
    from pyarrow import csv

    if view.separator == " " or view.data.count(b'"') % 2 or view.data.count(b"\n") > MAX_ROWS:
        return None
    wanted = [str(position) for position in layout.positions.values()]
    try:
        reader = csv.open_csv(
            pa.BufferReader(view.data),
            csv.ReadOptions(
                use_threads=False,
                block_size=4 * MIB,
                column_names=[str(position) for position in range(layout.width)],
                skip_rows_after_names=layout.skip,
                encoding="utf8" if view.data.isascii() else view.encoding,
            ),
            csv.ParseOptions(
                delimiter=view.separator, newlines_in_values=True, ignore_empty_lines=False
            ),
            csv.ConvertOptions(
                include_columns=wanted,
                column_types=dict.fromkeys(wanted, pa.dictionary(pa.int32(), pa.string())),
            ),
        )
        columns = from_arrow((batch.columns for batch in reader), list(layout.positions))
    except (pa.ArrowInvalid, UnicodeError):
        return None
    # Arrow takes a quotation mark after a space as text.
    starts_late = re.compile(' +"').match
    return None if any(any(map(starts_late, each.values)) for each in columns.values()) else columns


def _joined(
    names: list[str], seen: list[dict[str, int]], parts: list[list[NDArray[np.int32]]]
) -> dict[str, Column]:
    return {
        name: Column(list(index), np.concatenate(parts.pop(0)))
        for name, index in zip(names, seen, strict=True)
    }
