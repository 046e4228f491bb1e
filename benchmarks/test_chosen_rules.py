"""The scripts behind dotlab's own choices run, and support what the manual says of them."""

from benchmarks import single_guess, voronoi_seams
from grouping.voronoi import seams
from tests.support.voronoi_measures import patterns_in


def test_the_elbow_beats_a_fixed_number_of_groups(reference_data):
    aris = single_guess.single_aris(patterns_in(reference_data / "people"), ["distance"])
    assert aris["the elbow"] > aris["6 parts"] > 0.48


def test_refitting_mends_a_spoilt_constant_and_leaves_the_model_alone():
    cases, shipped = voronoi_seams.generated(1, seed=3)[:6], seams.BASELINE
    spoilt = {"BASELINE": 1.6 * shipped}
    refitted = voronoi_seams.refit(cases, spoilt)
    assert voronoi_seams.score(cases, refitted) > voronoi_seams.score(cases, spoilt)
    assert shipped == seams.BASELINE
