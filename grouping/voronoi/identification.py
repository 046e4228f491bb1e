"""Step A: the compatibilities of the interior, border and curve labels (report, appendix B).

Most terms are held by spoke. A spoke's near side is the triangle on its left, and its far side is
its twin's near side, so a term that is written once holds for both ends and both sides of an edge.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from grouping.voronoi.arrays import Floats, all_of, any_of, dot, likeness, padded
from grouping.voronoi.geometry import Geometry
from grouping.voronoi.graph import twin_of
from grouping.voronoi.relaxation import Problem, product_rule


class LocalCues:
    """The fuzzy predicates that the three modules share, by spoke."""

    def __init__(self, geometry: Geometry) -> None:
        self.geometry = geometry
        self.mesh = mesh = geometry.mesh
        cells = geometry.cells
        self.weak = geometry.weakness.repeat(2)
        self.squeezed = geometry.squeeze.repeat(2)
        self.tail_off = cells.eccentricity[mesh.tails]
        self.head_off = cells.eccentricity[mesh.heads]
        self.apex_off = padded(cells.eccentricity, 1)[mesh.apexes]
        self.calm = 1 - any_of(self.tail_off, self.head_off)
        self.similar = likeness(cells.area[mesh.tails], cells.area[mesh.heads])

        # Whether the tail leans along the spoke or away from it, and with the head or against it.
        lean = cells.direction[mesh.tails]
        along, alike = (1 + dot(lean, mesh.directions)) / 2, (1 + dot(lean, lean[mesh.twins])) / 2
        self.toward, self.away = all_of(self.tail_off, along), all_of(self.tail_off, 1 - along)
        self.parallel = all_of(self.tail_off, self.head_off, alike)
        self.opposed = all_of(self.tail_off, self.head_off, 1 - alike)

    def twin(self, values: Floats) -> Floats:
        """The same term from the other end, or for the other side."""
        return values[self.mesh.twins]

    def from_apex(self, values: Floats, missing: float = 0) -> tuple[Floats, Floats]:
        """A term on the spokes from the near apex to the tail, and to the head."""
        values = padded(values, missing)
        return values[self.mesh.preceding], values[twin_of(self.mesh.following)]

    def to_apex(self, values: Floats) -> tuple[Floats, Floats]:
        return self.from_apex(self.twin(values))

    @cached_property
    def weak_wings(self) -> tuple[Floats, Floats]:
        return self.from_apex(self.weak, 1)

    @cached_property
    def skew(self) -> Floats:
        """How far the near apex lies beyond either end."""
        mesh, around = self.mesh, padded(self.mesh.directions)
        before, after = around[mesh.preceding], around[mesh.following]
        return np.maximum(any_of(dot(mesh.directions, before), dot(mesh.directions, after)), 0)


def interior_problem(evidence: LocalCues) -> Problem:
    """Which sites are interior."""
    e, mesh, cells = evidence, evidence.mesh, evidence.geometry.cells
    misshapen = any_of(cells.anisotropy, cells.elongation)[mesh.tails]
    alike = any_of(e.parallel, all_of(e.calm, e.similar))
    both = all_of(alike, 1 - any_of(e.weak, misshapen, e.twin(misshapen)))

    only_head_off = all_of(1 - e.tail_off, e.head_off)
    surrounded = 1 - any_of(e.tail_off, cells.anisotropy[mesh.tails], e.weak)
    rim_ahead = all_of(surrounded, e.twin(e.toward))
    only_tail = _gated(any_of(only_head_off, e.twin(only_head_off)), rim_ahead)

    backing_off = all_of(1 - e.head_off, e.away)
    apart = any_of(e.opposed, backing_off, e.twin(backing_off))
    unsettled = _gated(1 - any_of(e.calm, e.parallel), apart)
    neither = any_of(unsettled, all_of(misshapen, e.twin(misshapen)), e.weak)

    fan = mesh.fan
    support = both[fan], only_tail[fan], only_tail[twin_of(fan)], neither[fan]
    return Problem(mesh.degrees, mesh.heads[fan], support)


def border_problem(evidence: LocalCues) -> Problem:
    """Which edges are borders. Two borders support each other if the same side of both is empty."""
    side = _empty_side(evidence)
    problem = product_rule(evidence.mesh, _either(side), _not_border(evidence))
    counts, onward = evidence.mesh.companions
    left = side.astype(np.float32)
    right = left[evidence.mesh.twins]
    # One edge is walked against its spoke, into the shared site, so its sides change places.
    both = np.minimum(right.repeat(counts), left[onward])
    np.maximum(both, np.minimum(left.repeat(counts), right[onward]), out=both)
    return replace(problem, support=(both, *problem.support[1:]))


def curve_problem(evidence: LocalCues) -> Problem:
    """Which edges lie on curves."""
    e, mesh, cells = evidence, evidence.mesh, evidence.geometry.cells
    on_axis = np.abs(dot(cells.minor_axis[mesh.tails], mesh.directions))
    elongation = cells.elongation[mesh.tails]
    threaded, crosswise = all_of(elongation, on_axis), all_of(elongation, 1 - on_axis)
    squeezed_wing = any_of(*e.from_apex(e.squeezed))
    open_side = any_of(e.skew, all_of(*e.weak_wings))
    free_side = any_of(open_side, 1 - squeezed_wing, *e.from_apex(any_of(e.away, crosswise)))

    squeeze, weakness = e.geometry.squeeze, e.geometry.weakness
    in_line = all_of(_both(all_of(free_side, any_of(e.toward, threaded))), 1 - weakness)
    hemmed_in = 1 - any_of(squeeze, _both(open_side))
    against = any_of(weakness, _both(crosswise), _either(any_of(e.away, squeezed_wing)), hemmed_in)
    return product_rule(mesh, any_of(squeeze, in_line), against)


def _not_border(e: LocalCues) -> Floats:
    """The edge runs across a gap, or lies cleanly inside a region."""
    across = any_of(e.weak, all_of(e.opposed, 1 - e.squeezed), all_of(1 - e.head_off, e.away))
    clean = 1 - _either(any_of(e.weak, *e.weak_wings, e.skew))
    inside = _either(any_of(_inside_uniform(e), _inside_graded(e)))
    return any_of(_either(across), all_of(inside, clean))


def _inside_uniform(e: LocalCues) -> Floats:
    apex_within = all_of(*e.from_apex(e.similar), 1 - e.apex_off)
    apex_within_or_rim = any_of(apex_within, *e.from_apex(e.toward))
    tail_on_rim = all_of(1 - e.head_off, e.toward)
    return any_of(tail_on_rim, all_of(e.calm, e.similar, e.twin(apex_within), apex_within_or_rim))


def _inside_graded(e: LocalCues) -> Floats:
    graded = all_of(e.similar, e.parallel)
    near_tail, near_head = e.from_apex(graded)
    far_head, far_tail = e.twin(near_tail), e.twin(near_head)
    return any_of(
        all_of(graded, near_tail, near_head, far_tail, far_head),
        all_of(e.apex_off, e.parallel, far_tail, far_head),
        all_of(e.tail_off, far_head, any_of(near_head, e.apex_off)),
        all_of(e.head_off, far_tail, e.apex_off),
    )


def _empty_side(e: LocalCues) -> Floats:
    """Evidence that the space on the near side is empty."""

    def on_both_wings(term: Floats) -> Floats:
        return any_of(e.skew, all_of(*e.from_apex(any_of(term, e.weak), 1)))

    leaning_in = e.twin(all_of(*e.to_apex(e.toward)))
    between_calm = all_of(1 - e.apex_off, 1 - e.twin(e.apex_off), leaning_in)
    signs = any_of(on_both_wings(e.opposed), between_calm, all_of(e.calm, on_both_wings(e.away)))
    return all_of(1 - e.weak, signs)


def _gated(applies: Floats, holds: Floats) -> Floats:
    """A test's support: a neutral half where it does not apply."""
    return (1 + any_of(-applies, all_of(applies, 2 * holds - 1))) / 2


def _either(by_spoke: Floats) -> Floats:
    return any_of(by_spoke[::2], by_spoke[1::2])


def _both(by_spoke: Floats) -> Floats:
    return all_of(by_spoke[::2], by_spoke[1::2])
