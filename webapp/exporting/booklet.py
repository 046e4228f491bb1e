"""A study's stimuli in one participant's order, for printing."""

from dataclasses import dataclass

import numpy as np
import svgwrite

from grouping.points import Points
from webapp.definition import Definition
from webapp.definition.patterns import Box
from webapp.participation.display import dot_size, stimulus_svg
from webapp.participation.plans import Step, items_shown, latin_row_count, make_plan
from webapp.participation.wording import instructions_html
from webapp.storage import db
from webapp.storage.models import Stimulus
from webapp.studies import Design


@dataclass(frozen=True)
class Leaf:
    number: int
    stimulus: str
    presentation: int
    svg: str


def paper_instructions(definition: Definition) -> str:
    """HTML, without the built-in sentence that holds only on a screen."""
    return instructions_html(definition).replace(" The loop closes itself when you let go.", "")


def booklet_steps(design: Design, condition: str, copy: int) -> list[tuple[int, Step]]:
    """Numbered from 1. The copy's number seeds the order, so its key can be printed later."""
    items = items_shown(design, condition)
    row = (copy - 1) % latin_row_count(len(items))
    plan = make_plan(design, items, row, np.random.default_rng(copy))
    return list(enumerate((step for step in plan if not step.is_check), start=1))


def leaf(design: Design, number: int, step: Step, is_key: bool) -> Leaf:
    stimulus, box = (
        db.session.get_one(Stimulus, step.stimulus_id),
        design.items[step.stimulus_id].box,
    )
    size = dot_size(design.definition)
    svg = stimulus_svg(stimulus.points, box, size, step.rotation, step.mirrored)
    if is_key:
        numbers = _dot_numbers(_as_shown(stimulus.points, box, step), max(box[2:]) * size / 100)
        svg = svg.replace("</svg>", f"{numbers}</svg>")
    return Leaf(number, stimulus.name, step.presentation, svg)


def _as_shown(points: Points, box: Box, step: Step) -> Points:
    centre = complex(box[0] + box[2] / 2, box[1] + box[3] / 2)
    offsets = points[:, 0] + 1j * points[:, 1] - centre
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
