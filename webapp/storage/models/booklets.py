"""Drafts that may be on paper. An edit replaces a draft, so its booklet needs a copy."""

from typing import Any

from sqlalchemy import JSON, Double, ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from webapp.storage import Base
from webapp.storage.models.columns import owned_by
from webapp.storage.models.studies import StoredDots


class KeptDraft(Base):
    """The columns of a draft's `Version`. `number` counts a study's kept drafts."""

    __tablename__ = "kept_drafts"
    __table_args__ = (UniqueConstraint("study_id", "number"),)

    uid: Mapped[str] = mapped_column(primary_key=True)
    study_id: Mapped[int] = owned_by("studies")
    number: Mapped[int]
    definition: Mapped[dict[str, Any]] = mapped_column(JSON, deferred=True)
    stimuli: Mapped[list[dict[str, Any]]] = mapped_column(JSON, deferred=True)
    created_at: Mapped[float] = mapped_column(Double)


class KeptPattern(StoredDots, Base):
    """The columns of a draft's `StoredStimulus`."""

    __tablename__ = "kept_patterns"

    draft_uid: Mapped[str] = mapped_column(
        ForeignKey("kept_drafts.uid", ondelete="CASCADE"), primary_key=True
    )
    stimulus_id: Mapped[int] = mapped_column(primary_key=True)
