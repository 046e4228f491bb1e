"""Searching generated patterns for those that tell models apart, as a job."""

from collections.abc import Iterator, Mapping
from itertools import count
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, field_validator, model_validator
from sqlalchemy import select

from analysis.planning.simulation import Contest
from grouping import Options
from grouping.points import Points
from webapp.definition import Definition, parse_definition
from webapp.definition.parts import Part
from webapp.definition.patterns import set_patterns
from webapp.definition.stimuli import DEFAULT_FIELD, StimulusSet
from webapp.jobs import BACKGROUND, report_progress, request_job
from webapp.results.predictions import basis_of
from webapp.storage import db
from webapp.storage.models import Job, StoredStimulus, Study
from webapp.studies.designs import design_of
from webapp.studies.lifecycle import revise

MAX_MODELS = 4
MAX_DOTS = 60
MAX_SEARCHED = 2_000
MAX_KEPT = 64
# Beyond this many, simulating the study's own patterns for comparison would outlast the search.
MAX_COMPARED = 200
SET_NAME = "disputed"


class Search(Part):
    """`searched` and `keep` count patterns of each size."""

    models: list[str] = Field(["code", "distance"], max_length=MAX_MODELS)
    score: str = "exact_match"
    generator: str = "random"
    dots: list[Annotated[int, Field(ge=4, le=MAX_DOTS)]] = Field([10, 15, 20], min_length=1)
    searched: int = Field(100, ge=1)
    keep: int = Field(4, ge=1)
    seed: int = Field(1, ge=0, lt=2**31)

    @field_validator("dots", mode="before")
    @classmethod
    def _from_text(cls, value: object) -> object:
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        Contest(self.models, self.score, Options())
        if self.searched * len(self.dots) > MAX_SEARCHED:
            raise ValueError(f"search at most {MAX_SEARCHED:,} patterns over all sizes")
        if self.keep * len(self.dots) > MAX_KEPT or self.keep > self.searched:
            raise ValueError(f"keep at most {MAX_KEPT} patterns, and no more than you search")
        return self

    def source(self, study: Definition) -> StimulusSet:
        """The patterns to search, on the field and with the spacing of the study's own."""
        like = next((each for each in study.stimuli if each.generator), None)
        looks = like.model_dump(include={"min_distance", "clustering", "integer"}) if like else {}
        return StimulusSet(
            name=f"{SET_NAME}-{self.seed}",
            generator=self.generator,
            dots=self.dots,
            count=self.searched,
            field=(like.field if like else None) or DEFAULT_FIELD,
            seed=self.seed,
            **looks,
        )


def search_job(study: Study, search: Search) -> Job:
    source = search.source(design_of(study.version).definition)
    arguments = {
        "study_id": study.id,
        "search": search.model_dump(mode="json"),
        "source": source.model_dump(mode="json"),
        "basis": basis_of(study).key,
        "version": study.version.uid,
    }
    return request_job(f"{__name__}:run_search", arguments, study.id, lane=BACKGROUND)


def run_search(study_id: int, search: Any, source: Any, **_keys: str) -> dict[str, Any]:
    """`_keys` only tell this job from the same search under other weights or another design."""
    from analysis.planning.search import search_patterns  # only workers need SciPy's statistics

    study, wanted = db.session.get_one(Study, study_id), Search.model_validate(search)
    contest = Contest(wanted.models, wanted.score, basis_of(study).options)
    own, rng = _own_patterns(study), np.random.default_rng(wanted.seed)
    db.session.commit()

    by_size = _by_size(StimulusSet.model_validate(source))
    steps = (done / (len(wanted.dots) + 1) for done in count(1))
    found = search_patterns(
        by_size, own, contest, wanted.keep, rng, lambda: report_progress(next(steps))
    )
    return {"field": source["field"], **found}


def add_patterns(study: Study, result: Mapping[str, Any], names: list[str]) -> str:
    """Revise the study with the named patterns of a search as a new set, and return its name."""
    version = study.version
    definition = design_of(version).definition
    chosen = [each["points"] for each in result["patterns"] if each["name"] in names]
    if not chosen:
        raise ValueError("tick at least one pattern.")
    present = [
        dots for each in definition.to_dict()["stimuli"] for dots in each["patterns"].values()
    ]
    fresh = [dots for dots in chosen if dots not in present]
    if not fresh:
        raise ValueError("these patterns are in the study already.")
    name = _free_name(definition)
    patterns = {f"{name}-{len(dots)}-{number}": dots for number, dots in enumerate(fresh, start=1)}
    revised = definition.to_dict()
    revised["stimuli"].append({"name": name, "field": result["field"], "patterns": patterns})
    for part in revised["conditions"] + revised["blocks"]:
        part["stimuli"] += [name] if part["stimuli"] else []
    revise(study, parse_definition(revised), version.uid)
    return name


def _free_name(definition: Definition) -> str:
    taken = {each.name for each in definition.stimuli}
    names = [SET_NAME, *(f"{SET_NAME}{number}" for number in range(2, len(taken) + 2))]
    return next(name for name in names if name not in taken)


def _by_size(source: StimulusSet) -> Iterator[dict[str, Points]]:
    for size in source.dots:
        patterns = set_patterns(source.model_copy(update={"dots": [size]}))
        yield {pattern.name: pattern.points for pattern in patterns}


def _own_patterns(study: Study) -> list[Points]:
    items = [item for item in design_of(study.version).items.values() if item.purpose == "trial"]
    if len(items) > MAX_COMPARED or any(item.dots > MAX_DOTS for item in items):
        return []
    stimuli = select(StoredStimulus).where(StoredStimulus.id.in_([item.id for item in items]))
    return [
        each.stimulus.points for each in db.session.scalars(stimuli.order_by(StoredStimulus.name))
    ]
