"""Small files that stand for far too many dots."""

import io
import zipfile

import numpy as np
import openpyxl
import pyarrow as pa
from pyarrow import parquet

DOTS = 12_000_000


def as_parquet(**columns):
    parquet.write_table(
        pa.table(columns), stored := io.BytesIO(), compression="zstd", store_schema=False
    )
    return stored.getvalue()


def zipped(**members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


def workbook(rows):
    openpyxl.Workbook().save(empty := io.BytesIO())
    with zipfile.ZipFile(empty) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    cells = b"<row><c><v>1</v></c><c><v>2</v></c></row>" * rows
    members["xl/worksheets/sheet1.xml"] = (
        b"<worksheet><sheetData>%b</sheetData></worksheet>" % cells
    )
    return zipped(**members)


def write_bombs(folder):
    """Each table's path, with words of its refusal under a study's limits."""
    zeros = np.zeros(DOTS, np.int8)
    nested = pa.ListArray.from_arrays([0, DOTS], zeros)
    long_name = pa.DictionaryArray.from_arrays(zeros[:900_000], ["n" * 100_000])
    files = {
        "many.parquet": (as_parquet(x=zeros, y=zeros), "more than 1,000,000 rows"),
        "nested.parquet": (as_parquet(x=nested, y=[0]), "more than 1,000,000 rows"),
        "named.parquet": (
            as_parquet(stimulus=long_name, x=zeros[:900_000], y=zeros[:900_000]),
            "is longer than 200",
        ),
        "one.parquet": (as_parquet(x=zeros[:999_999], y=zeros[:999_999]), "the limit is 5,000"),
        "many.csv": (b"x,y\n" + b"1,2\n" * DOTS, "more than 1,000,000 rows"),
        "many.xlsx": (workbook(2_000_000), "unpacked, holds 78 MiB, and the limit is 64"),
        "dense.xlsx": (workbook(1_000_000), "unpacks to over 250 times its size"),
    }
    for name, (data, _) in files.items():
        (folder / name).write_bytes(data)
    return {folder / name: cause for name, (_, cause) in files.items()}
