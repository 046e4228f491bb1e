"""The groups that are worth considering: a few thousand of the 2ⁿ subsets of a pattern."""

import numpy as np
from numpy.typing import NDArray

from grouping.cohesion.layout import Layout

Members = NDArray[np.bool_]

SPREAD_COST = 0.3
# At each size, the average site is in at most this many times its quota of groups.
OVERLAP = 8


def site_keys(count: int) -> NDArray[np.int64]:
    """Fixed random numbers whose sum, wrapping round, identifies a set of sites."""
    return np.random.PCG64(0).random_raw(count).view(np.int64)


def grow_groups(layout: Layout) -> Members:
    """(g, n) memberships, smallest first, from every lone site up to the whole pattern.

    Groups grow by one neighbour at a time. At each size, every site keeps the groups around it
    that are most compact and cut the least attraction. No fitted weight takes part.
    """
    count = len(layout)
    if count == 1:
        return np.ones((1, 1), bool)
    quota = int(np.clip(24 * (30 / count) ** 1.2, 2, 24))
    pulls = layout.attraction(0.5, 0.5)
    pulls *= count / pulls.sum()
    squares, adjacent = layout.distances**2, layout.adjacent.astype(float)
    keys, total_pulls = site_keys(count), pulls.sum(axis=1)

    members, key, cut, scatter = np.eye(count), keys, total_pulls, np.zeros(count)
    found = [members > 0]
    for size in range(2, count + 1):
        parent, added = np.nonzero((members @ adjacent > 0) & ~found[-1])
        key, first = np.unique(key[parent] + keys[added], return_index=True)
        parent, added = parent[first], added[first]
        cut = cut[parent] + total_pulls[added] - 2 * (members @ pulls)[parent, added]
        scatter = scatter[parent] + (members @ squares)[parent, added]
        ranking = np.argsort(cut + SPREAD_COST * np.sqrt(scatter / size), kind="stable")
        grown = found[-1][parent[ranking]]
        grown[np.arange(len(grown)), added[ranking]] = True
        wanted = (grown & (grown.cumsum(axis=0, dtype=np.int32) <= quota)).any(axis=1)
        wanted &= wanted.cumsum() <= OVERLAP * quota * count / size
        kept = ranking[wanted]
        key, cut, scatter = key[kept], cut[kept], scatter[kept]
        found.append(grown[wanted])
        members = found[-1].astype(float)
    return np.concatenate(found)
