"""Store a little of everything, for later releases to open.

At a release, run `python -m tests.releases.make tests/releases/VERSION.zip` and keep the file.
"""

import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

from tests.support.exports import dashboard_scores, fill_varied_study
from tests.support.lab import Lab
from webapp.settings import Settings
from webapp.simulation.seeding import seed

ENTRY_KEY = "the key of someone at work"


def fill(lab):
    """The study `small` has all three tasks and two versions. `demo` is the manual's example."""
    fill_varied_study(lab)
    definition = lab.admin.get("/api/studies/small/definition").json
    lab.admin.put("/api/studies/small/definition", json=definition | {"break_every": 3})
    at_work = lab.enter("at-work", entry_key=ENTRY_KEY)
    for index, trial in enumerate(at_work.trials()[:2]):
        at_work.put(index, count=2, roles=["curve"] * len(trial["dots"]))
    stimuli = [{"name": "random", "generator": "random", "dots": [6, 8], "count": 5}]
    lab.study("demo", stimuli=stimuli, grid=[80, 80])
    for number in range(4):
        lab.enter(f"person{number}", "demo").complete(groups=[[0, 1, 2 + number % 3]])
    with lab.session():
        seed("demo", 8)
    return at_work


def refit(lab):
    """The study `refitted` is scored with weights of its own. Returns those and its scores."""
    address = "/studies/refitted/fit"
    lab.study("refitted")
    for number in range(4):
        lab.enter(f"person{number}", "refitted").complete(groups=[[0, 1 + number % 2]])
    lab.admin.post(address)
    lab.catch_up()
    fitted_at = re.search(r'name="fitted_at" value="(.*?)"', lab.admin.get(address).text)[1]
    lab.admin.post(f"{address}/use", data={"fitted_at": fitted_at})
    scores = dashboard_scores(lab, "refitted")["lasso", "cohesion"]
    return {"weights": lab.admin.get(f"{address}/weights.json").json, "scores": scores}


def make(folder):
    with Lab(Settings(folder / "data")) as lab:
        at_work = fill(lab)
        scores = dashboard_scores(lab, "small")
        facts = {
            "api_token": lab.user(),
            "at_work": at_work.entry | {"trials": at_work.trials(), "entry_key": ENTRY_KEY},
            "refitted": refit(lab),
            "roster": lab.roster(people="all"),
            "scores": [[task, model, row] for (task, model), row in scores.items()],
        }
        (folder / "facts.json").write_text(json.dumps(facts))
        (folder / "study.yaml").write_text(lab.run("study", "show", "demo").stdout)
        for kind in ("csv", "excel", "parquet", "psych-ds"):
            lab.run("export", "small", "--out", folder / f"{kind}.zip", "--format", kind)
        lab.run("export", "refitted", "--out", folder / "refitted.zip")
        lab.run("fit", "--study", "demo", "--folds", 2, "--out", folder / "weights.json")
        lab.run("backup", folder / "backup.dotlab")
    shutil.copytree("docs", folder / "manual", ignore=shutil.ignore_patterns("*.png"))
    shutil.copy("README.md", folder / "manual")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        make(Path(scratch))
        shutil.make_archive(sys.argv[1].removesuffix(".zip"), "zip", scratch)
