"""Answers that are not groupings, drawn on their pattern."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from analysis.pictures.canvas import INK, MUTED, PALETTE, Canvas
from grouping.labels import Labels
from grouping.stimulus import Stimulus

CAPTION_SIZE = 64


def marked_picture(stimulus: Stimulus, values: ArrayLike, colours: Sequence[str]) -> str:
    """Each dot in the colour of its value, or on it if the dot has a look of its own."""
    canvas, colours = Canvas.of(stimulus), colours or PALETTE
    for index, colour in enumerate(colours):
        canvas.add_dots(
            np.mod(values, len(colours)) == index, colour, 1 if stimulus.is_plain else 2.2
        )
    if not stimulus.is_plain:
        canvas.add_stimulus(stimulus)
    return canvas.svg()


def captioned_picture(stimulus: Stimulus, caption: str) -> str:
    """The caption stands above the pattern, so that it covers no dot."""
    canvas = Canvas.of(stimulus)
    canvas.drawing.viewbox(
        0, -CAPTION_SIZE, *np.add(canvas.size, (0, CAPTION_SIZE)).round(1).tolist()
    )
    canvas.drawing.add(canvas.drawing.text(caption, (8, -8), fill=INK, font_size=CAPTION_SIZE))
    canvas.add_stimulus(stimulus, MUTED)
    return canvas.svg()


def nested_picture(stimulus: Stimulus, levels: Labels) -> str:
    canvas = Canvas.of(stimulus)
    for level in reversed(range(len(levels))):
        canvas.add_groups(levels[level], level + 1)
    canvas.add_stimulus(stimulus)
    return canvas.svg()
