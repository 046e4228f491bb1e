"""The vectorised compatibilities against the report's rules, spelt out one object at a time."""

import numpy as np
import pytest

from grouping.voronoi.geometry import measure
from grouping.voronoi.identification import (
    LocalCues,
    border_problem,
    curve_problem,
    interior_problem,
)
from tests.grouping.voronoi.shapes import grid


def inner(a, b):
    return (a * np.conj(b)).real


class Rules:
    """p and q are an edge's ends; m and o are its apexes, or None."""

    def __init__(self, geometry):
        self.geometry, self.cells, self.sites = geometry, geometry.cells, geometry.mesh.sites
        self.edge = {frozenset(ends): i for i, ends in enumerate(geometry.mesh.edges.tolist())}
        corners = geometry.mesh.triangles.tolist()
        self.left = {(t[i], t[i - 2]): t[i - 1] for t in corners for i in range(3)}

    def way(self, p, q):
        return 0 if None in (p, q) else np.sign(self.sites[q] - self.sites[p])

    def off(self, p):
        return 1 if p is None else self.cells.eccentricity[p]

    def weak(self, p, q):
        return 1 if None in (p, q) else self.geometry.weakness[self.edge[frozenset((p, q))]]

    def squeezed(self, p, q):
        return 0 if None in (p, q) else self.geometry.squeeze[self.edge[frozenset((p, q))]]

    def similar(self, p, q):
        return 0 if None in (p, q) else min(a := self.cells.area[[p, q]]) / max(a)

    def leans(self, p, way):
        if p is None or not way:
            return 0
        return min(self.off(p), (1 + inner(self.cells.direction[p], way)) / 2)

    def parallel(self, p, q, sign=1):
        return 0 if q is None else min(self.off(q), self.leans(p, sign * self.cells.direction[q]))

    def graded(self, p, q):
        return min(self.similar(p, q), self.parallel(p, q))

    def axis(self, p, way, across=False):
        if p is None:
            return 0
        return min(
            self.cells.elongation[p], abs(across - abs(inner(self.cells.minor_axis[p], way)))
        )

    def skew(self, p, q, m):
        return max(0, -inner(self.way(p, q), self.way(p, m)), inner(self.way(p, q), self.way(q, m)))

    def apart(self, p, q):
        way = self.way(p, q)
        return max(
            min(1 - self.off(p), self.leans(q, way)), min(1 - self.off(q), self.leans(p, -way))
        )

    def interior(self, p, q):
        def gate(x, t):
            return max(-x, min(x, 2 * t - 1))

        def only(p, q):
            ready = min(1 - self.off(p), 1 - self.cells.anisotropy[p], 1 - self.weak(p, q))
            return gate(one_off, min(ready, self.leans(q, self.way(q, p))))

        one_off = max(min(self.off(p), 1 - self.off(q)), min(1 - self.off(p), self.off(q)))
        calm, parallel = 1 - max(self.off(p), self.off(q)), self.parallel(p, q)
        odd = [max(self.cells.anisotropy[i], self.cells.elongation[i]) for i in (p, q)]
        both = min(max(parallel, min(calm, self.similar(p, q))), 1 - self.weak(p, q), 1 - max(odd))
        neither = gate(1 - max(calm, parallel), max(self.parallel(p, q, -1), self.apart(p, q)))
        neither = max(neither, 2 * min(odd) - 1, 2 * self.weak(p, q) - 1)
        return (1 + np.array([2 * both - 1, only(p, q), only(q, p), neither])) / 2

    def inside(self, p, q, m, o):
        def within(m):
            return min(self.similar(p, m), self.similar(q, m), 1 - self.off(m))

        even, graded = min(1 - self.off(p), 1 - self.off(q), self.similar(p, q)), self.graded
        return max(
            min(1 - self.off(q), self.leans(p, self.way(p, q))),
            min(even, within(m), within(o)),
            min(even, within(o), max(self.leans(m, self.way(m, p)), self.leans(m, self.way(m, q)))),
            min(graded(p, q), graded(p, m), graded(q, m), graded(p, o), graded(q, o)),
            min(self.off(m), self.parallel(p, q), graded(p, o), graded(q, o)),
            min(self.off(p), graded(q, m), graded(q, o)),
            min(self.off(p), self.off(m), graded(q, o)),
        )

    def empty_left(self, p, q):
        m, o = self.left.get((p, q)), self.left.get((q, p))
        fleeing = min(max(self.leans(m, self.way(i, m)), self.weak(i, m)) for i in (p, q))
        opposed = min(max(self.parallel(i, m, -1), self.weak(i, m)) for i in (p, q))
        calm = min(
            1 - self.off(m), 1 - self.off(o), *(self.leans(i, self.way(i, o)) for i in (p, q))
        )
        fleeing = min(1 - self.off(p), 1 - self.off(q), max(self.skew(p, q, m), fleeing))
        return min(1 - self.weak(p, q), max(self.skew(p, q, m), opposed, calm, fleeing))

    def border(self, p, q):
        m, o = self.left.get((p, q)), self.left.get((q, p))
        opposed = min(self.parallel(p, q, -1), 1 - self.squeezed(p, q))
        flaws = [max(self.weak(p, i), self.weak(q, i), self.skew(p, q, i)) for i in (m, o)]
        inside = max(self.inside(*e, *a) for e in ((p, q), (q, p)) for a in ((m, o), (o, m)))
        no = max(
            self.weak(p, q),
            opposed,
            self.apart(p, q),
            min(inside, 1 - max(flaws), 1 - self.weak(p, q)),
        )
        return max(self.empty_left(p, q), self.empty_left(q, p)), no

    def curve(self, p, q):
        def is_open(m):
            return max(self.skew(p, q, m), min(self.weak(p, m), self.weak(q, m)))

        def tight(m):
            return max(self.squeezed(p, m), self.squeezed(q, m))

        def free(m):
            ways = self.way(p, m), self.way(q, m)
            return max(
                is_open(m),
                1 - tight(m),
                *(max(self.leans(m, w), self.axis(m, w, True)) for w in ways),
            )

        m, o, way = self.left.get((p, q)), self.left.get((q, p)), self.way(p, q)
        ends = [max(self.leans(i, w), self.axis(i, w)) for i, w in ((p, way), (q, -way))]
        yes = max(self.squeezed(p, q), min(free(m), free(o), 1 - self.weak(p, q), *ends))
        return yes, max(
            self.weak(p, q),
            min(self.axis(p, way, True), self.axis(q, way, True)),
            self.leans(p, -way),
            self.leans(q, way),
            tight(m),
            tight(o),
            1 - max(self.squeezed(p, q), min(is_open(m), is_open(o))),
        )


@pytest.fixture(params=[0.1, 0.3, 2])
def geometry(request):
    return measure(grid(np.random.default_rng(0), request.param, 6, 6) ** [1, 2] / [1, 4])


def pairs(problem):
    return np.arange(len(problem.counts)).repeat(problem.counts), problem.neighbours


def by_product(scores, problem):
    own, other = (np.array(scores)[side] for side in pairs(problem))
    return np.minimum(own[:, :, None], other[:, None]).reshape(-1, 4).T


def test_interior(geometry):
    rules, problem = Rules(geometry), interior_problem(LocalCues(geometry))
    expected = [rules.interior(p, q) for p, q in zip(*pairs(problem), strict=True)]
    np.testing.assert_allclose(np.transpose(problem.support), expected, atol=1e-6)


def test_border(geometry):
    rules, problem = Rules(geometry), border_problem(LocalCues(geometry))
    edges = geometry.mesh.edges.tolist()
    expected = by_product([rules.border(p, q) for p, q in edges], problem)
    for pair, (i, j) in enumerate(zip(*pairs(problem), strict=True)):
        (via,) = set(edges[i]) & set(edges[j])
        start, end = sum(edges[i]) - via, sum(edges[j]) - via
        walks = (start, end), (end, start)
        expected[0, pair] = max(
            min(rules.empty_left(a, via), rules.empty_left(via, b)) for a, b in walks
        )
    np.testing.assert_allclose(problem.support, expected, atol=1e-6)


def test_curve(geometry):
    rules, problem = Rules(geometry), curve_problem(LocalCues(geometry))
    expected = by_product([rules.curve(p, q) for p, q in geometry.mesh.edges.tolist()], problem)
    np.testing.assert_allclose(problem.support, expected, atol=1e-6)
