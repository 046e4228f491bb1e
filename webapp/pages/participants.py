"""Watching participants: their progress, flags and trials, and excluding them."""

from typing import Any

import msgspec
from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from analysis.pictures.canvas import grouping_picture
from analysis.tasks import task_named
from analysis.wording import counted
from webapp.definition.looks import as_level
from webapp.erasure.withdrawal import erase
from webapp.pages.study_page import task_script
from webapp.participation import exclusion
from webapp.participation.answers import passes_check, unpack_answers, unpack_body
from webapp.participation.display import describe_step
from webapp.participation.identity import all_attempts
from webapp.participation.plans import Step, decode_plan
from webapp.participation.status import STATUSES
from webapp.results.quality import has_scribble
from webapp.results.roster import Entry, roster
from webapp.storage import db
from webapp.storage.models import Participant, StoredStimulus, Study, Trial
from webapp.studies import audit
from webapp.studies.designs import design_of
from webapp.studies.redaction import Redactor
from webapp.web.access import study_role
from webapp.web.filters import chosen_selection
from webapp.web.forms import change
from webapp.web.paging import gallery_size, paged

blueprint = Blueprint("participants", __name__, url_prefix="/studies/<slug>/participants")

ONE = "/<int(max=2147483647):participant_id>"


@blueprint.get("")
@study_role("viewer")
def index(study: Study) -> str:
    people = roster(study, chosen_selection(study).listed(study))
    groups: dict[str, list[Entry]] = {name: [] for name in (*STATUSES, "excluded")}
    groups["flagged"] = [each for each in people if each.needs_a_look]
    for each in people:
        groups[each.standing].append(each)
    wanted = request.args.get("show", "")
    return render_template(
        "participants/index.html",
        page=paged(groups.get(wanted, people), 50),
        total=len(people),
        counts={
            name: len(members)
            for name, members in sorted(groups.items())
            if members or name == wanted
        },
        wanted=wanted if wanted in groups else "",
        has_conditions=any(each.condition for each in people),
    )


@blueprint.get(ONE)
@study_role("viewer")
def show(study: Study, participant_id: int) -> str:
    participant = _find(study, participant_id)
    ids = select(Trial.id).filter_by(participant_id=participant.id).order_by(Trial.position)
    page = paged(db.session.scalars(ids).all(), gallery_size(participant.version))
    trials = select(Trial, StoredStimulus).join(StoredStimulus).where(Trial.id.in_(page.rows))
    rows = db.session.execute(trials.order_by(Trial.position)).all()
    redactor = Redactor(study.id)
    return render_template(
        "participants/show.html",
        participant=participant,
        replies={
            name: redactor.reply(reply, participant.recruiter_id)
            for name, reply in participant.answers.items()
        },
        tasks=[task_named(name) for name in dict.fromkeys(trial.task for trial, _ in rows)],
        attempts=all_attempts(participant),
        entry=roster(study, Participant.id == participant.id)[0],
        page=page,
        tiles=[
            (trial, stimulus, _picture(trial, stimulus), _marks(participant, trial, stimulus))
            for trial, stimulus in rows
        ],
    )


@blueprint.get(f"{ONE}/trials/<int(max=2147483647):position>")
@study_role("viewer")
def replay(study: Study, participant_id: int, position: int) -> str:
    participant = _find(study, participant_id)
    own = select(Trial).filter_by(participant_id=participant.id)
    trial = db.first_or_404(own.filter_by(position=position))
    stimulus, design = (
        db.session.get_one(StoredStimulus, trial.stimulus_id),
        design_of(participant.version),
    )
    plan = decode_plan(participant.plan)
    step = plan[position] if position < len(plan) else Step(stimulus.id, 0)
    body = unpack_body(trial.body)
    return render_template(
        "participants/replay.html",
        participant=participant,
        trial=trial,
        stimulus=stimulus,
        step=step,
        body=body,
        task=task_named(trial.task),
        script=task_script(task_named(trial.task)),
        replayed={
            "stimulus": msgspec.json.decode(describe_step(design, step)),
            **msgspec.to_builtins({"strokes": body.strokes, "actions": body.actions}),
            "duration": body.duration_ms,
        },
        picture=_picture(trial, stimulus),
        positions=db.session.scalars(own.with_only_columns(Trial.position)).all(),
    )


@blueprint.post(f"{ONE}/exclusion")
@study_role("editor")
def change_exclusion(study: Study, participant_id: int) -> ResponseReturnValue:
    participant = _find(study, participant_id)
    if "restore" in request.form:
        with change(f"{participant.pseudonym} counts in the results again."):
            exclusion.restore(participant)
    else:
        with change(f"{participant.pseudonym} is excluded from all results."):
            exclusion.exclude(participant, request.form.get("reason", ""))
    return redirect(url_for(".show", slug=study.slug, participant_id=participant.id))


@blueprint.post("")
@study_role("editor")
def change_many(study: Study) -> ResponseReturnValue:
    ticked = set(request.form.getlist("chosen", int))
    ids = ticked.intersection(
        db.session.scalars(select(Participant.id).filter_by(study_id=study.id, withdrawn_at=None))
    )
    restores = "restore" in request.form
    # An earlier reason stands, and sending this twice changes nothing.
    people = [
        each
        for each in db.session.scalars(select(Participant).where(Participant.id.in_(ids)))
        if bool(each.exclusion_reason) == restores
    ]
    with change(f"{'Restored' if restores else 'Excluded'} {counted(len(people), 'participant')}."):
        if not ids:
            raise ValueError("tick the participants first.")
        for participant in people:
            if restores:
                exclusion.restore(participant)
            else:
                exclusion.exclude(participant, request.form.get("reason", ""))
    kept: dict[str, Any] = {name: request.args.get(name) for name in ("people", "show")}
    return redirect(url_for(".index", slug=study.slug, **kept))


@blueprint.post(f"{ONE}/restart")
@study_role("editor")
def start_over(study: Study, participant_id: int) -> ResponseReturnValue:
    participant = _find(study, participant_id)
    with change(f"{participant.pseudonym} starts afresh on opening their link again."):
        exclusion.let_start_over(participant)
    return redirect(url_for(".show", slug=study.slug, participant_id=participant.id))


@blueprint.post(f"{ONE}/erase")
@study_role("owner")
def erase_data(study: Study, participant_id: int) -> ResponseReturnValue:
    """For someone who asks the researcher to withdraw them."""
    participant = _find(study, participant_id)
    with change(f"The data of {participant.pseudonym} are deleted."):
        for attempt in all_attempts(participant):
            erase(attempt)
            audit.record(study, "withdrew a participant", attempt.pseudonym)
    return redirect(url_for(".show", slug=study.slug, participant_id=participant.id))


def _find(study: Study, participant_id: int) -> Participant:
    participant: Participant = db.first_or_404(
        select(Participant).filter_by(id=participant_id, study_id=study.id)
    )
    return participant


def _picture(trial: Trial, row: StoredStimulus) -> str:
    if not trial.answer:
        return grouping_picture(row.stimulus)
    task = task_named(trial.task)
    return task.picture(row.stimulus, unpack_answers([trial.answer], task)[0])


def _marks(participant: Participant, trial: Trial, row: StoredStimulus) -> dict[str, str]:
    """What to say under a trial's picture, with each badge's tone."""
    body, task = unpack_body(trial.body), task_named(trial.task)
    marks = {f"{name}: {as_level(reply.value)}": "neutral" for name, reply in body.replies.items()}
    if trial.spoilt:
        return {"spoilt": "warning"}
    if row.purpose == "check":
        expected = design_of(participant.version).items[row.id].expected
        passed = passes_check(trial.answer, task, expected)
        return {"check passed": "completed"} if passed else {"check failed": "warning"}
    return marks | ({"scribbled": "warning"} if has_scribble(body) else {})
