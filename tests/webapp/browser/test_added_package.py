"""A task and a model from another package work everywhere, with no change to dotlab."""

import json
import os
import subprocess
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect

from tests.support.browsers import sign_in
from tests.support.exports import rows
from tests.support.servers import PROGRAM, Server, wait_until
from tests.support.taking import Taker, fixed_study

PACKAGE = Path(__file__).resolve().parents[2] / "support" / "toy_package"


@pytest.fixture
def site(lab, monkeypatch, tmp_path):
    """A server, a command and an API client, all with the package installed."""
    paths = filter(None, [str(PACKAGE), os.environ.get("PYTHONPATH")])
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(paths))
    monkeypatch.setenv("DOTLAB_DATA", str(lab.settings.data))
    with Server(lab.settings, "--web", "1", "--jobs", "1") as server, requests.Session() as client:
        client.headers["Authorization"] = f"Bearer {lab.user()}"
        server.api = lambda method, path, **body: client.request(
            method, f"{server.url}/api/{path}", json=body or None
        ).json()
        server.run = lambda *words: subprocess.check_output([*PROGRAM, *map(str, words)], text=True)
        yield server


def open_study(site, slug, **settings):
    definition = {"title": slug, "practice_trials": 0, **fixed_study(3), **settings}
    assert site.api("POST", "studies", slug=slug, definition=definition)["state"] == "draft"
    site.api("PUT", f"studies/{slug}/state", state="open")


def scores(site, slug, judgments):
    def current():
        found = {row["model"]: row for row in site.api("GET", f"studies/{slug}/scores")["scores"]}
        done = all(found.get(name, {}).get("judgments") == judgments for name in ("cut", "panel"))
        return done and found

    return wait_until(current)


def test_a_task_goes_from_the_study_page_to_the_report(site, new_page, tmp_path):
    open_study(site, "toy", task="largest")
    for sizes in ("333", "339"):
        taker = Taker(new_page()).begin(f"{site.url}/s/toy")
        for number, size in enumerate(sizes, start=1):
            taker.at_trial(number).sees("How large is the largest group?")
            taker.page.get_by_label("Size").fill(size)
            taker.next()
        taker.finished()
    live = scores(site, "toy", 6)
    assert (live["cut"]["size_match"], live["panel"]["size_match"]) == pytest.approx((1 / 6, 4 / 6))

    page = sign_in(new_page(), site.url)
    for path, words in (
        ("", "Sizes: same size"),
        ("/models", "66.7%"),
        ("/stimuli", "100% of 2 answers"),
        ("/stimuli/1", "2 judgments gave 1 different answer"),
        ("/participants/1/trials/0", "Stored answer"),
        ("/design", "Size the largest group"),
        ("/planning", "Same size"),
        ("/report", "Same size: The share of sizes"),
    ):
        page.goto(f"{site.url}/studies/toy{path}")
        expect(page.locator("main")).to_contain_text(words)

    site.run("export", "toy", "--out", tmp_path / "export")
    assert [row["size"] for row in rows(tmp_path / "export" / "sizes.csv")] == list("333339")
    site.run("import", tmp_path / "export", "--slug", "again")
    assert scores(site, "again", 6) == live
    site.run("analyze", tmp_path / "export", "--out", tmp_path / "report")
    for folder in ("export", "report"):
        table = {row["model"]: row for row in rows(tmp_path / folder / "scores.csv")}
        assert float(table["cut"]["size_match"]) == pytest.approx(1 / 6, abs=1e-4)
    site.run("simulate", f"{site.url}/s/toy", "--participants", 2)
    simulated = site.api("GET", "studies/toy/participants?people=simulated")["participants"]
    assert [each["status"] for each in simulated] == ["completed"] * 2


def test_a_model_is_fitted_used_exported_and_reported(site, new_page, tmp_path):
    patterns = {f"s{y}": [[10, 5], [15, y], [60, 5], [65, 70]] for y in (20, 40, 60)}
    open_study(site, "toy", stimuli=[{"name": "own", "patterns": patterns}])
    for _ in range(2):
        token = site.api("POST", "studies/toy/participants", consent=True)["token"]
        for index in range(3):
            address, body = (
                f"{site.url}/api/participant/trials/{index}",
                {"groups": [[0, 1], [2, 3]]},
            )
            assert requests.put(address, json=body, headers={"Authorization": f"Bearer {token}"}).ok
    before = scores(site, "toy", 6)
    assert before["cut"]["exact_match"] == 0

    page = sign_in(new_page(), site.url)
    page.goto(f"{site.url}/studies/toy/fit")
    page.get_by_role("link", name="cut", exact=True).click()
    page.get_by_role("button", name="Refit to this study").click()
    page.get_by_role("button", name="Use these weights for this study").click()
    expect(page.locator("main")).to_contain_text("These weights are in use")
    wait_until(lambda: scores(site, "toy", 6)["cut"]["exact_match"] == 1)
    assert scores(site, "toy", 6)["cohesion"] == before["cohesion"]

    site.run("export", "toy", "--out", tmp_path / "export")
    site.run("import", tmp_path / "export", "--slug", "again")
    assert scores(site, "again", 6)["cut"]["exact_match"] == 1
    weights = tmp_path / "weights.json"
    site.run("fit", tmp_path / "export", "--model", "cut", "--out", weights)
    fitted = json.loads(weights.read_text())
    assert (fitted["model"], fitted["x"], len(fitted["folds"])) == ("cut", 20, 3)

    # Each pattern is scored with the fold that never saw it, not with the full fit.
    weights.write_text(json.dumps(fitted | {"x": 0}))
    site.run("analyze", tmp_path / "export", "--weights", weights, "--out", tmp_path / "report")
    table = {row["model"]: row for row in rows(tmp_path / "report" / "scores.csv")}
    assert float(table["cut"]["exact_match"]) == 1
    assert (
        "The cut model used weights refitted" in (tmp_path / "report" / "report.html").read_text()
    )
