"""The code and the redirect with which a participant goes back to their recruiter."""

from dataclasses import dataclass
from urllib.parse import quote, urljoin

from webapp.definition.people import Outcome, Recruitment

PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc={code}"
HOMES = {"prolific": "https://app.prolific.com/", "connect": "https://connect.cloudresearch.com/"}


@dataclass(frozen=True)
class Farewell:
    """Failing a code and a redirect: the key of a text of `advice`, and the recruiter's `home`."""

    outcome: Outcome
    code: str | None = None
    redirect: str | None = None
    advice: str | None = None
    home: str | None = None


def farewell(recruitment: Recruitment, outcome: Outcome, participant_id: str) -> Farewell:
    ending = recruitment.endings.get(outcome)
    if ending is None:
        return without_code(recruitment, outcome)
    redirect = ending.redirect
    if redirect is None and ending.code and recruitment.service == "prolific":
        redirect = PROLIFIC_RETURN
    if redirect is not None:
        for name, value in (("code", ending.code or ""), ("participant_id", participant_id)):
            redirect = redirect.replace(f"{{{name}}}", quote(value, safe=""))
    return Farewell(outcome, ending.code, redirect)


def without_code(recruitment: Recruitment, outcome: Outcome) -> Farewell:
    service, sona = recruitment.service, recruitment.sona
    if service == "anonymous" or outcome == "completed":
        return Farewell(outcome)
    home = urljoin(sona.site, "/") if sona and service == "sona" else HOMES.get(service)
    return Farewell(outcome, advice=f"way_back_{service}", home=home)
