import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.multitest import multipletests

from analysis.statistics.association import correlation, krippendorff_alpha
from analysis.statistics.significance import chance_p, holm, log_bell, signed_ranks


@settings(max_examples=10)  # statsmodels collects garbage on every call
@given(st.lists(st.floats(0, 1), min_size=1, max_size=12))
def test_holm_agrees_with_statsmodels_and_skips_missing_tests(p_values):
    adjusted = holm(np.array([np.nan, *p_values]))
    assert np.isnan(adjusted[0])
    assert adjusted[1:] == pytest.approx(multipletests(p_values, method="holm")[1])


def test_log_bell_agrees_with_the_bell_triangle():
    row = [1]
    for size in range(1, 150):
        assert log_bell(size) == pytest.approx(np.log(float(row[-1])), abs=1e-9)
        row = list(np.cumsum(np.array([row[-1], *row], object)))


def test_chance_agrees_with_scipy():
    expected = [stats.binomtest(k, 44, 6 / 203, "greater").pvalue for k in (0, 3, 41)]
    assert chance_p([0, 3, 41], 44, 6, 6) == pytest.approx(expected, rel=1e-9, abs=0)
    assert chance_p([0, 1], 44, 5_000, 5_000).tolist() == [1, 0]
    assert chance_p(44, 44, 2, 2) == pytest.approx(1)


def test_signed_ranks_keep_ties_that_rounding_would_split():
    ours, theirs = np.random.default_rng(0).integers(0, 9, (2, 40)) + np.array([[2], [0]])
    expected = stats.wilcoxon(ours, theirs)
    statistic, p, effect = signed_ranks(ours / 44 - theirs / 44)
    assert (statistic, p) == pytest.approx((expected.statistic, expected.pvalue))
    assert 0 < effect < 1
    assert np.isnan(signed_ranks(np.zeros(20))).all()


def test_correlations_agree_with_scipy_and_statsmodels():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 3)).cumsum(1), columns=[*"zxy"])
    assert correlation(data.x, data.y) == pytest.approx(stats.pearsonr(data.x, data.y)[0])
    t = ols("y ~ x + z", data).fit().tvalues["x"]
    assert correlation(data.x, data.y, data.z) == pytest.approx(t / np.sqrt(t**2 + 27))
    assert np.isnan(correlation(data.x, np.full(30, 0.1)))


@given(st.lists(st.lists(st.integers(0, 3), min_size=1, max_size=4), min_size=1, max_size=8))
def test_alpha_follows_its_definition_over_pairs(units):
    votes = np.array([np.bincount(unit, minlength=4) for unit in units], float)
    alpha = krippendorff_alpha(votes, (np.arange(4)[:, None] - np.arange(4)) ** 2.0)
    paired = [unit for unit in units if len(unit) > 1]
    pooled = [value for unit in paired for value in unit]

    def disagreement(values):
        return sum((a - b) ** 2 for a in values for b in values) / (len(values) - 1)

    if len(set(pooled)) < 2:
        assert np.isnan(alpha)
    else:
        assert alpha == pytest.approx(1 - sum(map(disagreement, paired)) / disagreement(pooled))
