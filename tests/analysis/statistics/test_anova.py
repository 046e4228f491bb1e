from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import AnovaRM, anova_lm

from analysis.statistics.anova import factorial_anova, one_way_anova


@pytest.fixture(scope="module")
def design():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(9, 2, 3, 3)) * [1, 1, 4] + rng.normal(size=(9, 1, 1, 1)) + [0, 1, 1]
    long = pd.DataFrame(product(*map(range, scores.shape)), columns=["subject", "a", "b", "c"])
    table = factorial_anova(scores, ["a", "b", "c"])
    return (
        scores,
        long.assign(y=scores.ravel()),
        table.set_index(table.effect.str.replace(" × ", ":")),
    )


def test_repeated_measures_agree_with_statsmodels(design):
    _, long, ours = design
    theirs = AnovaRM(long, "y", "subject", ["a", "b", "c"]).fit().anova_table.loc[ours.index]
    assert ours[["f", "df", "error_df"]].to_numpy() == pytest.approx(theirs.to_numpy()[:, :3])
    assert ours.p["a"] == pytest.approx(theirs["Pr > F"]["a"])


def test_the_pooled_form_agrees_with_statsmodels(design):
    _, long, ours = design
    theirs = anova_lm(ols("y ~ a * b * c", long.astype(dict.fromkeys("abc", str))).fit())
    expected = theirs.loc[ours.index, ["mean_sq", "F", "PR(>F)"]].to_numpy()
    assert ours[["ms", "pooled_f", "pooled_p"]].to_numpy() == pytest.approx(expected)


def test_epsilon_follows_from_the_double_centred_covariance(design):
    scores, _, ours = design
    centring = np.eye(3) - 1 / 3
    roots = np.linalg.eigvalsh(centring @ np.cov(scores.mean(axis=(1, 2)).T) @ centring)
    epsilon = roots.sum() ** 2 / (2 * (roots**2).sum())
    assert ours.epsilon["c"] == pytest.approx(epsilon)
    assert ours.p["c"] == pytest.approx(stats.f.sf(ours.f["c"], 2 * epsilon, 16 * epsilon))


def test_an_effect_without_error_variance_has_no_test():
    scores = np.arange(5)[:, None, None] / 7 + np.array([[0, 0.1], [0.3, 0.7]])
    assert factorial_anova(scores, ["a", "b"]).p.isna().all()


@given(st.integers(0, 10_000))
def test_one_way_agrees_with_scipy(seed):
    rng = np.random.default_rng(seed)
    values, groups = rng.random(30), rng.integers(0, 6, 30)
    ours = one_way_anova(values, groups)
    theirs = stats.f_oneway(*(values[groups == each] for each in np.unique(groups)))
    assert (ours.f, ours.p) == pytest.approx(tuple(theirs))
    assert ours.eta_squared == pytest.approx(ours.f * ours.df / (ours.f * ours.df + ours.error_df))
    assert ours.omega_squared < ours.eta_squared


def test_blocks_are_entered_first():
    rng = np.random.default_rng(1)
    data = pd.DataFrame({"g": rng.integers(0, 7, 60), "b": rng.integers(0, 9, 60)})
    data["y"] = rng.normal(size=60) + data.b + data.g / 4
    ours = one_way_anova(data.y.to_numpy(), data.g, data.b)
    theirs = anova_lm(ols("y ~ C(b) + C(g)", data).fit())
    assert (ours.df, ours.error_df) == (theirs.df["C(g)"], theirs.df["Residual"])
    assert ours.f == pytest.approx(theirs.F["C(g)"])


def test_one_way_declines_what_it_cannot_test():
    assert one_way_anova(np.array([0.1, 0.1, 0.7, 0.7]), [0, 0, 1, 1]) is None
    assert one_way_anova(np.array([0.1, 0.2, 0.7]), [0, 0, 0]) is None
    assert one_way_anova(np.array([0.1, 0.2, 0.7, 0.9]), [0, 0, 1, 1], [0, 0, 1, 1]) is None
