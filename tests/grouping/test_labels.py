import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grouping import Nesting, Prediction, canonical
from grouping.labels import from_components, from_groups, to_groups


def plain_canonical(labels):
    groups = list(dict.fromkeys(x for x in labels if x != 0 and labels.count(x) > 1))
    return [groups.index(x) + 1 if x in groups else 0 for x in labels]


@given(st.lists(st.lists(st.integers(0, 5), min_size=7, max_size=7), min_size=1, max_size=4))
def test_canonical_numbers_groups_by_their_first_dot(rows):
    assert canonical(rows).tolist() == [plain_canonical(row) for row in rows]


@given(st.lists(st.integers(0, 5), min_size=1, max_size=12))
def test_groups_and_labels_convert_both_ways(labels):
    assert from_groups(to_groups(labels)[::-1], len(labels)) == plain_canonical(labels)


def test_labels_as_scikit_learn_writes_them():
    assert canonical([0, 0, 0, 1, 1, 1, -1, -1]).tolist() == [1, 1, 1, 2, 2, 2, 0, 0]
    assert canonical([[0, 0, -1, -1], [0, 0, 1, 1]]).tolist() == [[1, 1, 0, 0], [1, 1, 2, 2]]
    assert to_groups([-2.0, -2.0, 0.0, 0.0, -1.0]) == [[2, 3]]
    assert from_components([0, 0, -2, -2]).tolist() == [1, 1, 0, 0]


@given(st.lists(st.integers(0, 5), max_size=12))
def test_numbering_from_0_with_noise_is_the_same_grouping(labels):
    assert canonical(np.subtract([*labels, 0], 1)).tolist() == plain_canonical([*labels, 0])


def test_a_single_circled_dot_is_a_stray():
    assert from_groups([[3], [2, 1]], 4) == [0, 1, 1, 0]


@pytest.mark.parametrize(
    ("groups", "cause"),
    [([[0, 1], [1, 2]], "dot 1 is listed twice"), ([[0, 4]], "unknown dot 4"), ([[-1]], "unknown")],
)
def test_the_selection_constraint_is_checked(groups, cause):
    with pytest.raises(ValueError, match=cause):
        from_groups(groups, 4)


def test_a_nesting_gives_its_levels_and_survives_storage():
    nesting = Nesting(np.int32([2, 0, 1, 3]), np.int32([1, 3, 2]), 4)
    stored = Prediction.from_arrays(Prediction(nesting.cut(2), nesting).to_arrays())
    assert stored.candidates.tolist() == [[0, 0, 0, 0], [1, 0, 1, 0], [1, 2, 1, 2], [1, 1, 1, 1]]
    assert stored.best.tolist() == stored.candidate(2).tolist() == [1, 2, 1, 2]


@given(st.lists(st.integers(0, 2), min_size=4, max_size=4))
def test_a_grouping_is_found_among_the_candidates(labels):
    nested = Prediction(
        np.zeros(4, np.int32), Nesting(np.int32([2, 0, 1, 3]), np.int32([1, 3, 2]), 3)
    )
    rows, wanted = nested.candidates.tolist(), plain_canonical(labels)
    for prediction in (nested, Prediction(nested.best, nested.candidates)):
        assert prediction.index_of(np.int32(wanted)) == (
            rows.index(wanted) if wanted in rows else None
        )
