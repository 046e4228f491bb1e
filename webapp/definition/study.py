"""The whole definition, and the checks that span its parts."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field, ValidationError

from analysis.tasks import Task, task_named, tasks
from webapp.definition.explaining import explain, unknown
from webapp.definition.limits import TOO_MANY_DOTS, check_size
from webapp.definition.parts import DefinitionError, Name, Part, Problem, Text, remedy, repeated
from webapp.definition.people import Attention, Device, Question, Recruitment
from webapp.definition.stimuli import MAX_PATTERNS, MAX_STUDY_DOTS, StimulusSet
from webapp.definition.texts import TEXTS

MAX_TRIALS = 5_000
MOST_PROBLEMS = 20
if TYPE_CHECKING:
    TaskName = str
else:
    TaskName = Literal[tuple(task.name for task in tasks())]
Exposure = Annotated[int, Field(ge=10, le=600_000)]
GridSide = Annotated[int, Field(ge=2, le=1_000)]
Language = Annotated[
    str,
    Field(pattern=r"^[a-z]{2,3}(-[A-Za-z0-9]{2,8}){0,3}$"),
    remedy("give a language tag, such as en, de or pt-BR"),
]


class Condition(Part):
    name: Name
    """Its name in results and exports."""
    stimuli: list[Name] = Field([], max_length=100)
    """The sets that it shows. All of them, if empty."""
    task: TaskName | None = None
    """Replaces the study's task."""
    group_every_dot: bool | None = None
    """Replaces the study's setting."""
    exposure_ms: Exposure | None = None
    """Replaces the study's exposure."""
    instructions: Text | None = None
    """Replaces the study's instructions."""


class Repeats(Part):
    presentations: int = Field(1, ge=1, le=20)
    """How often each pattern is shown. Every pattern is shown once before any is repeated."""
    rotate: bool = False
    """Turn repeats: by quarter turns on a square field, else by a half turn."""
    mirror: bool = False
    """Mirror every second presentation."""


class Annotation(Part):
    annotators_per_pattern: int = Field(3, ge=1, le=100)
    """How many people each pattern is given to."""
    patterns_per_annotator: int = Field(50, ge=1, le=MAX_TRIALS)
    """The most that one person is given."""


class Definition(Part):
    title: Name
    """Shown to participants and on the dashboard."""
    description: Text = ""
    """For the exported data set."""
    task: TaskName = tasks()[0].name
    """Lasso the groups, count them, or mark each dot's role."""
    group_every_dot: bool = False
    """For the lasso: a trial ends only when every dot is circled."""
    exposure_ms: Exposure | None = None
    """How long the dots stay visible. Unlimited if left out, but 200 for `count`."""
    stimuli: list[StimulusSet] = Field(min_length=1, max_length=100)
    """The sets of patterns."""
    dot_size: float | None = Field(None, ge=0.1, le=10)
    """A dot's diameter, in percent of the field's longer side. By default it suits the densest."""
    conditions: list[Condition] = Field([], max_length=50)
    """Between-participant conditions, filled evenly."""
    order: Literal["random", "blocked", "fixed", "latin_square"] = "random"
    """`blocked` runs one pattern of each set and size before the next of any."""
    repeats: Repeats = Field(default_factory=Repeats)
    """Showing patterns more than once."""
    practice_trials: int = Field(2, ge=0, le=10)
    """Trials before the study, which are not stored."""
    break_every: int | None = Field(None, ge=1, le=MAX_TRIALS)
    """Offer a break after this many trials."""
    target: int | None = Field(None, ge=1, le=1_000_000)
    """Stop admitting people once this many have completed or are still at work."""
    sample: int = Field(1, ge=1, le=1_000_000)
    """Raise it to count people afresh. Otherwise the count carries on from version to version."""
    abandon_after_minutes: float | None = Field(None, gt=0, le=525_600)
    """A silent participant's place is given out again after this: 30, or a week for annotation."""
    annotation: Annotation | None = None
    """Share a pool of patterns among annotators, instead of showing all to everyone."""
    consent: Text | None = None
    """Markdown, in place of the built-in consent text."""
    instructions: Text | None = None
    """Markdown, in place of the task's built-in instructions."""
    debriefing: Text | None = None
    """Markdown, for the closing page."""
    questionnaire: list[Question] = Field([], max_length=50)
    """Questions before or after the trials."""
    device: Device = Field(default_factory=Device)
    """What participants need."""
    attention: Attention = Field(default_factory=Attention)
    """Attention checks."""
    recruitment: Recruitment = Field(default_factory=Recruitment)
    """Where participants come from and return to."""
    language: Language = "en"
    """The language of the texts, as a tag such as `de` or `pt-BR`."""
    texts: dict[Name, Text] = Field({}, max_length=500)
    """Replacements for any built-in text, by its key."""
    grid: tuple[GridSide, GridSide] | None = None
    """Compute CODE on this grid, as the 1993 paper did with [80, 80]. Continuous if left out."""

    @property
    def condition_names(self) -> list[str]:
        """One empty name, if the study has no conditions."""
        return [condition.name for condition in self.conditions] or [""]

    @property
    def tasks(self) -> list[Task]:
        """Those that somebody is set."""
        named = [each.task or self.task for each in self.conditions] or [self.task]
        return [task_named(name) for name in dict.fromkeys(named)]

    @property
    def patience(self) -> float:
        """Seconds of silence after which a participant counts as having abandoned the study."""
        return 60 * (self.abandon_after_minutes or (7 * 24 * 60 if self.annotation else 30))

    @property
    def trial_count(self) -> int:
        """For one person who is shown every set: see `in_condition`."""
        shown = sum(len(each.sizes) for each in self.stimuli)
        if self.annotation:
            shown = min(shown, self.annotation.patterns_per_annotator)
        return shown * self.repeats.presentations + self.attention.checks

    def in_condition(self, name: str) -> "Definition":
        """The study as the people in one condition take it."""
        condition = next((each for each in self.conditions if each.name == name), None)
        changes: dict[str, Any] = {}
        if condition:
            changes = condition.model_dump(exclude={"name", "stimuli"}, exclude_none=True)
            if condition.stimuli:
                changes["stimuli"] = [s for s in self.stimuli if s.name in condition.stimuli]
        usual_ms = task_named(changes.get("task", self.task)).default_exposure_ms
        changes.setdefault("exposure_ms", self.exposure_ms or usual_ms)
        return self.model_copy(update=changes)

    def to_dict(self) -> dict[str, Any]:
        """Every value, defaults too, so that a stored study outlives a change of default."""
        return self.model_dump(mode="json")

    def to_public_dict(self) -> dict[str, Any]:
        """Without completion codes and credit tokens, which would let a reader claim payment."""
        return self.model_dump(mode="json", exclude={"recruitment"})


def parse_definition(data: object, any_grid: bool = False) -> Definition:
    """Check plain data, or raise `DefinitionError` with the place and remedy of each problem.

    CODE is skipped on patterns outside the grid. Only data that already exist need `any_grid`.
    """
    definition = validated(data)
    found = chain(_cross_checks(definition), () if any_grid else _grid_checks(definition))
    if problems := list(islice(found, MOST_PROBLEMS)):
        raise DefinitionError(problems)
    return definition


def validated(data: object) -> Definition:
    """Like `parse_definition`, without the checks that span the parts."""
    check_size(data)
    try:
        return Definition.model_validate(data)
    except ValidationError as error:
        found = error.errors(include_url=False, include_input=False)[:MOST_PROBLEMS]
        raise DefinitionError([explain(each, Definition) for each in found]) from None


def _cross_checks(study: Definition) -> Iterator[Problem]:
    for key in ("stimuli", "conditions", "questionnaire"):
        for name in repeated(part.name for part in getattr(study, key)):
            yield Problem((key,), f"the name {name!r} is used twice: rename one")
    sets = {each.name for each in study.stimuli}
    for index, condition in enumerate(study.conditions):
        for name in sorted(set(condition.stimuli) - sets):
            yield Problem(("conditions", index, "stimuli"), unknown("set", name, sets))
    for key in sorted(study.texts.keys() - TEXTS.keys()):
        yield Problem(("texts", key), unknown("text", key, TEXTS))
    if study.annotation and (study.conditions or study.order == "latin_square"):
        yield Problem(("annotation",), "an annotation project has no conditions or Latin square")
    yield from _size_checks(study)


def _grid_checks(study: Definition) -> Iterator[Problem]:
    for each in study.stimuli:
        if study.grid and not each.lies_within(*study.grid):
            message = (
                f"the set {each.name!r} reaches outside this grid: enlarge it, or leave it out"
            )
            yield Problem(("grid",), message)


def _size_checks(study: Definition) -> Iterator[Problem]:
    sizes = [size for each in study.stimuli for size in each.sizes]
    if len(sizes) > MAX_PATTERNS or sum(sizes) > MAX_STUDY_DOTS:
        yield Problem(("stimuli",), TOO_MANY_DOTS)
        return
    if any(study.in_condition(name).trial_count > MAX_TRIALS for name in study.condition_names):
        advice = "show fewer patterns, or make it an annotation project"
        yield Problem(("stimuli",), f"one person can do at most {MAX_TRIALS:,} trials: {advice}")
