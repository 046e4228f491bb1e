"""The cues that make a group likely. A grouping's log odds are their weighted sum over its parts.

Lengths are in units of the pattern's spacing. The constant factors only bring the features to
similar sizes, so that one prior suits them all.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from grouping.cohesion.groups import Groups
from grouping.cohesion.layout import Layout
from grouping.cohesion.pool import NEIGHBOURLY, Members
from grouping.hierarchy import Floats


@dataclass(frozen=True)
class Feature:
    name: str
    cue: str
    meaning: str
    measure: Callable[[Groups], ArrayLike]


def _cue(cue: str, **features: tuple[str, Callable[[Groups], ArrayLike]]) -> list[Feature]:
    return [Feature(name, cue, *described) for name, described in features.items()]


FEATURES = [
    *_cue(
        "size",
        part=("Any group or stray", lambda g: 2),
        part_by_dots=("Any part, × log dots in the pattern", lambda g: 2 * g.numerosity),
        stray=("A stray", lambda g: 2 * ~g.plural),
        pair=("A group of two", lambda g: 2 * (g.size == 2)),
        log_size=("Log of the group's dots", lambda g: g.log_size),
        dominance=("Squared share of the pattern's dots", lambda g: 3 * g.share**2),
        whole=("All dots as one group", lambda g: 4 * ~g.partial),
    ),
    *_cue(
        "gap",
        gap=("Log distance to the nearest outside dot", lambda g: g.log_gap * g.plural),
        stray_gap=("A stray's log distance to any dot", lambda g: g.log_gap * ~g.plural),
        gap_by_dots=("Log gap, × log dots in the pattern", lambda g: g.log_gap * g.numerosity),
        nearest_parted=(
            "Dots parted from their nearest neighbour",
            lambda g: g.parted_neighbours(0),
        ),
        second_parted=("Dots parted from their second nearest", lambda g: g.parted_neighbours(1)),
        attraction_cut=(
            "Attraction to outside dots, falling with distance",
            lambda g: 2.5 * g.cut(g.layout.attraction(0.5, 0)),
        ),
        fine_contact=(
            "Contact with outside dots under a slight blur",
            lambda g: g.blurred_contact(0.15),
        ),
        coarse_contact=(
            "Contact with outside dots under a heavy blur",
            lambda g: g.blurred_contact(0.3),
        ),
        clearance=("Room between the outline and outside dots", lambda g: g.clearance * g.plural),
        clear_by_size=("A clear outline, × log size", lambda g: np.tanh(g.clearance) * g.log_size),
        crowding=("Outside dots at or within the outline", lambda g: g.shape.crowding),
    ),
    *_cue(
        "proximity",
        longest_link=("Log of the longest link within the group", lambda g: g.log_link),
        link_by_size=("Log longest link, × log size", lambda g: g.log_link * g.log_size),
        link_squared=("Squared log of the longest link", lambda g: g.log_link**2),
        sparseness=("Log mean link, × number of links", lambda g: g.log_mean_link * (g.size - 1)),
        uneven_links=(
            "Variation among the links, × √size",
            lambda g: 2 * g.unevenness * np.sqrt(g.size),
        ),
    ),
    *_cue(
        "compactness",
        scatter=(
            "Share of the pattern's sum of squares",
            lambda g: 5 * g.share * g.variance / g.pattern_radius**2,
        ),
        radius=(
            "The group's radius, up to three spacings",
            lambda g: np.sqrt(g.variance).clip(0, 3),
        ),
        area=("Log area, × size", lambda g: g.size * g.log_area() / 4),
        area_by_dots=(
            "Log area × size, × log dots in the pattern",
            lambda g: g.size * g.log_area() / 4 * g.numerosity,
        ),
        perimeter=(
            "Squared length of the outline, against the pattern",
            lambda g: (g.shape.perimeter / g.pattern_radius / 4) ** 2,
        ),
        hollowness=(
            "Outline that the links do not account for",
            lambda g: (
                (g.shape.perimeter - g.shape.total_link - g.shape.length)
                / g.tree_length
                * g.plural
                * np.sqrt(g.size)
            ),
        ),
    ),
    *_cue(
        "good continuation",
        elongation=("How elongated the group is", lambda g: g.elongation),
        collinear=("All dots close to one line", lambda g: g.elongation**8),
        chain=(
            "Dots that form one straight chain",
            lambda g: (g.shape.length / g.tree_length).clip(0, 1) ** 6 * (g.size - 2).clip(0, 8),
        ),
        smooth_triples=("Straight, even runs of three dots", lambda g: g.smooth_triples()),
    ),
    *_cue(
        "parallelism",
        parallel_outside=(
            "Long axis parallel to the links around it",
            lambda g: g.alignment(g.surrounding_direction()),
        ),
        parallel_inside=(
            "Long axis parallel to its own nearest links",
            lambda g: g.alignment(g.total(g.link_directions)) * (g.size > 2) / 2,
        ),
        horizontal=(
            "Long axis horizontal, not vertical, × log size",
            lambda g: g.axis.real * g.log_size,
        ),
        upright=("Long axis horizontal or vertical, not oblique", lambda g: (g.axis**2).real),
    ),
    *_cue(
        "CODE",
        code_bridges=(
            "CODE strength on the links that the boundary cuts",
            lambda g: g.cut(g.code_bridges()) / 2,
        ),
        code_ridges=(
            "Of those links, the ones above CODE's threshold 1",
            lambda g: (
                g.cut(
                    1
                    / (1 + np.exp(8 * (1 - g.code_bridges())))
                    * (g.layout.openness >= NEIGHBOURLY)
                )
                / 2
            ),
        ),
    ),
    *_cue(
        "Voronoi",
        gabriel_cut=(
            "Gabriel neighbours that the boundary parts",
            lambda g: g.cut(g.layout.openness**8) / 2,
        ),
        close_gabriel_cut=(
            "The same, weighted by closeness",
            lambda g: 2 * g.cut(g.layout.openness**8 * np.exp(-g.layout.distances)),
        ),
    ),
]
NAMES = [feature.name for feature in FEATURES]
CUES = list(dict.fromkeys(feature.cue for feature in FEATURES))


def measure_features(layout: Layout, members: Members) -> Floats:
    """(g, f): every feature of every group."""
    if len(layout) == 1:
        return np.zeros((1, len(FEATURES)))
    groups, values = Groups(layout, members), np.empty((len(FEATURES), len(members)))
    for row, feature in zip(values, FEATURES, strict=True):
        row[:] = feature.measure(groups)
    return values.T
