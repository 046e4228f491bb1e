"""The nested task's scores, against plain sets of dots."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import grouping
from analysis.dataset import Answers
from analysis.files.datasets import read_dataset
from analysis.files.sources import Upload
from analysis.nested_groups import dots_of, hierarchy_of
from analysis.scores import Scorer
from analysis.tasks import NESTED, Rules
from grouping.labels import to_groups

DOTS = 9


@st.composite
def hierarchies(draw):
    kept = []
    for dots in draw(
        st.lists(
            st.frozensets(st.integers(0, DOTS - 1), min_size=2, max_size=6), min_size=1, max_size=8
        )
    ):
        if len(kept) < 5 and all(
            dots < other or other < dots or not dots & other for other in kept
        ):
            kept.append(dots)
    return set(kept)


def encoded(groups):
    return np.array(NESTED.values([sorted(each) for each in groups], DOTS, Rules()), np.int32)


def groups_of(prediction):
    return {frozenset(dots) for labels in prediction.candidates for dots in to_groups(labels)}


@given(hierarchies())
def test_an_answer_comes_back_from_its_values(groups):
    assert set(map(frozenset, NESTED.answer(encoded(groups)))) == groups


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ([[0, 1], [1, 2]], "overlap"),
        ([[0]], "at least one group"),
        ([[0, 9]], "9"),
        ([list(range(n)) for n in range(2, 8)], "5 deep"),
    ],
)
def test_what_is_no_hierarchy_is_refused(answer, cause):
    with pytest.raises(ValueError, match=cause):
        NESTED.values(answer, DOTS, Rules())


@given(st.integers(0, 999), hierarchies())
def test_scores_count_the_groups_of_all_candidates(seed, drawn):
    points = np.random.default_rng(seed).integers(0, 12, (DOTS, 2))
    found = list(grouping.predict_many(["code", "ward", "kmeans"], points).values())
    for prediction, scores in zip(
        found, NESTED.score(Scorer(found), encoded(drawn)[None])[0], strict=True
    ):
        offered, guessed = groups_of(prediction), set(map(frozenset, to_groups(prediction.best)))
        assert {frozenset(dots_of(each)) for each in hierarchy_of(prediction)} == offered
        assert scores.tolist() == [
            len(drawn & offered) / len(drawn),
            len(offered),
            len(drawn & guessed) / len(drawn),
        ]


@given(st.lists(hierarchies(), min_size=2, max_size=6))
def test_the_panel_owes_nothing_to_the_person_it_predicts(drawn):
    people = np.arange(len(drawn), dtype=np.int32)
    held, _, by_majority = NESTED.panel(
        Answers(np.array([*map(encoded, drawn)]), people, people * 0 + 1)
    )[0]
    votes = Counter(group for groups in drawn[1:] for group in groups)
    assert by_majority == sum(2 * votes[each] > len(drawn) - 1 for each in drawn[0]) / len(drawn[0])
    assert by_majority <= held <= sum(each in votes for each in drawn[0]) / len(drawn[0])


def test_a_table_may_have_fewer_levels_and_number_them_as_it_likes():
    dots = Upload("dots.csv", b"stimulus,x,y\n" + b"".join(b"a,%d,0\n" % x for x in range(4)))
    rows = "participant,stimulus,dot,level_1,level_2\np,a,0,7,1\np,a,1,7,1\np,a,2,0,1\np,a,3,0,{}\n"
    (pattern,) = read_dataset(dots, Upload("n.csv", rows.format(0).encode())).patterns
    assert NESTED.answer(pattern.answers["nested"].values[0]) == [[0, 1], [0, 1, 2]]
    with pytest.raises(ValueError, match=r"n\.csv, stimulus 'a': two groups overlap"):
        read_dataset(dots, Upload("n.csv", rows.replace("7,1", "7,2", 1).format(2).encode()))
