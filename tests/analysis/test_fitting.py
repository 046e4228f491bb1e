from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from analysis import fitting
from analysis.files.datasets import read_dataset
from analysis.fitting import model_scores, summarise
from analysis.planning.simulation import simulated_dataset
from grouping import Options
from grouping.cohesion.cues import CUES, NAMES
from grouping.cohesion.likelihood import Judged
from grouping.cohesion.weights import Weights, shipped
from grouping.fitting import Judgments, fingerprint, unseen_by
from grouping.patterns.scatter import scatter

SHIPPED = Weights.from_mapping(shipped()).values
fit = partial(fitting.fit, "cohesion")


def simulated(pattern_count, people, weights=None):
    rng = np.random.default_rng(0)
    patterns = [scatter(7 + number % 6, rng) for number in range(pattern_count)]
    return simulated_dataset(
        patterns, people, rng, Options(None, {"cohesion": weights} if weights else {})
    )


def answered(dataset, labels_for, only=None):
    """The data set with other groupings of all its patterns, or of only one."""

    def changed(pattern):
        values = np.tile(labels_for(len(pattern.points)), (len(pattern.groupings), 1))
        return replace(pattern, answers={"lasso": replace(pattern.groupings, values=values)})

    patterns = [changed(p) if only in (None, p) else p for p in dataset.patterns]
    return replace(dataset, patterns=patterns)


def test_known_weights_and_preferences_are_recovered_in_a_task_with_many_strays():
    truth, people = SHIPPED.copy(), np.linspace(-2, 2, 40)
    changes = {"stray": 1.5, "horizontal": -0.7, "smooth_triples": 0.6}
    for name, change in changes.items():
        truth[NAMES.index(name), 0] += change
    dataset = simulated(30, people, Weights(truth, 0.8).to_mapping())
    fitted = fit(dataset, folds=2)
    errors = abs(Weights.from_mapping(fitted.weights).values - truth)
    margins = np.array(list(fitted.weights["margins"].values()))
    assert np.mean(errors <= margins) > 0.9
    for name, change in changes.items():
        assert errors[NAMES.index(name), 0] < abs(change) / 2
        assert margins[NAMES.index(name), 0] < abs(change)
    assert (
        np.corrcoef(people, [each["coarseness"] for each in fitted.full.people.values()])[0, 1]
        > 0.9
    )
    scores = summarise(fitted)["scores"]
    assert scores["refitted"]["exact_match"] > scores["shipped"]["exact_match"] + 0.1


@pytest.mark.parametrize("label", [0, 1])
def test_a_task_in_which_nothing_or_everything_is_circled_can_be_learned(label):
    dataset = answered(simulated(6, np.zeros(8)), lambda size: np.full(size, label, np.int32))
    assert model_scores("cohesion", dataset, fit(dataset, folds=2).weights)["exact_match"] == 1


def test_a_patterns_judgments_have_no_effect_on_the_weights_that_score_it():
    dataset = simulated(4, np.zeros(10))
    first = dataset.patterns[0]
    altered = answered(dataset, lambda size: np.zeros(size, np.int32), only=first)
    before, after = (fit(each, folds=2).weights for each in (dataset, altered))
    assert before["weights"] != after["weights"]
    assert unseen_by(first.points, before) == unseen_by(first.points, after)


def test_a_refit_does_not_leak_what_the_shipped_weights_saw(monkeypatch):
    dataset = simulated(3, np.zeros(5))
    refitted = fit(dataset)
    assert not refitted.full.facts["from_scratch"]
    assert refitted.weights["folds"][3:] == shipped()["folds"]
    monkeypatch.setitem(
        shipped()["folds"][0], "held_out", [fingerprint(dataset.patterns[0].points)]
    )
    assert fit(dataset).full.facts["from_scratch"]


def test_one_pattern_and_its_copies_cannot_be_fitted():
    points = scatter(8, np.random.default_rng(0))
    dataset = simulated_dataset([points, 2 * points[::-1]], np.zeros(5), np.random.default_rng(0))
    with pytest.raises(ValueError, match="at least two different patterns"):
        fit(dataset)


def test_groupings_that_ignore_the_dots_are_refused():
    rng = np.random.default_rng(0)
    dataset = simulated_dataset([scatter(20, rng), scatter(22, rng)], np.zeros(2), rng)
    with pytest.raises(ValueError, match="nothing to fit"):
        fit(answered(dataset, lambda size: np.arange(size, dtype=np.int32) % 3 + 1))


def test_a_large_study_is_fitted_to_its_most_judged_patterns(monkeypatch):
    monkeypatch.setattr("grouping.cohesion.fitter.BUDGET_PATTERNS", 2)
    seldom, often = simulated(5, np.zeros(2)), simulated(2, np.zeros(4))
    fitted = fit(replace(often, patterns=seldom.patterns[2:] + often.patterns))
    assert fitted.dataset.patterns == often.patterns
    assert fitted.weights["fitted_to"].startswith("8 judgments of 2 patterns by 4 participants")


def test_a_cue_that_is_left_out_keeps_weights_of_zero():
    weights = fit(simulated(2, np.zeros(5)), without=["parallelism", "style"]).weights["weights"]
    assert all(weights[name] == [0, 0, 0] for name in CUES["parallelism"])
    assert all(style == 0 for _, _, style in weights.values())


def test_the_gradient_is_that_of_the_likelihood():
    (pattern,) = simulated(1, np.zeros(20)).patterns
    judgments = Judgments(pattern.points, pattern.groupings.values, pattern.groupings.person)
    evidence = Judged(judgments).evidence(SHIPPED)
    step = np.random.default_rng(0).normal(0, 1e-6, SHIPPED.shape)
    up, down = (evidence.explain(SHIPPED + sign * step).log_likelihoods for sign in (1, -1))
    explained = evidence.explain(SHIPPED)
    assert explained.gradients() @ step.ravel() == pytest.approx((up - down) / 2, abs=1e-10)
    assert explained.gradient() == pytest.approx(explained.gradients().sum(axis=0))


def test_the_shipped_weights_predict_real_people_cross_validated(reference_data):
    folder = reference_data / "people"
    dataset = read_dataset(folder / "stimuli.csv", folder / "responses.csv")
    held_out = [mark for fold in shipped()["folds"] for mark in fold["held_out"]]
    assert sorted(held_out) == sorted(fingerprint(pattern.points) for pattern in dataset.patterns)
    scores = model_scores("cohesion", dataset, None)
    assert scores["exact_match"] >= 0.46
    assert scores["single_ari"] >= 0.58
