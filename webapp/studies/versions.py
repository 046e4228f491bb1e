"""What a new version of a study takes over from the earlier ones, and may not."""

import re
from collections.abc import Iterator
from typing import Any

from sqlalchemy import insert, select

from webapp.definition import Definition, Problem
from webapp.definition.patterns import StudyPattern
from webapp.storage import db
from webapp.storage.models import Participant, StoredStimulus, Study, Version


def store_stimuli(study: Study, patterns: list[StudyPattern], version: int) -> list[int]:
    """Their ids. Unchanged patterns are reused. New dots under an old name become NAME@vVERSION."""
    named = select(StoredStimulus.id, StoredStimulus.purpose, StoredStimulus.name).filter_by(
        study_id=study.id
    )
    earlier = db.session.scalars(select(StoredStimulus).filter_by(study_id=study.id)).all()
    taken = {(row.purpose, row.name) for row in earlier}
    same = {
        (row.purpose, name, row.stimulus.digest): row.name
        for row in earlier
        for name in (row.name, re.sub(r"(@v\d+)+$", "", row.name))
    }
    keys, fresh = [], []
    for pattern in patterns:
        purpose = pattern.purpose
        name = same.get((purpose, pattern.name, pattern.digest))
        if name is None:
            name = pattern.name
            while (purpose, name) in taken:
                name += f"@v{version}"
            taken.add((purpose, name))
            fresh.append({"purpose": purpose, "name": name, **StoredStimulus.columns(pattern)})
        keys.append((purpose, name))
    if fresh:
        db.session.connection().execute(insert(StoredStimulus).values(study_id=study.id), fresh)
    ids = {(purpose, name): key for key, purpose, name in db.session.execute(named)}
    return [ids[key] for key in keys]


def parts_in_use(study: Study, kind: str) -> list[dict[str, Any]]:
    """The `questionnaire` or `conditions` of each version that somebody took, oldest first."""
    taken = select(Participant.id).filter_by(version_id=Version.id, study_id=study.id)
    lists = select(Version.definition[kind]).where(Version.study_id == study.id, taken.exists())
    return [part for parts in db.session.scalars(lists.order_by(Version.number)) for part in parts]


def problems_following(study: Study, current: Definition, new: Definition) -> Iterator[Problem]:
    """What `new` would spoil in a study that has opened."""
    if new.sample < current.sample:  # an outdated file must not buy another sample
        advice = f"set it to {current.sample} to carry on, or higher to count people afresh"
        yield Problem(("sample",), f"this study is at sample {current.sample}: {advice}")
    asked = {each["name"]: each["text"] for each in parts_in_use(study, "questionnaire")}
    present = {each.name: each.text for each in current.questionnaire}
    moved = {text for _, text in present.items() - {(q.name, q.text) for q in new.questionnaire}}
    for index, question in enumerate(new.questionnaire):
        before = asked.get(question.name, question.text)
        if question.text in (before, present.get(question.name)):
            continue
        # Rewording a question is fine. Bringing in another under its name is not.
        if question.name not in present or question.text in moved:
            message = f"the answers to {before[:60]!r} have this name already: choose another"
            yield Problem(("questionnaire", index, "name"), message)
