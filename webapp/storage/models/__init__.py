"""The tables. Times are seconds since 1970 in UTC. A change here needs a migration."""

from webapp.storage.models.accounts import AccountLink, ApiToken, SignIn, User
from webapp.storage.models.booklets import KeptDraft, KeptPattern
from webapp.storage.models.columns import now
from webapp.storage.models.derived import Setting, StoredPrediction, Tally
from webapp.storage.models.jobs import Job, QueueEntry
from webapp.storage.models.participants import (
    Draft,
    Participant,
    ParticipantKind,
    Reference,
    Trial,
    Turnaway,
)
from webapp.storage.models.studies import (
    Event,
    Membership,
    Purpose,
    State,
    StoredStimulus,
    Study,
    TeamRole,
    Version,
)

__all__ = [
    "AccountLink",
    "ApiToken",
    "Draft",
    "Event",
    "Job",
    "KeptDraft",
    "KeptPattern",
    "Membership",
    "Participant",
    "ParticipantKind",
    "Purpose",
    "QueueEntry",
    "Reference",
    "Setting",
    "SignIn",
    "State",
    "StoredPrediction",
    "StoredStimulus",
    "Study",
    "Tally",
    "TeamRole",
    "Trial",
    "Turnaway",
    "User",
    "Version",
    "now",
]  # fmt: skip
