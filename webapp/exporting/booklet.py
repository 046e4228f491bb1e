"""One copy of a study on paper: its wording, its order of patterns, and its key."""

from dataclasses import dataclass

import numpy as np
import svgwrite

from analysis.tasks import task_named
from grouping.points import Points
from grouping.stimulus import Box
from webapp.definition.texts import TEXTS
from webapp.exporting.editions import Edition
from webapp.participation.display import dot_size, stimulus_svg
from webapp.participation.plans import Step, make_plan
from webapp.participation.wording import render_markdown
from webapp.refusals import Refusal
from webapp.studies.designs import Design


@dataclass(frozen=True)
class Leaf:
    number: int
    stimulus: str
    presentation: int
    svg: str


class Booklet:
    def __init__(self, edition: Edition, design: Design, condition: str, copy: int) -> None:
        self.edition, self.design, self.condition, self.copy = edition, design, condition, copy
        self.definition = design.definition.in_block(condition)
        if design.definition.blocks or self.definition.trial_questions:
            message = (
                "A study with blocks, or with questions on each trial, cannot be done on paper."
            )
            raise Refusal(422, "no_booklet", message)
        self.task = task_named(self.definition.task)
        if self.task.typing is None:
            raise Refusal(422, "no_booklet", f"“{self.task.label}” cannot be done on paper.")
        self.texts = TEXTS | self.definition.texts
        self.stimuli = edition.stimuli()

    @property
    def stamp(self) -> list[str]:
        """For every page: all that is needed to open this copy's key again."""
        version = self.texts[f"paper_{self.edition.kind}"]
        condition = self.texts["paper_condition"]
        return [
            _filled(version, "{number}", self.edition.source.number),
            *([_filled(condition, "{name}", self.condition)] if self.condition else []),
            _filled(self.texts["paper_copy"], "{number}", self.copy),
        ]

    @property
    def participant(self) -> str:
        """A name for whoever fills it in. No other version, condition or copy shares it."""
        place = self.definition.condition_names.index(self.condition) + 1
        condition = f"-c{place}" if self.condition else ""
        return f"{self.edition.kind[0]}{self.edition.source.number}{condition}-copy{self.copy}"

    @property
    def instructions_key(self) -> str:
        return f"paper_{self.task.instructions_key(self.definition.group_every_dot)}"

    @property
    def screen_instructions(self) -> str | None:
        """The researcher's wording for the screen, which is printed unless they gave one for paper.

        A condition's own always is, since it may be all that sets the condition apart.
        """
        study, key = self.definition, self.instructions_key
        own = {each.name: each.instructions for each in study.conditions}.get(self.condition)
        if own or study.texts.get(key):
            return own
        return study.instructions or study.texts.get(key.removeprefix("paper_"))

    @property
    def instructions_html(self) -> str:
        key = self.instructions_key
        return render_markdown(self.screen_instructions or self.texts[key] or TEXTS[key])

    @property
    def typing_html(self) -> str:
        return render_markdown(self.task.typing or "")

    def steps(self) -> list[tuple[int, Step]]:
        """Numbered from 1. The copy's number seeds the order, which printed copies rely on."""
        plan = make_plan(
            self.design, self.condition, self.copy - 1, np.random.default_rng(self.copy)
        )
        return list(enumerate((step for step in plan if not step.is_check), start=1))

    def leaf(self, number: int, step: Step, is_key: bool) -> Leaf:
        stimulus, box = self.stimuli[step.stimulus_id], self.design.items[step.stimulus_id].box
        size = dot_size(self.design.definition, step.dots)
        svg = stimulus_svg(stimulus, box, size, step)
        if is_key:
            diameter = max(box[2:]) * size / 100
            numbers = _dot_numbers(_as_shown(stimulus.points, box, step), diameter)
            svg = svg.replace("</svg>", f"{numbers}</svg>")
        return Leaf(number, stimulus.name, step.presentation, svg)


def _filled(text: str, gap: str, value: object) -> str:
    """A translation that forgets the gap must not take the value off the page."""
    return text.replace(gap, str(value)) if gap in text else f"{text} {value}"


def _as_shown(points: Points, box: Box, step: Step) -> Points:
    centre = complex(box[0] + box[2] / 2, box[1] + box[3] / 2)
    offsets = step.scale * (points[:, 0] + 1j * points[:, 1] - centre)
    shown = centre + (-offsets.conj() if step.mirrored else offsets) * 1j ** (step.rotation // 90)
    return np.column_stack([shown.real, shown.imag])


def _dot_numbers(points: Points, diameter: float) -> str:
    # Browsers round tiny font sizes, so the text is set large and scaled.
    scale = diameter / 10
    drawing = svgwrite.Drawing(debug=False)
    numbers = drawing.g(fill="#2456d6", font_size=14, transform=f"scale({scale})")
    for dot, place in enumerate((points / scale + (6, -4)).round(1).tolist()):
        numbers.add(drawing.text(str(dot), place))
    return str(numbers.tostring())
