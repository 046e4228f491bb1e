import numpy as np
import pytest

from analysis.statistics.bootstrap import MIN_UNITS, Bootstrap, Difference


def crossed(people, patterns, seed=0):
    person, pattern = np.divmod(np.arange(people * patterns), patterns)
    return person, pattern, Bootstrap(person, pattern, np.random.default_rng(seed))


@pytest.mark.parametrize(("people", "patterns"), [(6, 30), (30, 6), (15, 15)])
def test_intervals_cover_the_truth_when_people_and_patterns_both_vary(people, patterns):
    person, pattern, bootstrap = crossed(people, patterns)
    rng, studies = np.random.default_rng(1), 600
    values = (
        rng.normal(size=(people, studies))[person] + rng.normal(size=(patterns, studies))[pattern]
    )
    found = bootstrap.estimate(values + rng.normal(size=values.shape))
    low, high = found.interval()
    assert 0.93 <= ((low <= 0) & (high >= 0)).mean() <= 0.995
    assert 0.005 <= (Difference(**vars(found)).p_value() < 0.05).mean() <= 0.07


def test_spread_is_that_of_the_side_that_varies():
    person, pattern, bootstrap = crossed(40, 25)
    effects = np.random.default_rng(2).normal(size=40)
    found = bootstrap.estimate(np.column_stack([effects[person], effects[pattern]]))
    expected = [effects.std() / np.sqrt(40), effects[:25].std() / np.sqrt(25)]
    assert found.draws.std(axis=1) == pytest.approx(expected, rel=0.06)


def test_missing_values_are_left_out_and_few_units_get_no_interval():
    person, pattern, bootstrap = crossed(10, 10)
    values = np.random.default_rng(3).random((100, 4))
    values[pattern >= MIN_UNITS, 1] = values[person >= MIN_UNITS - 1, 2] = values[:, 3] = np.nan
    found = bootstrap.estimate(values)
    assert found.mean[:3] == pytest.approx(np.nanmean(values[:, :3], axis=0))
    assert np.isfinite(found.interval()[0]).tolist() == [True, True, False, False]
    assert np.isfinite(Difference(**vars(found)).p_value()).tolist() == [True, True, False, False]
    alone = bootstrap.estimate(values[:, 1], pattern < MIN_UNITS)
    assert alone.interval() == pytest.approx(found[1].interval(), abs=1e-5)


def test_equal_scores_are_never_significantly_different():
    _, _, bootstrap = crossed(10, 10)
    found = bootstrap.estimate(np.tile(np.random.default_rng(4).random((100, 1)), 7))
    assert np.isnan((found[0] - found[6]).p_value())


def test_scores_that_never_vary_get_no_interval_in_tables():
    person, pattern = np.divmod(np.arange(100), 10)
    values = np.column_stack([np.zeros(100), person])
    table = Bootstrap(person, pattern, np.random.default_rng(0)).estimate(values).columns("score")
    assert table["score"].tolist() == [0, 4.5]
    assert np.isnan([table["score_low"][0], table["score_high"][0]]).all()
    assert table["score_low"][1] < 4.5 < table["score_high"][1]
