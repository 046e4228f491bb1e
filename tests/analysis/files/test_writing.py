import codecs
import csv
import re
import shutil

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.files.tables import read_table
from analysis.files.writing import write_csv

texts = st.lists(st.text("=+-@'\"\t\r\n ,;1aé田", max_size=6), min_size=1, max_size=5)


@settings(max_examples=200)
@given(texts)
def test_text_never_becomes_a_formula_and_comes_back_unchanged(tmp_path, answers):
    path = tmp_path / "table.csv"
    write_csv(path, pd.DataFrame({"row": range(len(answers)), "answer": answers}))
    assert read_table(path, ("row", "answer")).texts("answer") == answers
    with path.open(encoding="utf-8-sig", newline="") as file:
        for _, cell in csv.reader(file):
            is_signed = cell.lstrip().startswith(("=", "+", "-", "@"))
            assert not is_signed or re.fullmatch(r"[-+@]([^\W\d][\w -]*|\d+\w*)?", cell)


@pytest.mark.parametrize(
    ("text", "is_guarded"),
    [
        *[(each, False) for each in ("+cue", "-cue", "-no-cue", "+größe 2", "@home", "-45°", "+")],
        *[(each, True) for each in ("=a", "+1+1", "-2-3", "-A1", "@SUM(1)", "+cmd|' /C x'!A0")],
        *[(each, True) for each in ("+a\n=1", "\t=1", " =1", "'+cue", "-a&b", "+a:b")],
    ],
)
def test_only_what_a_spreadsheet_would_run_is_guarded(tmp_path, text, is_guarded):
    write_csv(tmp_path / "table.csv", pd.DataFrame({"name": [text]}))
    assert pd.read_csv(tmp_path / "table.csv").name[0] == "'" * is_guarded + text


def test_booleans_are_spelt_as_r_spells_them(tmp_path):
    write_csv(tmp_path / "table.csv", pd.DataFrame({"a": [True, False], "b": [None, True]}))
    assert (tmp_path / "table.csv").read_text() == "a,b\nTRUE,\nFALSE,TRUE\n"


def test_numbers_stay_plain_and_exact(tmp_path):
    frame = pd.DataFrame({"x": [-0.1, 1 / 3], "y": [-2, 10**12], "=z": [None, 1e-300]})
    write_csv(tmp_path / "table.csv", frame)
    assert (tmp_path / "table.csv").read_text() == f"x,y,'=z\n-0.1,-2,\n{1 / 3},{10**12},1e-300\n"


def test_only_text_beyond_ascii_gets_the_mark_that_excel_needs(tmp_path):
    write_csv(tmp_path / "table.csv", pd.DataFrame({"name": ["田中"]}))
    assert (tmp_path / "table.csv").read_bytes() == codecs.BOM_UTF8 + "name\n田中\n".encode()


def test_control_characters_come_back_too(tmp_path):
    write_csv(tmp_path / "table.csv", pd.DataFrame({"answer": ["\x1b" * 50]}))
    assert read_table(tmp_path / "table.csv", ["answer"]).texts("answer") == ["\x1b" * 50]


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def fill_disk(source, target):
        target.write(b"n")
        raise OSError("disk full")

    monkeypatch.setattr(shutil, "copyfileobj", fill_disk)
    (tmp_path / "table.csv").write_text("old")
    with pytest.raises(OSError, match="disk full"):
        write_csv(tmp_path / "table.csv", pd.DataFrame({"n": [1]}))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
