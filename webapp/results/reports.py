"""The results that need all judgments together, refreshed by jobs while somebody is looking."""

from dataclasses import asdict
from importlib.metadata import version
from typing import Any

import numpy as np

from analysis.consensus import by_frequency
from analysis.dataset import Dataset, Pattern
from analysis.panel import panel_scores
from analysis.scores import SCORES
from webapp.jobs import BACKGROUND, NORMAL, request_job
from webapp.results.datasets import load_dataset
from webapp.results.leaderboard import Standing
from webapp.results.predictions import basis_of, dataset_predictions
from webapp.results.selection import Selection
from webapp.storage import db
from webapp.storage.connections import snapshot
from webapp.storage.models import Job, Study

RELEASE = version("dotlab")


def panel_job(study: Study, selection: Selection) -> Job:
    """Read its result with `panel_standing`."""
    return _request("build_panel", study, selection, NORMAL)


def commonest_job(study: Study, selection: Selection) -> Job:
    """Its result has each pattern's number of answers and commonest grouping, by name."""
    return _request("build_commonest", study, selection, NORMAL)


def report_job(study: Study, selection: Selection) -> Job:
    """Its result is what `report/sections.html` shows."""
    return _request("build_report", study, selection, BACKGROUND)


def panel_standing(job: Job) -> Standing | None:
    return Standing(**job.result) if job.result else None


def build_panel(study_id: int, selection: dict[str, str]) -> dict[str, Any] | None:
    patterns = _dataset(study_id, selection).patterns
    scored = [panel_scores(each.groupings) for each in patterns if len(each.groupings)]
    scores = np.concatenate([np.empty((0, len(SCORES))), *scored])
    scores = scores[~np.isnan(scores[:, 0])]
    if not len(scores):
        return None
    means = dict(zip(SCORES, scores.mean(axis=0).tolist(), strict=True))
    return asdict(Standing("panel", len(scores), means))


def build_commonest(study_id: int, selection: dict[str, str]) -> dict[str, Any]:
    return {each.name: _commonest(each) for each in _dataset(study_id, selection).patterns}


def build_report(study_id: int, selection: dict[str, str]) -> Any:
    from analysis import report  # matplotlib is slow to load, and only workers need it

    dataset = _dataset(study_id, selection)
    return report.build_report(dataset, dataset_predictions(dataset)).to_json()


def _request(function: str, study: Study, selection: Selection, priority: int) -> Job:
    arguments = {"study_id": study.id, "selection": asdict(selection)}
    stamp = f"{selection.stamp(study)} {basis_of(study).key} {RELEASE}"
    return request_job(f"{__name__}:{function}", arguments, study.id, stamp, priority)


def _dataset(study_id: int, selection: dict[str, str]) -> Dataset:
    with snapshot():
        return load_dataset(db.session.get_one(Study, study_id), Selection(**selection))


def _commonest(pattern: Pattern) -> dict[str, Any]:
    answers = len(pattern.groupings) + len(pattern.counts) + len(pattern.roles)
    if not len(pattern.groupings):
        return {"answers": answers}
    groupings, counts = by_frequency(pattern.groupings.values)
    share = float(counts[0] / counts.sum())
    return {"answers": answers, "labels": groupings[0].tolist(), "share": share}
