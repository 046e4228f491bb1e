"""CSV that spreadsheets open safely, and from which our reader gets the same text back."""

import codecs
import os
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analysis.files.formulas import PLAIN_NUMBER, RISKY

if TYPE_CHECKING:
    import pandas as pd

# Semicolons and tabs are quoted too, since some spreadsheets split on them whatever the file uses.
_NEEDS_QUOTES = r'[",;\t\r\n]|^ '


def write_csv(path: str | os.PathLike[str], frame: "pd.DataFrame") -> None:
    """Write `frame` without its index."""
    columns = [_from_series(frame.iloc[:, place]) for place in range(frame.shape[1])]
    write_batches(Path(path), [str(name) for name in frame.columns], [columns])


def write_batches(path: Path, names: Sequence[str], batches: Iterable[Sequence[Any]]) -> None:
    """Write batches of Arrow columns, one at a time. The file appears once it is whole.

    Excel only reads UTF-8 after a byte-order mark, which some scripts trip over. So a file gets
    one only if it has text beyond ASCII.
    """
    draft = path.with_name(f".{path.name}.part")
    try:
        with draft.open("w+b") as file:
            is_ascii = True
            for columns in _with_header(names, batches):
                lines = csv_lines(columns)
                is_ascii &= lines.isascii()
                file.write(lines)
        if not is_ascii:
            _prepend(codecs.BOM_UTF8, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def csv_lines(columns: Sequence[Any]) -> bytes:
    if not columns or not len(columns[0]):
        return b""
    cells = [_cells(column) for column in columns]
    cells[-1] = pc.binary_join_element_wise(cells[-1], "\n", "")
    lines = pc.binary_join_element_wise(*cells, ",")
    _, offsets, text = lines.buffers()
    return bytes(text[: int(np.frombuffer(offsets, np.int32)[len(lines)])])


def _with_header(names: Sequence[str], batches: Iterable[Sequence[Any]]) -> Iterable[Sequence[Any]]:
    yield [pa.array([name]) for name in names]
    yield from batches


def _cells(column: Any) -> Any:
    if pa.types.is_dictionary(column.type):
        return _cells(column.dictionary).take(column.indices).fill_null("")
    cells = column.cast(pa.string()).fill_null("")
    if not (pa.types.is_string(column.type) or pa.types.is_large_string(column.type)):
        return cells
    risky = pc.and_not(
        pc.match_substring_regex(cells, RISKY), pc.match_substring_regex(cells, PLAIN_NUMBER)
    )
    if risky.true_count:
        cells = pc.if_else(risky, pc.binary_join_element_wise("'", cells, ""), cells)
    awkward = pc.match_substring_regex(cells, _NEEDS_QUOTES)
    if awkward.true_count:
        quoted = pc.binary_join_element_wise('"', pc.replace_substring(cells, '"', '""'), '"', "")
        cells = pc.if_else(awkward, quoted, cells)
    return cells


def _from_series(series: "pd.Series[Any]") -> Any:
    if series.dtype == object:
        series = series.map(str, na_action="ignore")
    column = pa.array(series, from_pandas=True)
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column


def _prepend(mark: bytes, path: Path) -> None:
    marked = path.with_suffix(".marked")
    try:
        with path.open("rb") as old, marked.open("wb") as new:
            new.write(mark)
            shutil.copyfileobj(old, new)
        marked.replace(path)
    finally:
        marked.unlink(missing_ok=True)
