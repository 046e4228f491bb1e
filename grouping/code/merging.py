"""From the passes between a surface's hills to the dendrogram of its dots."""

import numpy as np

from grouping.compiled import inner, kernel
from grouping.hierarchy import Floats, Indices


def merge(links: Floats, node_count: int, order: Indices, heights: Floats) -> bool:
    """Fill in a dendrogram, and say whether it holds every dot.

    Each row of `links` is two nodes and a height at which they are connected. The first nodes are
    the dots, and the rest are hilltops.
    """
    falling = (-links[:, 2]).argsort()
    nodes, gaps = np.empty((4, node_count), np.int32), np.empty(len(order))
    return _merge(links, falling, nodes, gaps, order, heights)


@kernel
def _merge(
    links: Floats, falling: Indices, nodes: Indices, gaps: Floats, order: Indices, heights: Floats
) -> bool:
    """Kruskal's algorithm, where each region keeps its dots as a linked list."""
    parent, first, last, following = nodes[0], nodes[1], nodes[2], nodes[3]
    for node in range(len(parent)):
        parent[node], following[node] = node, -1
        first[node] = last[node] = node if node < len(order) else -1
    for link in falling:
        one, other = _root(parent, int(links[link, 0])), _root(parent, int(links[link, 1]))
        if first[one] < 0:
            parent[one] = other
        elif one != other:
            parent[other] = one
            if first[other] >= 0:
                following[last[one]], gaps[last[one]] = first[other], links[link, 2]
                last[one] = last[other]
    dot = first[_root(parent, len(order) - 1)]
    for place in range(len(order) - 1):
        order[place], heights[place] = dot, gaps[dot]
        dot = following[dot]
        if dot < 0:
            return False
    order[-1] = dot
    return True


@inner
def _root(parent: Indices, node: int) -> int:
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node
