"""From printed copies to an imported study, by what the pages and the key show alone."""

import csv
import io
import re
import shlex

import pytest

from analysis.files.datasets import read_export
from grouping import ROLES, canonical
from tests.support.exports import exported
from tests.support.paper import booklet, revise

PATTERNS = {
    "=é, one": [[10, 10], [20, 15], [70, 60], [15, 70], [50, 75]],
    "007": [[5, 30], [30, 5], [60, 12], [70, 55], [40, 66], [22, 48]],
}
TYPED = {"lasso": "group", "count": "count", "roles": "role"}
# What a simulated participant does with the dots in the upper half of a picture, and the lower.
MARKS = {"lasso": ("1", "-1"), "roles": ("border", "curve")}


def is_drawn_high(figure):
    """By the number that the key puts just above each dot."""
    scale = float(re.search(r"scale\((.*?)\)", figure)[1])
    labels = re.findall(r'<text x=".*?" y="(.*?)">(\d+)<', figure)
    return {dot: float(y) * scale < 40 for y, dot in labels}


def typed_rows(lab, task, **copy):
    figures = re.findall("<figure>.*?</figure>", booklet(lab, key="on", **copy), re.DOTALL)
    blank = booklet(lab, table="answers", **copy).removeprefix("\ufeff")
    for row in csv.DictReader(io.StringIO(blank)):
        figure = figures[int(row["figure"]) - 1]
        assert row[TYPED[task]] == ""
        if task == "count":
            yield row | {"count": figure.count("<circle")}
        else:
            yield row | {TYPED[task]: MARKS[task][not is_drawn_high(figure)[row["dot"]]]}


@pytest.mark.parametrize("task", TYPED)
def test_typed_answers_reach_the_right_dots(each_lab, task, tmp_path, monkeypatch):
    lab = each_lab
    lab.study(
        task=task,
        stimuli=[{"name": "given", "patterns": PATTERNS, "field": [80, 80]}],
        conditions=[{"name": "+cue"}, {"name": "-cue"}],
        repeats={"presentations": 2, "rotate": True},
        attention={"checks": 1},
        grid=[80, 80],
    )
    revise(lab, stimuli=[{"name": "later", "generator": "random", "dots": [9]}])
    rows = [
        row
        for condition in ("+cue", "-cue")
        for copy in (1, 2)
        for row in typed_rows(lab, task, version=1, condition=condition, copy=copy)
    ]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "stimuli.csv").write_text(booklet(lab, table="stimuli", version=1), "utf-8")
    with (tmp_path / "answers.csv").open("w", newline="", encoding="utf-8") as file:
        table = csv.DictWriter(file, rows[0])
        table.writeheader()
        table.writerows(rows)
    command = re.search("<code>dotlab (import .*?)<", booklet(lab, version=1, key="on"))[1]
    lab.run(*shlex.split(command), "--slug", "paper")

    dataset = read_export(exported(lab, tmp_path / "export", slug="paper"))
    assert dataset.people == ["v1-c1-copy1", "v1-c1-copy2", "v1-c2-copy1", "v1-c2-copy2"]
    assert (dataset.conditions, dataset.options.grid) == (["+cue"] * 2 + ["-cue"] * 2, (80, 80))
    assert {each.name: each.points.tolist() for each in dataset.patterns} == PATTERNS
    for pattern in dataset.patterns:
        answers = pattern.answers[task]
        assert sorted(answers.presentation) == [1] * 4 + [2] * 4
        for value, presentation in zip(answers.values.tolist(), answers.presentation, strict=True):
            high = [(y < 40) == (presentation == 1) for _, y in PATTERNS[pattern.name]]
            expected = {
                "lasso": canonical([int(each) for each in high]).tolist(),
                "count": len(high),
                "roles": [ROLES.index("border" if each else "curve") for each in high],
            }
            assert value == expected[task]


@pytest.mark.parametrize("task", TYPED)
def test_a_table_that_is_not_yet_typed_is_refused(lab, task, tmp_path):
    lab.study(task=task)
    for table in ("stimuli", "answers"):
        (tmp_path / table).write_text(booklet(lab, table=table))
    files = ("--stimuli", tmp_path / "stimuli", "--responses", tmp_path / "answers")
    assert "row 2" in lab.run("import", *files, status=1).output
