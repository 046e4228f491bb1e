"""A program that follows a release's manual still works."""

import json
import os
import re
import shlex
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from tests.support.servers import Server
from webapp.cli import main

POINTS = [[0, 0], [4, 1], [30, 20], [34, 21], [70, 60]]
# These keep running, or need another machine. Their options are checked, and other tests run them.
ONLY_PARSED = ("serve", "worker", "move", "restore")


def blocks(release, language):
    pages = [page.read_text() for page in sorted((release / "manual").glob("*.md"))]
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", "\n".join(pages), re.DOTALL | re.MULTILINE)
    return [code for named, code in fenced if named in language]


def commands(release, program):
    lines = "".join(blocks(release, ("sh", ""))).replace("\\\n", "").splitlines()
    return [line for line in dict.fromkeys(lines) if line.startswith(f"{program} ")]


@pytest.fixture
def desk(upgraded, tmp_path, monkeypatch):
    """The working folder, with the files that the manual's examples name."""
    monkeypatch.chdir(tmp_path)
    upgraded.user("ada")
    upgraded.run("export", "demo", "--people", "simulated", "--out", "demo-data")
    for name in ("EXPORT_DIR", "demo.zip"):
        upgraded.run("export", "demo", "--out", name)
    for name in ("points.csv", "dots.csv"):
        pd.DataFrame(POINTS, columns=["x", "y"]).to_csv(name, index=False)
    stimuli, responses = (pd.read_csv(f"EXPORT_DIR/{n}.csv") for n in ("stimuli", "responses"))
    stimuli.to_csv("stimuli.csv", index=False)
    stimuli.to_excel("dots.xlsx", index=False)
    responses.loc[responses.participant > "p0001", "group"] += 1
    for name in ("responses.csv", "answers.csv"):
        responses.to_csv(name, index=False)
    return tmp_path


def test_its_python_runs(release, desk):
    names = {"points": np.array(POINTS, float), "rng": np.random.default_rng(0)}
    exec("import grouping", names)
    examples = [code for code in blocks(release, ("python",)) if "request_job" not in code]
    for code in examples:
        exec(code, names)
    assert len(examples) == 6
    assert names["prediction"].best.tolist() == [1, 1, 2, 2, 0]
    assert names["run"](["halves"], np.array(POINTS), None)["halves"].best.tolist() == [
        1,
        1,
        2,
        2,
        2,
    ]
    assert {"panel", "code", "voronoi", "cohesion"} <= set(names["report"].scores.model)


def test_its_commands_run(release, upgraded, desk):
    lines = commands(release, "dotlab")
    assert len(lines) > 20
    for line in lines:
        line = line.replace("SLUG", "demo").replace("/var/lib/dotlab", str(upgraded.settings.data))
        name, *arguments = shlex.split(line, comments=True)[1:]
        if name in ONLY_PARSED:
            options = {each for option in main.commands[name].params for each in option.opts}
            assert {each for each in arguments if each.startswith("--")} <= options
        elif name != "simulate":
            upgraded.run(name, *arguments, *(["--folds", 2] if name == "fit" else []))
    assert {"demo-copy", "paper-study"} <= set(upgraded.run("study", "list").stdout.split())
    (study_file,) = blocks(release, ("yaml",))
    (desk / "study.yaml").write_text(study_file)
    upgraded.run("study", "check", "study.yaml")


def test_its_requests_are_answered(release, upgraded, facts, desk):
    with Server(upgraded.settings, "--jobs", "1", "--web", "1") as server:

        def run(line, token=facts["api_token"]):
            line = line.replace("http://127.0.0.1:8000", server.url)
            line = re.sub("^dotlab", f"{shlex.quote(sys.executable)} -m webapp", line)
            environment = os.environ | {"SITE": server.url, "TOKEN": token}
            return subprocess.check_output(line, shell=True, env=environment, text=True)

        enter, save, *others = commands(release, "curl")
        assert json.loads(run(save, json.loads(run(enter))["token"])) == {"stored": 0}
        for line in [*others, *commands(release, "dotlab simulate")]:
            run(line)
    assert len(upgraded.roster("demo", people="simulated")) == 28
    assert len(upgraded.admin.get("/api/studies").json["studies"]) == 4
