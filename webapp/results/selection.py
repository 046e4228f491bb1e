"""Whose trials a result or an export covers."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import ColumnElement, and_, func, select

from webapp.participation.status import is_completed, trials_done
from webapp.storage import db
from webapp.storage.models import Participant, ParticipantKind, Study

PEOPLE: dict[str, tuple[ParticipantKind, ...]] = {
    "real": ("real",),
    "simulated": ("simulated",),
    "preview": ("preview",),
    "all": ("real", "simulated", "preview"),
}
PROGRESS = ("all", "finished", "unfinished")


@dataclass(frozen=True)
class Selection:
    """By default: every real participant who is not excluded, finished or not."""

    people: str = "real"
    progress: str = "all"

    @staticmethod
    def from_query(query: Mapping[str, str], people: str = "real") -> "Selection":
        """Unknown values give the default."""
        progress = query.get("progress", "")
        return Selection(
            query["people"] if query.get("people") in PEOPLE else people,
            progress if progress in PROGRESS else "all",
        )

    def listed(self, study: Study) -> ColumnElement[bool]:
        """The participants that a list shows, whatever became of them."""
        return and_(Participant.study_id == study.id, Participant.kind.in_(PEOPLE[self.people]))

    def counted(self, study: Study) -> ColumnElement[bool]:
        """The participants whose trials count."""
        clauses: list[ColumnElement[bool]] = [
            Participant.exclusion_reason.is_(None),
            Participant.withdrawn_at.is_(None),
        ]
        if self.progress != "all":
            clauses.append(is_completed() if self.progress == "finished" else ~is_completed())
        return and_(self.listed(study), *clauses)

    def covers_the_same(self, study: Study, stamp: str) -> bool:
        """Whether as many people and trials count now as did then."""
        return self.stamp(study).split()[-2:] == stamp.split()[-2:]

    def stamp(self, study: Study) -> str:
        """Changes whenever a result for this selection might."""
        trials = trials_done()
        totals = select(func.count(), func.sum(trials)).where(self.counted(study), trials > 0)
        people, stored = db.session.execute(totals).one()
        return f"{study.version.uid} {study.revision} {people} {int(stored or 0)}"
