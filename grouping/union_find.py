"""Disjoint sets for the compiled loops. `parents` holds each item's parent; a root is its own.

Numba's cache does not notice a change here: after one, delete the callers' `__pycache__`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from grouping.compiled import inner

Parents = NDArray[np.signedinteger[Any]]


@inner
def root(parents: Parents, item: int) -> int:
    """The item that stands for this one's set. The way there is halved for next time."""
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = parents[item]
    return item


@inner
def unite(parents: Parents, one: int, other: int) -> None:
    """Join two sets under the earlier root, so that no parent comes after its child."""
    one, other = root(parents, one), root(parents, other)
    parents[max(one, other)] = min(one, other)
