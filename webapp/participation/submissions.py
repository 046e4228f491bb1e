"""What a recruiter pays for: submissions, however many attempts each took."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Row, select

from webapp.participation.identity import submission_in
from webapp.participation.status import last_trial_at, status, stored_trials
from webapp.storage import db
from webapp.storage.models import Participant, Study, Version

# Anything else could be read as several IDs, or as a formula, where the list is pasted.
PLAIN_ID = re.compile(r"\w[\w.@-]*")

Attempt = Row[*tuple[Any, ...]]


@dataclass(frozen=True)
class Submission:
    """`attempt` is the one that decides about payment. `others` has the rest's pseudonyms."""

    attempt: Attempt
    others: list[str]


@dataclass
class Approvals:
    """One recruiter's IDs to approve, each once, and by cause the attempts to decide about."""

    completed: dict[str, Attempt] = field(default_factory=dict)
    apart: dict[str, list[Attempt]] = field(default_factory=dict)


def submissions(study: Study) -> list[Submission]:
    """Of real participants with an ID, also the excluded and the withdrawn, by pseudonym."""
    plain = (
        "id", "recruiter_id", "recruiter_details", "pseudonym", "outcome", "completion_code",
        "trial_count", "entered_at", "exclusion_reason", "version_id",
    )  # fmt: skip
    attempts = (
        select(*(getattr(Participant, name) for name in plain), status().label("status"))
        .add_columns(stored_trials().label("trials"), last_trial_at().label("last_trial_at"))
        .where(Participant.study_id == study.id, Participant.kind == "real")
        .where(Participant.recruiter_id.is_not(None))
    )
    by_id: dict[str, list[Attempt]] = defaultdict(list)
    for each in db.session.execute(attempts.order_by(Participant.attempt)):
        by_id[each.recruiter_id].append(each)
    found = (_submission(same) for own in by_id.values() for same in _by_submission(own))
    return sorted(found, key=lambda each: each.attempt.pseudonym)


def approvals(study: Study) -> dict[str, Approvals]:
    """By recruiter, so that a pilot by anonymous link puts nobody on Prolific's list."""
    service = Version.definition[("recruitment", "service")].as_string()
    versions = select(Version.id, service).filter_by(study_id=study.id)
    services: dict[int, str] = dict(db.session.execute(versions).all())
    found = {services[study.version.id]: Approvals()}
    for attempt in (each.attempt for each in submissions(study)):
        lists = found.setdefault(services[attempt.version_id], Approvals())
        if cause := _cause_for_doubt(attempt):
            lists.apart.setdefault(cause, []).append(attempt)
        elif attempt.outcome == "completed":
            lists.completed.setdefault(attempt.recruiter_id, attempt)
    found.pop("anonymous", None)
    return found


def _by_submission(attempts: list[Attempt]) -> Iterable[list[Attempt]]:
    """One person's attempts. Only a new name from the recruiter makes a new submission."""
    names = [submission_in(each.recruiter_details) for each in attempts]
    current = next(filter(None, names), None)
    grouped = defaultdict(list)
    for name, attempt in zip(names, attempts, strict=True):
        current = name or current
        grouped[current].append(attempt)
    return grouped.values()


def _submission(attempts: list[Attempt]) -> Submission:
    def claim(attempt: Attempt) -> tuple[bool, bool, int]:
        completed = attempt.outcome == "completed"
        return completed and not attempt.exclusion_reason, completed, attempt.id

    best = max(attempts, key=claim)
    return Submission(best, [each.pseudonym for each in attempts if each is not best])


def _cause_for_doubt(attempt: Attempt) -> str | None:
    if attempt.exclusion_reason:
        return "excluded"
    if attempt.outcome == "completed":
        return None if PLAIN_ID.fullmatch(attempt.recruiter_id) else "odd_id"
    if attempt.outcome is None and 0 < attempt.trial_count <= attempt.trials:
        return "no_ending"
    return str(attempt.outcome) if attempt.outcome else None
