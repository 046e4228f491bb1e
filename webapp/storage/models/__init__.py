"""The tables. Times are seconds since 1970 in UTC. A change here needs a migration."""

from webapp.storage.models.accounts import AccountLink, ApiToken, SignIn, User
from webapp.storage.models.booklets import KeptDraft, KeptPattern
from webapp.storage.models.columns import now
from webapp.storage.models.derived import Job, Setting, StoredPrediction, Tally
from webapp.storage.models.participants import Draft, Kind, Participant, Task, Trial, Turnaway
from webapp.storage.models.studies import (
    Event,
    Membership,
    Purpose,
    Role,
    State,
    Stimulus,
    Study,
    Version,
)

__all__ = [
    "AccountLink", "ApiToken", "Draft", "Event", "Job", "KeptDraft", "KeptPattern", "Kind",
    "Membership", "Participant", "Purpose", "Role", "Setting", "SignIn", "State", "Stimulus",
    "StoredPrediction", "Study", "Tally", "Task", "Trial", "Turnaway", "User", "Version", "now",
]  # fmt: skip
