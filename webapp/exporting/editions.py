"""What a booklet is printed from: a version, or a draft as it was when its booklet was opened."""

from dataclasses import dataclass

import msgspec
from sqlalchemy import func, insert, literal, select

from grouping.stimulus import Stimulus
from webapp.definition import Definition
from webapp.storage import db
from webapp.storage.models import StoredStimulus, Study, Version
from webapp.storage.models.booklets import KeptDraft, KeptPattern
from webapp.studies.designs import Design, Item, design_of
from webapp.studies.lifecycle import lock


@dataclass(frozen=True)
class Edition:
    source: Version | KeptDraft

    @property
    def kind(self) -> str:
        return "draft" if isinstance(self.source, KeptDraft) else "version"

    @property
    def key(self) -> str:
        """For addresses: `2`, or `draft-2`."""
        return f"{'draft-' if self.kind == 'draft' else ''}{self.source.number}"

    @property
    def name(self) -> str:
        return f"{self.kind} {self.source.number}"

    def design(self) -> Design:
        if isinstance(self.source, Version):
            return design_of(self.source)
        items = {item.id: item for item in msgspec.convert(self.source.stimuli, list[Item])}
        return Design(Definition.model_validate(self.source.definition), items)

    def stimuli(self) -> dict[int, Stimulus]:
        """By id."""
        if isinstance(self.source, Version):
            stored = select(StoredStimulus).filter_by(study_id=self.source.study_id)
            return {each.id: each.stimulus for each in db.session.scalars(stored)}
        kept = select(KeptPattern).filter_by(draft_uid=self.source.uid)
        return {each.stimulus_id: each.stimulus for each in db.session.scalars(kept)}


def editions(study: Study) -> dict[str, Edition]:
    """By key, the newest first. A draft is kept from now on, since it may be printed."""
    if _is_unkept_draft(study):
        lock(study)
        if _is_unkept_draft(study):
            _keep(study)
        db.session.commit()
    versions = select(Version).filter_by(study_id=study.id).order_by(Version.number.desc())
    drafts = select(KeptDraft).filter_by(study_id=study.id).order_by(KeptDraft.number.desc())
    found = [] if study.state == "draft" else list(map(Edition, db.session.scalars(versions)))
    found += map(Edition, db.session.scalars(drafts))
    return {each.key: each for each in found}


def _is_unkept_draft(study: Study) -> bool:
    return study.state == "draft" and db.session.get(KeptDraft, study.version.uid) is None


def _keep(study: Study) -> None:
    draft = study.version
    last = db.session.scalar(select(func.max(KeptDraft.number)).filter_by(study_id=study.id))
    copied = ("uid", "study_id", "definition", "stimuli", "created_at")
    db.session.add(KeptDraft(number=(last or 0) + 1, **{c: getattr(draft, c) for c in copied}))
    db.session.flush()
    patterns = select(
        literal(draft.uid),
        StoredStimulus.id,
        StoredStimulus.name,
        StoredStimulus.coordinates,
        StoredStimulus.look,
    )
    db.session.execute(
        insert(KeptPattern).from_select(
            ["draft_uid", "stimulus_id", "name", "coordinates", "look"],
            patterns.where(StoredStimulus.study_id == study.id),
        )
    )
