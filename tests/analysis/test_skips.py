from dataclasses import replace

import pytest

import grouping
from analysis.predictions import predict_dataset
from analysis.report import build_report
from analysis.skips import grid_notices, require_usable_grid, skip_notices
from tests.analysis.report.studies import simulated_study


def on_grid(side):
    """Two patterns within 80 × 80, and one that is ten times as large."""
    dataset = simulated_study([8, 8, 8], 2, options=grouping.Options(grid=(side, side)))
    *small, last = dataset.patterns
    return replace(dataset, patterns=[*small, replace(last, points=10 * last.points)])


def test_a_grid_that_fits_needs_no_word():
    require_usable_grid(on_grid(800))
    assert grid_notices(on_grid(800)) == []


def test_a_grid_that_misses_some_patterns_is_noticed_before_and_after_the_models_run():
    dataset = on_grid(80)
    require_usable_grid(dataset)
    report = build_report(dataset, predict_dataset(dataset))
    (before,), (after,) = grid_notices(dataset), report.notices
    assert before.startswith("CODE is skipped on 1 of 3 patterns. For s0002: dot 0")
    assert after.startswith("code, distance and all 48 CODE variants were skipped on 1 of 3")
    assert all("outside the 80 × 80 grid" in each for each in (before, after))
    rows = report.section("models").findings.tables[0].to_json()["rows"]
    assert "code †" in [row[0][0] for row in rows]


def test_a_grid_that_fits_nothing_is_refused_with_the_cause():
    with pytest.raises(ValueError, match=r"fits no pattern.*s0000.*outside the 4 × 4 grid"):
        require_usable_grid(on_grid(4))


def test_models_skipped_for_different_reasons_each_give_their_own():
    reasons = {"code": "it is off the grid", "cohesion": "cohesion takes at most 300 dots"}
    assert skip_notices({"large": reasons, "small": {}}) == [
        "code was skipped on 1 of 2 patterns. For large: it is off the grid.",
        "cohesion was skipped on 1 of 2 patterns. For large: cohesion takes at most 300 dots.",
    ]
