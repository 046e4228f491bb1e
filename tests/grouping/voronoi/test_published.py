"""`voronoi-1987` is the report's stages alone, and `voronoi` adds dotlab's seams to them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import grouping
from analysis.files.datasets import read_dataset
from analysis.leaderboard import scores_table
from grouping.code.variants import VARIANTS
from grouping.patterns.scatter import scatter
from grouping.voronoi import organisation
from grouping.voronoi.lowest import lowest_level

BOTH = ["voronoi-1987", "voronoi"]
POINTS = scatter(30, np.random.default_rng(5))


@settings(max_examples=25)
@given(st.integers(1, 60), st.integers(0, 999))
def test_each_is_the_same_alone_and_together(count, seed):
    points = np.random.default_rng(seed).integers(0, 40, (count, 2))
    together = grouping.predict_many(BOTH, points)
    for name, without in zip(BOTH, (["seams"], []), strict=True):
        stages = organisation.organise(points, without)
        for found in together[name], grouping.predict(name, points):
            assert np.array_equal(found.candidates, stages.candidates)
            assert np.array_equal(found.best, stages.best)
    assert np.array_equal(together["voronoi-1987"].best, lowest_level(points).labels)


def test_no_seam_is_sought_for_the_published_model(monkeypatch):
    monkeypatch.delattr(organisation, "find_seams")
    found = grouping.predict("voronoi-1987", POINTS)
    assert np.array_equal(found.roles, lowest_level(POINTS).roles)


def test_the_stages_run_once_for_both(monkeypatch):
    runs = []
    monkeypatch.setattr(
        organisation, "lowest_level", lambda *given: runs.append(1) or lowest_level(*given)
    )
    grouping.predict_many(BOTH, POINTS)
    assert len(runs) == 1


def test_on_people_the_published_stages_trail_every_code_variant(reference_data):
    folder = reference_data / "people"
    dataset = read_dataset(folder / "stimuli.csv", folder / "responses.csv")
    predictions = {
        each.name: grouping.predict_many([*BOTH, *VARIANTS], each.points)
        for each in dataset.patterns
    }
    matches = scores_table(dataset, predictions).set_index("model").exact_match
    assert matches[BOTH].tolist() == pytest.approx([0.031, 0.275], abs=0.001)
    variants = matches[list(VARIANTS)]
    assert matches["voronoi-1987"] < variants.min() <= variants.max() < matches["voronoi"]
