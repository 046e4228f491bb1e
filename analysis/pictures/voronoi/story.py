"""The stages, their captions, and which frames each one shows. Nothing is drawn until asked for."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from numpy.typing import ArrayLike

from analysis.pictures.canvas import Canvas
from analysis.pictures.voronoi.frames import BLUE, GREEN, Painter
from analysis.pictures.voronoi.lineage import MAX_NODES, lineage
from grouping.points import as_points
from grouping.voronoi import EXTENDED
from grouping.voronoi.arrays import Floats
from grouping.voronoi.identification import (
    LocalCues,
    border_problem,
    curve_problem,
    interior_problem,
)
from grouping.voronoi.organisation import organise
from grouping.voronoi.relaxation import MAX_UPDATES, Problem, relax

MAX_DOTS = 20_000
# Above this many dots a stage has fewer frames, since each one is large.
DETAILED_DOTS = 1_500
UPDATES_SHOWN = (1, 2, 4, 10)
MAX_CUE_FRAMES = 12

Frames = list[tuple[str, Callable[[], Canvas]]]


class Chapter(NamedTuple):
    title: str
    caption: str
    frames: Frames


def chapters(points: ArrayLike, model: str) -> list[Chapter]:
    dots = as_points(points)
    if len(dots) > MAX_DOTS:
        raise ValueError(
            f"the stages can be drawn for at most {MAX_DOTS:,} dots, "
            f"and this pattern has {len(dots):,}: draw a part of it"
        )
    found = organise(dots, without=[] if model == EXTENDED else ["seams"])
    painter, detailed = Painter(dots, found), len(dots) <= DETAILED_DOTS
    return [
        Chapter(
            "Cells",
            "Each dot owns the space nearest to it; darker cells are smaller. Dots whose cells "
            "touch share an edge, which is firm (blue) unless it is stretched or blocked.",
            [("Voronoi cells", painter.cells), ("Firm and weak edges", painter.firmness)],
        ),
        *_labelling(painter, UPDATES_SHOWN if detailed else ()),
        Chapter(
            "Borders and curves",
            "The labels correct each other, and contours are closed and smoothed. In the result, "
            "dots are interior (black), border (blue), curve (green) or isolated (red).",
            [("Corrected labels", painter.corrected), ("Contours and roles", painter.roles)],
        ),
        _ellipses(painter),
        _hierarchy(painter, MAX_CUE_FRAMES if detailed else 2),
        _seams(painter, detailed) if found.seams else _lowest_as_guess(painter),
    ]


def _labelling(painter: Painter, updates: tuple[int, ...]) -> list[Chapter]:
    def converging(problem: Problem, paint: Callable[[Floats], Canvas]) -> Frames:
        def draw(count: int) -> Canvas:
            return paint(relax(problem, count))

        labels = {0: "At the start", **{n: f"Update {n}" for n in updates}, MAX_UPDATES: "Settled"}
        return [(label, partial(draw, count)) for count, label in labels.items()]

    evidence = LocalCues(painter.geometry)
    return [
        Chapter(
            "Interior labels",
            "Neighbours pass on support until each dot's probability of lying inside a region "
            "settles: from orange, surely not, to blue, surely so.",
            converging(interior_problem(evidence), painter.dot_chances),
        ),
        Chapter(
            "Border labels",
            "An edge is likely to be a border when one side of it is empty. The bolder the line, "
            "the higher its probability.",
            converging(border_problem(evidence), partial(painter.edge_chances, colour=BLUE)),
        ),
        Chapter(
            "Curve labels",
            "An edge is likely to lie on a curve when both sides of it are empty. The bolder the "
            "line, the higher its probability.",
            converging(curve_problem(evidence), partial(painter.edge_chances, colour=GREEN)),
        ),
    ]


def _ellipses(painter: Painter) -> Chapter:
    found = painter.found
    return Chapter(
        "Ellipses",
        "Each lowest-level group becomes a token with a place, a size and an orientation. A group "
        "that fits its ellipse badly is split first.",
        [
            ("Lowest-level groups", partial(painter.groups, found.cuts[0])),
            ("Tokens", partial(painter.ellipses, found.levels[0].tokens)),
        ],
    )


def _hierarchy(painter: Painter, most: int) -> Chapter:
    found = painter.found
    frames: Frames = [
        (f"Level {cut.level}: {cut.cue}", partial(painter.groups, cut, level.tokens))
        for level in found.levels
        for cut in level.cuts
        if "+" not in cut.cue and cut.count > 1
    ]
    first = found.levels[0]
    top = partial(painter.groups, (first.cuts or found.cuts)[0], first.tokens)
    return Chapter(
        "Hierarchy",
        "Rival cues group the tokens, and the groups become the next tokens. The graph has up "
        f"to {MAX_NODES} large groups, coloured by the cue that made them."
        + " Seams and tightening are dotlab's own."
        * bool(found.seams),
        [
            *(frames[:most] or [("No cue parts the tokens", top)]),
            ("Graph", partial(lineage, found)),
        ],
    )


def _lowest_as_guess(painter: Painter) -> Chapter:
    ranked = painter.found.ranked
    coarsest = min(ranked, key=lambda cut: cut.count)
    return Chapter(
        "Single guess",
        "The report ranks none of its groupings. dotlab takes the lowest level as the single "
        "guess, and the hierarchy's cuts as the other candidates.",
        [
            ("Coarsest cut", partial(painter.groups, coarsest)),
            ("Single guess", partial(painter.groups, ranked[0])),
        ],
    )


def _seams(painter: Painter, detailed: bool) -> Chapter:
    guess, *others = painter.found.ranked
    nearby = {cut.count: cut for cut in others if not cut.level and cut.base is not None}
    nearby.pop(guess.count, None)
    shown = sorted(list(nearby)[: 5 if detailed else 0], reverse=True)
    return Chapter(
        "Single guess",
        "This stage is dotlab's own. Components merge, narrowest seam first. Seams too wide for "
        "chance (red) stay open, and opening more or fewer gives the other candidates.",
        [
            ("Seams", painter.seams),
            *((f"Cut into {count:,}", partial(painter.groups, nearby[count])) for count in shown),
            ("Single guess", partial(painter.groups, guess)),
        ],
    )
