"""Refitting a model to a stored study, as a job."""

from dataclasses import asdict
from typing import Any

from sqlalchemy import select

from webapp.jobs import BACKGROUND, job_key, report_progress, request_job
from webapp.results.datasets import load_dataset
from webapp.results.selection import Selection
from webapp.storage import db
from webapp.storage.connections import snapshot
from webapp.storage.models import Job, Participant, Study
from webapp.studies import audit

HANDLER = f"{__name__}:refit"


def latest_fit(study: Study, model: str, selection: Selection) -> Job | None:
    """Its result is what `summarise` gives, until one of its people withdraws."""
    return db.session.get(Job, job_key(HANDLER, _arguments(study, model, selection)))


def start_fit(study: Study, model: str, selection: Selection) -> None:
    """A fit takes a while and may be put to use, so it runs when asked and never by itself."""
    if earlier := latest_fit(study, model, selection):
        if earlier.pending:
            return
        db.session.delete(earlier)
        db.session.flush()
    audit.record(study, f"refitted the {model} model", f"{selection.people} participants")
    request_job(
        HANDLER, _arguments(study, model, selection), study.id, selection.stamp(study), BACKGROUND
    )


def refit(study_id: int, model: str, selection: dict[str, str]) -> dict[str, Any]:
    from analysis.fitting import fit, summarise  # only workers load the models

    with snapshot():
        dataset = load_dataset(db.session.get_one(Study, study_id), Selection(**selection))
    return summarise(fit(model, dataset, on_progress=report_progress))


def forget_in_weights(participant: Participant) -> None:
    """Go back to the shipped weights, unless those in use were fitted without this person."""
    study = participant.study
    db.session.expire(study, ["parameters"])
    if not study.parameters:
        return
    innocent = [fit.result["weights"] for fit in fits_without(participant)]
    kept = {model: weights for model, weights in study.parameters.items() if weights in innocent}
    for model in sorted(study.parameters.keys() - kept.keys()):
        detail = f"those of {model} may hold {participant.pseudonym}'s answers: refit them"
        audit.record(study, "went back to the shipped weights", detail, actor="dotlab")
    study.parameters = kept


def fits_without(participant: Participant) -> list[Job]:
    """The study's finished fits that owe nothing to this person."""
    fits = select(Job).filter_by(study_id=participant.study_id, handler=HANDLER, pending=False)
    return [
        fit
        for fit in db.session.scalars(fits)
        if fit.result
        and all(each["name"] != participant.pseudonym for each in fit.result["people"])
    ]


def _arguments(study: Study, model: str, selection: Selection) -> dict[str, Any]:
    return {"study_id": study.id, "model": model, "selection": asdict(selection)}
