"""The ways to see a file as rows of text: one for each separator, or for each sheet."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from typing import Any

import chardet

from analysis.files.sources import (
    MAX_COLUMNS,
    MIB,
    Limit,
    Upload,
    check_unpacked,
    damage_reported,
    open_zip,
)

Row = list[str]

# Small batches die young, which spares the garbage collector. The header is in the first.
BATCH_ROWS = 200
# Beyond the data, a file may have titles, comments and the empty end of a spreadsheet.
SPARE_LINES = 50_000
MAX_LINE_BYTES = 16 * MIB
SEPARATORS = (";", "\t", "|", ",", " ")
# Each further code page makes short Western names likelier to be taken for it.
ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1252", "cp1251", "cp932", "cp949", "gb18030",
)  # fmt: skip


class View:
    name: str
    separator: str
    sheet: str
    encoding: str

    def batches(self, width: int = MAX_COLUMNS) -> Iterator[list[Row]]:
        """Every row, empty ones too, `BATCH_ROWS` at a time. Cells past `width` may be left out."""
        raise NotImplementedError

    @cached_property
    def head(self) -> list[Row]:
        """The first batch of rows, without empty cells at their ends, as far as it can be read."""
        found = []
        for row in next(self.batches(), []):
            cells = [cell.strip() for cell in row[:MAX_COLUMNS]]
            while cells and not cells[-1]:
                cells.pop()
            found.append(cells)
        return found


@dataclass
class TextView(View):
    name: str
    data: bytes
    encoding: str
    separator: str
    sheet: str = ""

    def batches(self, width: int = MAX_COLUMNS) -> Iterator[list[Row]]:
        text = io.TextIOWrapper(io.BytesIO(self.data), self.encoding, newline="")
        lines = map(_between_spaces, text) if self.separator == " " else text
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)
        for before in count(0, BATCH_ROWS):
            batch: list[Row] = []
            try:
                batch.extend(islice(reader, BATCH_ROWS))
            except csv.Error as error:
                yield batch  # the fault may lie in the separator, which the rows so far show
                cause = f"a quotation mark is unclosed or misplaced ({error})"
                raise ValueError(f"{self.name}, row {before + len(batch) + 1}: {cause}") from None
            except UnicodeError:
                raise ValueError(f"{self.name} mixes text encodings: save it as UTF-8") from None
            if not batch:
                return
            yield batch


def _between_spaces(line: str) -> str:
    line = line.replace("\t", " ").strip()
    return line.replace('"', "") if line.startswith("#") else line  # a comment quotes freely


@dataclass
class SheetView(View):
    name: str
    sheet: str
    cells: Any
    separator: str = ""
    encoding: str = ""

    def batches(self, width: int = MAX_COLUMNS) -> Iterator[list[Row]]:
        with damage_reported(self.name, "sheet"):
            self.cells.reset_dimensions()  # some programs state them wrongly
            rows = self.cells.iter_rows(max_col=width, values_only=True)
            while batch := list(islice(rows, BATCH_ROWS)):
                yield [["" if cell is None else str(cell) for cell in row] for row in batch]


def views_of(file: Upload, limit: Limit) -> list[View]:
    if file.data.startswith(b"PK\x03\x04"):
        return _sheets(file, limit)
    _check_lines(file, limit)
    encoding = (
        file.encoding
        or chardet.detect(
            file.data, max_bytes=len(file.data) + 1, include_encodings=ENCODINGS, compat_names=False
        )["encoding"]
    )
    if encoding is None:
        raise ValueError(
            f"{file.name} holds control characters or is not text: save it as CSV or xlsx"
        )
    return [TextView(file.name, file.data, encoding, separator) for separator in SEPARATORS]


def _check_lines(file: Upload, limit: Limit) -> None:
    end = b"\n" if b"\n" in file.data else b"\r"
    limit.check_rows(file.name, file.data.count(end) - SPARE_LINES)
    for start in range(0, len(file.data) - MAX_LINE_BYTES + 1, MAX_LINE_BYTES):
        if file.data.find(end, start, start + MAX_LINE_BYTES) < 0:
            raise ValueError(f"{file.name} has a line of over {MAX_LINE_BYTES // MIB} MiB")


def _sheets(file: Upload, limit: Limit) -> list[View]:
    # XML is far slower to read than text.
    check_unpacked(file.name, open_zip(file).infolist(), limit.bytes // 2)
    import openpyxl

    with damage_reported(file.name, "xlsx workbook"):
        book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
    shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    return [
        SheetView(f"{file.name}, sheet {each.title}" if shown[1:] else file.name, each.title, each)
        for each in shown
    ]
