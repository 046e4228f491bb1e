"""No data set breaks the report, makes it warn, or makes it print a number that it lacks."""

import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import grouping
from analysis.dataset import Dataset
from analysis.report import build_report
from grouping.code.variants import VARIANTS
from tests.analysis.report.studies import lasso_pattern, simulated_study, words

pytestmark = pytest.mark.filterwarnings("error")
QUICK_MODELS = ["code", *VARIANTS, "ward", "voronoi"]
ALL_TASKS = ("lasso", "count", "roles")


def predicted(dataset, skip=lambda pattern, model: False):
    return {
        pattern.name: {
            model: "it was skipped" if skip(place, model) else found
            for model, found in grouping.predict_each(
                QUICK_MODELS, pattern.points, dataset.options
            ).items()
        }
        for place, pattern in enumerate(dataset.patterns)
    }


def checked(dataset, predictions=None, figures=True):
    steps = []
    predictions = predicted(dataset) if predictions is None else predictions
    report = build_report(dataset, predictions, progress=lambda *step: steps.append(step))
    assert steps == sorted(steps)
    assert {total for _, total in steps} == {steps[-1][0]}
    assert all(section.reason or any(section.findings.text) for section in report.sections)
    assert all(frame.columns.is_unique for _, frame in report.tables())
    if figures:
        json.dumps(report.to_json(), allow_nan=False)
        assert all(
            ElementTree.fromstring(chart.svg).tag.endswith("svg") for chart in report.figures
        )
    for section in report.sections:
        assert not re.search(r"\b(nan|inf)\b|–", words(report, section.slug))
        shown = json.dumps([table.to_json() for table in section.findings.tables])
        assert not re.search(r"\b(nan|inf)\b", shown)
    return report


@st.composite
def studies(draw):
    people = draw(st.sampled_from([1, 2, 3, 6, 9]))
    sizes = draw(st.lists(st.sampled_from([1, 2, 3, 5, 8]), min_size=1, max_size=3))
    dataset = simulated_study(
        sizes * draw(st.sampled_from([1, 5])),
        people,
        raters=draw(st.sampled_from([None, None, 1, 2])),
        repeats=draw(st.integers(1, 2)),
        noise=draw(st.sampled_from([0, 0.1, 0.6, 1])),
        tasks=draw(st.sampled_from([("lasso",), ALL_TASKS, ("count",), ("roles",)])),
        seed=draw(st.integers(0, 99)),
        conditions=[
            f"c{n % k}" for k in draw(st.sampled_from([[], [1], [2]])) for n in range(people)
        ],
    )
    skips = [
        lambda pattern, model: False,
        lambda pattern, model: True,
        lambda pattern, model: model.startswith("code") and pattern > 0,
        lambda pattern, model: (pattern + len(model)) % 2,
    ]
    return dataset, predicted(dataset, draw(st.sampled_from(skips)))


@settings(max_examples=40)
@given(studies())
def test_any_small_study(study):
    checked(*study, figures=False)


@settings(max_examples=6)
@given(studies())
def test_any_small_study_can_be_drawn(study):
    checked(*study)


def test_no_judgments():
    for dataset in (Dataset([], []), replace(simulated_study([5], 1, tasks=()), people=[])):
        report = checked(dataset)
        assert "at least 1 judgment" in report.section("models").reason
        assert report.scores.model.iloc[-1] == "panel"
        assert report.to_json()["scores"][0]["exact_match"] is None


def test_one_judgment_is_scored_but_gets_no_interval():
    report = checked(simulated_study([8], 1, noise=0))
    scores = report.scores.set_index("model")
    assert scores.exact_match["ward"] == 1
    assert scores.exact_match_low.isna().all()
    assert np.isnan(scores.exact_match["panel"])
    assert "too few data for intervals" in words(report, "models")
    assert "at least 5 patterns, and the data have 1" in report.section("factors").reason


def test_everyone_gives_the_same_answer():
    report = checked(simulated_study([5, 8] * 7, 6, repeats=2, noise=0, tasks=ALL_TASKS))
    assert "do not vary" in report.section("factors").reason
    assert "CI 100.0% to 100.0%" not in words(report, "models")
    assert "not significantly over any" in words(report, "comparisons")


def test_a_large_pool_with_few_annotators_for_each_pattern():
    dataset = simulated_study(range(4, 20), 12, raters=3)
    predictions = predicted(dataset)
    copies = [(f"{p.name}-{n}", p) for p in dataset.patterns for n in range(30)]
    pool = replace(dataset, patterns=[replace(pattern, name=name) for name, pattern in copies])
    report = checked(pool, {name: predictions[pattern.name] for name, pattern in copies})
    assert "understates the ceiling" in words(report, "models")
    assert "64 of the 480 patterns" in report.section("consensus").findings.figures[0].caption
    assert "first 100 of 480 rows" in report.section("consensus").to_json()["tables"][0]["note"]


def test_a_large_pattern_and_dots_in_one_place():
    dataset = simulated_study([1_000], 2, noise=0.01)
    heap = lasso_pattern("t", [[3, 3]] * 4, [[1, 1, 0, 0]], [0])
    report = checked(replace(dataset, patterns=[*dataset.patterns, heap]))
    assert report.scores.set_index("model").judgments["ward"] == 3
