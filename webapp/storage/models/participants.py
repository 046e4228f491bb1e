"""Participants, and what they gave."""

from typing import Any, Literal

from sqlalchemy import JSON, Double, String, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from webapp.storage import Base
from webapp.storage.models.columns import NO_REUSE, now, owned_by
from webapp.storage.models.studies import Study, Version

ParticipantKind = Literal["real", "simulated", "preview"]
# With these `recruiter_details`, Prolific and Connect tell one person's paid submissions apart.
SUBMISSION_PARAMETERS = ("SESSION_ID", "assignmentId")


class Participant(Base):
    __tablename__ = "participants"
    __table_args__ = (
        UniqueConstraint("study_id", "kind", "recruiter_id", "attempt"),
        UniqueConstraint("study_id", "kind", "number"),
        NO_REUSE,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = owned_by("studies")
    version_id: Mapped[int] = owned_by("versions", index=True)
    kind: Mapped[ParticipantKind] = mapped_column(String)
    number: Mapped[int]
    pseudonym: Mapped[str]
    # From 1 for each ID: someone may be let start over, or take another share of a pool.
    attempt: Mapped[int] = mapped_column(default=1, server_default="1")
    replaced: Mapped[bool] = mapped_column(default=False, server_default=false())
    condition: Mapped[str] = mapped_column(default="")
    # Their rows of the Latin squares of blocks and of trials: see `plans.sequence_counts`.
    sequence: Mapped[int] = mapped_column(default=0)
    # That of their first block.
    task: Mapped[str]
    trial_count: Mapped[int]
    entered_at: Mapped[float] = mapped_column(Double, default=now)
    # Unless a later trial is stored, the place is given out again after `seen_at + patience`.
    seen_at: Mapped[float] = mapped_column(Double, default=now)
    patience: Mapped[float] = mapped_column(Double, default=0)
    resumes: Mapped[int] = mapped_column(default=0)
    # A required question is unanswered.
    owes_answers: Mapped[bool] = mapped_column(default=False, server_default=false())
    # When the last of their trials was stored.
    completed_at: Mapped[float | None] = mapped_column(Double)
    withdrawn_at: Mapped[float | None] = mapped_column(Double)
    # What the closing page told them: completed, failed_attention or screened_out.
    outcome: Mapped[str | None]
    exclusion_reason: Mapped[str | None]
    token: Mapped[str | None] = mapped_column(unique=True)
    withdrawal_digest: Mapped[str | None]
    # These three belong in the payment list, never in an export.
    recruiter_id: Mapped[str | None]
    recruiter_details: Mapped[dict[str, str]] = mapped_column(JSON, default=dict)
    completion_code: Mapped[str | None]
    device: Mapped[dict[str, Any]] = mapped_column(JSON, default=dict)
    answers: Mapped[dict[str, Any]] = mapped_column(JSON, default=dict)
    # See `webapp.participation.plans`.
    plan: Mapped[bytes] = mapped_column(deferred=True)

    version: Mapped[Version] = relationship()
    study: Mapped[Study] = relationship()


class Trial(Base):
    """One answer. It never changes. See `webapp.participation.answers` for the two blobs."""

    __tablename__ = "trials"
    __table_args__ = (UniqueConstraint("participant_id", "position"), NO_REUSE)

    id: Mapped[int] = mapped_column(primary_key=True)
    participant_id: Mapped[int] = owned_by("participants")
    position: Mapped[int]
    stimulus_id: Mapped[int] = owned_by("stimuli", index=True)
    presentation: Mapped[int]
    saved_at: Mapped[float] = mapped_column(Double, default=now)
    answer: Mapped[bytes]
    body: Mapped[bytes | None]
    # Why a timed showing did not go as designed. Then `answer` is empty, and nothing is scored.
    spoilt: Mapped[str | None]
    task: Mapped[str]
    # Copies from `body`, which is too slow to unpack for every report. `replies` is JSON.
    duration_ms: Mapped[float | None] = mapped_column(Double)
    replies: Mapped[bytes | None]


class Reference(Base):
    """The answer that an editor accepted for a pattern. It goes if its giver withdraws."""

    __tablename__ = "accepted_references"

    stimulus_id: Mapped[int] = owned_by("stimuli", primary_key=True)
    trial_id: Mapped[int] = owned_by("trials", index=True)


class Draft(Base):
    """A trial that was begun: the work so far, or only the fact that a timed pattern was shown."""

    __tablename__ = "drafts"

    participant_id: Mapped[int] = owned_by("participants", primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    body: Mapped[bytes]


class Turnaway(Base):
    """How often visitors left before entering, by reason. Nothing else about them is kept."""

    __tablename__ = "turnaways"

    study_id: Mapped[int] = owned_by("studies", primary_key=True)
    reason: Mapped[str] = mapped_column(primary_key=True)
    count: Mapped[int]
