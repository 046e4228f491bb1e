"""The one reader for tables that users bring: CSV, TSV, columns between spaces, xlsx, Parquet."""

import re
import unicodedata
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from analysis.files.cells import Column, read_cells
from analysis.files.formulas import unguarded
from analysis.files.layout import column_name, find_layout
from analysis.files.numbers import doubtful_number, to_number
from analysis.files.row_sources import views_of
from analysis.files.sources import ANY_TABLE, Limit, Notify, Source, Upload, load, log_notice

__all__ = ["Column", "Source", "Table", "TableFile", "Upload", "read_table"]

MAX_NAME_LENGTH = 200
MAX_WHOLE = 2**31 - 1
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


@dataclass(frozen=True, eq=False)
class Table:
    """Cells as text, converted on request. `rows` are row numbers as a spreadsheet shows them."""

    name: str
    columns: dict[str, Column]
    rows: NDArray[np.int32]
    file: "TableFile"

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
        cells = self.columns[column]
        self._mention_code_page(column)
        self.refuse(column, _CONTROL.search, "holds a control character")
        # An export may have added a size, a number and a version to a name.
        longest = MAX_NAME_LENGTH * (2 if self.file.is_exported else 1)
        self.refuse(
            column,
            lambda name: len(name) > longest or (required and not name),
            f"is longer than {longest} characters",
        )
        index: dict[str, int] = {}
        cleaned = (each if self.file.is_exported else _tidied(each) for each in cells.values)
        codes = np.array([index.setdefault(name, len(index)) for name in cleaned], np.int32)
        return Column(list(index), codes[cells.codes])

    def mention_lookalikes(self, column: str, names: Iterable[str]) -> None:
        """Names that differ only in case, spaces or a full stop may be slips."""
        seen: dict[str, str] = {}
        for name in () if self.file.is_exported else names:
            plain = re.sub(r"\s|\.$", "", unicodedata.normalize("NFKC", name).casefold())
            if seen.setdefault(plain, name) != name:
                self.file.notify(
                    f"{self.name}: the {column}s {seen[plain]!r} and {name!r} are kept apart."
                    " If they are one, spell them alike."
                )
                return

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

    def _mention_code_page(self, column: str) -> None:
        name = next((each for each in self.columns[column].values if not each.isascii()), "")
        if name and self.file.encoding.startswith(("cp", "gb")):
            self.file.notify(
                f"{self.name} is read as {self.file.encoding}, which gives the {column} {name!r}."
                " If that is misspelt, save the file as CSV UTF-8 or xlsx."
            )

    def _parsed(self, columns: Sequence[str]) -> dict[str, NDArray[np.float64]]:
        texts = {name: [each.strip() for each in self.columns[name].values] for name in columns}
        parsed = {name: np.array([to_number(each) for each in texts[name]]) for name in columns}
        for name in columns:
            if np.isnan(parsed[name]).any():
                self.refuse(name, lambda text: np.isnan(to_number(text)), "is not a plain number")
        together = [text for name in columns for text in texts[name]]
        if doubt := doubtful_number(together, self.file.separator):
            for name in columns:
                self.refuse(name, doubt[0].__eq__, doubt[1])
        return parsed


class TableFile:
    """A file's table, found by its header, but not read yet.

    It has the columns of one of `shapes`. With `bare`, a file of numbers without a header gives
    its first columns as those.
    """

    def __init__(
        self,
        source: Source,
        *shapes: Sequence[str],
        bare: bool = False,
        limit: Limit = ANY_TABLE,
        notify: Notify = log_notice,
    ) -> None:
        file = load(source, limit.bytes)
        self.is_exported, self.notify, self._limit = file.is_exported, notify, limit
        self._cells: Callable[[Sequence[str]], dict[str, Column]]
        if file.data.startswith(b"PAR1") and file.data.endswith(b"PAR1"):
            from analysis.files.parquet import ParquetTable

            stored = ParquetTable(file, limit)
            if not any(set(shape) <= set(stored.names) for shape in shapes):
                missing = next(name for name in shapes[0] if name not in stored.names)
                raise ValueError(f"{file.name}: no column is named {missing!r}")
            self.name, self.names, self._cells = file.name, stored.names, stored.cells
            self.separator, self.encoding, self._skip = "", "", 0
        else:
            layout = find_layout(file.name, views_of(file, limit), shapes, bare)
            self.name, self.names, self._skip = layout.view.name, layout.names, layout.skip
            self.separator, self.encoding = layout.view.separator, layout.view.encoding
            self._cells = lambda wanted: _unguarded(read_cells(layout, wanted, limit))

    def read(self, columns: Iterable[str]) -> Table:
        """Those of `columns` that the file has, without empty rows and repeated headers."""
        wanted = [name for name in dict.fromkeys(columns) if name in self.names]
        for name in wanted:
            if self.names.count(name) > 1:
                raise ValueError(
                    f"{self.name}, row {self._skip or 1}: two columns are named {name!r}"
                )
        cells = self._cells(wanted)
        kept = ~_everywhere(cells, lambda _, value: not value.strip())
        kept &= ~_everywhere(cells, lambda column, value: column_name(value) == column)
        if not kept.all():
            cells = {name: column.take(kept) for name, column in cells.items()}
        rows = np.arange(self._skip + 1, self._skip + 1 + len(kept), dtype=np.int32)[kept]
        self._limit.check_rows(self.name, len(rows))
        return Table(self.name, cells, rows, self)

    def mention_unused(self, used: Container[str | None]) -> None:
        unused = [repr(name) for name in self.names if name and name not in used]
        if unused:
            listed = ", ".join(unused[:10]) + (", …" if unused[10:] else "")
            subject = f"columns {listed} are" if unused[1:] else f"column {listed} is"
            self.notify(f"{self.name}: the {subject} not used.")


def read_table(source: Source, required: Sequence[str], optional: Sequence[str] = ()) -> Table:
    """The named columns of a file, wherever they are. Raise ValueError with the row and cause."""
    return TableFile(source, required).read([*required, *optional])


def _tidied(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip())


def _unguarded(columns: dict[str, Column]) -> dict[str, Column]:
    return {
        name: Column([unguarded(value) for value in cells.values], cells.codes)
        for name, cells in columns.items()
    }


def _everywhere(columns: dict[str, Column], test: Callable[[str, str], bool]) -> NDArray[np.bool_]:
    rows = np.ones(len(next(iter(columns.values())).codes), bool)
    for name, cells in sorted(columns.items(), key=lambda item: len(item[1].values)):
        if rows.any():
            rows &= np.array([test(name, value) for value in cells.values], bool)[cells.codes]
    return rows
