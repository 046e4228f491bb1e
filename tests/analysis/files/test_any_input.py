"""Whatever the bytes, the reader gives a result or a ValueError that names the file."""

import io
import zipfile

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.files.datasets import read_dataset, read_export
from analysis.files.points import read_points, read_stimuli
from analysis.files.tables import Upload
from tests.analysis.files.test_datasets import HEADER, STIMULI, judgment
from tests.analysis.files.test_points import DOTS, workbook

RESPONSES = HEADER + judgment([1, 1, 2, 2])
PIECES = [*',,,;\t "\n\n\r#.-0123', "x", "y", "dot", "stimulus", "é", "1e400", "NA", "\0", "'="]
soup = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


def zipped():
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in {"stimuli.csv": STIMULI, "responses.csv": RESPONSES}.items():
            archive.writestr(zipfile.ZipInfo(name), text)
    return packed.getvalue()


@st.composite
def damaged(draw, data):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        added = draw(st.binary(max_size=3) | st.sampled_from(PIECES).map(str.encode))
        data = data[:start] + added + data[start + draw(st.sampled_from([0, 1, len(added)])) :]
    return data


def outcome(read, *sources):
    try:
        return read(*sources)
    except ValueError as error:
        assert type(error).__module__.startswith(("builtins", "analysis"))
        assert str(error).startswith(("file", "stimuli.csv", "responses.csv")), error
        return str(error)


@settings(max_examples=400)
@given(
    st.binary(max_size=60)
    | st.builds(str.encode, soup, st.sampled_from(["utf-8", "utf-16", "cp1252"]))
    | damaged(STIMULI.encode())
    | damaged(STIMULI.encode("utf-16"))
    | damaged(workbook(dots=DOTS).data)
    | damaged(pd.DataFrame(DOTS, columns=["x", "y"]).to_parquet())
)
def test_dots_from_any_bytes(data):
    points = outcome(read_points, Upload("file", data))
    assert isinstance(points, str) or (points.shape[1] == 2 and np.isfinite(points).all())
    assert outcome(read_stimuli, Upload("file", data))


@settings(max_examples=300)
@given(damaged(RESPONSES.encode()), damaged(zipped()))
def test_data_sets_from_any_bytes(responses, archive):
    assert outcome(read_dataset, Upload("file", STIMULI.encode()), Upload("file", responses))
    assert outcome(read_export, Upload("file", archive))
