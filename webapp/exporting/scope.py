"""Whose data an export holds."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, and_

from webapp.participation.status import is_completed
from webapp.results.selection import Selection
from webapp.storage.models import Participant, Study

_PEOPLE = {
    "real": "real participants",
    "simulated": "SIMULATED participants, not people",
    "preview": "PREVIEWS by the study's team, not participants",
    "all": "real participants, mixed with any SIMULATED ones and PREVIEWS",
}
_PROGRESS = {
    "all": "finished or not",
    "finished": "finishers only",
    "unfinished": "unfinished only",
}


@dataclass(frozen=True)
class Scope(Selection):
    """The dashboard's selection, or that and the excluded, to show what excluding changed."""

    with_excluded: bool = False

    def counted(self, study: Study) -> ColumnElement[bool]:
        if not self.with_excluded:
            return super().counted(study)
        present = and_(self.listed(study), Participant.withdrawn_at.is_(None))
        if self.progress == "all":
            return present
        return and_(present, is_completed() if self.progress == "finished" else ~is_completed())

    def __str__(self) -> str:
        excluded = "WITH the excluded" if self.with_excluded else "without the excluded"
        return f"{_PEOPLE[self.people]}; {_PROGRESS[self.progress]}; {excluded}"
