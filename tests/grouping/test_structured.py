import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grouping import canonical
from grouping.patterns.structured import FEWEST_DOTS, KINDS, structured


def check(pattern, dot_count, size):
    assert len(np.unique(pattern.points, axis=0)) == len(pattern.labels) == dot_count
    assert ((pattern.points > 0) & (pattern.points < size)).all()
    assert np.array_equal(pattern.labels, canonical(pattern.labels))
    assert len(set(zip(pattern.parts, pattern.labels, strict=True))) == len(set(pattern.parts))


@given(
    st.sampled_from(list(KINDS)),
    st.integers(0, 200),
    st.sampled_from([(80, 80), (800, 500), (1, 3)]),
)
def test_dots_are_distinct_and_inside_the_field(kind, extra, size):
    count = FEWEST_DOTS[kind] + extra
    check(structured(kind, count, np.random.default_rng(extra), size), count, size)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_works_from_its_fewest_dots_to_thousands(kind):
    for count in (FEWEST_DOTS[kind], 5_000):
        check(structured(kind, count, np.random.default_rng(0)), count, (80, 80))
    with pytest.raises(ValueError, match=f"use at least {FEWEST_DOTS[kind]}"):
        structured(kind, FEWEST_DOTS[kind] - 1, np.random.default_rng(0))


@pytest.mark.parametrize("kind", KINDS)
def test_the_seed_decides_the_pattern(kind):
    first, again, other = (structured(kind, 90, np.random.default_rng(s)) for s in (1, 1, 2))
    assert np.array_equal(first.points, again.points)
    assert not np.array_equal(first.points, other.points)


def test_an_unknown_kind_lists_the_known_ones():
    with pytest.raises(ValueError, match="use one of blobs"):
        structured("clouds", 50, np.random.default_rng(0))
