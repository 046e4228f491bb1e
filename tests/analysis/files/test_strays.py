"""The ways in which researchers mark a dot in no group."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.files.datasets import Reading, read_dataset, read_export
from analysis.files.strays import Strays
from analysis.files.tables import Upload
from grouping import canonical
from tests.analysis.files.test_datasets import HEADER, judgment, read

SIX_DOTS = "stimulus,dot,x,y\n" + "".join(f"b,{dot},{dot},0\n" for dot in range(6))
GROUPINGS = [[1, 1, 2, 2, 0, 0], [0, 0, 0, 1, 1, 1], [1, 1, 1, 2, 2, 2], [0, 0, 0, 0, 0, 0]]


def groupings(answers, label=None, missing_rows=False, without=None):
    rows = "".join(judgment(labels, f"p{number:02}") for number, labels in enumerate(answers))
    rows = re.sub(f".*,{without}\n", "", rows) if without else rows
    dataset = read(HEADER + rows, stimuli=SIX_DOTS, strays=Strays(label, missing_rows))
    return dataset.patterns[0].groupings.values.tolist()


def written(answers, stray, first):
    return [[label - 1 + first if label else stray for label in each] for each in answers]


@pytest.mark.parametrize(
    ("stray", "first"),
    [
        *[(each, 0) for each in (-1, "-1.0", "noise", "Outlier")],
        *[(each, 1) for each in (0, -1, -99, "", "NA", "nan", "None", ".", "-", "ungrouped")],
    ],
)
def test_usual_marks_are_read_without_asking(stray, first):
    assert groupings(written(GROUPINGS[:3], stray, first)) == GROUPINGS[:3]


def test_an_answer_of_nothing_but_noise_has_no_group():
    assert groupings(written(GROUPINGS, -1, 0)) == GROUPINGS


@pytest.mark.parametrize(
    ("answers", "doubt", "meanings"),
    [
        (
            [[0, 0, 0, 1, 1, 1]] * 19 + [[1, 1, 1, 2, 2, 2]],
            "row 2: label 0 is in nearly every answer",
            {"0": [0, 0, 0, 1, 1, 1], "-1": [1, 1, 1, 2, 2, 2], "none": [1, 1, 1, 2, 2, 2]},
        ),
        (
            [[1, 1, 0, 0, -1, -1], [1, 1, 1, -1, -1, -1]],
            "row 4: label 0 is used beside -1",
            {"0": [1, 1, 0, 0, 2, 2], "-1": [1, 1, 2, 2, 0, 0]},
        ),
        ([[1, 1, 0, 0, "", ""]], "label 0 is used beside NA", {"NA": [1, 1, 2, 2, 0, 0]}),
        ([[-1, -1, -2, -2, 1, 1]], "-2 may be a group", {"-1": [0, 0, 1, 1, 2, 2]}),
        (
            [[1, 1, "x", "x", 2, 2]],
            "'x', the one label that is no number",
            {"x": [1, 1, 0, 0, 2, 2]},
        ),
        ([[1, 1, 99, 99, 2, 2]], "99 may be a group", {"99": [1, 1, 0, 0, 2, 2]}),
    ],
)
def test_a_doubt_is_asked_about_and_the_label_settles_it(answers, doubt, meanings):
    with pytest.raises(ValueError, match=f"^r.csv.*{doubt}.*--stray-label"):
        groupings(answers)
    for label, meaning in meanings.items():
        assert groupings(answers, label)[0] == meaning


@pytest.mark.parametrize(
    ("labels", "meaning"),
    [
        ([0, 0, "a", "a", "b", "b"], [0, 0, 1, 1, 2, 2]),
        ([0, 1, 1, 2, 2, 2], [0, 1, 1, 2, 2, 2]),
        ([-1, -2, -3, 1, 1, -4], [0, 0, 0, 1, 1, 0]),
    ],
)
def test_nothing_is_asked_where_there_is_one_meaning(labels, meaning):
    assert groupings([labels] * 5) == [meaning] * 5


def test_too_few_answers_to_judge_by_keep_0_as_a_stray_and_say_so():
    notices = []
    dataset = read(HEADER + judgment([0, 0, 1, 1]), notify=notices.append)
    assert dataset.patterns[1].groupings.values.tolist() == [[0, 0, 1, 1]]
    assert "label 0 is read as no group" in notices[0]


def test_blanks_are_missing_values_once_another_label_marks_strays():
    with pytest.raises(ValueError, match="row 4: group 'NA' marks a missing value"):
        groupings([[1, 1, "NA", "NA", 0, 0]], "0")
    assert groupings([[""] * 6], "NA") == [[0] * 6]


def test_a_dot_without_a_row_is_a_stray_only_on_request():
    answers = written(GROUPINGS[:3], "gone", 1)
    with pytest.raises(ValueError, match=r"has no row for dot 4.*--missing-as-stray"):
        groupings(answers, without="gone")
    assert groupings(answers, missing_rows=True, without="gone") == GROUPINGS[:3]


def test_dots_numbered_from_1_are_noticed_although_rows_may_be_missing():
    stimuli = "stimulus,x,y\n" + "".join(f"{name},{x},0\n" for name in "abc" for x in range(4))
    rows = "".join(f"p,{name},{dot},1\n" for name in "abc" for dot in (1, 2))
    with pytest.raises(ValueError, match="has no dot 0 in any answer"):
        read(HEADER + rows, stimuli=stimuli, strays=Strays(missing_rows=True))


def test_a_few_rows_cannot_stand_for_more_than_the_limit():
    stimuli = "stimulus,x,y\n" + "b,0,0\n" * 5_000
    rows = "".join(f"p{number},b,0,1\n" for number in range(6_001))
    with pytest.raises(ValueError, match="more than 30,000,000 rows"):
        read(HEADER + rows, stimuli=stimuli, strays=Strays(missing_rows=True))


@settings(max_examples=150)
@given(
    st.lists(st.lists(st.integers(0, 3), min_size=6, max_size=6), min_size=3, max_size=6),
    st.sampled_from([(0, 1), (-1, 0), (-1, 1), ("NA", 0), ("", 1), ("noise", 0), (999, 1)]),
)
def test_any_convention_is_read_rightly_or_asked_about(drawn, convention):
    meant, (stray, first) = canonical(drawn).tolist(), convention
    answers = written(meant, stray, first)
    assert groupings(answers, str(stray)) == meant
    try:
        assert groupings(answers) == meant
    except ValueError as error:
        assert re.search("--stray-label|no dot of this answer", str(error))


def test_the_reference_people_as_scikit_learn_would_label_them(reference_data):
    folder = reference_data / "people"
    rows = pd.read_csv(folder / "responses.csv")
    answer = ["participant", "stimulus", "presentation"]
    alone = rows.groupby([*answer, "group"]).group.transform("size") == 1
    rows["group"] = rows.group.mask(alone).groupby([rows[n] for n in answer]).rank("dense") - 1
    table = Upload("r.csv", rows.fillna(-1).to_csv(index=False).encode())
    notices = []
    found = read_dataset(folder / "stimuli.csv", table, reading=Reading(notify=notices.append))
    for ours, theirs in zip(found.patterns, read_export(folder).patterns, strict=True):
        np.testing.assert_array_equal(ours.groupings.values, theirs.groupings.values)
    assert notices == []
