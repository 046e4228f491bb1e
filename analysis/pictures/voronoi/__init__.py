"""The Voronoi grouper at work, stage by stage, as SVG."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from analysis.pictures.voronoi.page import compose
from analysis.pictures.voronoi.story import chapters
from grouping.voronoi import EXTENDED, PUBLISHED

TITLES = {
    PUBLISHED: "voronoi-1987: Tuceryan and Ahuja's stages, as dotlab reconstructs them",
    EXTENDED: "voronoi: dotlab's extension of Tuceryan and Ahuja's stages",
}


@dataclass(frozen=True)
class Stage:
    """`frames` are (label, SVG text) in the order in which they happen: the last is the outcome."""

    title: str
    caption: str
    frames: list[tuple[str, str]]


def stages(points: ArrayLike, model: str = EXTENDED) -> list[Stage]:
    """Every stage for (n, 2) points. Bad input, or too many dots to draw, raises ValueError."""
    return [
        Stage(title, caption, [(label, draw().svg()) for label, draw in frames])
        for title, caption, frames in chapters(points, model)
    ]


def sheet(points: ArrayLike, model: str = EXTENDED) -> str:
    """One SVG with the first and the last frame of every stage."""
    return compose(TITLES[model], chapters(points, model))
