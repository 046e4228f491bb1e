"""Every exported table and column, with its type and meaning."""

from dataclasses import dataclass
from typing import Literal

from analysis.credit import SINGLE_GUESSES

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


_PARTICIPANT = Field("participant", "string", "A pseudonym.")
_STIMULUS = Field("stimulus", "string", "The pattern's name.")
_DOT = Field("dot", "integer", "The dot's number in its pattern, from 0.")
_PRESENTATION = Field(
    "presentation", "integer", "1 when a person first sees a pattern, then 2, ..."
)
_GROUP = Field(
    "group", "integer", "0 for a stray; else 1, 2, ... in order of each group's first dot."
)
_ROLE = Field("role", "string", "interior, border, curve or isolated.")
_ANSWER = (_PARTICIPANT, _STIMULUS, _PRESENTATION)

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
PATTERNS = Schema("patterns", "Each pattern's set, and the area that was shown.", 1, (
    _STIMULUS,
    Field("set", "string", "The set of stimuli that it last belonged to."),
    Field("dots", "integer", "Its number of dots."),
    Field("left", "number", "The area's lowest x."),
    Field("top", "number", "The area's lowest y."),
    Field("width", "number", "The area's width."),
    Field("height", "number", "The area's height."),
))  # fmt: skip
RESPONSES = Schema("responses", "The groupings, dot by dot.", 4, (*_ANSWER, _DOT, _GROUP))
COUNTS = Schema("counts", "The answers to “how many groups?”.", 3, (
    *_ANSWER, Field("count", "integer", "The number of groups seen."),
))  # fmt: skip
ROLES = Schema("roles", "The role that each dot was given.", 4, (*_ANSWER, _DOT, _ROLE))
PARTICIPANTS = Schema("participants", "Everyone who entered, whatever became of them.", 1, (
    _PARTICIPANT,
    Field("kind", "string", "real, simulated or preview."),
    Field("status", "string", "completed, unfinished, screened_out or withdrawn."),
    Field("excluded", "boolean", "Whether the researcher excluded them."),
    Field("exclusion_reason", "string", "Why."),
    Field("included", "boolean", "Whether the other tables hold their answers."),
    Field("condition", "string", "Their between-participant condition."),
    Field("task", "string", "lasso, count or roles."),
    Field("version", "integer", "The version of the study that they took: see study.json."),
    Field("sequence", "integer", "Their row of the Latin square, from 0; else 0."),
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
))  # fmt: skip
# Exports of release 0.1.0 lack these columns.
ADDED_LATER = ("reloads", "spoilt", "is_check")
QUESTIONNAIRE = Schema("questionnaire", "The answers to the study's questions.", 2, (
    _PARTICIPANT,
    Field("question", "string", "The question's name: its wording is in study.json."),
    Field("reply", "string", "As given; empty if it was skipped."),
))  # fmt: skip
SCORES = Schema("scores", "How well each model predicts the answers, as means over them.", 1, (
    Field("model", "string", "The model, or panel for how well people predict each other."
          " voronoi-1987 is Tuceryan and Ahuja's model; voronoi is dotlab's extension of it, and"
          " cohesion and marr are dotlab's too."),
    Field("exact_match", "number", "The share of groupings that are among its candidates."),
    Field("best_ari", "number", "The adjusted Rand index (ARI) with its closest candidate."),
    Field("single_ari", "number", f"The ARI with its single guess. {SINGLE_GUESSES}"),
    Field("judgments", "integer", "How many groupings the row is based on."),
    Field("count_match", "number", "The share of counts that its single guess gives."),
    Field("count_error", "number", "By how many groups that guess is off."),
    Field("count_judgments", "integer", "How many counts the row is based on."),
    Field("role_match", "number", "The share of dots whose role it predicts."),
    Field("role_judgments", "integer", "How many markings of roles the row is based on."),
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
CONSENSUS = Schema("consensus", "Labels for each pattern that has groupings or roles.", 2, (
    _STIMULUS,
    _DOT,
    Field("consensus_group", "integer", "In the grouping that has the best mean ARI with all."),
    Field("consensus_role", "string", "The dot's commonest role."),
))  # fmt: skip

STROKES_FILE = "strokes.jsonl"
STROKES_DESCRIPTION = (
    "A line of JSON for each trial with strokes or actions: participant, trial, strokes (lists of"
    " [x, y, ms], in the pattern's units) and actions (strokes, taps, undos and so on, in order)."
)
