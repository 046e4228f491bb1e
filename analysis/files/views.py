"""The ways to see a file as rows of text: one for each separator, or for each sheet."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import chardet

from analysis.files.sources import MAX_COLUMNS, MIB, Upload, check_size, damage_reported, open_zip

Row = list[str]

HEAD_ROWS = 200
MAX_WORKBOOK_BYTES = 512 * MIB
MAX_LINE_CHARACTERS = 16 * MIB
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

    def rows(self, width: int = MAX_COLUMNS) -> Iterator[Row]:
        """Every row, empty ones too. Cells past `width` may be left out."""
        raise NotImplementedError

    @cached_property
    def head(self) -> list[Row]:
        """The first rows, without empty cells at their ends, as far as they can be read."""
        found = []
        try:
            for row in islice(self.rows(), HEAD_ROWS):
                cells = [cell.strip() for cell in row[:MAX_COLUMNS]]
                while cells and not cells[-1]:
                    cells.pop()
                found.append(cells)
        except _BrokenRow:
            pass  # perhaps only under this separator; if not, reading the body reports it
        return found


class _BrokenRow(ValueError):
    pass


@dataclass
class TextView(View):
    name: str
    data: bytes
    encoding: str
    separator: str
    sheet: str = ""

    def rows(self, width: int = MAX_COLUMNS) -> Iterator[Row]:
        lines = self._lines()
        if self.separator == " ":
            lines = (line.replace("\t", " ").strip() for line in lines)
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)
        count = 0
        try:
            for row in reader:
                count += 1
                yield row
        except csv.Error as error:
            cause = f"a quotation mark is unclosed or misplaced ({error})"
            raise _BrokenRow(f"{self.name}, row {count + 1}: {cause}") from None
        except UnicodeError:
            raise ValueError(f"{self.name} mixes text encodings: save it as UTF-8") from None

    def _lines(self) -> Iterator[str]:
        text = io.TextIOWrapper(io.BytesIO(self.data), self.encoding, newline="")
        while line := text.readline(MAX_LINE_CHARACTERS):
            if len(line) == MAX_LINE_CHARACTERS:
                raise ValueError(f"{self.name} has a line of over {len(line):,} characters")
            yield line


@dataclass
class SheetView(View):
    name: str
    sheet: str
    cells: Any
    separator: str = ""

    def rows(self, width: int = MAX_COLUMNS) -> Iterator[Row]:
        with damage_reported(self.name, "sheet"):
            self.cells.reset_dimensions()  # some programs state them wrongly
            for row in self.cells.iter_rows(max_col=width, values_only=True):
                yield ["" if cell is None else str(cell) for cell in row]


def views_of(file: Upload) -> list[View]:
    if file.data.startswith(b"PK\x03\x04"):
        return _sheets(file)
    encoding = chardet.detect(
        file.data, max_bytes=len(file.data) + 1, include_encodings=ENCODINGS, compat_names=False
    )["encoding"]
    if encoding is None:
        raise ValueError(
            f"{file.name} holds control characters or is not text: save it as CSV or xlsx"
        )
    return [TextView(file.name, file.data, encoding, separator) for separator in SEPARATORS]


def _sheets(file: Upload) -> list[View]:
    import openpyxl

    unpacked = sum(member.file_size for member in open_zip(file).infolist())
    check_size(f"{file.name}, unpacked,", unpacked, MAX_WORKBOOK_BYTES)
    with damage_reported(file.name, "xlsx workbook"):
        book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
    shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    return [
        SheetView(f"{file.name}, sheet {each.title}" if shown[1:] else file.name, each.title, each)
        for each in shown
    ]
