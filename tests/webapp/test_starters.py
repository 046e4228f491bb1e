"""Each starter is played by simulated people, and its report finds what was planted in them."""

import pytest

from analysis.files.datasets import read_export
from analysis.observers import UNLIKENESS
from analysis.report import build_report
from analysis.simulated_replies import ATTRACTION
from tests.support.exports import assert_imports_whole, exported
from webapp.definition.starters import starter
from webapp.results import reports
from webapp.results.predictions import dataset_predictions
from webapp.results.selection import Selection
from webapp.simulation.seeding import seed
from webapp.studies.lifecycle import find_study


class Played:
    def __init__(self, lab, folder, name, people):
        lab.study(**starter(name).to_dict())
        with lab.session():
            seed("small", people)
        lab.catch_up()
        self.folder = exported(lab, folder / "export", "--people=all")
        dataset = read_export(self.folder)
        with lab.session():
            self.report = build_report(dataset, dataset_predictions(dataset))
            self.live = reports.build_report(find_study("small").id, vars(Selection("simulated")))
        self.tables = dict(self.report.tables())
        assert self.live["sections"] == self.report.to_json()["sections"]
        assert_imports_whole(lab, self.folder)
        for page in (
            "",
            "/models",
            "/stimuli",
            "/stimuli/1",
            "/participants/1",
            "/participants/1/trials/0",
            "/planning",
            "/design",
        ):
            assert lab.admin.get(f"/studies/small{page}?people=simulated").status_code == 200, page

    def test(self, factor, measure, about=None):
        tests = self.tables["effects"].query(
            "factor == @factor and measure == @measure and model == ''"
        )
        return tests[tests.about == (about or tests.about)].squeeze()

    def means(self, factor, measure):
        return self.tables["effect_means"].query("factor == @factor and measure == @measure")


@pytest.fixture
def played(lab, tmp_path):
    return lambda name, people=12: Played(lab, tmp_path, name, people)


def test_reliability_is_higher_for_clustered_patterns_however_they_are_shown_again(played):
    study = played("reliability")
    kind = study.test("kind", "self_agreement")
    assert (kind.levels, kind.difference_high < 0) == ("clustered; dispersed", True)
    change = study.test("transform", "self_agreement")
    assert (change.levels, change.p > 0.01) == ("turned; scaled", True)
    assert (
        min(each.groupings.values.max(axis=1).min() for each in read_export(study.folder).patterns)
        == 2
    )


def test_ambiguity_ratings_fall_with_the_spread(played):
    study = played("ambiguity", 8)
    assert study.test("spread", "rating").p_holm < 0.01
    assert study.means("spread", "rating")["mean"].is_monotonic_decreasing


def test_brief_counts_improve_with_the_exposure(played):
    study = played("brief")
    right = study.means("exposure", "right")
    assert right.level.tolist() == ["50", "100", "200", "400"]
    assert right["mean"].is_monotonic_increasing
    assert study.test("exposure", "right").p_holm < 0.001


def test_numerosity_is_underestimated_more_in_grouped_patterns(played):
    study = played("numerosity")
    error = study.test("grouping", "error")
    assert (error.about, error.levels, error.difference_low > 0.1) == (
        "estimate",
        "grouped; ungrouped",
        True,
    )
    assert study.report.scores.judgments.max() == 12 * 24


def test_similarity_gives_way_to_proximity_at_the_planted_ratio(played):
    study = played("similarity", 20)
    competing = study.means("ratio × similarity", "likeness").query("other_level == 'compete'")
    by_ratio = competing.set_index(competing.level.astype(float))
    assert by_ratio.mean_low[UNLIKENESS] < 0 < by_ratio.mean_high[UNLIKENESS]
    assert by_ratio["mean"][1.25] > 0.4 and by_ratio["mean"][2] < -0.4
    assert "see only their positions" in " ".join(study.report.notices)


def test_lattice_log_odds_fall_with_the_planted_slope(played):
    slopes = played("lattice", 30).tables["choice_slopes"]
    slope = slopes.query("factor == 'ratio' and choice == 'side_b'").squeeze()
    assert slope.against == "side_a"
    assert -ATTRACTION - 3 < slope.slope_low < -ATTRACTION < slope.slope_high < -ATTRACTION + 3


def test_hierarchy_is_held_best_by_the_model_that_made_it(played):
    scores = played("hierarchy", 6).report.scores.set_index("model")
    assert scores.groups_held.idxmax() == "voronoi"
    assert scores.groups_held["voronoi"] > 0.95 > scores.groups_held["panel"] > 0.3
    assert scores.hierarchy_size["panel"] < scores.hierarchy_size["distance"]
