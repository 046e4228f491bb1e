"""A trial's stimulus as the browser receives it."""

import math
from functools import lru_cache
from typing import Any

import msgspec
import svgwrite
from msgspec.structs import replace

from analysis.files.numbers import to_number
from analysis.pictures.glyphs import painted, reach
from grouping.attributes import WHITE, ink_on
from grouping.stimulus import Box, Stimulus
from webapp.definition import Definition
from webapp.participation.plans import Step
from webapp.storage import db
from webapp.storage.models import StoredStimulus
from webapp.studies.designs import Design

MARGIN = 0.07  # of the longer side: room to draw around the outermost dots
CACHED_UP_TO_DOTS = 200
# In percent of the field. On a laptop, an annotator's smallest dots are four pixels wide.
SMALLEST_DOT, SMALLEST_ANNOTATED_DOT = 0.4, 0.7
AS_IT_IS = Step(0, 0)


def describe_step(design: Design, step: Step) -> msgspec.Raw:
    """JSON with the stimulus, its picture, and how it is to be shown."""
    describe = _describe if step.dots <= CACHED_UP_TO_DOTS else _describe.__wrapped__
    return describe(design, replace(step, presentation=1))


def dot_size(definition: Definition, dot_count: int) -> float:
    """In an experiment all are alike, so that the size gives no cue to the number of dots."""
    if definition.annotation:
        return definition.dot_size or _size_for(dot_count, SMALLEST_ANNOTATED_DOT)
    return definition.dot_size or _size_for(
        max(each.most_dots for each in definition.stimuli), SMALLEST_DOT
    )


def stimulus_svg(stimulus: Stimulus, box: Box, size: float, step: Step = AS_IT_IS) -> str:
    """`size` is a dot's diameter in percent. The group `.pattern` has stimulus coordinates."""
    left, top, width, height = box
    side, centre = max(width, height), (left + width / 2, top + height / 2)
    margin, radius = MARGIN * side, round(side * size / 200, 9)
    drawing = svgwrite.Drawing(debug=False)
    drawing.viewbox(left - margin, top - margin, width + 2 * margin, height + 2 * margin)
    if stimulus.background != WHITE:  # it reaches to the edges of any window
        corner, sides = (left - 20 * side, top - 20 * side), (41 * side, 41 * side)
        drawing.add(drawing.rect(corner, sides, fill=stimulus.background))
    pattern = drawing.add(drawing.g(class_="pattern"))
    if step.rotation:
        pattern.rotate(step.rotation, centre)
    if step.mirrored:
        pattern.matrix(-1, 0, 0, 1, 2 * left + width, 0)
    if step.scale != 1:
        pattern.matrix(step.scale, 0, 0, step.scale, *((1 - step.scale) * at for at in centre))
    dots = pattern.add(drawing.g(class_="dots", fill=ink_on(stimulus.background)))
    if stimulus.attributes:
        for colour, path in painted(stimulus, stimulus.points, radius):
            dots.add(drawing.path(path, fill=colour))
    else:
        for point in stimulus.points.tolist():
            dots.add(drawing.circle(point, radius))
    return str(drawing.tostring())


def _size_for(dot_count: int, smallest: float) -> float:
    return min(2.2, max(smallest, 16 / math.sqrt(dot_count)))


@lru_cache(maxsize=8_192)
def _describe(design: Design, step: Step) -> msgspec.Raw:
    stimulus = db.session.get_one(StoredStimulus, step.stimulus_id).stimulus
    item = design.items[step.stimulus_id]
    size, angles = dot_size(design.definition, item.dots), design.definition.angle_factors
    described: dict[str, Any] = {
        "stimulus": None if step.is_check else stimulus.name,
        "is_check": step.is_check,
        "block": step.block,
        "exposure_ms": step.exposure_ms,
        "dots": stimulus.points.tolist(),
        "attributes": stimulus.attributes,
        "background": stimulus.background,
        "angles": {
            name: to_number(level) for name, level in item.factors.items() if name in angles
        },
        "box": item.box,
        "radius": max(item.box[2:]) * size / 200 * reach(stimulus),
        "rotation": step.rotation,
        "mirrored": step.mirrored,
        "scale": step.scale,
        "svg": stimulus_svg(stimulus, item.box, size, step),
    }
    return msgspec.Raw(msgspec.json.encode(described))
