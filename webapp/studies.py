"""Creating, revising and opening studies. Callers commit."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import msgspec
from sqlalchemy import Select, delete, select, update
from sqlalchemy.exc import IntegrityError

from webapp import audit
from webapp.definition import Definition, DefinitionError, Problem
from webapp.definition.patterns import Box, StudyPattern, study_patterns
from webapp.storage import db
from webapp.storage.models import (
    Job,
    Membership,
    Participant,
    Purpose,
    State,
    Stimulus,
    Study,
    User,
    Version,
)

# An import's slug starts with this until it is whole. After so many seconds it counts as cut off.
HIDDEN, ABANDONED_AFTER = "~", 3_600
NEXT_STATES: dict[State, tuple[State, ...]] = {
    "draft": ("open",),
    "open": ("paused", "closed"),
    "paused": ("open", "closed"),
    "closed": ("open",),
}


@dataclass(frozen=True)
class Item:
    """A stimulus as one version uses it."""

    id: int
    set: str
    purpose: Purpose
    dots: int
    box: Box
    expected: list[int]


@dataclass(frozen=True, eq=False)
class Design:
    """A version's contents. `items` is keyed by stimulus id, in the definition's order."""

    definition: Definition
    items: dict[int, Item]


def design_of(version: Version) -> Design:
    """Cached: a version never changes."""
    return _load_design(version.uid)


def all_studies() -> Select[Study]:
    """Newest first."""
    return select(Study).where(~Study.slug.startswith(HIDDEN)).order_by(Study.id.desc())


def find_study(slug: str) -> Study:
    study = db.session.scalar(select(Study).filter_by(slug=slug))
    if study is None:
        known = ", ".join(each.slug for each in db.session.scalars(all_studies())) or "none"
        raise ValueError(f"there is no study {slug!r}; the studies here are: {known}")
    return study


def new_study(slug: str, title: str) -> Study:
    """Only its row: it needs `add_version` before the commit."""
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", slug):
        raise ValueError("a study's short name is up to 60 lower-case letters, digits and hyphens")
    study = Study(slug=slug, title=title)
    db.session.add(study)
    try:
        db.session.flush()
    except IntegrityError:
        db.session.rollback()
        raise ValueError(f"the short name {slug!r} is taken: choose another") from None
    return study


def create_study(slug: str, definition: Definition, owner: User | None = None) -> Study:
    """A draft. Without an owner, only administrators see it."""
    patterns = study_patterns(definition)
    study = new_study(slug, definition.title)
    if owner is not None:
        db.session.add(Membership(study_id=study.id, user_id=owner.id, role="owner"))
    add_version(study, definition, patterns, number=1, cohort=1)
    audit.record(study, "created the study")
    return study


def revise(study: Study, definition: Definition, expected_version: str | None = None) -> None:
    """Replace a draft, with its trial runs; give any other study a new version.

    `expected_version` is the uid of the version that the edit started from.
    """
    if definition == design_of(study.version).definition:
        return
    patterns = study_patterns(definition)
    lock(study)
    current = study.version
    if expected_version not in (None, current.uid):
        message = "someone else has changed this study meanwhile: reload, and edit their version"
        raise DefinitionError([Problem((), message)])
    if study.state == "draft":
        db.session.expunge(current)
        for table in (Participant, Version, Stimulus, Job):
            db.session.execute(delete(table).filter_by(study_id=study.id))
        number = cohort = 1
        audit.record(study, "edited the draft")
    else:
        number = current.number + 1
        cohort = number if _starts_sample(definition, current) else current.cohort
        action = "started a new sample" if cohort == number else "made a new version"
        audit.record(study, action, f"version {number}")
    add_version(study, definition, patterns, number, cohort)


def apply_definition(slug: str, definition: Definition) -> Study:
    """Create the study, or revise it if it exists."""
    study = db.session.scalar(select(Study).filter_by(slug=slug))
    if study is None:
        return create_study(slug, definition)
    revise(study, definition)
    return study


def set_state(study: Study, state: State) -> None:
    lock(study)
    if state == study.state:
        return
    if state not in NEXT_STATES[study.state]:
        allowed = " or ".join(NEXT_STATES[study.state])
        raise ValueError(f"this study is {study.state}, so it can only become {allowed}")
    study.state = state
    audit.record(study, "changed the state", state)


def use_weights(study: Study, weights: dict[str, Any] | None) -> None:
    """Score this study with refitted cohesion weights, or with the shipped ones again."""
    study.weights = weights
    mark_changed(study.id)
    audit.record(study, "chose the refitted weights" if weights else "chose the shipped weights")


def lock(study: Study) -> None:
    """Hold off other changes and entries until the commit, and reread the study."""
    db.session.execute(update(Study).filter_by(id=study.id).values(revision=Study.revision))
    db.session.expire(study)


def mark_changed(study_id: int) -> None:
    """Tell background analyses that stored answers were excluded, restored or removed."""
    db.session.execute(update(Study).filter_by(id=study_id).values(revision=Study.revision + 1))


def _starts_sample(definition: Definition, current: Version) -> bool:
    """A lower number comes from an outdated file, which must not buy another sample."""
    sample = design_of(current).definition.sample
    if definition.sample < sample:
        remedy = f"set it to {sample} to carry on, or to {sample + 1} to count people afresh"
        raise DefinitionError([Problem(("sample",), f"this study is at sample {sample}: {remedy}")])
    return definition.sample > sample


def add_version(
    study: Study, definition: Definition, patterns: list[StudyPattern], number: int, cohort: int
) -> None:
    stimuli = _store_stimuli(study, patterns, number)
    items = [
        Item(row.id, each.set_name, each.purpose, len(each.points), each.box, each.expected)
        for row, each in zip(stimuli, patterns, strict=True)
    ]
    db.session.add(
        Version(
            study_id=study.id,
            number=number,
            cohort=cohort,
            definition=definition.to_dict(),
            stimuli=[vars(item) for item in items],
        )
    )
    study.title, study.version_number = definition.title, number
    db.session.flush()
    db.session.expire(study, ["version"])


def _store_stimuli(study: Study, patterns: list[StudyPattern], version: int) -> list[Stimulus]:
    """Reuse unchanged patterns. New dots under an old name become NAME@vVERSION."""
    earlier = db.session.scalars(select(Stimulus).filter_by(study_id=study.id)).all()
    taken = {(row.purpose, row.name) for row in earlier}
    same = {
        (row.purpose, name, row.coordinates): row
        for row in earlier
        for name in (row.name, re.sub(r"(@v\d+)+$", "", row.name))
    }
    rows = []
    for pattern in patterns:
        name, coordinates = pattern.name, pattern.points.astype("<f8").tobytes()
        row = same.get((pattern.purpose, name, coordinates))
        if row is None:
            while (pattern.purpose, name) in taken:
                name += f"@v{version}"
            taken.add((pattern.purpose, name))
            row = Stimulus(
                study_id=study.id, purpose=pattern.purpose, name=name, coordinates=coordinates
            )
        rows.append(row)
    db.session.add_all(rows)
    db.session.flush()
    return rows


@lru_cache(maxsize=64)
def _load_design(uid: str) -> Design:
    stored = select(Version.definition, Version.stimuli).filter_by(uid=uid)
    definition, stimuli = db.session.execute(stored).one()
    items = {item.id: item for item in msgspec.convert(stimuli, list[Item])}
    return Design(Definition.model_validate(definition), items)
