"""No column of a table of dots changes its meaning unnoticed."""

import pandas as pd
import pytest

from analysis.files.points import read_points, read_stimuli
from analysis.files.tables import Upload
from tests.analysis.files.test_datasets import HEADER, judgment, read
from tests.analysis.files.test_points import upload

TWO_RUNS = "a,0,0\na,1,1\nb,2,2\nb,3,3\n"
APART = {"a": [[0, 0], [1, 1]], "b": [[2, 2], [3, 3]]}


def patterns(file):
    notices = []
    found = read_stimuli(file, notify=notices.append)
    return {name: dots.tolist() for name, dots in found.items()}, notices


@pytest.mark.parametrize("name", ["dataset", "pattern", "Pattern No", "stimulus_id", "stim"])
def test_other_words_for_stimulus_name_the_patterns(name):
    file = upload(f"{name},x,y\n{TWO_RUNS}")
    assert patterns(file) == (APART, [])
    stored = pd.DataFrame(
        {name: pd.Categorical(list("aabb"), ["z", "b", "a"]), "x": range(4), "y": range(4)}
    )
    assert patterns(Upload("dots.parquet", stored.to_parquet())) == (APART, [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"trial,x,y\n{TWO_RUNS}", "row 4: the column 'trial' changes here.*rename it 'stimulus'"),
        (f"Muster,x,y\n{TWO_RUNS}", "row 4: the column 'muster' changes"),
        ("x,y,image\n0,0,a\n1,1,b\n2,2,a\n", "row 3: the column 'image' changes"),
        (
            "dataset,stimulus,x,y\none,a,0,0\ntwo,a,1,1\n",
            "'dataset' changes.*join it with 'stimulus'",
        ),
        (
            "dataset,pattern,x,y\none,a,0,0\ntwo,a,1,1\n",
            "'dataset' changes.*join it with 'pattern'",
        ),
    ],
)
@pytest.mark.parametrize("reader", [read_stimuli, read_points])
def test_a_column_that_may_tell_patterns_apart_is_asked_about(reader, text, cause):
    with pytest.raises(ValueError, match=cause):
        reader(upload(text))


def test_other_columns_keep_the_dots_and_are_mentioned():
    text = (
        "set,stimulus,x,y,z,Colour\ns,a,0,0,1,#f00\ns,a,1,1,2,blue\nt,b,2,2,3,red\nt,b,3,3,4,red\n"
    )
    assert patterns(upload(text)) == (
        APART,
        ["dots.csv: the column 'z' is not used."],
    )
    assert "only its first two columns" in patterns(upload("5 1 7\n9 4 7\n"))[1][0]


def test_by_default_they_are_mentioned_in_the_log(caplog):
    read_points(upload("x,y,size\n1,2,3\n"))
    assert "'size' is not used" in caplog.text


def test_answers_cannot_refer_to_dots_that_another_column_numbers_otherwise():
    stimuli = "stimulus,point,x,y\nb,0,0,0\nb,2,5,5\nb,1,1,0\nb,3,6,5\n"
    with pytest.raises(ValueError, match=r"row 4: the column 'point' is out of order.*'dot'"):
        read(HEADER + judgment([1, 1, 2, 2]), stimuli=stimuli)
    assert len(read_stimuli(upload(stimuli))["b"]) == 4
