"""Tests of factors, when people and patterns are both random."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.effects import Design
from tests.support.designs import crossed_design, null_measures, p_values


@pytest.mark.parametrize(
    ("people", "patterns", "missing", "slopes"),
    [(20, 16, 0, 0.3), (36, 24, 0, 0.3), (12, 24, 0.3, 0.3), (30, 16, 0, 0)],
)
def test_null_factors_are_seldom_significant(people, patterns, missing, slopes):
    rng = np.random.default_rng(people)
    rows = crossed_design(people, patterns, rng, missing)
    found = p_values(rows, null_measures(rows, 2_000, rng, slopes))
    rates = {term: (p < 0.05).mean() for term, p in found.items()}
    assert len(rates) == 10
    assert max(rates.values()) < 0.06 + 0.01  # two standard errors of such a rate
    assert 0.025 < np.mean(list(rates.values())) < 0.055


def effect_of_kind(rows, values):
    design = Design(
        rows.person.to_numpy(),
        rows.pattern.to_numpy(),
        {"kind": pd.Categorical(rows.kind.astype(str))},
    )
    (effect,) = design.effects(values)
    return effect


def test_a_balanced_design_gets_the_quasi_f_of_its_mean_squares():
    rng = np.random.default_rng(1)
    rows = crossed_design(14, 12, rng).query("again == 0")
    y = null_measures(rows, 1, rng, 0.6)
    cells = y.reshape(14, 6, 2)  # person, pattern within kind, kind
    kinds, by_pattern, by_person = cells.mean((0, 1)), cells.mean(0), cells.mean(1)
    patterns = 14 * ((by_pattern - kinds) ** 2).sum() / 10
    slopes = 6 * np.diff(by_person).var(ddof=1) / 2
    error = ((cells - by_pattern - by_person[:, None] + kinds) ** 2).sum() / (13 * 10)
    quasi_f = 14 * 6 * np.diff(kinds)[0] ** 2 / 2 / (patterns + slopes - error)
    effect = effect_of_kind(rows, y)
    assert effect.difference.value[0] == pytest.approx(np.diff(kinds)[0])
    assert effect.test.f[0] == pytest.approx(quasi_f, rel=0.1)


def test_an_interval_excludes_zero_just_where_the_test_is_significant():
    rng = np.random.default_rng(2)
    rows = crossed_design(10, 10, rng, 0.2)
    effect = effect_of_kind(
        rows, null_measures(rows, 500, rng) + 0.8 * rows.kind.to_numpy()[:, None]
    )
    excludes = effect.difference.low * effect.difference.high > 0
    assert 0.2 < excludes.mean() < 0.8
    assert (excludes == (effect.test.p < 0.05)).all()
    assert ((effect.difference.low < 0.8) & (effect.difference.high > 0.8)).mean() > 0.93


def test_a_confounded_factor_is_adjusted_for_and_a_twin_or_a_lone_level_is_named():
    rng = np.random.default_rng(3)
    rows = crossed_design(12, 40, rng)
    pattern = rows.pattern.to_numpy()
    large = np.where(pattern < 10, 1 - rows.kind, rows.kind)
    factors = {"kind": rows.kind, "large": large, "twin": 1 - rows.kind, "lone": pattern == 0}
    design = Design(
        rows.person.to_numpy(),
        pattern,
        {n: pd.Categorical(np.array(f, str)) for n, f in factors.items()},
    )
    kind, size, _ = design.effects((2.0 * large + rng.normal(0, 0.1, len(rows)))[:, None])
    assert [each.difference.value[0] for each in (kind, size)] == pytest.approx([0, 2], abs=0.05)
    assert list(design.untested) == ["twin", "lone"]


def test_a_strong_interaction_does_not_hide_a_main_effect():
    rng = np.random.default_rng(5)
    rows = crossed_design(12, 16, rng)
    crossing = 10 * (rows.kind - 0.5) * (rows["size"] - 1.5)
    values = 0.2 * null_measures(rows, 20, rng) + (rows.kind + crossing).to_numpy()[:, None]
    found = p_values(rows, values)
    assert max(found["kind",].max(), found["kind", "size"].max()) < 0.001


def test_a_measure_that_does_not_vary_has_no_test():
    rows = crossed_design(6, 6, np.random.default_rng(0))
    effect = effect_of_kind(rows, np.column_stack([0 * rows.kind, 0 * rows.kind + 1 / 3]))
    assert np.isnan(effect.test.p).all()


def test_the_slope_of_choices_is_that_of_a_logistic_regression():
    from statsmodels.api import Logit

    rng = np.random.default_rng(4)
    rows = crossed_design(20, 16, rng)
    x = rows["size"].to_numpy() / 2
    chosen = (rng.random(len(rows)) < stats.logistic.cdf(1 - 2 * x)).astype(float)
    design = Design(
        rows.person.to_numpy(), rows.pattern.to_numpy(), {"x": pd.Categorical(x.astype(str))}
    )
    intercept, slope, _ = design.log_odds_slope("x", chosen)
    assert [intercept, slope.value[0]] == pytest.approx(
        Logit(chosen, np.vander(x, 2, True)).fit(disp=0).params
    )
    assert design.log_odds_slope("x", (x > 0.7).astype(float)) is None
