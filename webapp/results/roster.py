"""Who has taken part and how far they got: the list, the funnel and the balance."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, select

from analysis.tasks import task_named
from webapp.participation.assignment import in_sample
from webapp.participation.status import status, trials_done
from webapp.results.quality import Flag, flags
from webapp.results.selection import Selection
from webapp.storage import db
from webapp.storage.models import Participant, Study, Tally, Turnaway, Version
from webapp.studies.redaction import Redactor

DROPOUT_POINTS = 100


@dataclass(slots=True)
class Entry:
    id: int
    pseudonym: str
    kind: str
    tasks: str | None
    condition: str
    status: str
    trials: int
    trial_count: int
    entered_at: float
    exclusion_reason: str | None
    in_sample: bool
    version: int
    signals: dict[str, float] | None

    @property
    def flags(self) -> list[Flag]:
        done = [task_named(name) for name in (self.tasks or "").split()]
        return flags(self.signals, done) if self.signals else []

    @property
    def needs_a_look(self) -> bool:
        return bool(self.flags) and not self.exclusion_reason

    @property
    def standing(self) -> str:
        """The status, unless they are excluded."""
        return "excluded" if self.exclusion_reason else self.status


def roster(study: Study, which: ColumnElement[bool]) -> list[Entry]:
    """Newest first."""
    people: Any = (
        select(Participant.id, Participant.pseudonym, Participant.kind, Tally.tasks)
        .add_columns(Participant.condition, status(), trials_done(), Participant.trial_count)
        .add_columns(Participant.entered_at, Participant.exclusion_reason, in_sample(study))
        .add_columns(Version.number, Tally.signals)
        .select_from(Participant)
        .join(Version, Version.id == Participant.version_id)
        .outerjoin(Tally)
        .where(which)
        .order_by(Participant.id.desc())
    )
    entries, redactor = (
        [Entry(*row) for row in db.session.connection().execute(people)],
        Redactor(study.id),
    )
    for entry in entries:
        entry.exclusion_reason = redactor.note(entry.exclusion_reason)
    return entries


def funnel(study: Study, selection: Selection, people: list[Entry]) -> dict[str, int]:
    """How many reached each stage, without the excluded. Only real visitors turn away."""
    excluded = sum(bool(each.exclusion_reason) for each in people)
    people = [each for each in people if not each.exclusion_reason]
    reasons = select(Turnaway.reason, Turnaway.count).filter_by(study_id=study.id)
    turned = dict(db.session.execute(reasons).all()) if selection.people in ("real", "all") else {}
    return (
        {
            "Entered": len(people),
            "Saved a trial": sum(each.trials > 0 for each in people),
            "Passed halfway": sum(0 < each.trial_count <= 2 * each.trials for each in people),
            "Completed": sum(each.status == "completed" for each in people),
        }
        | ({"Excluded": excluded} if excluded else {})
        | {
            f"Turned away: {reason.replace('_', ' ')}": count
            for reason, count in sorted(turned.items())
        }
    )


def balance(people: list[Entry], conditions: list[str]) -> dict[str, Counter[str]]:
    """Standings by condition, among those in the current sample."""
    counts: dict[str, Counter[str]] = {name: Counter() for name in conditions}
    for each in people:
        if each.in_sample:
            counts.setdefault(each.condition, Counter())[each.standing] += 1
    return counts


def retention(people: list[Entry]) -> list[float]:
    """From the first trial to the last, the share who got that far, of those who have stopped."""
    ended = [
        each for each in people if each.standing in ("completed", "abandoned") and each.trial_count
    ]
    if not ended:
        return []
    reached = np.sort([each.trials / each.trial_count for each in ended])
    left = np.searchsorted(reached, np.linspace(0, 1, DROPOUT_POINTS + 1))
    shares: list[float] = (1 - left / len(ended)).tolist()
    return shares
