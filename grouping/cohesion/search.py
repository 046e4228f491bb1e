"""A beam search for the lattice that holds nearly all of a pattern's probability."""

import numpy as np
from numpy.typing import NDArray

from grouping.cohesion.lattice import Index, Lattice, spans
from grouping.cohesion.pool import Members, site_keys
from grouping.hierarchy import Floats

# States kept for each number of covered sites.
BEAM = 80
# Groups whose rough log probability is below this are left out of the search.
NEGLIGIBLE = -11.0
# Edges that fewer than this share of paths take, under every column of scores, are dropped.
UNTRODDEN = 1e-7


def build_lattice(
    members: Members, scores: Floats, untrodden: float = UNTRODDEN
) -> tuple[Lattice, Index]:
    """The paths that are likely under any column of the (g, k) scores, and the groups they use."""
    odds = _rough_log_probabilities(members, scores)
    usable = np.flatnonzero((odds.max(axis=1) > NEGLIGIBLE) | (members.sum(axis=1) == 1))
    usable = usable[np.argsort(members[usable].argmax(axis=1), kind="stable")]
    lattice = _Search(members[usable], odds[usable]).run()
    chain = lattice.chain(scores[usable])
    flows = (chain.visits[lattice.source] * chain.steps).max(axis=1)
    lattice, used = lattice.trimmed(flows > untrodden)
    return lattice, usable[used]


class _Search:
    """Finds the states in order of their number of sites. Groups are sorted by their first site."""

    def __init__(self, members: Members, odds: Floats) -> None:
        self.count = count = members.shape[1]
        self.members, self.odds, self.sizes = members, odds, members.sum(axis=1)
        self.keys, self.words = members @ site_keys(count), _words(members)
        self.led_by = np.searchsorted(members.argmax(axis=1), np.arange(count + 1))
        most = BEAM * count + 1
        self.covered, self.state_keys = np.zeros((most, count), bool), np.zeros(most, np.int64)
        self.merits = np.zeros((most, odds.shape[1]), odds.dtype)
        # (source, group) columns, by the number of sites that the edge would reach.
        self.offers: list[list[Index]] = [[] for _ in range(count + 1)]

    def run(self) -> Lattice:
        edges, states = [], np.arange(1)
        for filled in range(self.count):
            self._offer_edges(states, filled)
            states, accepted = self._accept_edges(states[-1] + 1, filled + 1)
            edges.append(accepted)
        source, group, target = np.concatenate(edges, axis=1)
        order = np.argsort(source, kind="stable")
        starts = np.searchsorted(source[order], np.arange(states[-1] + 2))
        return Lattice(starts, group[order], target[order])

    def _offer_edges(self, states: Index, filled: int) -> None:
        covered = self.covered[states]
        first_free = covered.argmin(axis=1)
        row, group = spans(self.led_by[first_free], self.led_by[first_free + 1])
        fits = np.flatnonzero(~(_words(covered)[row] & self.words[group]).any(axis=1))
        fits = fits[np.argsort(self.sizes[group[fits]], kind="stable")]
        offers, start = np.stack([states[row[fits]], group[fits]]), 0
        for size, end in enumerate(np.bincount(self.sizes[offers[1]]).cumsum().tolist()):
            if start < end:
                self.offers[filled + size].append(offers[:, start:end])
            start = end

    def _accept_edges(self, first_state: int, filled: int) -> tuple[Index, Index]:
        """The best states with this many sites, and the (source, group, target) edges into them."""
        source, group = np.concatenate(self.offers[filled], axis=1)
        self.offers[filled].clear()
        keys = self.state_keys[source] + self.keys[group]
        first, place, merits = _best_states(keys, self.merits[source] + self.odds[group])
        states = first_state + np.arange(len(first))
        self.covered[states] = self.covered[source[first]] | self.members[group[first]]
        self.state_keys[states], self.merits[states] = keys[first], merits
        return states, np.stack([source, group, first_state + place])[:, place >= 0]


def _words(sets: Members) -> NDArray[np.uint64]:
    packed = np.zeros((len(sets), -(-sets.shape[1] // 64) * 8), np.uint8)
    packed[:, : -(-sets.shape[1] // 8)] = np.packbits(sets, axis=1)
    return packed.view(np.uint64)


def _best_states(keys: NDArray[np.int64], merits: Floats) -> tuple[Index, Index, Floats]:
    """Of the states that edges reach: one edge into each kept, each edge's state or -1, merits."""
    order = np.argsort(keys, kind="stable")
    is_new = np.concatenate([[True], keys[order[1:]] != keys[order[:-1]]])
    heads = np.flatnonzero(is_new)
    best = np.maximum.reduceat(merits[order], heads)
    by_column = np.ascontiguousarray(best.T)
    shortfall = (by_column.max(axis=1, keepdims=True) - by_column).min(axis=0)
    kept = np.argsort(shortfall, kind="stable")[:BEAM]
    rank = np.full(len(heads), -1)
    rank[kept] = np.arange(len(kept))
    place = np.empty(len(keys), np.intp)
    place[order] = rank[is_new.cumsum() - 1]
    return order[heads[kept]], place, best[kept]


def _rough_log_probabilities(members: Members, scores: Floats) -> Floats:
    """Scores less a price for each site, set so that each site is in one group on average.

    Every grouping pays the same total, so its rank is unchanged, but unfinished groupings that
    cover different sites become comparable.
    """
    table = members.astype(np.float32)
    sizes = table.sum(axis=1, keepdims=True)
    odds = (scores - sizes * (scores / sizes).max(axis=0)).astype(np.float32)
    for _ in range(25):
        chances = np.exp(odds.clip(-60, 60))
        groups_per_site = table.T @ chances
        typical_size = table.T @ (chances * sizes) / groups_per_site
        odds -= table @ (np.log(groups_per_site) / typical_size).clip(-3, 3)
    return np.asarray(odds, float)
