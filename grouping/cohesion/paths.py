"""Reading groupings off a lattice. A path is a row of group numbers, padded with -1."""

import numpy as np

from grouping.cohesion.lattice import Chain, Index, Lattice, spans
from grouping.hierarchy import Floats


def likeliest(lattice: Lattice, chain: Chain, shares: Floats, count: int) -> tuple[Index, Floats]:
    """The `count` likeliest paths of the mixture of chains, with their probabilities.

    Unfinished paths are ranked by an upper bound on their best completion.
    """
    best_rest = np.exp(chain.log_best_rest)
    paths, states, masses = np.zeros((1, 0), np.intp), np.zeros(1, np.intp), shares[None]
    while (states != lattice.end).any():
        done = np.flatnonzero(states == lattice.end)
        rows, edges = spans(lattice.starts[states], lattice.starts[states + 1])
        masses = np.concatenate([masses[done], masses[rows] * chain.steps[edges]])
        states = np.concatenate([states[done], lattice.target[edges]])
        added = np.concatenate([np.full(len(done), -1), lattice.group[edges]])
        bounds = np.einsum("pk,pk->p", masses, best_rest[states])
        kept = np.argsort(-bounds, kind="stable")[: 2 * count + 20]
        paths = np.column_stack([paths[np.concatenate([done, rows])[kept]], added[kept]])
        states, masses = states[kept], masses[kept]
    return paths[:count], masses[:count].sum(axis=1)


def draw(lattice: Lattice, chain: Chain, columns: Index, rng: np.random.Generator) -> Index:
    """One random path from each of the chains that `columns` names."""
    # Each state's steps sum to 1, so one running total serves every state of every chain.
    totals = np.concatenate([[0], chain.steps.T.cumsum()])
    offsets = columns * len(lattice.group)
    states, taken = np.zeros(len(columns), np.intp), []
    while (going := states != lattice.end).any():
        first, last = lattice.starts[states], lattice.starts[states + 1] - 1
        marks = totals[offsets + first] + rng.random(len(states))
        edges = np.minimum(np.searchsorted(totals, marks, side="right") - 1 - offsets, last)
        taken.append(np.where(going, lattice.group[edges], -1))
        states = np.where(going, lattice.target[edges], states)
    return np.array(taken, np.intp).reshape(len(taken), len(columns)).T
