"""Long work: what it gave, and Huey's queue. See `webapp.jobs`."""

from typing import Any, cast

from sqlalchemy import JSON, Double, ForeignKey, exists
from sqlalchemy.orm import Mapped, column_property, mapped_column

from webapp.storage import Base
from webapp.storage.models.columns import now, owned_by


class QueueEntry(Base):
    """A job that is waiting or running."""

    __tablename__ = "queue"

    key: Mapped[str] = mapped_column(ForeignKey("jobs.key", ondelete="CASCADE"), primary_key=True)
    lane: Mapped[str]
    # Whose share of the workers it uses.
    study_id: Mapped[int | None]
    user_id: Mapped[int | None]
    # Huey's own, once it has put the job back: it counts the retries.
    message: Mapped[bytes | None]
    # When a worker may take it. One that holds it, by `receipt`, keeps putting this off.
    due_at: Mapped[float] = mapped_column(Double, default=now)
    receipt: Mapped[str | None]
    # How many workers in a row have taken it without giving it back.
    takings: Mapped[int] = mapped_column(default=0)


class Job(Base):
    """A job's latest result, and the progress of its next."""

    __tablename__ = "jobs"

    key: Mapped[str] = mapped_column(primary_key=True)
    study_id: Mapped[int | None] = owned_by("studies", index=True)
    handler: Mapped[str]
    stamp: Mapped[str]
    touched_at: Mapped[float] = mapped_column(Double, default=now)
    progress: Mapped[float] = mapped_column(Double, default=0)
    # When the run that gave `result` began, and how long it took.
    result_at: Mapped[float | None] = mapped_column(Double)
    seconds: Mapped[float] = mapped_column(Double, default=0)
    error: Mapped[str | None]
    arguments: Mapped[dict[str, Any]] = mapped_column(JSON, deferred=True)
    result: Mapped[Any] = mapped_column(JSON(none_as_null=True), nullable=True, deferred=True)
    pending: Mapped[bool] = column_property(exists().where(QueueEntry.key == key))
    # Set by `request_job`, and not stored.
    wanted_stamp = cast("str | None", None)

    @property
    def failed(self) -> bool:
        return self.error is not None and not self.pending

    @property
    def is_current(self) -> bool:
        """Whether `result` is for the data that it was last requested for."""
        return self.error is None and not self.pending and self.wanted_stamp in (None, self.stamp)
