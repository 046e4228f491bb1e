"""Patterns whose rims and parts are known exactly, with unit spacing."""

import numpy as np

from grouping.patterns.structured_shapes import beads, heading


def disc(rng, jitter, rings=6):
    """Concentric rings of dots, and each dot's ring."""
    ring = np.repeat(np.arange(rings + 1), [1, *range(6, 6 * rings + 1, 6)])
    angles = [2 * np.pi * (np.arange(k) / k + rng.random()) for k in np.bincount(ring)]
    return rng.normal(ring[:, None] * heading(np.concatenate(angles)), jitter), ring


def grid(rng, jitter, columns, rows, at=(0, 0)):
    return rng.normal(np.mgrid[:columns, :rows].reshape(2, -1).T + at, jitter)


def line(rng, start, end):
    return beads([start, end], round(np.linalg.norm(np.subtract(end, start))) + 1, rng)


def together(*parts):
    """The parts as one pattern, and each dot's part."""
    return np.concatenate(parts), np.repeat(np.arange(len(parts)) + 1, [len(p) for p in parts])
