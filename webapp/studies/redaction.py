"""Keeping recruiters' IDs out of what viewers see and what is exported.

People type IDs into their answers, and researchers into their reasons. A short ID may also be an
age or a word, so the shorter it is, the fewer the places where it is taken for one.
"""

from functools import cached_property

from sqlalchemy import select

from webapp.storage import db
from webapp.storage.models import Participant
from webapp.storage.models.participants import SUBMISSION_PARAMETERS

HIDDEN = "[ID]"
SHORTEST, SHORTEST_NUMBER, SHORTEST_OF_OTHERS, SHORTEST_INSIDE_WORDS = 2, 3, 5, 8


class Redactor:
    def __init__(self, study_id: int) -> None:
        self._study_id = study_id

    def note(self, text: str | None) -> str | None:
        """A researcher's words, without anybody's ID."""
        return text and self._without_ids(text, SHORTEST)

    def reply(self, reply: str | float | None, own_id: str | None) -> str | None:
        """A participant's answer as text. A number is only ever taken for their own ID."""
        own = (own_id or "").lower()
        if isinstance(reply, int | float):
            typed = repr(reply).removesuffix(".0")
            return HIDDEN if len(own) >= SHORTEST_NUMBER and typed == own.lstrip("0") else typed
        return reply and self._without_ids(reply, SHORTEST_OF_OTHERS, own)

    @cached_property
    def _ids(self) -> set[str]:
        people = select(Participant.recruiter_id, Participant.recruiter_details)
        return {
            each.lower()
            for own, details in db.session.execute(people.filter_by(study_id=self._study_id))
            for each in (own, *map(details.get, SUBMISSION_PARAMETERS))
            if each and len(each) >= SHORTEST
        }

    @cached_property
    def _lengths(self) -> list[int]:
        return sorted({len(each) for each in self._ids}, reverse=True)

    def _without_ids(self, text: str, shortest: int, own: str = "") -> str:
        def is_id(start: int, end: int) -> bool:
            found = text[start:end].lower()
            if found not in self._ids or (len(found) < shortest and found != own):
                return False
            joined = _runs_on(text, start) or _runs_on(text, end)
            return len(found) >= SHORTEST_INSIDE_WORDS or not joined

        kept, start = [], 0
        while start < len(text):
            length = next((each for each in self._lengths if is_id(start, start + each)), 0)
            kept.append(HIDDEN if length else text[start])
            start += length or 1
        return "".join(kept)


def _runs_on(text: str, at: int) -> bool:
    """Whether one word or one number continues across this place."""
    pair = text[max(at - 1, 0) : at + 1]
    return len(pair) == 2 and at > 0 and (pair.isalpha() or pair.isdigit())
