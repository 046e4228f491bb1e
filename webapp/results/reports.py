"""The results that need all judgments together, refreshed by jobs while somebody is looking."""

from dataclasses import asdict, replace
from importlib.metadata import version
from math import isnan
from typing import TYPE_CHECKING, Any

from analysis.dataset import Dataset, Pattern
from analysis.tasks import task_named, tasks
from webapp.jobs import BACKGROUND, NORMAL, request_job
from webapp.jobs.queue import Lane
from webapp.results.datasets import load_dataset
from webapp.results.predictions import basis_of, dataset_predictions
from webapp.results.selection import Selection
from webapp.results.trial_log import load_log
from webapp.storage import db
from webapp.storage.connections import snapshot
from webapp.storage.models import Job, Study

if TYPE_CHECKING:
    from analysis.report import Report

RELEASE = version("dotlab")


def panel_job(study: Study, selection: Selection) -> Job:
    """Its result has, by task, the total of each score and then the number of judgments."""
    return _request("score_panel", study, selection, NORMAL)


def commonest_job(study: Study, selection: Selection) -> Job:
    """Its result has each pattern's number of answers, the commonest, and their disagreement."""
    return _request("find_commonest", study, selection, NORMAL)


def report_job(study: Study, selection: Selection) -> Job:
    """Its result is what `report/sections.html` shows."""
    return _request("build_report", study, selection, BACKGROUND)


def score_panel(study_id: int, selection: dict[str, str]) -> dict[str, list[float]]:
    from analysis.leaderboard import score_task  # pandas is slow to load, and pages never need it

    dataset = _dataset(study_id, selection)
    boards = (score_task(task, dataset, {}, models=[]).board for task in tasks())
    return {each.task.name: [*each.totals[0].tolist(), int(each.judgments[0])] for each in boards}


def find_commonest(study_id: int, selection: dict[str, str]) -> dict[str, Any]:
    return {
        each.name: _commonest(each)
        for each in _dataset(study_id, selection).patterns
        if each.answers
    }


def build_report(study_id: int, selection: dict[str, str]) -> Any:
    return full_report(study_id, selection).to_json()


def full_report(study_id: int, selection: dict[str, str]) -> "Report":
    from analysis import report  # matplotlib is slow to load, and only workers need it

    with snapshot():
        study, chosen = db.session.get_one(Study, study_id), Selection(**selection)
        dataset, log = load_dataset(study, chosen), load_log(study, chosen)
    return report.build_report(replace(dataset, log=lambda: log), dataset_predictions(dataset))


def _request(function: str, study: Study, selection: Selection, lane: Lane) -> Job:
    arguments = {"study_id": study.id, "selection": asdict(selection)}
    stamp = f"{selection.stamp(study)} {basis_of(study).key} {RELEASE}"
    return request_job(f"{__name__}:{function}", arguments, study.id, stamp, lane)


def _dataset(study_id: int, selection: dict[str, str]) -> Dataset:
    with snapshot():
        return load_dataset(db.session.get_one(Study, study_id), Selection(**selection))


def _commonest(pattern: Pattern) -> dict[str, Any]:
    """In the task that was done most. Where no two answers are alike, their consensus stands in."""
    task = task_named(max(pattern.answers, key=lambda name: len(pattern.answers[name])))
    given = pattern.answers[task.name].values
    distinct, counts = task.by_frequency(given)
    shown = distinct[0] if counts[0] > 1 or task.is_grouping else task.consensus(given)
    share = float((given == shown).reshape(len(given), -1).all(axis=1).mean())
    found = {"task": task.name, "answers": len(given), "values": shown.tolist(), "share": share}
    disagreement = task.disagreement(pattern.answers[task.name])
    return found | ({} if isnan(disagreement) else {"disagreement": disagreement})
