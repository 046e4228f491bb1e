"""Every exported table and column, with its type and meaning."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from analysis.tasks import Task, settable_tasks, tasks

Type = Literal["string", "integer", "number", "boolean", "datetime"]


@dataclass(frozen=True)
class Field:
    name: str
    type: Type
    description: str


@dataclass(frozen=True)
class Schema:
    """The first `key_length` fields identify a row."""

    name: str
    description: str
    key_length: int
    fields: tuple[Field, ...]

    @property
    def names(self) -> list[str]:
        return [field.name for field in self.fields]

    @property
    def key(self) -> list[str]:
        return self.names[: self.key_length]

    def extended(self, more: Iterable[Field]) -> "Schema":
        return replace(self, fields=(*self.fields, *more))


_PARTICIPANT = Field("participant", "string", "A pseudonym.")
_STIMULUS = Field("stimulus", "string", "The pattern's name.")
_DOT = Field("dot", "integer", "The dot's number in its pattern, from 0.")
_PRESENTATION = Field(
    "presentation", "integer", "1 when a person first sees a pattern in a task, then 2, ..."
)
_ANSWER = (_PARTICIPANT, _STIMULUS, _PRESENTATION)


def _type_of(task: Task) -> Type:
    return "string" if task.legend else "integer"


def answers_schema(task: Task) -> Schema:
    keys = (*_ANSWER, _DOT) if task.per_dot else _ANSWER
    return Schema(task.table, task.descriptions[0], len(keys), (*keys, *answer_fields(task)))


def answer_fields(task: Task, prefix: str = "") -> list[Field]:
    return [Field(prefix + name, _type_of(task), task.descriptions[1]) for name in task.columns]


def references_schema(task: Task) -> Schema:
    keys = (_STIMULUS, _DOT) if task.per_dot else (_STIMULUS,)
    fields = (*keys, *answer_fields(task), _PARTICIPANT, _PRESENTATION)
    description = f"The {task.noun} that an editor accepted, each with who gave it."
    return Schema(f"reference_{task.table}", description, len(keys), fields)


# What the browser reports of a trial, under the names that it has in `TrialBody`.
MEASURES = (
    Field("duration_ms", "number", "From the dots' onset to the answer."),
    Field("undos", "integer", "How often undo was used."),
    Field("method", "string", "How dots were chosen: lasso, tap, keyboard, mixed or none."),
    Field("input_device", "string", "mouse, touch, pen, keyboard or mixed."),
    Field("rendered_width", "number", "The stimulus's width on screen, in CSS pixels."),
    Field("rendered_height", "number", "Its height, in CSS pixels."),
    Field("pixel_ratio", "number", "Device pixels per CSS pixel."),
    Field("pixels_per_mm", "number", "CSS pixels per millimetre, if the screen was calibrated."),
    Field("exposure_ms", "number", "How long the dots were really visible, if that was limited."),
    Field("exposure_frames", "integer", "The same, in frames."),
    Field("mask_ms", "number", "How long a mask really followed them."),
    Field("hidden_ms", "number", "How long the page was in the background."),
    Field("untrusted_events", "integer", "Input events that came from a script."),
    Field("reloads", "integer", "How often the page was loaded again during the trial."),
    Field(
        "spoilt",
        "string",
        "Why a timed showing did not go as designed: reloaded, hidden, covered, resized or"
        " mistimed. Such a trial is in no other table and no result.",
    ),
)
# What it reports at entry, under the names in `DeviceFacts`.
DEVICE = (
    Field("pointer", "string", "The main pointing device."),
    Field("window_width", "number", "The window's width at entry, in CSS pixels."),
    Field("window_height", "number", "Its height."),
    Field("pixel_ratio", "number", "Device pixels per CSS pixel."),
)

STIMULI = Schema("stimuli", "The dots of every pattern.", 2, (
    _STIMULUS,
    _DOT,
    Field("x", "number", "To the right, in the pattern's own units."),
    Field("y", "number", "Downwards."),
))  # fmt: skip
# These follow where a study has them, as do a column for each factor and the `BACKGROUND`.
ATTRIBUTES = (
    Field("colour", "string", "The dot's colour, as #rrggbb. Empty for the usual one."),
    Field("size", "number", "Its size, as a multiple of the usual one."),
    Field("shape", "string", "Its shape. Empty for a circle."),
    Field("orientation", "number", "Degrees by which the shape is turned clockwise."),
)
BACKGROUND = Field("background", "string", "The field's colour, as #rrggbb.")

PATTERNS = Schema("patterns", "Each pattern's set and factors, and the area that was shown.", 1, (
    _STIMULUS,
    Field("set", "string", "The set of stimuli that it last belonged to."),
    Field("dots", "integer", "Its number of dots."),
    Field("left", "number", "The area's lowest x."),
    Field("top", "number", "The area's lowest y."),
    Field("width", "number", "The area's width."),
    Field("height", "number", "The area's height."),
))  # fmt: skip
PARTICIPANTS = Schema("participants", "Everyone who entered, whatever became of them.", 1, (
    _PARTICIPANT,
    Field("kind", "string", "real, simulated or preview."),
    Field("status", "string", "completed, unfinished, screened_out or withdrawn."),
    Field("excluded", "boolean", "Whether the researcher excluded them."),
    Field("exclusion_reason", "string", "Why."),
    Field("included", "boolean", "Whether the other tables hold their answers."),
    Field("condition", "string", "Their between-participant condition."),
    Field("task", "string", "That of their first block."),
    Field("version", "integer", "The version of the study that they took: see study.json."),
    Field("sequence", "integer", "Numbers their balanced order of blocks and of trials; else 0."),
    Field("trials_planned", "integer", "The trials that they were given, with attention checks."),
    Field("trials_stored", "integer", "The trials that they did."),
    Field("outcome", "string", "The ending that they were shown."),
    Field("entered_at", "datetime", "When they entered (UTC), or when outside data were imported."),
    Field("resumes", "integer", "How often they entered again."),
    *DEVICE,
))  # fmt: skip
TRIALS = Schema("trials", "How each trial went, attention checks included.", 2, (
    _PARTICIPANT,
    Field("trial", "integer", "Its place in the person's order, from 0, without practice."),
    _STIMULUS,
    _PRESENTATION,
    Field("check_passed", "boolean", "Whether an attention check was passed; empty if spoilt."),
    Field("mirrored", "boolean", "Whether the pattern was mirrored left to right."),
    Field("rotation", "integer", "Degrees it was then turned clockwise. Data are turned back."),
    Field("answer", "string", "JSON: circled sets of dots, single ones too, a count or roles."),
    Field("strokes", "integer", "How many strokes were drawn: see strokes.jsonl."),
    Field("saved_at", "datetime", "When the server stored it (UTC)."),
    *MEASURES,
    Field("is_check", "boolean", "Whether it is an attention check."),
    Field("task", "string", f"{', '.join(task.name for task in settable_tasks())}."),
    Field("block", "string", "The block that it was in."),
    Field("planned_exposure_ms", "integer", "How long the dots were meant to be visible."),
    Field("scale", "number", "The share of its size at which the pattern was shown."),
    Field("correct", "string", "The task's right answer, if the study names one."),
))  # fmt: skip
# Exports of release 0.1.0 lack these columns.
ADDED_LATER = ("mask_ms", "reloads", "spoilt", *TRIALS.names[TRIALS.names.index("is_check") :])

REPLIES = Schema("replies", "The answers to the questions on each trial.", 3, (
    *TRIALS.fields[:2],
    Field("question", "string", "The question's name: its wording is in study.json."),
    Field("question_kind", "string", "rating, choice or number."),
    Field("reply", "string", "A number, a rating from 1, or a choice."),
    Field("correct", "string", "The right answer, if the study names one."),
    Field("ms", "number", "From when the question could first be answered to the reply."),
))  # fmt: skip
QUESTIONNAIRE = Schema("questionnaire", "The answers to the study's questions.", 2, (
    _PARTICIPANT,
    Field("question", "string", "The question's name: its wording is in study.json."),
    Field("reply", "string", "As given; empty if it was skipped."),
))  # fmt: skip
SCORES = Schema("scores", "How well each model predicts the answers, as means over them.", 1, (
    Field("model", "string", "The model, or panel for how well people predict each other."
          " voronoi-1987 is Tuceryan and Ahuja's model; voronoi is dotlab's extension of it, and"
          " cohesion and marr are dotlab's too."),
    *(field for task in tasks() for field in (
        *(Field(score.name, "number", score.description) for score in task.scores),
        Field(task.tally, "integer", f"How many {task.noun} the row is based on."),
    )),
))  # fmt: skip
AGREEMENT = Schema("agreement", "How well people's groupings of each pattern agree.", 1, (
    _STIMULUS,
    Field("judgments", "integer", "How many groupings the row is based on."),
    Field("people", "integer", "How many people gave them."),
    Field("distinct", "integer", "How many different groupings they are."),
    Field("commonest_share", "number", "The share that the commonest grouping has."),
    Field("between_ari", "number", "The mean ARI of two groupings by different people."),
    Field("within_ari", "number", "The mean ARI of two groupings by the same person."),
))  # fmt: skip
CONSENSUS = Schema("consensus", "For each task, the answer that stands best for all.", 2, (
    _STIMULUS,
    _DOT,
))  # fmt: skip

STROKES_FILE = "strokes.jsonl"
STROKES_DESCRIPTION = (
    "A line of JSON for each trial with strokes or actions: participant, trial, strokes (lists of"
    " [x, y, ms], in the pattern's units) and actions (strokes, taps, undos and so on, in order)."
)
