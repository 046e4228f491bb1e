"""The link that a researcher gives to each recruiter, and the parameters that come back in it."""

from dataclasses import dataclass
from urllib.parse import parse_qs

from flask import url_for
from sqlalchemy import or_, select

from webapp.definition.people import Recruitment
from webapp.participation.identity import APPENDED_QUERY, clean_id
from webapp.storage import db
from webapp.storage.models import Participant, Study, Version
from webapp.studies.designs import design_of

# Each service's parameters and placeholders, the ID first. Connect appends its own.
PARAMETERS: dict[str, dict[str, str]] = {
    "anonymous": {"id": ""},
    "prolific": {name: f"{{{{%{name}%}}}}" for name in ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID")},
    "sona": {"id": "%SURVEY_CODE%"},
    "connect": {"participantId": "", "assignmentId": "", "projectId": ""},
}


def link_parameters(recruitment: Recruitment) -> dict[str, str]:
    (usual, placeholder), *others = PARAMETERS[recruitment.service].items()
    return {recruitment.id_parameter or usual: placeholder, **dict(others)}


@dataclass(frozen=True)
class Link:
    """What a visitor's link says. One made for an earlier recruiter `admits` nobody new."""

    id_parameter: str
    participant_id: str | None
    details: dict[str, str]
    admits: bool


def read_link(study: Study, query: str) -> Link | None:
    """None if it is broken for the current version, and for all that people may be at work in."""
    # A site that adds its own query with a second "?" means "&".
    given = parse_qs(APPENDED_QUERY.sub(lambda added: f"&{added[0][1:]}", query), True)
    values = {name: next(filter(None, map(clean_id, all_)), None) for name, all_ in given.items()}
    recruitments = _recruitments(study)
    by_id = [each for each in recruitments if next(iter(link_parameters(each))) in values]
    anonymous = [each for each in recruitments if each.service == "anonymous"]
    if not (by_id or anonymous):
        return None
    recruitment = (by_id or anonymous)[0]
    id_parameter, *others = link_parameters(recruitment)
    if by_id and values[id_parameter] is None:
        return None
    details = {name: value for name in others if (value := values.get(name))}
    admits = recruitment is recruitments[0] or recruitments[0].service == "anonymous"
    return Link(id_parameter, values.get(id_parameter), details, admits)


def _recruitments(study: Study) -> list[Recruitment]:
    """The current version's first."""
    versions = select(Version).filter_by(study_id=study.id).order_by(Version.number.desc())
    taken = select(Participant.id).filter_by(version_id=Version.id).exists()
    wanted = versions.where(or_(Version.number == study.version_number, taken))
    return [design_of(each).definition.recruitment for each in db.session.scalars(wanted)]


def recruiting_link(study: Study) -> str:
    parameters = link_parameters(design_of(study.version).definition.recruitment)
    query = "&".join(f"{name}={value}" for name, value in parameters.items() if value)
    link = url_for("study_page.show", slug=study.slug, _external=True)
    return f"{link}?{query}" if query else link
