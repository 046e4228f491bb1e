"""Creating, revising and opening studies. Callers commit."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

from sqlalchemy import Select, delete, select, update
from sqlalchemy.exc import IntegrityError

from grouping.stimulus import Stimulus
from webapp.definition import Definition, DefinitionError, Problem
from webapp.definition.patterns import StudyPattern, study_patterns
from webapp.storage import db
from webapp.storage.gradual import delete_gradually
from webapp.storage.models import (
    Job,
    Membership,
    Participant,
    State,
    StoredStimulus,
    Study,
    User,
    Version,
)
from webapp.storage.models.studies import as_json
from webapp.studies import audit
from webapp.studies.designs import Design, Item, design_of
from webapp.studies.versions import problems_following, store_stimuli

# An import's slug starts with this until it is whole. After so many seconds it counts as cut off.
HIDDEN, ABANDONED_AFTER = "~", 3_600
NEXT_STATES: dict[State, tuple[State, ...]] = {
    "draft": ("open",),
    "open": ("paused", "closed"),
    "paused": ("open", "closed"),
    "closed": ("open",),
}


class OutdatedEdit(DefinitionError):
    def __init__(self) -> None:
        super().__init__([Problem((), "someone else has just changed this study: try again")])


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
    _check_slug(slug)
    study = Study(slug=slug, title=title)
    db.session.add(study)
    try:
        db.session.flush()
    except IntegrityError:
        db.session.rollback()
        raise ValueError(f"the short name {slug!r} was just taken: choose another") from None
    return study


def create_study(slug: str, definition: Definition, owner: User | None = None) -> Study:
    """A draft. Without an owner, only administrators see it."""
    _check_slug(slug)  # before patterns that may take minutes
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
    design = design_of(study.version)
    if definition == design.definition:
        return
    _check_edit(study, definition, expected_version)  # before patterns that may take minutes
    patterns = study_patterns(definition, _unchanged_dots(study, design, definition))
    if study.state == "draft":  # thousands may have been simulated
        people = (
            select(Participant.id).join(Study).where(Study.id == study.id, Study.state == "draft")
        )
        delete_gradually(Participant.id, Participant.id.in_(people))
    lock(study)
    _check_edit(study, definition, expected_version)
    current = study.version
    if study.state == "draft":
        db.session.expunge(current)
        for table in (Participant, Version, StoredStimulus, Job):
            db.session.execute(delete(table).filter_by(study_id=study.id))
        number = cohort = 1
        audit.record(study, "edited the draft")
    else:
        number = current.number + 1
        is_new = definition.sample > design_of(current).definition.sample
        cohort = number if is_new else current.cohort
        action = "started a new sample" if is_new else "made a new version"
        audit.record(study, action, f"version {number}")
    add_version(study, definition, patterns, number, cohort)


def edit_problems(study: Study, definition: Definition) -> list[Problem]:
    """Why `revise` would refuse a definition that is valid by itself."""
    if study.state == "draft":
        return []
    return list(problems_following(study, design_of(study.version).definition, definition))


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


def use_weights(study: Study, model: str, weights: dict[str, Any] | None) -> None:
    """Score this study with a model's refitted weights, or with its shipped ones again."""
    lock(study)
    others = {name: own for name, own in (study.parameters or {}).items() if name != model}
    study.parameters = others | ({model: weights} if weights else {})
    mark_changed(study.id)
    audit.record(study, f"chose the {'refitted' if weights else 'shipped'} weights", model)


def lock(study: Study) -> None:
    """Hold off other changes and entries until the commit, and reread the study."""
    db.session.execute(update(Study).filter_by(id=study.id).values(revision=Study.revision))
    db.session.expire(study)


def mark_changed(study_id: int) -> None:
    """Tell background analyses that stored answers were excluded, restored or removed."""
    db.session.execute(update(Study).filter_by(id=study_id).values(revision=Study.revision + 1))


def add_version(
    study: Study, definition: Definition, patterns: list[StudyPattern], number: int, cohort: int
) -> None:
    ids = store_stimuli(study, patterns, number)
    items = [
        Item(
            key,
            each.factors.get("set", ""),
            each.purpose,
            len(each.points),
            each.box,
            each.expected,
            {name: level for name, level in each.factors.items() if name != "set"},
            each.varied,
        )
        for key, each in zip(ids, patterns, strict=True)
    ]
    db.session.add(
        Version(
            study_id=study.id,
            number=number,
            cohort=cohort,
            definition=as_json(definition.model_dump_json()),
            stimuli=[vars(item) for item in items],
        )
    )
    study.title, study.version_number = definition.title, number
    db.session.flush()
    db.session.expire(study, ["version"])


def _check_slug(slug: str) -> None:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", slug):
        raise ValueError("a study's short name is up to 60 lower-case letters, digits and hyphens")
    if db.session.scalar(select(Study.id).filter_by(slug=slug)):
        raise ValueError(f"the short name {slug!r} is taken: choose another")


def _check_edit(study: Study, definition: Definition, expected_version: str | None) -> None:
    if expected_version not in (None, study.version.uid):
        raise OutdatedEdit
    if problems := edit_problems(study, definition):
        raise DefinitionError(problems)


def _unchanged_dots(study: Study, design: Design, new: Definition) -> dict[str, list[Stimulus]]:
    """By set, so that an edit generates only what it changes."""
    kept = {s.name for s in new.stimuli if s.generator and s in design.definition.stimuli}
    stored = select(StoredStimulus.id, StoredStimulus).filter_by(study_id=study.id)
    rows = dict(db.session.execute(stored).all()) if kept else {}
    dots = defaultdict(list)
    for item in design.items.values():
        if item.set in kept and item.id in rows:
            dots[item.set].append(replace(rows[item.id].stimulus, factors=item.factors))
    return dots
