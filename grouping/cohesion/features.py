"""Measures the features that `cues` describes. A grouping's log odds are their weighted sum.

Lengths are in units of the pattern's spacing. The constant factors only bring the features to
similar sizes, so that one prior suits them all. A feature that could reward a sprawling group is
bounded, so that patterns far tighter than those people have judged still group sensibly.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from grouping.cohesion.cues import NAMES
from grouping.cohesion.groups import Groups
from grouping.cohesion.layout import Layout
from grouping.cohesion.pool import Members
from grouping.hierarchy import Floats

MEASURES: dict[str, Callable[[Groups], ArrayLike]] = {
    "part": lambda g: 2,
    "part_by_dots": lambda g: 2 * g.numerosity,
    "stray": lambda g: 2 * ~g.plural,
    "pair": lambda g: 2 * (g.size == 2),
    "log_size": lambda g: g.log_size,
    "dominance": lambda g: 3 * g.share**2,
    "whole": lambda g: 4 * ~g.partial,
    "gap": lambda g: g.log_gap * g.plural,
    "stray_gap": lambda g: g.log_gap * ~g.plural,
    "gap_by_dots": lambda g: g.log_gap * g.numerosity,
    "nearest_parted": lambda g: g.parted_neighbours(0),
    "second_parted": lambda g: g.parted_neighbours(1),
    "attraction_cut": lambda g: 2.5 * g.cut(g.layout.attraction(0.5, 0)),
    "fine_contact": lambda g: g.blurred_contact(0.15),
    "coarse_contact": lambda g: g.blurred_contact(0.3),
    "clearance": lambda g: g.clearance * g.plural,
    "clear_by_size": lambda g: np.tanh(g.clearance) * g.log_size,
    "crowding": lambda g: g.shape.crowding,
    "longest_link": lambda g: g.log_link,
    "link_by_size": lambda g: g.log_link * g.log_size,
    "link_squared": lambda g: g.log_link**2,
    "sparseness": lambda g: g.log_mean_link * (g.size - 1),
    "uneven_links": lambda g: 2 * g.unevenness * np.sqrt(g.size),
    "scatter": lambda g: 5 * g.share * g.variance / g.pattern_radius**2,
    "radius": lambda g: np.sqrt(g.variance).clip(0, 3),
    "area": lambda g: g.size * g.log_area / 4,
    "area_by_dots": lambda g: g.size * g.log_area / 4 * g.numerosity,
    "perimeter": lambda g: (g.shape.perimeter / g.pattern_radius / 4) ** 2,
    "hollowness": lambda g: g.hollowness * np.sqrt(g.size),
    "elongation": lambda g: g.elongation,
    "collinear": lambda g: g.elongation**8,
    "chain": lambda g: g.straightness**6 * (g.size - 2).clip(0, 8),
    "smooth_triples": lambda g: g.smooth_triples(),
    "parallel_outside": lambda g: g.alignment(g.surrounding_direction()),
    "parallel_inside": lambda g: g.alignment(g.total(g.link_directions)) * (g.size > 2) / 2,
    "horizontal": lambda g: g.axis.real * g.log_size,
    "upright": lambda g: (g.axis**2).real,
    "code_bridges": lambda g: g.cut(g.code_bridges) / 2,
    "code_ridges": lambda g: g.cut(expit(8 * (g.code_bridges - 1)) * g.layout.adjacent) / 2,
    "gabriel_cut": lambda g: g.cut(g.gabriel) / 2,
    "close_gabriel_cut": lambda g: 2 * g.cut(g.gabriel * np.exp(-g.layout.distances)),
}


def measure_features(layout: Layout, members: Members) -> Floats:
    """(g, f): every feature of every group."""
    values = np.zeros((len(NAMES), len(members)))
    if len(layout) > 1:
        groups = Groups(layout, members)
        for row, name in zip(values, NAMES, strict=True):
            row[:] = MEASURES[name](groups)
    return values.T
