"""Cuts through the hierarchy, and the graph of all the groups in them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from grouping.voronoi.arrays import Indices, sums


@dataclass(frozen=True, eq=False)
class Cut:
    """A partition of the sites, numbered from 0, that this `cue` made of the cut `base`.

    Its groups are unions of the base's, or parts of them. `level` counts rounds of token grouping.
    """

    cue: str
    groups: Indices
    base: "Cut | None" = None
    level: int = 0

    @property
    def count(self) -> int:
        return int(self.groups.max()) + 1


@dataclass(eq=False, slots=True)
class Node:
    """A set of `dots`, every cue that made it, and the smaller nodes that it was made of or into.

    A node with several `parents` is claimed by rival groupings.
    """

    dots: Indices
    cues: set[str] = field(default_factory=set)
    children: list["Node"] = field(default_factory=list, repr=False)
    parents: list["Node"] = field(default_factory=list, repr=False)


def nodes_of(cuts: Iterable[Cut], site_of: Indices) -> list[Node]:
    """One node for each distinct group, smallest first. Each cut comes after its base."""
    graph = _Builder(site_of)
    for cut in cuts:
        graph.add(cut)
    for parent, child in graph.links:
        parent.children.append(child)
        child.parents.append(parent)
    return sorted(graph.known.values(), key=lambda node: len(node.dots))


class _Builder:
    def __init__(self, site_of: Indices) -> None:
        self.site_of = site_of
        # A set is known by the sum of its sites' random tags: 68 bits, added without rounding.
        self.tags = np.random.default_rng(0).integers(2**34, size=(2, site_of.max() + 1))
        self.known: dict[complex, Node] = {}
        self.keys: dict[Cut, np.ndarray] = {}
        self.links: dict[tuple[Node, Node], None] = {}

    def add(self, cut: Cut) -> None:
        groups, count = cut.groups, cut.count
        keys = sums(groups, self.tags[0], count) + 1j * sums(groups, self.tags[1], count)
        self.keys[cut] = keys
        if cut.base is None:
            self._create(cut, np.ones(len(groups), bool))
            return
        finer, coarser = (cut, cut.base) if count > cut.base.count else (cut.base, cut)
        above = np.empty(finer.count, np.intp)
        above[finer.groups] = coarser.groups
        changed = np.bincount(above)[above] > 1
        self._create(cut, changed[finer.groups])
        pairs = self.keys[coarser][above[changed]].tolist(), self.keys[finer][changed].tolist()
        for parent, child in zip(*pairs, strict=True):
            self.links[self.known[parent], self.known[child]] = None

    def _create(self, cut: Cut, sites: np.ndarray) -> None:
        """Credit the cut's cue with its groups at these sites."""
        dots = np.flatnonzero(sites[self.site_of])
        groups = cut.groups[self.site_of[dots]]
        dots, sizes = dots[np.argsort(groups, kind="stable")], np.bincount(groups)
        present = np.flatnonzero(sizes)
        ends = np.cumsum(sizes[present]).tolist()
        for key, start, end in zip(
            self.keys[cut][present].tolist(), [0, *ends], ends, strict=False
        ):
            if key not in self.known:
                self.known[key] = Node(dots[start:end])
            self.known[key].cues.add(cut.cue)
