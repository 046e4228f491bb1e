"""What the server works out for itself: settings, tallies, predictions and jobs."""

from typing import Any, Literal

from sqlalchemy import JSON, Double, Index, String, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from webapp.storage import Base
from webapp.storage.models.columns import now, owned_by


class Setting(Base):
    __tablename__ = "settings"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class Tally(Base):
    """One participant's running score sums and quality signals, derived from their trials."""

    __tablename__ = "tallies"
    __table_args__ = (Index(None, "participant_id", "basis", "trials"),)

    participant_id: Mapped[int] = owned_by("participants", primary_key=True)
    basis: Mapped[str]
    trials: Mapped[int]
    # Every position below this one is in `positions`.
    frontier: Mapped[int]
    signals: Mapped[dict[str, float]] = mapped_column(JSON)
    positions: Mapped[list[int]] = mapped_column(JSON)
    sums: Mapped[bytes]


class StoredPrediction(Base):
    """Studies with the same dots each keep a copy, so that it goes when its study does."""

    __tablename__ = "predictions"
    __table_args__ = (UniqueConstraint("key", "study_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = owned_by("studies", index=True)
    key: Mapped[str]
    skipped: Mapped[str | None]
    arrays: Mapped[bytes | None]


class Job(Base):
    """Background work and its latest result. See `webapp.jobs`."""

    __tablename__ = "jobs"

    key: Mapped[str] = mapped_column(primary_key=True)
    study_id: Mapped[int | None] = owned_by("studies", index=True)
    # Whose share of the workers it uses.
    user_id: Mapped[int | None]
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
