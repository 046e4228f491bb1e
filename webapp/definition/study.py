"""The whole definition, and how it looks to one condition and block."""

import fnmatch
from itertools import chain
from typing import Annotated, Any, Literal

from pydantic import Field

import grouping
from analysis.tasks import NO_TASK, Rules, Task, task_named, tasks
from webapp.definition.parts import Name, Part, Text, remedy
from webapp.definition.people import Attention, Device, Recruitment
from webapp.definition.procedure import (
    MAX_TRIALS,
    Annotation,
    Block,
    Condition,
    Exposure,
    MaskMs,
    MinGroups,
    Order,
    PracticeTrials,
    Repeats,
    TaskName,
    TrialQuestions,
)
from webapp.definition.questions import Question
from webapp.definition.stimuli import StimulusSet

GridSide = Annotated[int, Field(ge=2, le=1_000)]
Language = Annotated[
    str,
    Field(pattern=r"^[a-z]{2,3}(-[A-Za-z0-9]{2,8}){0,3}$"),
    remedy("give a language tag, such as en, de or pt-BR"),
]


class Definition(Part):
    title: Name
    """Shown to participants and on the dashboard."""
    description: Text = ""
    """For the exported data set."""
    task: TaskName = tasks()[0].name
    """What people do with each pattern. With `none`, they only answer its questions."""
    group_every_dot: bool = False
    """For the lasso: a trial ends only when every dot is circled."""
    min_groups: MinGroups = 0
    """For the lasso: the fewest groups that an answer may have."""
    exposure_ms: Exposure | None = None
    """How long the dots stay visible. Unlimited if left out, but 200 for `count`. With a list,
    it varies from trial to trial."""
    mask_ms: MaskMs = 0
    """After a limited exposure, dense random dots cover the field for this long."""
    trial_questions: TrialQuestions = Field([])
    """Asked on every trial, after the task."""
    correct: Name | None = None
    """For `count`: the factor that holds each pattern's right answer."""
    stimuli: list[StimulusSet] = Field(min_length=1, max_length=100)
    """The sets of patterns."""
    dot_size: float | None = Field(None, ge=0.1, le=10)
    """A dot's diameter, in percent of the field's longer side. By default it suits the densest."""
    conditions: list[Condition] = Field([], max_length=50)
    """Between-participant conditions, filled evenly."""
    blocks: list[Block] = Field([], max_length=20)
    """Parts that each person does one after another, each with settings of its own."""
    block_order: Literal["fixed", "random", "counterbalanced"] = "fixed"
    """`counterbalanced` uses the rows of a balanced Latin square evenly."""
    order: Order = "random"
    """`blocked` runs one pattern of each set and size before the next of any."""
    repeats: Repeats = Field(default_factory=Repeats)
    """Showing patterns more than once."""
    practice_trials: PracticeTrials = 2
    """Trials before the study, or before each block, which are not stored."""
    feedback: bool = False
    """After a practice trial, tell the right answer where there is one."""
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
    models: list[Name] = Field([], max_length=200)
    """The models to run and compare, which are the family for corrections. All, if empty."""
    grid: tuple[GridSide, GridSide] | None = None
    """Compute CODE on this grid, as the 1993 paper did with [80, 80]. Continuous if left out."""

    @property
    def condition_names(self) -> list[str]:
        """One empty name, if the study has no conditions."""
        return [condition.name for condition in self.conditions] or [""]

    @property
    def tasks(self) -> list[Task]:
        """Those that somebody is set, and that have answers."""
        named = dict.fromkeys(each.task for each in self.all_blocks())
        return [task_named(name) for name in named if name != NO_TASK.name]

    @property
    def patience(self) -> float:
        """Seconds of silence after which a participant counts as having abandoned the study."""
        return 60 * (self.abandon_after_minutes or (7 * 24 * 60 if self.annotation else 30))

    @property
    def planned_models(self) -> list[str]:
        """One whose package has since been removed is left out."""
        return grouping.chosen(
            each for each in self.models if fnmatch.filter(grouping.names(), each)
        )

    @property
    def angle_factors(self) -> set[str]:
        """Those that some question draws as lines."""
        asked = chain(self.trial_questions, *(each.trial_questions or () for each in self.blocks))
        return {name for question in asked if question.lines for name in question.choices}

    def blocks_in(self, condition: str) -> dict[str, "Definition"]:
        """By name, each block that a condition has patterns for, as a study of its own.

        Without blocks there is one, with an empty name.
        """
        found = {
            name: self.in_block(condition, name) for name in [b.name for b in self.blocks] or [""]
        }
        return {name: each for name, each in found.items() if each.pattern_count}

    def all_blocks(self) -> list["Definition"]:
        return [each for name in self.condition_names for each in self.blocks_in(name).values()]

    def in_block(self, condition: str, block: str = "") -> "Definition":
        changes: dict[str, Any] = {"stimuli": self.stimuli, "blocks": []}
        parts = [each for each in self.conditions if each.name == condition]
        for part in parts + [each for each in self.blocks if each.name == block]:
            shown = [s for s in changes["stimuli"] if not part.stimuli or s.name in part.stimuli]
            changes |= {name: value for name, value in part if value is not None and name != "name"}
            changes["stimuli"] = shown
        usual_ms = task_named(changes.get("task", self.task)).default_exposure_ms
        changes.setdefault("exposure_ms", self.exposure_ms or usual_ms)
        return self.model_copy(update=changes)

    def trial_count(self, condition: str) -> int:
        blocks = self.blocks_in(condition).values()
        return (
            sum(b.pattern_count * b.repeats.presentations for b in blocks) + self.attention.checks
        )

    # The rest are for a single block.

    @property
    def pattern_count(self) -> int:
        """For one person."""
        shown = sum(len(each.sizes) for each in self.stimuli if not each.practice)
        return min(shown, self.annotation.patterns_per_annotator) if self.annotation else shown

    @property
    def practice_sets(self) -> list[StimulusSet]:
        return [each for each in self.stimuli if each.practice]

    @property
    def exposures(self) -> list[int]:
        given = self.exposure_ms
        return given if isinstance(given, list) else [given] if given else []

    @property
    def task_correct(self) -> str | None:
        """`correct`, if the task's answer is one number."""
        task = task_named(self.task)
        return None if task.per_dot or task is NO_TASK else self.correct

    @property
    def rules(self) -> Rules:
        is_grouping = task_named(self.task).is_grouping
        return Rules(self.group_every_dot, self.min_groups * is_grouping)

    def to_dict(self) -> dict[str, Any]:
        """Every value, defaults too, so that a stored study outlives a change of default."""
        return self.model_dump(mode="json")

    def to_public_dict(self) -> dict[str, Any]:
        """Without completion codes and credit tokens, which would let a reader claim payment."""
        return self.model_dump(mode="json", exclude={"recruitment"})
