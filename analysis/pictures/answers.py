"""Answers that are not groupings, drawn on their pattern."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from analysis.pictures.canvas import INK, MUTED, PALETTE, Canvas
from grouping.stimulus import Stimulus


def marked_picture(stimulus: Stimulus, values: ArrayLike, colours: Sequence[str]) -> str:
    """Each dot in the colour of its value."""
    canvas, colours = Canvas(stimulus.points), colours or PALETTE
    for index, colour in enumerate(colours):
        canvas.add_dots(np.mod(values, len(colours)) == index, colour)
    return canvas.svg()


def captioned_picture(stimulus: Stimulus, caption: str) -> str:
    canvas = Canvas(stimulus.points)
    canvas.drawing.add(canvas.drawing.text(caption, (8, 60), fill=INK, font_size=64))
    canvas.add_dots(colour=MUTED)
    return canvas.svg()
