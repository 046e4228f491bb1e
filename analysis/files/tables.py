"""The one reader for tables that users bring: CSV, TSV, columns between spaces, xlsx, Parquet."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from analysis.files.cells import Column, read_cells
from analysis.files.formulas import unguarded
from analysis.files.layout import column_name, find_layout
from analysis.files.numbers import doubtful_number, to_number
from analysis.files.sources import Source, Upload, load
from analysis.files.views import views_of

__all__ = ["Column", "Source", "Table", "Upload", "read_table"]

MAX_NAME_LENGTH = 200
MAX_WHOLE = 2**31 - 1
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True, eq=False)
class Table:
    """Cells as text, converted on request. `rows` are row numbers as a spreadsheet shows them."""

    name: str
    columns: dict[str, Column]
    rows: NDArray[np.int32]
    separator: str = ""

    def __len__(self) -> int:
        return len(self.rows)

    def __contains__(self, column: str) -> bool:
        return column in self.columns

    def fail(self, index: int | np.integer[Any], cause: str) -> NoReturn:
        raise ValueError(f"{self.name}, row {self.rows[index]}: {cause}")

    def refuse(self, column: str, is_bad: Callable[[str], object], cause: str) -> None:
        """Fail at the first cell of `column` that is bad."""
        cells = self.columns[column]
        bad = np.array([bool(is_bad(value.strip())) for value in cells.values], bool)
        if bad.any():
            index = bad[cells.codes].argmax()
            value = cells.values[cells.codes[index]].strip()
            self.fail(index, f"{column} {value[:60]!r} {cause}" if value else f"{column} is empty")

    def texts(self, column: str) -> list[str]:
        """Each row's cell, as it was written."""
        return self.columns[column].tolist()

    def names(self, column: str, required: bool = True) -> Column:
        """Identifiers, trimmed, with accents composed, in order of first appearance."""
        self.refuse(column, _CONTROL.search, "holds a control character")
        self.refuse(
            column,
            lambda name: len(name) > MAX_NAME_LENGTH or (required and not name),
            f"is longer than {MAX_NAME_LENGTH} characters",
        )
        cells = self.columns[column]
        index: dict[str, int] = {}
        cleaned = (unicodedata.normalize("NFC", value.strip()) for value in cells.values)
        codes = np.array([index.setdefault(name, len(index)) for name in cleaned], np.int32)
        return Column(list(index), codes[cells.codes])

    def numbers(self, *columns: str) -> NDArray[np.float64]:
        """(rows, columns). Columns that are read together must share their decimal mark."""
        parsed = self._parsed(columns)
        return np.column_stack([parsed[name][self.columns[name].codes] for name in columns])

    def integers(self, column: str, lowest: int = 0, highest: int = MAX_WHOLE) -> NDArray[np.int32]:
        values = self._parsed([column])[column]
        self.refuse(column, lambda text: to_number(text) % 1, "is not a whole number")
        self.refuse(column, lambda text: to_number(text) < lowest, f"is below {lowest}")
        self.refuse(column, lambda text: to_number(text) > highest, f"is above {highest:,}")
        return values.astype(np.int32)[self.columns[column].codes]

    def _parsed(self, columns: Sequence[str]) -> dict[str, NDArray[np.float64]]:
        texts = {name: [each.strip() for each in self.columns[name].values] for name in columns}
        parsed = {name: np.array([to_number(each) for each in texts[name]]) for name in columns}
        for name in columns:
            if np.isnan(parsed[name]).any():
                self.refuse(name, lambda text: np.isnan(to_number(text)), "is not a plain number")
        together = [text for name in columns for text in texts[name]]
        if doubt := doubtful_number(together, self.separator):
            for name in columns:
                self.refuse(name, doubt[0].__eq__, doubt[1])
        return parsed


def read_table(
    source: Source, required: Sequence[str], optional: Sequence[str] = (), bare: bool = False
) -> Table:
    """The named columns of a file, wherever they are. Raise ValueError with the row and the cause.

    With `bare`, a file of numbers without a header gives its first columns as the required ones.
    """
    file = load(source)
    if file.data.startswith(b"PAR1") and file.data.endswith(b"PAR1"):
        from analysis.files.parquet import parquet_cells

        return _without_gaps(file.name, parquet_cells(file, required, optional), 1, "")
    layout = find_layout(file.name, views_of(file), required, optional, bare)
    columns = {
        name: Column([unguarded(value) for value in cells.values], cells.codes)
        for name, cells in read_cells(layout).items()
    }
    return _without_gaps(layout.view.name, columns, layout.skip + 1, layout.view.separator)


def _without_gaps(name: str, columns: dict[str, Column], first: int, separator: str) -> Table:
    """Drop empty rows, and the header where joining files has repeated it."""
    empty = _everywhere(columns, lambda _, value: not value.strip())
    headers = _everywhere(columns, lambda column, value: column_name(value) == column)
    kept = ~(empty | headers)
    if not kept.all():
        columns = {column: cells.take(kept) for column, cells in columns.items()}
    return Table(
        name, columns, np.arange(first, first + len(kept), dtype=np.int32)[kept], separator
    )


def _everywhere(columns: dict[str, Column], test: Callable[[str, str], bool]) -> NDArray[np.bool_]:
    rows = np.ones(len(next(iter(columns.values())).codes), bool)
    for name, cells in sorted(columns.items(), key=lambda item: len(item[1].values)):
        if rows.any():
            rows &= np.array([test(name, value) for value in cells.values], bool)[cells.codes]
    return rows
