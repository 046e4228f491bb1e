"""An awkward study has the same counts, scores and ranking wherever they are shown."""

import re

import numpy as np
import pytest

import grouping
from analysis.tasks import tasks
from grouping.code.variants import VARIANTS
from grouping.labels import to_groups
from tests.support.exports import exported, rows
from tests.support.lab import Lab
from webapp.settings import Settings

# Two clumps, on which many models tie; and a pattern that is too large for `cohesion`.
CLUMPS = [[10, 10], [13, 10], [10, 13], [60, 60], [63, 60], [60, 63]]
PATTERNS = {f"s{shift}": [[x + shift, y] for x, y in CLUMPS] for shift in range(3)}
RANDOM = np.random.default_rng(1).uniform(0, 80, (20, 2))
DENSE = [[3 * (dot % 18) + dot / 999, 4 * (dot // 18)] for dot in range(301)]
TASKS = [task for task in tasks() if task.name in ("lasso", "count", "roles")]
COMPLETED, ABANDONED, EXCLUDED = 8, 1, 2


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """Three tasks and two versions, with exclusions, a dropout, a withdrawal and a spoilt trial."""
    with Lab(Settings(tmp_path_factory.mktemp("data"))) as lab:
        conditions = [{"name": task.name, "task": task.name} for task in TASKS]
        stimuli = [
            {"name": "own", "patterns": PATTERNS | {"dense": DENSE, "random": RANDOM.tolist()}}
        ]
        lab.study(stimuli=stimuli, conditions=conditions, order="fixed")
        people = {}
        for number in range(12):
            if number == 6:
                lab.revise(instructions="A second version.")
            # Conditions are dealt at random in each round, so nothing here depends on the order.
            person, turn = lab.enter(str(number)), number // 3
            who = (lab.participant(str(number)).task, turn)
            people[who] = person, lab.participant(str(number)).pseudonym
            for index, trial in enumerate(person.trials()[: 2 if who == ("lasso", 3) else None]):
                groups = [[0, 1, 2], [3, 4, 5]] if (turn + index) % 4 else [[0, 1]]
                if trial["stimulus"] == "random":  # which twelve variants match alike
                    groups = to_groups(grouping.predict("distance", RANDOM).candidate(12))
                roles = [["border", "curve"][turn % 2]] * len(trial["dots"])
                spoilt = "hidden" if (*who, index) == ("lasso", 1, 1) else None
                person.put(index, groups=groups, count=len(groups), roles=roles, spoilt=spoilt)
        leaver, _ = people["roles", 3]
        leaver.post("withdrawal", secret=leaver.entry["withdrawal_secret"])
        for who in (("lasso", 0), ("count", 2)):
            lab.exclude(people[who][1])
        lab.pass_time(minutes=60)
        for _ in range(2):  # the first look asks for the panel
            lab.catch_up()
            lab.scores()
        yield lab


@pytest.fixture(scope="module")
def files(lab, tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    lab.run("analyze", exported(lab, folder / "export"), "--out", folder / "report")
    return folder


def page(lab, path):
    return lab.admin.get(f"/studies/small{path}").text


def words(html):
    return " ".join(re.sub(r"<[^>]+>", " ", html).split())


def live(lab, task):
    found = lab.admin.get("/api/studies/small/scores").json["scores"]
    return {row["model"]: row for row in found if row["task"] == task.name}


def test_people_are_counted_alike(lab, files):
    overview, listing = words(page(lab, "")), words(page(lab, "/participants"))
    assert f"{COMPLETED} completed" in overview
    for text in (overview, listing):
        assert f"Completed {COMPLETED} " in text
        assert f"Excluded {EXCLUDED} " in text
    assert page(lab, "/participants?show=completed").count('<th scope="row">') == COMPLETED
    counted = [each["status"] for each in lab.roster() if not each["exclusion_reason"]]
    assert (counted.count("completed"), counted.count("abandoned")) == (COMPLETED, ABANDONED)
    included = [row for row in rows(files / "export/participants.csv") if row["included"] == "TRUE"]
    assert [row["status"] for row in included].count("completed") == COMPLETED
    assert len(included) == COMPLETED + ABANDONED
    trials = len(rows(files / "export/trials.csv"))
    assert f"{trials} trials by {len(included)} participants" in words(page(lab, "/export"))
    assert f"{trials} trials stored" in overview
    assert f"People {len(included)} " in words((files / "report/report.html").read_text())


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.name)
def test_scores_are_the_same_in_the_api_the_export_and_the_report(lab, files, task):
    scores = live(lab, task)
    assert "panel" in scores
    for folder in ("export", "report"):
        table = {row["model"]: row for row in rows(files / folder / "scores.csv")}
        assert {name for name, row in table.items() if int(row[task.tally])} == scores.keys()
        for name, row in scores.items():
            assert int(table[name][task.tally]) == row["judgments"]
            written = [float(table[name][score]) for score in task.score_names]
            assert written == pytest.approx([row[score] for score in task.score_names], abs=1e-5)


def test_the_ranking_is_the_same_everywhere(lab, files):
    orders = [list(live(lab, task)) for task in TASKS]
    everything = [name for order in orders for name in order]
    assert re.findall('data-model="(.*?)"', page(lab, "/models?variants=all")) == everything
    shown = re.findall('data-model="(.*?)"', page(lab, ""))
    assert shown == re.findall('data-model="(.*?)"', page(lab, "/models"))

    lasso = [name for name in orders[0] if name != "panel"]
    assert lasso[-1] == "cohesion"
    assert "cohesion †" in words(page(lab, ""))
    for table, order in zip(("scores_all", "count_scores_all"), orders, strict=False):
        reported = [row["model"] for row in rows(files / f"report/tables/{table}.csv")]
        assert reported == ["panel", *(name for name in order if name != "panel")]

    best, second, *_ = (name for name in lasso if name in VARIANTS)
    scores = live(lab, TASKS[0])
    assert scores[best]["exact_match"] == scores[second]["exact_match"]
    assert next(name for name in shown if name in VARIANTS) == best
    assert f"The best is {best}," in words((files / "report/report.html").read_text())


def test_no_number_of_answers_is_shown_until_they_are_counted(lab):
    assert not re.search(r"\d answer", words(page(lab, "/stimuli")))
    lab.catch_up()
    tiles = re.findall(
        r'href="/studies/small(/stimuli/\d+[^"]*)".*?(\d+) answers', page(lab, "/stimuli"), re.S
    )
    assert len(tiles) == 5
    for path, answers in tiles:
        assert f" {answers} judgments gave" in words(page(lab, path))


def test_the_report_knows_each_patterns_set(files):
    assert {row["set"] for row in rows(files / "report/tables/scores_by_pattern.csv")} == {"own"}
