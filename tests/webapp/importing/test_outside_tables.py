"""Other programs' tables, through each command and the form."""

import io
import json

import pandas as pd
import pytest

from analysis.files.datasets import read_export
from tests.support.exports import dashboard_scores, dotlab, exported

STIMULI = "pattern,dot,x,y,note\n" + "".join(
    f"{name},{dot},{x + shift * dot},{y},n{dot}\n"
    for shift, name in enumerate("ab")
    for dot, (x, y) in enumerate([(0, 0), (1, 0), (0, 1), (20, 20), (21, 20), (20, 21), (50, 0)])
)
# Groups count from 0, and the last dot, a stray, has no row.
FROM_ZERO = "participant,stimulus,dot,group\n" + "".join(
    f"{who},{name},{dot},{dot // 3}\n" for who in "pq" for name in "ab" for dot in range(6)
)
COUNTS = "participant,stimulus,count\nr,a,2\nr,b,3\n"
ROLES = "participant,stimulus,dot,role\n" + "".join(f"s,a,{dot},border\n" for dot in range(7))
ANSWER = ("--stray-label", "-1", "--missing-as-stray")


@pytest.fixture
def tables(tmp_path):
    def options(*responses):
        paths = [tmp_path / f"table-{number}.csv" for number in range(len(responses) + 1)]
        for path, text in zip(paths, (STIMULI, *responses), strict=True):
            path.write_text(text)
        return [f"--stimuli={paths[0]}", *(f"--responses={path}" for path in paths[1:])]

    return options


def upload(lab, *responses, **fields):
    def file(text):
        return io.BytesIO(text.encode()), "table.csv"

    files = {"stimuli": file(STIMULI), "responses": list(map(file, responses))}
    return lab.researcher().post("/import", data=files | fields)


def stored(lab, tmp_path, slug):
    return read_export(exported(lab, tmp_path / slug, slug=slug))


@pytest.mark.parametrize("command", ["analyze", "fit", "import"])
def test_each_command_asks_and_takes_the_answer(lab, tables, tmp_path, command):
    out = tmp_path / "out.json"
    arguments = [command, *tables(FROM_ZERO), "--slug=a" if command == "import" else f"--out={out}"]
    assert "--missing-as-stray" in dotlab(lab, *arguments, fails=True).stderr
    assert "--stray-label" in dotlab(lab, *arguments, ANSWER[2], fails=True).stderr
    assert "the column 'note' is not used" in dotlab(lab, *arguments, *ANSWER).stderr
    if command == "analyze":
        assert pd.read_csv(out / "scores.csv", index_col="model").exact_match["distance"] == 1
    elif command == "fit":
        assert f"table-1.csv {' '.join(ANSWER)}" in json.loads(out.read_text())["command"]
    else:
        groupings = stored(lab, tmp_path, "a").patterns[0].groupings
        assert groupings.values.tolist() == [[1, 1, 1, 2, 2, 2, 0]] * 2


def test_the_address_asks_and_takes_the_answer(lab, tmp_path):
    refused = upload(lab, FROM_ZERO, missing_as_stray="1")
    assert (refused.status_code, "stray label" in refused.json["error"]) == (422, True)
    reply = upload(lab, FROM_ZERO, COUNTS, ROLES, missing_as_stray="1", stray_label="-1", slug="a")
    assert reply.json == {
        "slug": "a",
        "notices": ["table.csv: the column 'note' is not used."],
    }
    pattern = stored(lab, tmp_path, "a").patterns[0]
    assert pattern.groupings.values.tolist() == [[1, 1, 1, 2, 2, 2, 0]] * 2
    assert (pattern.answers["count"].values.tolist(), pattern.answers["roles"].values.tolist()) == (
        [2],
        [[1] * 7],
    )


@pytest.mark.parametrize(
    ("table", "task", "score"),
    [(COUNTS, "count", "count_match"), (ROLES, "roles", "role_match")],
    ids=["counts", "roles"],
)
def test_counts_or_roles_alone_are_imported_and_analysed(
    each_lab, tables, tmp_path, table, task, score
):
    dotlab(each_lab, "import", *tables(table), "--slug=a")
    dotlab(each_lab, "analyze", *tables(table), "--out", tmp_path / "report")
    analysed = pd.read_csv(tmp_path / "report/scores.csv", index_col="model")[score]["voronoi"]
    assert dashboard_scores(each_lab, "a")[task, "voronoi"][score] == pytest.approx(analysed)
    described = json.loads(
        (exported(each_lab, tmp_path / "a", slug="a") / "study.json").read_text()
    )
    assert described["versions"][0]["definition"]["task"] == task


def test_a_grid_that_does_not_fit_is_named(lab, tables, tmp_path):
    assert (
        "the grid fits no pattern"
        in dotlab(lab, "import", *tables(COUNTS), "--grid=9x9", fails=True).stderr
    )
    for command in (["import"], ["analyze", "--out", tmp_path / "report"]):
        told = dotlab(lab, *command, *tables(COUNTS), "--grid=51x51").stderr
        assert "CODE is skipped on 1 of 2 patterns. For b" in told
