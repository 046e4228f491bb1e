"""The parts of a definition that shape a person's run of trials."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from analysis.tasks import settable_tasks
from webapp.definition.parts import Name, Part, Text, remedy
from webapp.definition.questions import TrialQuestion

MAX_TRIALS = 5_000
if TYPE_CHECKING:
    TaskName = str
else:
    TaskName = Literal[tuple(task.name for task in settable_tasks())]
Milliseconds = Annotated[int, Field(ge=10, le=600_000)]
Exposure = Annotated[
    Milliseconds | Annotated[list[Milliseconds], Field(min_length=1, max_length=20)],
    remedy("give a whole number from 10 to 600,000, or a list of up to 20"),
]
Order = Literal["random", "blocked", "fixed", "latin_square"]
MaskMs = Annotated[int, Field(ge=0, le=10_000)]
MinGroups = Annotated[int, Field(ge=0, le=100)]
PracticeTrials = Annotated[int, Field(ge=0, le=10)]
TrialQuestions = Annotated[list[TrialQuestion], Field(max_length=5)]


class Repeats(Part):
    presentations: int = Field(1, ge=1, le=20)
    """How often each pattern is shown. Every pattern is shown once before any is repeated."""
    rotate: bool = False
    """Turn repeats: by quarter turns on a square field, else by a half turn."""
    mirror: bool = False
    """Mirror every second presentation."""
    scale: float = Field(1, ge=0.2, le=1)
    """Shrink every second presentation to this share of its size, dots and all."""
    one_change: bool = False
    """Give each repeat only one of these changes, and each change equally often."""


class Annotation(Part):
    annotators_per_pattern: int = Field(3, ge=1, le=100)
    """How many people each pattern is given to."""
    patterns_per_annotator: int = Field(50, ge=1, le=MAX_TRIALS)
    """The most that one person is given."""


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


class Block(Condition):
    """Whatever it leaves out is as in the person's condition, or else as in the study."""

    min_groups: MinGroups | None = None
    mask_ms: MaskMs | None = None
    trial_questions: TrialQuestions | None = None
    correct: Name | None = None
    order: Order | None = None
    repeats: Repeats | None = None
    practice_trials: PracticeTrials | None = None
    feedback: bool | None = None
