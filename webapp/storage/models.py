"""The tables. Times are seconds since 1970 in UTC. A change here needs a migration."""

import secrets
import time
from typing import Any, Literal

import numpy as np
from sqlalchemy import JSON, Double, ForeignKey, Index, String, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from grouping.points import Points
from webapp.storage import Base

Role = Literal["viewer", "editor", "owner"]
State = Literal["draft", "open", "paused", "closed"]
Kind = Literal["real", "simulated", "preview"]
Task = Literal["lasso", "count", "roles"]
Purpose = Literal["trial", "check", "practice"]

# Without this, SQLite gives a deleted row's id to the next one.
NO_REUSE = {"sqlite_autoincrement": True}


def now() -> float:
    return time.time()


def _owner(table: str, **options: Any) -> Mapped[Any]:
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


class Setting(Base):
    __tablename__ = "settings"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class User(Base):
    __tablename__ = "users"
    __table_args__ = NO_REUSE

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str | None]
    # Cookies carry this instead of the id, so that replacing it signs the user out everywhere.
    session_key: Mapped[str] = mapped_column(unique=True, default=lambda: secrets.token_urlsafe())
    is_admin: Mapped[bool] = mapped_column(default=False)

    is_authenticated = is_active = True
    is_anonymous = False

    def get_id(self) -> str:
        return self.session_key


class AccountLink(Base):
    """A one-time link that sets a user's password or, without a user, makes the first account."""

    __tablename__ = "account_links"

    digest: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int | None] = _owner("users")
    expires_at: Mapped[float] = mapped_column(Double)

    user: Mapped[User | None] = relationship()


class ApiToken(Base):
    __tablename__ = "api_tokens"
    __table_args__ = NO_REUSE

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = _owner("users")
    label: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[float] = mapped_column(Double, default=now)


class Study(Base):
    __tablename__ = "studies"
    __table_args__ = NO_REUSE

    id: Mapped[int] = mapped_column(primary_key=True)
    slug: Mapped[str] = mapped_column(unique=True)
    title: Mapped[str]
    state: Mapped[State] = mapped_column(String, default="draft")
    version_number: Mapped[int] = mapped_column(default=0)
    # Refitted cohesion weights, in place of the shipped ones.
    weights: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True), deferred=True)
    # Rises whenever stored answers are excluded, restored or removed.
    revision: Mapped[int] = mapped_column(default=0)
    created_at: Mapped[float] = mapped_column(Double, default=now)

    version: Mapped["Version"] = relationship(
        primaryjoin="and_(Study.id == Version.study_id, Study.version_number == Version.number)",
        viewonly=True,
    )


class Membership(Base):
    __tablename__ = "memberships"

    study_id: Mapped[int] = _owner("studies", primary_key=True)
    user_id: Mapped[int] = _owner("users", primary_key=True)
    role: Mapped[Role] = mapped_column(String)

    user: Mapped[User] = relationship()


class Version(Base):
    """A frozen definition. Versions that share a `cohort` run the same trials, and share places."""

    __tablename__ = "versions"
    __table_args__ = (UniqueConstraint("study_id", "number"), NO_REUSE)

    id: Mapped[int] = mapped_column(primary_key=True)
    # Unique across databases, so that processes can cache by it.
    uid: Mapped[str] = mapped_column(unique=True, default=lambda: secrets.token_hex(12))
    study_id: Mapped[int] = _owner("studies")
    number: Mapped[int]
    cohort: Mapped[int]
    definition: Mapped[dict[str, Any]] = mapped_column(JSON, deferred=True)
    # One object per stimulus, in the definition's order: id, set, purpose, dots, box, expected.
    stimuli: Mapped[list[dict[str, Any]]] = mapped_column(JSON, deferred=True)
    created_at: Mapped[float] = mapped_column(Double, default=now)


class Stimulus(Base):
    """A pattern, shared by the versions of a study in which its name and dots are the same."""

    __tablename__ = "stimuli"
    __table_args__ = (UniqueConstraint("study_id", "purpose", "name"), NO_REUSE)

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = _owner("studies")
    purpose: Mapped[Purpose] = mapped_column(String)
    name: Mapped[str]
    # The basis (models and options) for which all of its predictions are stored.
    predicted: Mapped[str] = mapped_column(default="")
    coordinates: Mapped[bytes]

    @property
    def points(self) -> Points:
        return np.frombuffer(self.coordinates, "<f8").reshape(-1, 2).copy()


class Participant(Base):
    __tablename__ = "participants"
    __table_args__ = (
        UniqueConstraint("study_id", "kind", "recruiter_id"),
        UniqueConstraint("study_id", "kind", "number"),
        NO_REUSE,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = _owner("studies")
    version_id: Mapped[int] = _owner("versions", index=True)
    kind: Mapped[Kind] = mapped_column(String)
    number: Mapped[int]
    pseudonym: Mapped[str]
    condition: Mapped[str] = mapped_column(default="")
    # The row of the Latin square; 0 for other orders.
    sequence: Mapped[int] = mapped_column(default=0)
    task: Mapped[Task] = mapped_column(String, default="lasso")
    group_every_dot: Mapped[bool] = mapped_column(default=False)
    trial_count: Mapped[int]
    entered_at: Mapped[float] = mapped_column(Double, default=now)
    # Unless a later trial is stored, the place is given out again after `seen_at + patience`.
    seen_at: Mapped[float] = mapped_column(Double, default=now)
    patience: Mapped[float] = mapped_column(Double, default=0)
    resumes: Mapped[int] = mapped_column(default=0)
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
    participant_id: Mapped[int] = _owner("participants")
    position: Mapped[int]
    stimulus_id: Mapped[int] = _owner("stimuli", index=True)
    presentation: Mapped[int]
    saved_at: Mapped[float] = mapped_column(Double, default=now)
    answer: Mapped[bytes]
    body: Mapped[bytes | None]


class Turnaway(Base):
    """How often visitors left before entering, by reason. Nothing else about them is kept."""

    __tablename__ = "turnaways"

    study_id: Mapped[int] = _owner("studies", primary_key=True)
    reason: Mapped[str] = mapped_column(primary_key=True)
    count: Mapped[int]


class Tally(Base):
    """One participant's running score sums and quality signals, derived from their trials."""

    __tablename__ = "tallies"
    __table_args__ = (Index(None, "participant_id", "basis", "trials"),)

    participant_id: Mapped[int] = _owner("participants", primary_key=True)
    basis: Mapped[str]
    trials: Mapped[int]
    # Every position below this one is in `positions`.
    frontier: Mapped[int]
    signals: Mapped[dict[str, float]] = mapped_column(JSON)
    positions: Mapped[list[int]] = mapped_column(JSON)
    sums: Mapped[bytes]


class StoredPrediction(Base):
    __tablename__ = "predictions"

    key: Mapped[str] = mapped_column(primary_key=True)
    skipped: Mapped[str | None]
    arrays: Mapped[bytes | None]


class Job(Base):
    """Background work and its latest result. See `webapp.jobs`."""

    __tablename__ = "jobs"

    key: Mapped[str] = mapped_column(primary_key=True)
    study_id: Mapped[int | None] = _owner("studies", index=True)
    handler: Mapped[str]
    state: Mapped[Literal["new", "queued", "running", "done", "failed"]] = mapped_column(
        String, index=True
    )
    priority: Mapped[int]
    stamp: Mapped[str]
    attempts: Mapped[int] = mapped_column(default=0)
    touched_at: Mapped[float] = mapped_column(Double, default=now)
    progress: Mapped[float] = mapped_column(Double, default=0)
    started_at: Mapped[float | None] = mapped_column(Double)
    # When the run that gave `result` began, and how long it took.
    result_at: Mapped[float | None] = mapped_column(Double)
    seconds: Mapped[float] = mapped_column(Double, default=0)
    error: Mapped[str | None]
    arguments: Mapped[dict[str, Any]] = mapped_column(JSON, deferred=True)
    result: Mapped[Any] = mapped_column(JSON(none_as_null=True), nullable=True, deferred=True)

    @property
    def pending(self) -> bool:
        return self.state not in ("done", "failed")


class Event(Base):
    """A line of the log of who did what."""

    __tablename__ = "events"

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int | None] = _owner("studies", index=True)
    at: Mapped[float] = mapped_column(Double, default=now)
    actor: Mapped[str]
    action: Mapped[str]
    detail: Mapped[str] = mapped_column(default="")
