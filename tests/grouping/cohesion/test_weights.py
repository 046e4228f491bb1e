import json

import numpy as np
import pytest

import grouping
from analysis.files.weights import to_json
from grouping.cohesion import WEIGHTS_FILE
from grouping.cohesion.cues import NAMES
from grouping.cohesion.features import MEASURES
from grouping.cohesion.weights import SHARES, Weights, mode_shares, shipped
from grouping.fitting import fingerprint
from grouping.patterns.scatter import scatter

POINTS = scatter(10, np.random.default_rng(0))


def with_weight(name, values):
    return {**shipped(), "weights": {**shipped()["weights"], name: values}}


def test_the_shipped_file_is_small_credited_and_as_the_command_writes_it():
    text = WEIGHTS_FILE.read_text("utf-8")
    assert text == to_json(json.loads(text))
    assert len(text) < 30_000
    assert "Marupudi" in shipped()["credit"]
    assert shipped()["command"].startswith("dotlab fit ")
    assert list(shipped()["weights"]) == NAMES == list(MEASURES)


def test_a_training_pattern_gets_the_weights_that_never_saw_it():
    strays = with_weight("stray", [20, 0, 0])
    weights = {**shipped(), "folds": [{**strays, "held_out": [fingerprint(POINTS)]}]}
    turned = POINTS[::-1, ::-1] * [3, -3] + 100
    assert not grouping.predict("cohesion", turned, weights=weights).best.any()
    assert grouping.predict("cohesion", POINTS[1:], weights=weights).best.any()


@pytest.mark.parametrize(
    "weights",
    [
        {},
        [],
        {"weights": 3},
        {**shipped(), "consistency": 1},
        {**shipped(), "folds": [{}]},
        with_weight("colour", [1, 0, 0]),
        with_weight("gap", [1, 0]),
        with_weight("gap", ["wide", 0, 0]),
        with_weight("gap", [float("nan"), 0, 0]),
    ],
)
def test_other_data_is_refused_as_weights(weights):
    with pytest.raises(ValueError, match="weights as `dotlab fit` writes them"):
        grouping.predict("cohesion", POINTS, weights=weights)


@pytest.mark.parametrize("size", [0, 1, 100])
def test_any_allowed_weights_give_a_distribution(size):
    values = np.random.default_rng(size).uniform(-size, size, (len(NAMES), 3))
    prediction = grouping.predict("cohesion", POINTS, weights=Weights(values, 0.5).to_mapping())
    assert np.diag(prediction.pair_probabilities) == pytest.approx(1)


def test_people_together_are_the_population():
    people = np.random.default_rng(0).standard_normal(100_000)
    assert mode_shares(people, 0.85).mean(axis=0) == pytest.approx(SHARES, abs=0.002)
