"""What the server works out for itself: settings, tallies and predictions."""

from sqlalchemy import JSON, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from webapp.storage import Base
from webapp.storage.models.columns import owned_by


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
    # The names of the tasks that `sums` holds one after another, with spaces between.
    tasks: Mapped[str] = mapped_column(server_default="")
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
