"""Paying participants: whom to approve, SONA's credits, and the payment list."""

import io

from flask import Blueprint, Response, flash, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from sqlalchemy import select

from webapp.participation import sona
from webapp.participation.submissions import approvals
from webapp.storage import db
from webapp.storage.models import Event, Participant, Study, now
from webapp.studies import audit
from webapp.web.access import study_role
from webapp.web.templating import plural

blueprint = Blueprint("payment", __name__, url_prefix="/studies/<slug>")

LOOKED, LOG_EVERY_SECONDS = "opened the Payment tab", 3_600


@blueprint.get("/payment")
@study_role("editor")
def show(study: Study) -> str:
    _log_the_look(study)
    return render_template(
        "payment/show.html", approvals=approvals(study), credits=sona.credits(study)
    )


@blueprint.get("/payments.csv")
@study_role("editor")
def download(study: Study) -> Response:
    from webapp.exporting.payments import write_payment_list  # Arrow is slow to load

    write_payment_list(study, file := io.BytesIO())
    file.seek(0)
    return send_file(file, "text/csv", True, f"{study.slug}-payments-private.csv")


@blueprint.post("/payment/retry")
@study_role("editor")
def retry(study: Study) -> ResponseReturnValue:
    """Without a `participant`, every credit that is still owed."""
    chosen = request.form.get("participant")
    owed = [each for each in _owed(study) if chosen in (None, each.pseudonym)]
    for participant in owed:
        sona.retry_credit(participant)
    flash(f"Asking SONA again for {plural(len(owed), 'credit')}." if owed else "Nothing to retry.")
    return redirect(url_for(".show", slug=study.slug))


@blueprint.post("/payment/granted")
@study_role("editor")
def mark_granted(study: Study) -> ResponseReturnValue:
    for participant in _owed(study):
        if participant.pseudonym == request.form["participant"]:
            sona.mark_granted(participant)
            flash(f"The credit of {participant.pseudonym} is marked as granted.")
    return redirect(url_for(".show", slug=study.slug))


def _owed(study: Study) -> list[Participant]:
    return [each.participant for each in sona.credits(study) if each.state != "granted"]


def _log_the_look(study: Study) -> None:
    """The page shows who is who. It also refreshes itself, which should not fill the log."""
    own = select(Event.id).filter_by(study_id=study.id, actor=current_user.name, action=LOOKED)
    if not db.session.scalar(own.where(Event.at > now() - LOG_EVERY_SECONDS).limit(1)):
        audit.record(study, LOOKED)
        db.session.commit()
