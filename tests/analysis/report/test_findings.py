"""The report's numbers against plain recomputation, and against the reference data."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.files.datasets import read_dataset
from analysis.leaderboard import scores_table
from analysis.predictions import predict_dataset
from analysis.report import build_report
from analysis.report.sections.variants import as_grid
from analysis.statistics.significance import log_bell
from grouping.code.variants import ORIGINAL, VARIANTS
from tests.analysis.report.studies import frame, simulated_study, words


@pytest.fixture(scope="module")
def study():
    dataset = simulated_study(
        [6, 8, 10] * 5, 16, repeats=2, noise=0.04, tasks=("lasso", "count", "roles"),
        conditions=["fine"] * 8 + ["coarse"] * 8, simulated=16,
    )  # fmt: skip
    predictions = predict_dataset(dataset)
    return dataset, predictions, build_report(dataset, predictions)


@pytest.fixture(scope="module")
def tables(study):
    return dict(study[2].tables())


def hits(study, model):
    """For each pattern, (judgments, levels): which level each judgment equals."""
    dataset, predictions, _ = study
    return [
        (each.groupings.values[:, None] == predictions[each.name][model].candidates).all(axis=2)
        for each in dataset.patterns
    ]


def test_every_section_has_findings(study):
    report = study[2]
    assert [section.slug for section in report.sections if section.reason] == []
    assert {"counting", "roles", "conditions"} < {section.slug for section in report.sections}
    assert "simulated participants or previews: 16 of 16" in report.notices[0]
    slugs = [slug for slug, _ in report.tables()]
    assert len(slugs) == len(set(slugs))


def test_scores_are_those_of_the_plain_table_with_intervals(study):
    dataset, predictions, report = study
    plain, scores = scores_table(dataset, predictions), report.scores
    pd.testing.assert_frame_equal(scores[plain.columns], plain, check_exact=True)
    assert (scores.best_ari_low < scores.best_ari).all()
    assert (scores.best_ari < scores.best_ari_high).all()
    assert scores.model[scores.role_match.notna()].tolist() == ["voronoi-1987", "voronoi", "panel"]


def test_the_seed_decides_the_intervals(study):
    dataset, predictions, report = study
    assert build_report(dataset, predictions).scores.equals(report.scores)
    other = build_report(dataset, predictions, seed=1).scores
    assert other.best_ari.equals(report.scores.best_ari)
    assert not other.best_ari_low.equals(report.scores.best_ari_low)


def test_the_variants_tables(study, tables):
    found = [hits(study, name) for name in VARIANTS]
    sizes = [len(each.points) for each in study[0].patterns]

    def beats_chance(table, size):
        chance = table.shape[1] / np.exp(log_bell(size))
        return stats.binomtest(table[::2].sum(), 16, chance, "greater").pvalue < 0.0001

    expected = {
        "matches": [sum(table.sum() for table in each) for each in found],
        "levels": [sum(table.shape[1] for table in each) for each in found],
        "chance": [sum(map(beats_chance, each, sizes)) for each in found],
        "goodness_correlations": [
            stats.pearsonr(tables["patterns"].goodness, [table.sum() for table in each])[0]
            for each in found
        ],
    }
    for slug, values in expected.items():
        assert tables[slug].iloc[:, 3:].to_numpy() == pytest.approx(as_grid(values)), slug


def test_against_the_original(study, tables):
    name = "code-standard-max-laplace-unique-0.5"
    ours, original = ([table.sum() for table in hits(study, m)] for m in (name, ORIGINAL.name))
    row = tables["against_original"].set_index("model").loc[name]
    assert (row.w, row.p) == pytest.approx(tuple(stats.wilcoxon(ours, original)))


def test_one_threshold(study, tables):
    dataset, predictions, _ = study
    fixed = sum(
        (each.groupings.values == predictions[each.name]["code"].best).all(axis=1).sum()
        for each in dataset.patterns
    )
    levels = [table.sum(axis=0) for table in hits(study, "code")]
    expected = [fixed, sum(map(max, levels)), sum(map(sum, levels))]
    assert tables["one_threshold"].matches.tolist() == expected


def test_peoples_thresholds(study, tables):
    best = max(VARIANTS, key=lambda name: sum(table.sum() for table in hits(study, name)))
    ranks = [[] for _ in range(16)]
    for table in hits(study, best):
        for row, level in np.argwhere(table):
            ranks[row // 2].append(level / (table.shape[1] - 1))
    assert tables["thresholds_by_person"].f[0] == pytest.approx(stats.f_oneway(*ranks).statistic)


def test_a_real_difference_between_conditions_is_found(tables):
    tests = tables["conditions_groupings_tests"].set_index("measure")
    assert (tests.condition["Strays"], tests.other["Strays"]) == ("coarse", "fine")
    assert tests.difference_high["Strays"] < 0
    assert tests.p_holm["Strays"] < 0.05


def test_breakdowns_add_up_to_the_scores(study, tables):
    overall = study[2].scores.set_index("model").best_ari
    for slug in ("by_person", "by_pattern", "by_size"):
        table = tables[f"scores_{slug}"]
        means = (table.best_ari * table.judgments).groupby(table.model).sum() / 480
        assert means[overall.index].tolist() == pytest.approx(overall.tolist(), abs=1e-5)


def test_counts_and_roles(study, tables):
    dataset, predictions, report = study
    scores, voronoi = report.scores.set_index("model"), [p["voronoi"] for p in predictions.values()]
    pairs = list(zip(dataset.patterns, voronoi, strict=True))
    errors = np.abs(
        [pattern.answers["count"].values - model.best.max() for pattern, model in pairs]
    )
    assert scores.count_error["voronoi"] == pytest.approx(errors.mean())
    same = sum((pattern.answers["roles"].values == model.roles).sum() for pattern, model in pairs)
    assert np.trace(tables["role_confusions"].iloc[:, 1:].to_numpy()) == same
    assert len(tables["consensus_roles"]) == len(tables["consensus"]) == 120


def test_a_skipped_model_is_named_and_compared_on_shared_judgments_only(study, tables):
    dataset, predictions, _ = study
    kept = [each.name for each in dataset.patterns if len(each.points) < 10]
    partly = {
        name: found if name in kept else {**found, "ward": "too many dots"}
        for name, found in predictions.items()
    }
    report = build_report(replace(dataset, simulated=0), partly)
    assert report.notices == ["ward was skipped on 5 of 15 patterns. For s0002: too many dots."]
    assert "† Scored on only some" in words(report, "models")
    assert frame(report, "scores_leading").model.iloc[-1] == "ward"
    by_pattern = tables["scores_by_pattern"].query("stimulus in @kept")
    means = by_pattern.groupby("model").best_ari.mean()
    pairs = frame(report, "scores_comparisons").set_index(["model", "other", "score"])
    row = pairs.loc["code", "ward", "best_ari"]
    assert row.judgments == 320
    assert row.difference == pytest.approx(means["code"] - means["ward"], abs=1e-5)


def test_another_packages_model_appears_by_itself(study):
    dataset, predictions, _ = study
    added = {name: {**found, "newcomer": found["ward"]} for name, found in predictions.items()}
    leading = frame(build_report(dataset, added), "scores_leading").set_index("model")
    assert leading.exact_match["newcomer"] == leading.exact_match["ward"]


def test_reference_scores_and_agreement(reference_data):
    dataset = read_dataset(*(reference_data / f"people/{n}.csv" for n in ("stimuli", "responses")))
    report = build_report(dataset, predict_dataset(dataset))
    scores = report.scores.set_index("model")[["exact_match", "best_ari", "single_ari"]]
    for model, expected in {
        "code": [0.124, 0.627, 0.340],
        "code-standard-add-normal-unique-1": [0.045, 0.589],
        "code-standard-add-laplace-same-0.25": [0.196, 0.744],
        "distance": [0.194, 0.743],
        "kmeans": [0.198, 0.742],
        "ward": [0.247, 0.757],
        "average": [0.248, 0.764],
    }.items():
        assert scores.loc[model].tolist()[: len(expected)] == pytest.approx(expected, abs=0.015)
    assert scores.loc["panel"].tolist() == pytest.approx([0.430, 0.853, 0.620], abs=0.001)
    assert frame(report, "agreement").ari.tolist() == pytest.approx([0.488, 0.597], abs=0.001)
