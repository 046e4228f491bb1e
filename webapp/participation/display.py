"""A trial's stimulus as the browser receives it."""

import math
from functools import lru_cache
from typing import Any

import msgspec
import svgwrite

from grouping.stimulus import Box, Stimulus
from webapp.definition import Definition
from webapp.participation.plans import Step
from webapp.storage import db
from webapp.storage.models import StoredStimulus
from webapp.studies.designs import Design

MARGIN = 0.07  # of the longer side: room to draw around the outermost dots
CACHED_UP_TO_DOTS = 200


def describe_step(design: Design, step: Step) -> msgspec.Raw:
    """JSON with `stimulus`, `dots`, `box`, `radius`, `rotation`, `mirrored` and `svg`."""
    describe = _describe if step.dots <= CACHED_UP_TO_DOTS else _describe.__wrapped__
    return describe(design, step.stimulus_id, step.rotation, step.mirrored)


def dot_size(definition: Definition) -> float:
    """One size for the whole study, so that it gives no cue to a pattern's number of dots."""
    densest = max(max(each.sizes) for each in definition.stimuli)
    return definition.dot_size or min(2.2, max(0.4, 16 / math.sqrt(densest)))


def stimulus_svg(
    stimulus: Stimulus, box: Box, size: float, rotation: int = 0, mirrored: bool = False
) -> str:
    """`size` is a dot's diameter in percent. The group `.pattern` has stimulus coordinates."""
    left, top, width, height = box
    side = max(width, height)
    margin = MARGIN * side
    drawing = svgwrite.Drawing(debug=False)
    drawing.viewbox(left - margin, top - margin, width + 2 * margin, height + 2 * margin)
    pattern = drawing.add(drawing.g(class_="pattern"))
    if rotation:
        pattern.rotate(rotation, (left + width / 2, top + height / 2))
    if mirrored:
        pattern.matrix(-1, 0, 0, 1, 2 * left + width, 0)
    dots = pattern.add(drawing.g(class_="dots", fill="#111"))
    for x, y in stimulus.points.tolist():
        dots.add(drawing.circle((x, y), round(side * size / 200, 9)))
    return str(drawing.tostring())


_study_dot_size = lru_cache(maxsize=64)(lambda design: dot_size(design.definition))


@lru_cache(maxsize=4_096)
def _describe(design: Design, stimulus_id: int, rotation: int, mirrored: bool) -> msgspec.Raw:
    stimulus, item = (
        db.session.get_one(StoredStimulus, stimulus_id).stimulus,
        design.items[stimulus_id],
    )
    size, box = _study_dot_size(design), item.box
    described: dict[str, Any] = {
        "stimulus": stimulus.name if item.purpose != "check" else None,
        "dots": stimulus.points.tolist(),
        "box": box,
        "radius": max(box[2:]) * size / 200,
        "rotation": rotation,
        "mirrored": mirrored,
        "svg": stimulus_svg(stimulus, box, size, rotation, mirrored),
    }
    return msgspec.Raw(msgspec.json.encode(described))
