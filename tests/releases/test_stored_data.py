"""What a release stored opens, whole, in this one."""

import json
import shutil

import pytest

from analysis.files.datasets import read_export
from tests.support.exports import dashboard_scores, exported, rows
from tests.support.lab import PASSWORD, Person

TABLES = ("stimuli", "responses", "counts", "roles", "trials", "questionnaire", "participants")


def assert_holds_the_release(lab, release, slug, folder, but=()):
    """Every cell of the release's own export is in today's."""
    shutil.unpack_archive(release / "csv.zip", folder / "then")
    then, today = next((folder / "then").rglob("trials.csv")).parent, folder / "today"
    exported(lab, today, slug=slug)
    for name in TABLES:
        old = rows(then / f"{name}.csv")
        columns = [column for column in old[0] if column not in but]
        assert cells(rows(today / f"{name}.csv"), columns) == cells(old, columns), name
    assert strokes(today) == strokes(then)


def cells(table, columns):
    """Without the marks that only serve a spreadsheet or R."""
    plain = {"TRUE": "true", "FALSE": "false"}
    return sorted(
        [plain.get(row[name], row[name]).removeprefix("'") for name in columns] for row in table
    )


def strokes(folder):
    return [json.loads(line) for line in (folder / "strokes.jsonl").read_text().splitlines()]


def assert_same_scores(lab, facts):
    today = dashboard_scores(lab, "small")
    for task, model, then in facts["scores"]:
        assert {name: today[task, model][name] for name in then} == pytest.approx(then)


def test_its_database_opens(upgraded, release, facts, tmp_path):
    assert_holds_the_release(upgraded, release, "small", tmp_path)
    assert_same_scores(upgraded, facts)
    headers = {"Authorization": f"Bearer {facts['api_token']}"}
    assert upgraded.client.get("/api/studies", headers=headers).status_code == 200
    upgraded.app.config["WTF_CSRF_METHODS"] = []
    upgraded.client.post("/login", data={"name": "admin", "password": PASSWORD})
    for page in ("", "/participants", "/participants/2", "/participants/2/trials/1", "/team"):
        assert upgraded.client.get(f"/studies/small{page}").status_code == 200


def test_its_backup_restores(each_lab, release, facts, tmp_path):
    each_lab.run("restore", release / "backup.dotlab")
    assert_holds_the_release(each_lab, release, "small", tmp_path)
    assert_same_scores(each_lab, facts)


def test_its_refitted_weights_stay_in_use(each_lab, release, facts):
    each_lab.run("restore", release / "backup.dotlab")
    then, address = facts["refitted"], "/studies/refitted/fit"
    page = each_lab.admin.get(address).text
    assert "These weights are in use" in page
    assert "Cross-validated scores" in page
    assert each_lab.admin.get(f"{address}/weights.json").json == then["weights"]
    today = dashboard_scores(each_lab, "refitted")["lasso", "cohesion"]
    assert {name: today[name] for name in then["scores"]} == pytest.approx(then["scores"])


def test_the_weights_in_its_exports_are_read(release, facts):
    parameters = read_export(release / "refitted.zip").options.parameters
    assert parameters == {"cohesion": facts["refitted"]["weights"]}


def test_someone_at_work_goes_on_and_can_withdraw(upgraded, facts):
    before = facts["at_work"]
    person = Person(upgraded.client, before)
    assert [each["dots"] for each in person.trials()] == [each["dots"] for each in before["trials"]]
    again = upgraded.enter("at-work", entry_key=before["entry_key"]).entry
    assert (again["token"], again["next_trial"]) == (before["token"], 2)
    assert again["withdrawal_secret"] == before["withdrawal_secret"]
    for index, trial in enumerate(before["trials"]):
        reply = person.put(index, count=2, roles=["curve"] * len(trial["dots"]))
        assert reply.status_code == (200 if index < 2 else 201)
    assert person.post("finish").json["code"] == "SECRETCODE"
    assert person.post("withdrawal", secret=before["withdrawal_secret"]).status_code == 200


@pytest.mark.parametrize("kind", ["csv", "excel", "parquet", "psych-ds"])
def test_its_exports_import(upgraded, release, tmp_path, kind):
    upgraded.run("import", release / f"{kind}.zip", "--slug", "again")
    assert_holds_the_release(upgraded, release, "again", tmp_path, but=("version", "trials_stored"))


def test_its_study_file_and_weights_are_read(upgraded, release, tmp_path):
    upgraded.run("study", "apply", release / "study.yaml", "--slug", "demo")
    assert upgraded.admin.get("/api/studies").json["studies"][0]["version"] == 1
    (dots := tmp_path / "dots.csv").write_text("x,y\n0,0\n1,0\n0,1\n40,40\n41,40\n40,41\n")
    printed = upgraded.run(
        "group", dots, "--model", "cohesion", "--weights", release / "weights.json"
    )
    assert [line[-1] for line in printed.stdout.splitlines()[1:]] == list("111222")
