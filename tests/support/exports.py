"""A study with something of everything that an export carries, and ways to export and read it."""

import csv

import frictionless
from click.testing import CliRunner

from webapp.cli import main

HOSTILE = '=HYPERLINK("x") <b>田中</b>'
RECRUITER_ID = "5f8d0c2e9b1a4c3d7e6f5a{:02}"
VARIED_STUDY = {
    "title": HOSTILE,
    "stimuli": [
        {"name": "random", "generator": "random", "dots": [6, 8]},
        {"name": "given", "patterns": {"@<i>é": [[-1.5, 0], [0.1, 1 / 3], [7, 7], [8, 7], [9, 9]]}},
    ],
    "conditions": [
        {"name": "-lasso"},
        {"name": "count", "task": "count"},
        {"name": "roles", "task": "roles", "stimuli": ["random"]},
    ],
    "repeats": {"presentations": 2, "rotate": True, "mirror": True},
    "attention": {"checks": 1},
    "questionnaire": [
        {"name": "age", "text": "Age?", "kind": "number"},
        {"name": "comment", "text": "Comments?"},
    ],
    "recruitment": {"service": "prolific", "endings": {"completed": {"code": "SECRETCODE"}}},
    "grid": [80, 80],
}
STROKE = [[0.5, 1, 0], [9, 1.25, 16], [9, 9, 33.5]]


def fill_varied_study(lab):
    """Nine finishers, of whom p0001 is excluded; then a dropout, a withdrawal and a simulation."""
    lab.study(**VARIED_STUDY)
    for number in range(1, 13):
        person = lab.enter(
            RECRUITER_ID.format(number), simulated=number == 12, device={"pointer": "pen"}
        )
        for index, trial in enumerate(person.trials()[: 2 if number == 10 else None]):
            dots = len(trial["dots"])
            reply = person.put(
                index,
                groups=[[[0, 1], [4]], [[2, 3, 4], [0, 1]], []][(number + index // 2) % 3],
                count=(number + index) % 4,
                roles=["border"] * (dots - 1) + [["border", "isolated"][number % 2]],
                strokes=[STROKE] * (index % 3),
                actions=[{"type": "undo", "ms": 50}] * (index % 2),
                input_device="pen",
            )
            assert reply.status_code == 201, reply.json
        comment = f"{HOSTILE}\nI am {RECRUITER_ID.format(number).upper()}"
        assert (
            person.post("answers", answers={"age": 20 + number, "comment": comment}).status_code
            < 300
        )
        if number == 11:
            assert (
                person.post("withdrawal", secret=person.entry["withdrawal_secret"]).status_code
                < 300
            )
    exclusion = "/api/studies/small/participants/p0001/exclusion"
    assert lab.researcher().put(exclusion, json={"reason": "+careless"}).status_code == 200


def dotlab(lab, *arguments, fails=False):
    """Run a command on the lab's database, and return its result."""
    url = lab.settings.database_url
    where = {"DOTLAB_DATABASE_URL": url, "DOTLAB_DATA": None if url else str(lab.settings.data)}
    result = CliRunner().invoke(main, list(map(str, arguments)), env=where, catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result


def exported(lab, folder, *options, slug="small"):
    dotlab(lab, "export", slug, "--out", folder, *options)
    return folder


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def dashboard_scores(lab, slug):
    """By task and model, once the worker has caught up."""
    client = lab.researcher()
    for _ in range(2):  # the first look asks for the panel
        lab.catch_up()
        scores = client.get(f"/api/studies/{slug}/scores").json["scores"]
    return {(row.pop("task"), row.pop("model")): row for row in scores}


def assert_imports_whole(lab, folder, slug="copy"):
    """The export is valid, and an import of it exports the same tables again."""
    assert frictionless.validate(folder / "datapackage.json").flatten(["type", "message"]) == []
    dotlab(lab, "import", folder, "--slug", slug)
    again = contents(
        exported(lab, folder.with_name(f"{folder.name}-again"), "--people=all", slug=slug)
    )
    for name, content in contents(folder).items():
        if name.endswith((".csv", ".jsonl")) or name == "study.json":
            assert again[name].decode() == content.decode(), name
