"""The kinds of question, which questionnaires and trials share."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from webapp.definition.parts import Name, Part, Text, remedy, repeated

Answer = str | float | None
MAX_ANSWER_LENGTH = 5_000
ExportName = Annotated[
    str,
    Field(pattern=r"^[a-z][a-z0-9_]{0,39}$"),
    remedy("use up to 40 lower-case letters, digits and underscores, starting with a letter"),
]
Key = Annotated[str, Field(pattern=r"^[a-z0-9]$"), remedy("give one lower-case letter or digit")]


class AnyQuestion(Part):
    name: ExportName
    """Names the answer in the export: lower-case letters, digits and underscores."""
    text: Annotated[Text, Field(min_length=1)]
    """The question that participants read."""
    kind: Literal["text", "number", "choice", "rating"] = "text"
    """How it is answered."""
    choices: list[Name] = Field([], max_length=250)
    """The options of a `choice`."""
    points: int = Field(7, ge=2, le=9)
    """A `rating` runs from 1 to this."""
    labels: list[Name] = Field([], max_length=2)
    """The words at the low and the high end of a `rating`."""

    def fault(self, answer: str | float) -> str | None:
        if self.kind == "number":
            return "must be a number" if isinstance(answer, str) else None
        if self.kind == "rating":
            return (
                None if answer in range(1, self.points + 1) else f"must be from 1 to {self.points}"
            )
        if self.kind == "choice":
            return None if answer in self.choices else "must be one of its choices"
        if not isinstance(answer, str) or len(answer) > MAX_ANSWER_LENGTH or "\0" in answer:
            return f"must be a text of up to {MAX_ANSWER_LENGTH:,} characters"
        return None

    @model_validator(mode="after")
    def _has_its_options(self) -> Self:
        if (self.kind == "choice") != bool(self.choices):
            raise ValueError("list choices for a question of kind choice, and for no other")
        if len(self.labels) not in (0, 2 * (self.kind == "rating")):
            raise ValueError("give two labels, for the ends of a rating, or none")
        return self


class Question(AnyQuestion):
    required: bool = False
    """Whether participants must answer it."""
    when: Literal["start", "end"] = "end"
    """Before the instructions, or after the last trial."""
    screen_out: list[Name] = Field([], max_length=250)
    """Choices that end the study for this participant, for a question at the start."""

    @model_validator(mode="after")
    def _can_screen(self) -> Self:
        if not set(self.screen_out) <= set(self.choices):
            raise ValueError("screen_out may list only this question's choices")
        if self.screen_out and not (self.when == "start" and self.required):
            raise ValueError("make a screening question required, and ask it at the start")
        return self


class TrialQuestion(AnyQuestion):
    kind: Literal["rating", "choice", "number"] = "rating"
    """How it is answered."""
    choices: list[Name] = Field([], max_length=9)
    """The options of a `choice`."""
    keys: list[Key] = Field([], max_length=9)
    """A key for each option, in place of 1, 2, 3 and so on."""
    correct: Name | None = None
    """The factor that holds each pattern's right answer, or `dots` for its number of dots."""
    lines: bool = False
    """Draw each choice as a line, at the angle that the pattern's factor of that name holds."""

    @property
    def factors(self) -> list[str]:
        """Those that each of its patterns needs."""
        return [*self.choices * self.lines, *filter(None, [self.correct])]

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        options = {"rating": self.points, "choice": len(self.choices), "number": 0}[self.kind]
        if len(self.keys) not in (0, options) or repeated(self.keys):
            raise ValueError("give a different key for each option, or no keys")
        if repeated(self.choices):
            raise ValueError("list each choice once")
        if self.lines and self.kind != "choice":
            raise ValueError("only a choice can be drawn as lines")
        return self
