"""The tables as one Excel workbook. Text is written as text, so it never becomes a formula."""

import shutil
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

import xlsxwriter

from webapp.exporting.spool import Spool

EXCEL_ROWS = 1_048_576
EXCEL_CELL_CHARACTERS = 32_767


def write_workbook(file: IO[bytes], tables: Sequence[Spool], notes: Sequence[str]) -> None:
    """A table that Excel cannot hold is left out whole, and the first sheet says so."""
    fitting = [table for table in tables if table.rows < EXCEL_ROWS]
    left_out = [
        f"{table.schema.name} has {table.rows:,} rows, too many for Excel: see its CSV file."
        for table in tables
        if table not in fitting
    ]
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "book.xlsx")
        options = {"constant_memory": True, "tmpdir": scratch, "remove_timezone": True}
        with xlsxwriter.Workbook(path, options) as book:
            book.set_properties({"created": datetime(2000, 1, 1, tzinfo=UTC)})
            _add_codebook(book, tables, [*notes, *left_out])
            for table in fitting:
                _add_table(book, table)
        with path.open("rb") as finished:
            shutil.copyfileobj(finished, file)


def _add_codebook(book: Any, tables: Sequence[Spool], notes: Sequence[str]) -> None:
    sheet, bold = book.add_worksheet("codebook"), book.add_format({"bold": True})
    sheet.set_column(0, 1, 20)
    lines: list[tuple[tuple[str, ...], Any]] = [((note,), None) for note in notes]
    for schema in (table.schema for table in tables):
        lines += [((), None), ((schema.name, "", schema.description), bold)]
        lines += [((each.name, each.type, each.description), None) for each in schema.fields]
    for row, (cells, style) in enumerate(lines):
        for column, text in enumerate(cells):
            _write_text(sheet, row, column, text, style)


def _add_table(book: Any, table: Spool) -> None:
    sheet = book.add_worksheet(table.schema.name)
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, len(table.schema.fields) - 1, 19)
    sheet.write_row(0, 0, table.schema.names, book.add_format({"bold": True}))
    moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
    by_type = {
        "string": lambda row, column, text: _write_text(sheet, row, column, text),
        "boolean": sheet.write_boolean,
        "datetime": lambda row, column, value: sheet.write_datetime(row, column, value, moment),
    }
    writers = [by_type.get(field.type, sheet.write_number) for field in table.schema.fields]
    rows = (
        row for batch in table.batches() for row in zip(*batch.to_pydict().values(), strict=True)
    )
    for number, row in enumerate(rows, start=1):
        for column, value in enumerate(row):
            if value is not None:
                writers[column](number, column, value)


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
    if len(text) > EXCEL_CELL_CHARACTERS:
        text = "Too long for Excel: see the CSV file."
    elif text.startswith("<r>") and text.endswith("</r>"):
        text += " "  # XlsxWriter would take it for its own rich-text XML, and not escape it
    sheet.write_string(row, column, text, style)
