"""The report keeps dotlab's own work apart from the published models'."""

import json
import re
from dataclasses import replace

import pytest

import grouping
from analysis.credit import shown_name
from analysis.files.datasets import read_dataset
from analysis.report import build_report
from grouping.cohesion.weights import shipped
from tests.analysis.report.studies import frame, simulated_study, words

BARE_VORONOI = re.compile(r"\bvoronoi(?!-1987| \(dotlab's extension\))")


def reported(dataset, models):
    found = {p.name: grouping.predict_many(models, p.points) for p in dataset.patterns}
    return build_report(dataset, found)


def test_every_model_says_what_dotlab_added():
    assert all(grouping.model(name).provenance.added for name in grouping.names())
    for name in "voronoi", "marr", "cohesion":
        assert grouping.model(name).summary.startswith("dotlab's")
    assert [shown_name(name) for name in ("voronoi", "voronoi-1987", "marr", "panel")] == [
        "voronoi (dotlab's extension)",
        "voronoi-1987",
        "marr (dotlab's version)",
        "panel",
    ]


def test_the_methods_say_what_is_published_what_is_ours_and_on_which_data():
    report = reported(simulated_study([8], 2), grouping.names())
    rows = frame(report, "provenance").set_index("models")
    assert "Tuceryan and Ahuja (1987)" in rows.published["voronoi-1987"]
    assert "ratio test for merging" in rows.added["voronoi-1987"]
    assert "seams" in rows.added["voronoi"]
    assert "elbow" not in rows.added["code"]
    for ours in "the CODE variants and distance", "marr", "kmeans", "ward and average":
        assert "elbow" in rows.added[ours]
        assert "Marupudi" in rows.chosen_on[ours]
    assert all("Marupudi" in rows.chosen_on[name] for name in ("voronoi", "cohesion"))
    assert "voronoi is dotlab's extension" in words(report, "methods")


@pytest.mark.parametrize("models", [["voronoi"], ["voronoi", "voronoi-1987", "ward"]])
def test_no_sentence_table_or_figure_shows_the_extension_under_a_bare_name(models):
    tasks, conditions = ("lasso", "count", "roles"), ["a", "b"] * 3
    report = reported(simulated_study([8, 12] * 3, 6, tasks=tasks, conditions=conditions), models)
    shown = [each for each in report.to_json()["sections"] if each["slug"] != "methods"]
    text = json.dumps(shown).replace("&apos;", "'")
    assert "voronoi (dotlab's extension)" in text
    assert not BARE_VORONOI.search(text)
    assert "voronoi" in frame(report, "scores_leading").model.tolist()


def test_scores_on_the_data_behind_our_choices_carry_that_caveat(reference_data):
    folder = reference_data / "people"
    dataset = read_dataset(folder / "stimuli.csv", folder / "responses.csv")
    turned = [replace(each, points=each.points[:, ::-1] * 3) for each in dataset.patterns[:2]]
    said = words(reported(replace(dataset, patterns=turned), ["ward"]), "models")
    assert "not an independent test of dotlab's own work. 2 of their 2 patterns" in said


def test_other_data_do_not():
    assert "independent" not in words(reported(simulated_study([10, 20], 3), ["ward"]), "models")


def test_weights_from_elsewhere_are_not_said_to_be_this_study_s():
    options = grouping.Options(
        None, {"cohesion": {**shipped(), "fitted_to": "90 judgments of 9 patterns"}}
    )
    report = reported(simulated_study([8], 2, options=options), ["ward", "cohesion"])
    assert "weights refitted to 90 judgments of 9 patterns" in words(report, "methods")
