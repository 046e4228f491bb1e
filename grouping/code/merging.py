"""From the passes between a surface's hills to the dendrogram of its dots."""

import numpy as np
from numpy.typing import NDArray

from grouping.compiled import kernel
from grouping.hierarchy import Floats, Indices
from grouping.union_find import root


def merge(links: Floats, node_count: int, shape: tuple[int, ...]) -> tuple[Indices, Floats]:
    """The dendrograms of s surfaces of n dots. Dots that are never linked join at -inf.

    Each row of `links` is two nodes of one surface, and a height at which they are connected. The
    first s × n nodes are the dots, surface by surface, and the rest are hilltops.
    """
    orders, heights = np.empty(shape, np.int32), np.empty((shape[0], shape[1] - 1))
    nodes, gaps = np.empty((4, node_count), np.int32), np.empty(orders.size)
    _merge(links, (-links[:, 2]).argsort(), nodes, gaps, orders, heights)
    return orders, heights


@kernel
def _merge(
    links: Floats,
    falling: NDArray[np.intp],
    nodes: Indices,
    gaps: Floats,
    orders: Indices,
    heights: Floats,
) -> None:
    """Kruskal's algorithm, where each region keeps its dots as a linked list."""
    parent, first, last, following = nodes[0], nodes[1], nodes[2], nodes[3]
    for node in range(len(parent)):
        parent[node], following[node] = node, -1
        first[node] = last[node] = node if node < len(gaps) else -1
    for link in falling:
        one, other = root(parent, int(links[link, 0])), root(parent, int(links[link, 1]))
        if first[one] < 0:
            parent[one] = other
        elif one != other:
            parent[other] = one
            if first[other] >= 0:
                following[last[one]], gaps[last[one]] = first[other], links[link, 2]
                last[one] = last[other]
    size = orders.shape[1]
    for row in range(len(orders)):
        place = 0
        for node in range(row * size, (row + 1) * size):
            dot = node if first[root(parent, node)] == node else -1
            while dot >= 0:
                orders[row, place] = dot - row * size
                if place < size - 1:
                    heights[row, place] = gaps[dot] if following[dot] >= 0 else -np.inf
                dot, place = following[dot], place + 1
