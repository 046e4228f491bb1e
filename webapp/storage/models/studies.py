"""Studies, with their teams, versions, stimuli and logs."""

import secrets
from functools import cached_property
from typing import Any, Literal

import numpy as np
from sqlalchemy import JSON, Cast, Double, String, UniqueConstraint, cast, literal
from sqlalchemy.orm import Mapped, mapped_column, relationship

from grouping.stimulus import Stimulus
from webapp.storage import Base
from webapp.storage.models.accounts import User
from webapp.storage.models.columns import NO_REUSE, now, owned_by

TeamRole = Literal["viewer", "editor", "owner"]
State = Literal["draft", "open", "paused", "closed"]
Purpose = Literal["trial", "check", "practice"]


def as_json(text: str) -> Cast[str]:
    """For a JSON column. Its own encoder takes seconds over a million dots, while trials wait."""
    return cast(literal(text), String().with_variant(JSON(), "postgresql"))


class StoredDots:
    """The columns that hold a `Stimulus`. Its factors belong to each version."""

    name: Mapped[str]
    coordinates: Mapped[bytes]
    # Its `attributes` and `background`, unless it is plain.
    look: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))

    @staticmethod
    def columns(stimulus: Stimulus) -> dict[str, Any]:
        look = {"attributes": stimulus.attributes, "background": stimulus.background}
        coordinates = stimulus.points.astype("<f8").tobytes()
        return {"coordinates": coordinates, "look": None if stimulus.is_plain else look}

    @cached_property
    def stimulus(self) -> Stimulus:
        points = np.frombuffer(self.coordinates, "<f8").reshape(-1, 2).copy()
        return Stimulus(self.name, points, **self.look or {})


class Study(Base):
    __tablename__ = "studies"
    __table_args__ = NO_REUSE

    id: Mapped[int] = mapped_column(primary_key=True)
    slug: Mapped[str] = mapped_column(unique=True)
    title: Mapped[str]
    state: Mapped[State] = mapped_column(String, default="draft")
    version_number: Mapped[int] = mapped_column(default=0)
    # By model: refitted weights, in place of those that it comes with.
    parameters: Mapped[dict[str, Any] | None] = mapped_column(
        JSON(none_as_null=True), deferred=True
    )
    # Rises whenever stored answers are excluded, restored or removed.
    revision: Mapped[int] = mapped_column(default=0)
    created_at: Mapped[float] = mapped_column(Double, default=now)

    version: Mapped["Version"] = relationship(
        primaryjoin="and_(Study.id == Version.study_id, Study.version_number == Version.number)",
        viewonly=True,
    )


class Membership(Base):
    __tablename__ = "memberships"

    study_id: Mapped[int] = owned_by("studies", primary_key=True)
    user_id: Mapped[int] = owned_by("users", primary_key=True)
    role: Mapped[TeamRole] = mapped_column(String)

    user: Mapped[User] = relationship()


class Version(Base):
    """A frozen definition. Versions that share a `cohort` are one sample, and share places."""

    __tablename__ = "versions"
    __table_args__ = (UniqueConstraint("study_id", "number"), NO_REUSE)

    id: Mapped[int] = mapped_column(primary_key=True)
    # Unique across databases, so that processes can cache by it.
    uid: Mapped[str] = mapped_column(unique=True, default=lambda: secrets.token_hex(12))
    study_id: Mapped[int] = owned_by("studies")
    number: Mapped[int]
    cohort: Mapped[int]
    definition: Mapped[dict[str, Any]] = mapped_column(JSON, deferred=True)
    # One object per stimulus, in the definition's order: see `designs.Item`.
    stimuli: Mapped[list[dict[str, Any]]] = mapped_column(JSON, deferred=True)
    created_at: Mapped[float] = mapped_column(Double, default=now)


class StoredStimulus(StoredDots, Base):
    """A pattern, shared by the versions of a study in which its name and dots are the same."""

    __tablename__ = "stimuli"
    __table_args__ = (UniqueConstraint("study_id", "purpose", "name"), NO_REUSE)

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = owned_by("studies")
    purpose: Mapped[Purpose] = mapped_column(String)
    # The basis (models and options) for which all of its predictions are stored.
    predicted: Mapped[str] = mapped_column(default="")
    # In an annotation project: how many more people than usual it is to be given to.
    extra_annotators: Mapped[int] = mapped_column(default=0, server_default="0")


class Event(Base):
    """A line of the log of who did what."""

    __tablename__ = "events"

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int | None] = owned_by("studies", index=True)
    at: Mapped[float] = mapped_column(Double, default=now)
    actor: Mapped[str]
    action: Mapped[str]
    detail: Mapped[str] = mapped_column(default="")
