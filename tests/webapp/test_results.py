import math

import numpy as np
import pytest
from sqlalchemy import func, select

import grouping
from analysis.leaderboard import scores_table
from analysis.predictions import predict_dataset
from analysis.scores import SCORES
from grouping.labels import to_groups
from tests.support.lab import SMALL_STUDY
from webapp.results.datasets import load_dataset
from webapp.results.selection import Selection
from webapp.storage.models import StoredPrediction
from webapp.studies import lifecycle


def take(lab, name, trials=4, **fields):
    person, rng = lab.enter(name, **fields), np.random.default_rng(list(name.encode()))
    for index, trial in enumerate(person.trials()[:trials]):
        person.put(index, groups=to_groups(rng.integers(0, 3, len(trial["dots"]))))
    return person


def assert_live_scores_are_the_analysis(lab, judgments, **query):
    lab.catch_up()
    lab.scores(**query)  # asks for the panel
    lab.catch_up()
    live = lab.scores(**query)
    with lab.session():
        dataset = load_dataset(lifecycle.find_study("small"), Selection(**query))
    table = scores_table(dataset, predict_dataset(dataset)).set_index("model")
    assert set(live) == {*grouping.names(), "panel"}
    assert live["code"]["judgments"] == judgments
    for model, row in live.items():
        assert [row[score] for score in SCORES] == pytest.approx(
            list(table.loc[model, list(SCORES)])
        )


def test_live_scores_equal_the_analysis_for_every_selection(each_lab):
    lab = each_lab
    lab.study()
    for name in ("a", "b", "c"):
        take(lab, name)
    take(lab, "unfinished", trials=2)
    take(lab, "simulated", simulated=True)
    assert_live_scores_are_the_analysis(lab, 14)
    assert_live_scores_are_the_analysis(lab, 12, progress="finished")
    assert_live_scores_are_the_analysis(lab, 18, people="all")
    lab.exclude("p0002")
    assert lab.scores()["code"]["judgments"] == 10
    assert_live_scores_are_the_analysis(lab, 10)
    lab.exclude("p0002", reason=None)
    lab.enter("unfinished").put(3)
    assert_live_scores_are_the_analysis(lab, 15)
    lab.enter("unfinished").put(2)
    assert_live_scores_are_the_analysis(lab, 16)


def test_a_change_of_grid_scores_everything_again_and_predictions_are_shared(lab):
    def stored():
        with lab.session() as session:
            return session.scalar(select(func.count(StoredPrediction.key.distinct())))

    lab.study()
    lab.study("twin")
    take(lab, "a")
    take(lab, "b")
    lab.catch_up()
    assert stored() == 4 * len(grouping.names())
    lab.admin.put("/api/studies/small/definition", json=SMALL_STUDY | {"grid": [80, 80]})
    assert_live_scores_are_the_analysis(lab, 8)
    on_grid = sum("grid" in grouping.model(name).options for name in grouping.names())
    assert stored() == 4 * (len(grouping.names()) + on_grid)


def test_one_failing_model_stops_no_other(lab, monkeypatch):
    def fail(names, points, options):
        raise ZeroDivisionError

    monkeypatch.setitem(
        grouping.registry._models(), "broken", grouping.Model("broken", "Fails.", fail)
    )
    lab.study()
    take(lab, "a", trials=1)
    lab.catch_up()
    assert set(lab.scores()) == set(grouping.names()) - {"broken"}
    assert "ZeroDivisionError" in lab.admin.get("/studies/small/stimuli/1?model=broken").text


def test_counts_and_roles_are_scored_against_the_models_that_predict_them(lab):
    one = [{"name": "random", "generator": "random", "dots": [12]}]
    lab.study(stimuli=one, conditions=[{"name": task, "task": task} for task in ("count", "roles")])
    for name in "ab":
        person = lab.enter(name)
        voronoi = grouping.predict("voronoi", person.trials()[0]["dots"])
        person.put(
            0, count=int(voronoi.best.max()), roles=[grouping.ROLES[role] for role in voronoi.roles]
        )
    lab.catch_up()
    rows = lab.admin.get("/api/studies/small/scores").json["scores"]
    assert [(row["model"], row["role_match"]) for row in rows if row["task"] == "roles"] == [
        ("voronoi-1987", 1),
        ("voronoi", 1),
    ]
    assert next(row for row in rows if row["model"] == "voronoi")["count_match"] == 1
    for page in ("", "/models", "/stimuli/1", "/participants/1", "/participants/2/trials/0"):
        assert lab.admin.get(f"/studies/small{page}").status_code == 200


def loop(laps=1, wobble=0.3):
    turns = [laps * math.tau * (step + wobble * math.sin(step)) / 40 for step in range(40)]
    return [
        [20 + 9 * math.cos(turn), 20 + 9 * math.sin(turn), 16 * step]
        for step, turn in enumerate(turns)
    ]


@pytest.mark.parametrize(
    ("body", "flags"),
    [
        ({"strokes": [loop(laps=2)], "method": "lasso"}, []),
        ({"method": "keyboard"}, []),
        ({"duration_ms": 400}, ["haste"]),
        ({"strokes": [loop(laps=6)]}, ["scribbles"]),
        ({"strokes": [loop(wobble=0)]}, ["scripted strokes"]),
        ({"strokes": [loop()], "untrusted_events": 1}, ["scripted strokes"]),
    ],
)
def test_signals_raise_explained_flags_and_exclude_nobody(lab, body, flags):
    lab.study(
        stimuli=[{"name": "one", "generator": "random", "dots": [6]}], repeats={"presentations": 4}
    )
    lab.enter("abc").complete(**body)
    lab.catch_up()
    (person,) = lab.roster()
    assert [flag["name"] for flag in person["flags"]] == flags
    assert all("4 of 4 trials" in flag["explanation"] for flag in person["flags"])
    assert lab.scores()["code"]["judgments"] == 4


def test_grouping_repeats_differently_is_flagged(lab):
    lab.study(repeats={"presentations": 2})
    lab.enter("steady").complete()
    fickle = lab.enter("fickle")
    for index in range(8):
        fickle.put(index, groups=[[0, 1]] if index < 4 else [[2, 3]])
    lab.catch_up()
    assert [[flag["name"] for flag in each["flags"]] for each in lab.roster()] == [
        [],
        ["poor self-agreement"],
    ]


def test_simulated_participants_go_through_http_and_stay_out_unless_asked_for(lab, web):
    lab.study(group_every_dot=True)
    played = lab.run("simulate", f"{web.url}/s/small", "--participants", 5, "--seed", 1)
    assert "5 of 5 simulated participants completed" in played.output
    lab.catch_up()
    assert (lab.roster(), lab.scores()) == ([], {})
    assert lab.scores(people="simulated")["cohesion"]["judgments"] == 20
    assert [each["flags"] for each in lab.roster(people="simulated")] == [[]] * 5
    assert "Simulated participants" in lab.admin.get("/studies/small/models?people=simulated").text
    assert "no study" in lab.run("simulate", f"{web.url}/s/missing", status=1).output
