"""The code and the redirect with which a participant goes back to their recruiter."""

from dataclasses import dataclass
from urllib.parse import quote

from webapp.definition.people import Ending, Outcome, Recruitment

PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc={code}"


@dataclass(frozen=True)
class Farewell:
    outcome: Outcome
    code: str | None = None
    redirect: str | None = None


def farewell(recruitment: Recruitment, outcome: Outcome, participant_id: str) -> Farewell:
    ending = recruitment.endings.get(outcome, Ending())
    redirect = ending.redirect
    if redirect is None and ending.code and recruitment.service == "prolific":
        redirect = PROLIFIC_RETURN
    if redirect is not None:
        for name, value in (("code", ending.code or ""), ("participant_id", participant_id)):
            redirect = redirect.replace(f"{{{name}}}", quote(value, safe=""))
    return Farewell(outcome, ending.code, redirect)
