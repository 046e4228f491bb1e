"""One answer to any of the tasks, drawn on its pattern."""

import numpy as np
from numpy.typing import ArrayLike

from analysis.pictures.canvas import INK, MUTED, PALETTE, Canvas, grouping_picture
from grouping import ROLES
from grouping.points import Points

ROLE_COLOURS = dict(zip(ROLES, (PALETTE[0], PALETTE[5], PALETTE[2], MUTED), strict=True))


def answer_picture(points: Points, task: str, values: ArrayLike) -> str:
    """`values` is labels for "lasso", a number for "count" and role indices for "roles"."""
    if task == "lasso":
        return grouping_picture(points, values)
    canvas = Canvas(points)
    if task == "roles":
        for index, colour in enumerate(ROLE_COLOURS.values()):
            canvas.add_dots(np.equal(values, index), colour)
    else:
        canvas.add_dots(colour=MUTED)
        canvas.drawing.add(canvas.drawing.text(str(values), (8, 60), fill=INK, font_size=64))
    return canvas.svg()
