"""The job that grants SONA credit from the server, so that participants never see the token."""

from itertools import islice
from urllib.parse import urlsplit
from xml.etree import ElementTree

import requests

from webapp import audit
from webapp.definition.people import Sona
from webapp.jobs import RetryLater
from webapp.participation.leaving import recruitment_of
from webapp.storage import db
from webapp.storage.models import Participant, now

KEEP_TRYING_SECONDS = 86_400
MAX_REPLY_KIB = 64


def grant_credit(participant_id: int) -> None:
    """The outcome goes in the payment list as `sona_credit`, and a failure in the log too."""
    participant = db.session.get(Participant, participant_id)
    sona = recruitment_of(participant).sona if participant else None
    if not (participant and sona) or participant.recruiter_details.get("sona_credit") == "granted":
        return
    try:
        outcome = _ask(sona, participant.recruiter_id or "")
    except requests.RequestException:  # its text holds the token, so it is not logged
        waited = now() - (participant.completed_at or 0)
        if waited < KEEP_TRYING_SECONDS:
            raise RetryLater("SONA does not answer", max(waited / 2, 2)) from None
        outcome = "failed: SONA did not answer for a day"
    participant.recruiter_details = participant.recruiter_details | {"sona_credit": outcome}
    if outcome != "granted":
        detail = f"{participant.pseudonym}: {outcome}"
        audit.record(participant.study, "could not grant SONA credit", detail, actor="dotlab")


def _ask(sona: Sona, survey_code: str) -> str:
    site = urlsplit(sona.site)
    with requests.get(
        f"{site.scheme}://{site.netloc}/services/SonaAPI.svc/WebstudyCredit",
        {
            "experiment_id": str(sona.experiment_id),
            "credit_token": sona.credit_token,
            "survey_code": survey_code,
        },
        timeout=10,
        allow_redirects=False,
        stream=True,
    ) as response:
        if response.status_code >= 500:
            response.raise_for_status()
        content = b"".join(islice(response.iter_content(1024), MAX_REPLY_KIB))
    try:
        status = ElementTree.fromstring(content).findtext(".//{*}credit_status")
    except ElementTree.ParseError:
        return f"failed: the site answered {response.status_code}, and not as SONA does"
    return "granted" if status == "G" else "failed: SONA refused; check the ID and the token"
