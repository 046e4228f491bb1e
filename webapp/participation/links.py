"""The link that a researcher gives to each recruiter, and the parameters that come back in it."""

from flask import url_for

from webapp.definition.people import Recruitment
from webapp.storage.models import Study
from webapp.studies import design_of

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


def recruiting_link(study: Study) -> str:
    parameters = link_parameters(design_of(study.version).definition.recruitment)
    query = "&".join(f"{name}={value}" for name, value in parameters.items() if value)
    link = url_for("study_page.show", slug=study.slug, _external=True)
    return f"{link}?{query}" if query else link
