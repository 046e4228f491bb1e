"""The analyses against the figures that Compton and Logan (1993) printed."""

import numpy as np
import pytest

from analysis.dataset import Dataset
from analysis.report import build_report
from analysis.report.sections.factors import margin, variant_anova
from analysis.report.sections.variants import as_grid
from analysis.statistics.significance import log_bell
from grouping import Prediction, canonical
from grouping.code.variants import VARIANTS
from tests.analysis.report.studies import frame, lasso_pattern

# Table 5 of the paper, laid out as `as_grid` does.
MATCHES = [
    [924, 988, 1015, 1013], [986, 1029, 985, 978], [549, 825, 281, 716],
    [937, 959, 998, 998], [1052, 1056, 998, 998], [863, 1027, 998, 998],
    [672, 654, 1015, 1013], [701, 731, 985, 978], [348, 608, 281, 716],
    [728, 728, 998, 998], [728, 728, 998, 998], [728, 728, 998, 998],
]  # fmt: skip


@pytest.fixture
def totals():
    found = np.zeros(48, int)
    found[as_grid(np.arange(48))] = MATCHES
    return found


def test_bell_numbers():
    counts = np.exp([log_bell(size) for size in (6, 8, 20)])
    assert counts == pytest.approx([203, 4_140, 51_724_158_235_372], rel=1e-13)


def test_the_layout_names_the_best_and_the_original(totals):
    by_name = dict(zip(VARIANTS, totals, strict=True))
    assert by_name["code-standard-max-laplace-unique-0.5"] == 1056
    assert by_name["code-rescaled-add-normal-unique-0.5"] == 701


def test_mean_squares(totals):
    matches = np.random.default_rng(0).multinomial(totals, np.full(64, 1 / 64)).T.astype(float)
    anova = variant_anova(matches)
    assert anova.ms[:5].tolist() == pytest.approx([3_154, 3_431, 937, 2_329, 3_192], abs=1)
    assert set(anova.pooled_error_df) == {3_024}
    assert len(anova) == 31


@pytest.mark.parametrize(
    ("factors", "printed"),
    [
        ("peaks", [32.8, 28.2]),
        ("intersection", [28.1, 32.9]),
        ("distribution", [29.2, 31.8]),
        ("neighbour", [28.5, 32.5]),
        ("coefficient", [32.5, 33.1, 25.9]),
        ("peaks neighbour", [33.1, 32.5, 23.9, 32.5]),
        ("intersection distribution", [25.9, 30.3, 32.6, 33.2]),
        ("distribution coefficient", [32.3, 33.0, 22.4, 32.6, 33.3, 29.4]),
        ("intersection coefficient", [32.4, 32.7, 19.2, 32.6, 33.5, 32.6]),
        ("neighbour coefficient", [29.3, 31.1, 25.2, 35.7, 35.1, 26.6]),
        (  # The paper misprints 34.9 as 34.4.
            "intersection neighbour coefficient",
            [28.7, 30.6, 20.7, 36.0, 34.9, 17.7, 29.8, 31.6, 29.7, 35.4, 35.4, 35.4],
        ),
        (
            "intersection distribution coefficient",
            [32.2, 32.5, 13.0, 32.6, 33.0, 25.4, 32.5, 33.5, 31.8, 32.7, 33.6, 33.3],
        ),
    ],
)
def test_margins(totals, factors, printed):
    found = margin(100 * totals / 2_816, tuple(factors.split()))
    assert found.ravel() == pytest.approx(printed, abs=0.1)


def test_table_13():
    def labels(*texts):
        return canonical([[int(digit) for digit in text] for text in texts])

    chosen = labels("111022", "011022", "000011", "111122", "112233")
    narrow = labels("000000", "000011", "011022", "111022", "111122", "111111")
    wide = labels("000000", "000011", "011022", "111022", "111011", "111111")
    judged = np.repeat(chosen, [14, 13, 10, 4, 3], axis=0)
    pattern = lasso_pattern("H6", np.arange(12).reshape(6, 2), judged, range(44))
    predictions = {"H6": {"0.5": Prediction(narrow[0], narrow), "1": Prediction(wide[0], wide)}}
    report = build_report(Dataset([pattern], [f"p{n:02}" for n in range(44)]), predictions)
    assert (report.scores.exact_match[:2] * 44).tolist() == pytest.approx([41, 37])
    assert frame(report, "goodness").goodness.tolist() == [8.8]
