"""`dotlab export` and `dotlab import` on a study of 64 trials, with 3 strokes of 60 points each."""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from flask import current_app
from sqlalchemy import insert

from benchmarks.files_reading import measured
from grouping.labels import from_groups
from webapp.cli.storage import stored_studies
from webapp.definition.starters import started_from
from webapp.participation.answers import pack_answer, pack_body
from webapp.participation.plans import encode_plan, make_plan
from webapp.storage import db
from webapp.storage.models import Participant, Trial
from webapp.studies.designs import design_of
from webapp.studies.lifecycle import create_study
from webapp.worker.scorer import catch_up

SLUG = "large"
DISTINCT_ANSWERS = 3_000  # for each size of pattern


def random_trial(dots, rng):
    labels = rng.integers(0, 4, dots)
    groups = [np.flatnonzero(labels == label).tolist() for label in (1, 2, 3) if label in labels]
    paths = (40 + rng.normal(0, 1, (3, 60, 2)).cumsum(axis=1)).round(2).tolist()
    strokes = [[[x, y, 16 * step] for step, (x, y) in enumerate(path)] for path in paths]
    body = {"groups": groups, "strokes": strokes, "duration_ms": int(rng.integers(2000, 9000))}
    raw = json.dumps(body, separators=(",", ":")).encode()
    return {"answer": pack_answer(from_groups(groups, dots)), "body": pack_body(raw)}


def fill(data, people, rng):
    """Store finished participants directly, with the predictions that the worker would make."""
    with stored_studies(data, create=True):
        study = create_study(SLUG, started_from("1993", "A large study"))
        db.session.commit()
        design = design_of(study.version)
        items = design.items_of(design.definition)
        catch_up(current_app._get_current_object())
        sizes = sorted({item.dots for item in items})
        pool = {n: [random_trial(n, rng) for _ in range(DISTINCT_ANSWERS)] for n in sizes}
        for number in range(1, people + 1):
            plan = make_plan(design, "", 0, rng)
            person = Participant(
                study=study, version=study.version, kind="real", number=number, task="lasso"
            )
            person.pseudonym, person.trial_count = f"p{number:04}", len(plan)
            person.plan = encode_plan(plan)
            db.session.add(person)
            db.session.flush()
            trials = [
                pool[step.dots][rng.integers(DISTINCT_ANSWERS)]
                | {"participant_id": person.id, "position": position, "task": "lasso"}
                | {"stimulus_id": step.stimulus_id, "presentation": step.presentation}
                for position, step in enumerate(plan)
            ]
            db.session.connection().execute(insert(Trial), trials)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, nargs="+", default=[5_000])
    parser.add_argument("--also-import", action="store_true")
    arguments = parser.parse_args()
    print(f"{'people':>7}  {'job':<18}{'CPU time':>10}{'peak memory':>14}")
    for people in arguments.people:
        with TemporaryDirectory() as name:
            data, out = Path(name, "data"), Path(name, "out")
            fill(data, people, np.random.default_rng(people))
            jobs = {
                "start-up alone": ["study", "list"],
                "export a folder": ["export", SLUG, "--out", out],
                "export a zip": ["export", SLUG, "--out", "-"],
            } | ({"import the folder": ["import", out]} if arguments.also_import else {})
            for job, command in jobs.items():
                seconds, memory = measured("-m", "webapp", *command, "--data", data)
                print(f"{people:>7,}  {job:<18}{seconds:8.1f} s{memory:10.0f} MiB")


if __name__ == "__main__":
    main()
