"""Reads a table's body into columns, each a list of distinct texts and an index for every row."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.files.layout import COMMENT_MARKS, Layout, starts_as_comment
from analysis.files.numbers import is_number
from analysis.files.row_sources import SPARE_LINES, Row
from analysis.files.sources import Limit

# A name may start as a comment does. These columns tell such a row from one.
NUMERIC_COLUMNS = ("x", "y", "dot", "count")


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds `values[codes[i]]`. Checks and conversions run once for each distinct value."""

    values: list[str]
    codes: NDArray[np.int32]

    def tolist(self) -> list[str]:
        return [self.values[code] for code in self.codes.tolist()]

    def take(self, rows: NDArray[Any] | slice) -> "Column":
        """These rows, with only the values that they use, in order of first appearance."""
        codes = self.codes[rows]
        first = np.full(len(self.values), len(codes), np.int32)
        np.minimum.at(first, codes, np.arange(len(codes), dtype=np.int32))
        order = np.argsort(first)
        values = [self.values[code] for code in order[: (first < len(codes)).sum()].tolist()]
        return Column(values, np.argsort(order).astype(np.int32)[codes])


class ColumnBuilder:
    def __init__(self) -> None:
        self._index: dict[str, int] = defaultdict(count().__next__)
        self._codes = array("i")

    def add(self, texts: Iterable[str]) -> None:
        self._codes.fromlist(list(map(self._index.__getitem__, texts)))

    def add_column(self, column: Column) -> None:
        codes = np.array([self._index[text] for text in column.values], np.int32)
        self._codes.frombytes(codes[column.codes].tobytes())

    def finish(self) -> Column:
        return Column(list(self._index), np.frombuffer(self._codes, np.int32))


def read_cells(layout: Layout, wanted: Sequence[str], limit: Limit) -> dict[str, Column]:
    """The wanted columns of every row after the header. A comment is an empty row."""
    builders = {layout.names.index(name): ColumnBuilder() for name in wanted}
    width, number = len(layout.names), layout.skip + 1
    batches = layout.view.batches(width)
    for batch in chain([next(batches)[layout.skip :]], batches):
        if set(map(len, batch)) != {width} or _may_have_comments(batch):
            batch = [_fitted(row, number + place, layout) for place, row in enumerate(batch)]
        for place, builder in builders.items():
            builder.add(map(itemgetter(place), batch))
        number += len(batch)
        limit.check_rows(layout.view.name, number - SPARE_LINES)
    return {layout.names[place]: builder.finish() for place, builder in builders.items()}


def _may_have_comments(batch: list[Row]) -> bool:
    starts = "".join(map(itemgetter(0), batch))
    return any(mark in starts for mark in COMMENT_MARKS)


def _fitted(row: Row, number: int, layout: Layout) -> Row:
    width = len(layout.names)
    if starts_as_comment(row) and not _holds_data(row, layout.names):
        row = []
    if any(cell.strip() for cell in row[width:]):
        above = "the header" if layout.has_header else "the first row"
        raise ValueError(
            f"{layout.view.name}, row {number}: it has {len(row)} cells, and {above} has"
            f" {width}: name every column, and quote cells that hold the separator"
        )
    return row + [""] * (width - len(row))


def _holds_data(row: Row, names: list[str]) -> bool:
    """Whether a row that starts as a comment does is data, such as that of a participant #12."""
    numeric = [place for place, name in enumerate(names) if name in NUMERIC_COLUMNS]
    if 0 in numeric or not max(numeric, default=1) < len(row) <= len(names):
        return False
    return not numeric or any(is_number(row[place].strip()) for place in numeric)
