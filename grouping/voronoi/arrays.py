"""Array tools that the stages share. Positions and directions are complex numbers, x + iy."""

from functools import reduce
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from grouping.compiled import kernel
from grouping.union_find import unite

Floats = NDArray[np.float64]
Vectors = NDArray[np.complex128]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Scalar = TypeVar("Scalar", bound=np.generic)

# Values this close count as equal, so that rounding errors decide no tie.
TIE = 1e-9


def all_of(*degrees: Floats) -> Floats:
    """Fuzzy and."""
    return reduce(np.minimum, degrees)


def any_of(*degrees: Floats) -> Floats:
    """Fuzzy or."""
    return reduce(np.maximum, degrees)


def dot(first: Vectors, second: Vectors) -> Floats:
    return first.real * second.real + first.imag * second.imag


def cross(first: Vectors, second: Vectors) -> Floats:
    """Positive where `second` points to the left of `first`."""
    return first.real * second.imag - first.imag * second.real


def unit(vectors: Vectors) -> Vectors:
    """Directions; zero for a vector too short to have one."""
    lengths = np.abs(vectors)
    return vectors * ((lengths > TIE) / np.maximum(lengths, TIE))


def as_rows(vectors: Vectors) -> Floats:
    return np.stack([vectors.real, vectors.imag], axis=-1)


def likeness(first: Floats, second: Floats) -> Floats:
    """The smaller of two positive values over the larger."""
    return np.minimum(first, second) / np.maximum(first, second)


def padded(values: NDArray[Scalar], missing: complex = 0) -> NDArray[Scalar]:
    """The values, with `missing` at -1 and -2: the indices of what is absent, and of its twin."""
    return np.concatenate([values, np.array([missing, missing], values.dtype)])


def sums(owners: NDArray[np.integer[Any]], values: NDArray[Any], count: int) -> NDArray[Any]:
    if values.dtype.kind == "c":
        return np.asarray(sums(owners, values.real, count) + 1j * sums(owners, values.imag, count))
    return np.bincount(owners, values, count).astype(np.float64, copy=False)


def means(owners: Indices, values: NDArray[Any], count: int) -> NDArray[Any]:
    """Each owner's mean value, or 0 if it has none."""
    return np.asarray(
        sums(owners, values, count) / np.maximum(np.bincount(owners, minlength=count), 1)
    )


def minima(owners: Indices, values: Floats, count: int) -> Floats:
    least = np.full(count, np.inf)
    np.minimum.at(least, owners, values)
    return least


def maxima(owners: Indices, values: Floats, count: int) -> Floats:
    return -minima(owners, -values, count)


def least_of_each(owners: Indices, values: Floats) -> Indices:
    """The index of each owner's least value."""
    order = np.lexsort((values.round(9), owners))
    return order[run_starts(owners[order])]


def run_starts(values: Indices) -> Mask:
    starts = np.ones(len(values), bool)
    starts[1:] = values[1:] != values[:-1]
    return starts


def renumbered(labels: Indices) -> Indices:
    """The same partition, numbered from 0 with no number left out."""
    return (np.cumsum(np.bincount(labels) > 0) - 1)[labels]


def overlay(first: Indices, second: Indices) -> Indices:
    """The partition that keeps together only what both do."""
    return np.unique(first * (second.max() + 1) + second, return_inverse=True)[1]


def components(count: int, links: Indices) -> Indices:
    """Number the connected components of `count` things under (k, 2) links, from 0."""
    labels = np.arange(count)
    _connect(np.ascontiguousarray(links, np.intp), labels)
    return labels


# SciPy's routine spends longer checking a small graph than a whole stage takes here.
@kernel
def _connect(links: Indices, parents: Indices) -> None:
    for link in range(len(links)):
        unite(parents, links[link, 0], links[link, 1])
    found = 0
    for item in range(len(parents)):
        if parents[item] == item:
            parents[item] = found
            found += 1
        else:
            parents[item] = parents[parents[item]]
