"""What would spoil a real run of a study, while there is still time to mend it."""

from collections.abc import Iterator
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

from flask import url_for
from sqlalchemy import select

from webapp.definition import Definition
from webapp.participation.status import is_completed
from webapp.storage import db
from webapp.storage.models import Participant, Study
from webapp.studies.designs import design_of

LOCAL_ENDINGS = (".localhost", ".local", ".internal", ".lan", ".home.arpa")
DEPLOYING = "The manual's deployment page has the shortest way to a public HTTPS link."


class Hindrance(NamedTuple):
    what: str
    why: str
    mend_at: str | None = None


def hindrances(study: Study, link: str) -> list[Hindrance]:
    """None once a real person has completed it, or it is closed."""
    people = select(Participant.id).filter_by(study_id=study.id).where(is_completed()).limit(1)
    if study.state == "closed" or db.session.scalar(people.filter_by(kind="real")):
        return []
    found = [*_in_design(study, design_of(study.version).definition), *_in_link(link)]
    if not db.session.scalar(people.filter_by(kind="preview", version_id=study.version.id)):
        why = "Take it to its end once, as participants will."
        address = url_for("overview.preview", slug=study.slug)
        found.append(Hindrance("Nobody has previewed this version.", why, address))
    return found


def _in_design(study: Study, definition: Definition) -> Iterator[Hindrance]:
    designer, recruitment = url_for("designer.edit", slug=study.slug), definition.recruitment
    if not (definition.consent or definition.texts.get("consent")):
        why = "Replace it by the one that your ethics board approved."
        yield Hindrance("The consent text is the placeholder.", why, f"{designer}#Participants")
    if "completed" not in recruitment.endings and not recruitment.sona:
        why = "Each person gets a code of their own, which a recruiting site would not accept."
        yield Hindrance("There is no completion code.", why, f"{designer}#Recruitment")
    screens = any(each.screen_out for each in definition.questionnaire)
    if screens and recruitment.service != "anonymous" and "screened_out" not in recruitment.endings:
        why = "They would be asked to return their submission, unpaid."
        yield Hindrance("People who are screened out get no code.", why, f"{designer}#Recruitment")


def _in_link(link: str) -> Iterator[Hindrance]:
    parts = urlsplit(link)
    if _is_local(parts.hostname or ""):
        why = f"{parts.hostname} is an address of this computer or its own network. {DEPLOYING}"
        yield Hindrance("Others cannot reach the link.", why)
    if parts.scheme != "https":
        why = "Answers, IDs and your password would travel unencrypted."
        yield Hindrance("The link lacks HTTPS.", why)


def _is_local(host: str) -> bool:
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(LOCAL_ENDINGS)
