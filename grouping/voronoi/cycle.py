"""The cycle that groups tokens, makes tokens of the groups, and starts again (report, 6.9)."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from grouping.prediction import ROLES
from grouping.voronoi import cues
from grouping.voronoi.arrays import Indices, components, overlay
from grouping.voronoi.cuts import Cut
from grouping.voronoi.graph import Graph
from grouping.voronoi.lowest import LowestLevel
from grouping.voronoi.tokens import Tokens, fit, fit_and_split

MAX_LEVELS = 20


@dataclass(frozen=True, eq=False)
class Level:
    """One round: its `tokens`, and the rival `cuts` that the cues made of them."""

    tokens: Tokens
    cuts: list[Cut]


def climb(lowest: LowestLevel, ground: Cut, without: Collection[str]) -> tuple[Cut, list[Level]]:
    """The first tokens as a cut, and the levels above them. The last one makes nothing new."""
    mesh, outer = lowest.geometry.mesh, lowest.site_roles != ROLES.index("interior")
    if "splitting" in without:
        tokens = fit(mesh.sites, outer, lowest.groups)
    else:
        tokens = fit_and_split(lowest.geometry, outer, lowest.groups)
    pieces = base = Cut("splitting", tokens.groups, ground)
    levels: list[Level] = []
    while len(levels) < (1 if "cycle" in without else MAX_LEVELS):
        cuts = [
            Cut(cue, clusters[tokens.groups], base, len(levels) + 1)
            for cue, clusters in _groupings(mesh, tokens, without).items()
            if clusters.max() + 1 < len(tokens)
        ]
        levels.append(Level(tokens, cuts))
        if not cuts or cuts[0].cue != "proximity":
            break
        base, tokens = cuts[0], fit(mesh.sites, outer, cuts[0].groups)
    return pieces, levels


def _groupings(mesh: Graph, tokens: Tokens, without: Collection[str]) -> dict[str, Indices]:
    """Each token's cluster, by cue. Curves and terminators are sought within proximity's."""
    count = len(tokens)
    if count == 1:
        return {}
    graph, near = cues.adjacency(mesh, tokens), np.zeros(count, np.intp)
    found: dict[str, Indices] = {}
    if "proximity" not in without:
        near = found["proximity"] = components(count, cues.by_proximity(graph, tokens))
    for name, cue in ("orientation", cues.by_orientation), ("size", cues.by_size):
        if name not in without:
            alike = found[name] = components(count, cue(graph, tokens))
            if "proximity" not in without:
                found[f"proximity+{name}"] = overlay(near, alike)
    if "token-curves" not in without and count >= cues.FEWEST_IN_LINE:
        nearby = Graph(graph.sites, graph.edges[graph.within(near)])
        found["token-curves"] = components(count, cues.by_curve(nearby, tokens))
    if "terminators" not in without:
        found["terminators"] = components(count, cues.by_terminators(tokens, near))
    return found
