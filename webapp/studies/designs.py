"""What a stored version holds, ready for use."""

import hashlib
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from weakref import WeakValueDictionary

import msgspec
from sqlalchemy import select

from grouping.stimulus import Box
from webapp.definition import Definition
from webapp.definition.stimuli import StimulusSet
from webapp.storage import db
from webapp.storage.models import (
    Purpose,
    Study,
    Version,
)

# Given dots take far more memory than all else in a definition, so versions share their sets.
_loaded_sets: WeakValueDictionary[bytes, StimulusSet] = WeakValueDictionary()


@dataclass(frozen=True)
class Item:
    """A stimulus as one version uses it."""

    id: int
    set: str
    purpose: Purpose
    dots: int
    box: Box
    expected: list[int]
    # Its factors other than `set`, and the attributes in which its dots differ.
    factors: dict[str, str] = field(default_factory=dict)
    varied: list[str] = field(default_factory=list)

    def level(self, factor: str | None) -> str | None:
        return str(self.dots) if factor == "dots" else self.factors.get(factor or "")


@dataclass(frozen=True, eq=False)
class Design:
    """A version's contents. `items` is keyed by stimulus id, in the definition's order."""

    definition: Definition
    items: dict[int, Item]
    _blocks: dict[tuple[str, str], Definition] = field(default_factory=dict)

    def settings(self, condition: str, block: str) -> Definition:
        """`Definition.in_block`, which is too slow to work out for every trial."""
        if (condition, block) not in self._blocks:
            self._blocks[condition, block] = self.definition.in_block(condition, block)
        return self._blocks[condition, block]

    def items_of(self, settings: Definition, purpose: Purpose = "trial") -> list[Item]:
        """Built-in practice patterns are of no set."""
        sets = {each.name for each in settings.stimuli}
        if purpose == "practice" and not settings.practice_sets:
            sets = {""}
        return [
            item for item in self.items.values() if item.purpose == purpose and item.set in sets
        ]


def design_of(version: Version) -> Design:
    """Cached: a version never changes."""
    return load_design(version.uid)


def latest_items(study: Study) -> dict[int, Item]:
    """Every stimulus of the study, as the last version that showed it had it."""
    versions = select(Version.stimuli).filter_by(study_id=study.id).order_by(Version.number)
    listed = (msgspec.convert(each, list[Item]) for each in db.session.scalars(versions))
    return {item.id: item for items in listed for item in items}


@lru_cache(maxsize=64)
def load_design(uid: str) -> Design:
    stored = select(Version.definition, Version.stimuli).filter_by(uid=uid)
    definition, stimuli = db.session.execute(stored).one()
    items = {item.id: item for item in msgspec.convert(stimuli, list[Item])}
    sets = [_shared_set(each) for each in definition["stimuli"]]
    return Design(Definition.model_validate(definition | {"stimuli": sets}), items)


def _shared_set(stored: dict[str, Any]) -> StimulusSet:
    key = hashlib.sha256(msgspec.json.encode(stored)).digest()
    return _loaded_sets.get(key) or _loaded_sets.setdefault(key, StimulusSet.model_validate(stored))
