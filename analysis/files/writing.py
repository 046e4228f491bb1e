"""CSV that spreadsheets open safely, and from which our reader gets the same text back."""

import codecs
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analysis.files.formulas import CELL_ADDRESS, INERT, RISKY

if TYPE_CHECKING:
    import pandas as pd

# Semicolons and tabs are quoted too, since some spreadsheets split on them whatever the file uses.
_NEEDS_QUOTES = r'[",;\t\r\n]|^ '
BATCH_ROWS = 50_000
_PLAIN_ASCII = bytes([*b"\t\r\n", *range(32, 127)])


def write_csv(path: str | os.PathLike[str], frame: "pd.DataFrame") -> None:
    """Write `frame` without its index."""
    with replacing(Path(path)) as file:
        write_frames(file, [frame])


def write_frames(file: IO[bytes], frames: Iterable["pd.DataFrame"]) -> None:
    """One table, from one or more parts that have the same columns."""
    first = next(parts := iter(frames))
    batches = (
        [_from_series(column) for _, column in part.iloc[start : start + BATCH_ROWS].items()]
        for part in chain([first], parts)
        for start in range(0, len(part), BATCH_ROWS)
    )
    write_batches(file, [str(name) for name in first.columns], batches)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that appears under its name only once it is whole."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_batches(
    file: IO[bytes], names: Sequence[str], batches: Iterable[Sequence[Any]], for_excel: bool = True
) -> None:
    """Write batches of Arrow columns, one at a time.

    Excel only reads UTF-8 after a byte-order mark, which some scripts trip over. So a file gets
    one only if it is `for_excel` and has text beyond plain ASCII.
    """
    is_plain = True
    with SpooledTemporaryFile(1 << 20) as body:
        for columns in chain([[pa.array([name]) for name in names]], batches):
            lines = _lines(columns)
            is_plain = is_plain and not lines.translate(None, _PLAIN_ASCII)
            body.write(lines)
        body.seek(0)
        file.write(codecs.BOM_UTF8 if for_excel and not is_plain else b"")
        shutil.copyfileobj(body, file)


def _lines(columns: Sequence[Any]) -> bytes:
    if not columns or not len(columns[0]):
        return b""
    cells = [_cells(column) for column in columns]
    cells[-1] = pc.binary_join_element_wise(cells[-1], "\n", "")
    lines = pc.binary_join_element_wise(*cells, ",")
    _, offsets, text = lines.buffers()
    return bytes(text[: int(np.frombuffer(offsets, np.int32)[len(lines)])])


def _cells(column: Any) -> Any:
    if pa.types.is_dictionary(column.type):
        return _cells(column.dictionary).take(column.indices).fill_null("")
    if pa.types.is_float64(column.type):  # spelling one is slow, and scores recur
        encoded = column.dictionary_encode()
        return encoded.dictionary.cast(pa.string()).take(encoded.indices).fill_null("")
    cells = column.cast(pa.string()).fill_null("")
    if pa.types.is_boolean(column.type):
        return pc.ascii_upper(cells)  # the spelling that R, pandas and Excel all know
    if pa.types.is_timestamp(column.type):
        return pc.replace_substring(cells, " ", "T")
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        encoded = cells.dictionary_encode()
        return _as_text(encoded.dictionary).take(encoded.indices)
    return cells


def _as_text(cells: Any) -> Any:
    matches = partial(pc.match_substring_regex, cells)
    if pc.any(risky := matches(RISKY)).as_py():  # INERT takes milliseconds to compile
        risky = pc.and_not(risky, pc.and_not(matches(INERT), matches(CELL_ADDRESS)))
        cells = pc.if_else(risky, pc.binary_join_element_wise("'", cells, ""), cells)
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(cells, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(cells, _NEEDS_QUOTES), quoted, cells)


def _spelt(value: object) -> str:
    return str(value).upper() if isinstance(value, bool | np.bool_) else str(value)


def _from_series(series: "pd.Series[Any]") -> Any:
    if series.dtype == object:
        series = series.map(_spelt, na_action="ignore")
    column = pa.array(series, from_pandas=True)
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
