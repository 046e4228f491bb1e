"""The grouper's full result: the lowest level, the hierarchy above it, and its cuts."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest

import numpy as np
from numpy.typing import ArrayLike

from grouping.labels import Labels
from grouping.voronoi.arrays import Floats, Indices, overlay, renumbered
from grouping.voronoi.cuts import Cut, Node, nodes_of
from grouping.voronoi.cycle import Level, climb
from grouping.voronoi.lowest import LowestLevel, lowest_level
from grouping.voronoi.seams import Seams, find_seams, strays

MAX_CANDIDATES = 60
# How many seams more or fewer than the single guess the other cuts open.
STEPS = np.array([1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 19, 24, 32, 48, 72, 128, 256])
NECK_STEPS = 8


@dataclass(frozen=True, eq=False)
class Organisation:
    """`best` is the single guess, `candidates` the cuts on offer, and `nodes` the hierarchy.

    `levels` are the rounds of token grouping. `cuts` holds every cut, each after its base, and
    `ranked` the same in the order in which they become candidates: the single guess first.
    """

    lowest: LowestLevel
    levels: list[Level]
    seams: Seams | None
    cuts: list[Cut]
    ranked: list[Cut]

    def labels(self, cut: Cut) -> Labels:
        """A cut as (n,) labels of the input dots."""
        groups = cut.groups[self.lowest.geometry.mesh.site_of]
        # Unlike `canonical`, this needs no sort, which sixty cuts of a large pattern would feel.
        firsts, places = np.full(cut.count, len(groups)), np.arange(len(groups))
        np.minimum.at(firsts, groups, places)
        grouped = np.bincount(groups) > 1
        numbers = np.cumsum((firsts[groups] == places) & grouped[groups], dtype=np.int32)
        labels: Labels = (numbers[firsts] * grouped)[groups]
        return labels

    @cached_property
    def best(self) -> Labels:
        return self.labels(self.ranked[0])

    @cached_property
    def candidates(self) -> Labels:
        """(k, n) distinct labels, finest first: at most 60, and no more than there are dots."""
        found: dict[bytes, tuple[int, Labels]] = {}
        for cut in self.ranked:
            labels = self.labels(cut)
            found.setdefault(labels.tobytes(), (cut.count, labels))
            if len(found) == min(MAX_CANDIDATES, len(labels)):
                break
        return np.array([labels for _, labels in sorted(found.values(), key=lambda item: -item[0])])

    @cached_property
    def nodes(self) -> list[Node]:
        """The hierarchy, as an acyclic graph: smallest nodes first."""
        return nodes_of(self.cuts, self.lowest.geometry.mesh.site_of)


def organise(points: ArrayLike, without: Collection[str] = ()) -> Organisation:
    """Run `voronoi` on (n, 2) points, `without` the `MODULES` named.

    Without "seams", which is dotlab's own stage, this is `voronoi-1987`.
    """
    lowest = lowest_level(points, without)
    ground = Cut("lowest-level", lowest.groups)
    pieces, levels = climb(lowest, ground, without)
    by_cues = [cut for level in levels for cut in level.cuts]
    cuts, ranked = [ground, pieces, *by_cues], [ground, *by_cues, pieces]
    published = Organisation(lowest, levels, None, cuts, ranked)
    return published if "seams" in without else with_seams(published)


def with_seams(published: Organisation) -> Organisation:
    """dotlab's extension of what the report's stages found."""
    lowest, levels, (ground, pieces, *by_cues) = published.lowest, published.levels, published.cuts
    seams = find_seams(lowest)
    tightened, guess, seen = _single_guess(lowest, seams, ground)
    ladders = _ladders(seams, seen)
    mixed = chain.from_iterable(zip_longest(*ladders, [seen, *by_cues]))
    cuts = [ground, pieces, *by_cues, tightened, guess, seen, *chain.from_iterable(ladders)]
    return Organisation(lowest, levels, seams, cuts, [guess, ground, *filter(None, mixed)])


def _single_guess(lowest: LowestLevel, seams: Seams, ground: Cut) -> tuple[Cut, Cut, Cut]:
    """The lowest level cut at the seen seams; those parts joined; and the same with the strays."""
    groups = seams.cut(seams.salience > 0)
    alone = len(groups) + np.arange(len(groups))
    apart = renumbered(np.where(strays(lowest, groups), alone, groups))
    tightened = Cut("tightening", overlay(apart, lowest.groups), ground)
    guess = Cut("seams", apart, tightened)
    return tightened, guess, Cut("seams", groups, guess)


def _ladders(seams: Seams, seen: Cut) -> list[list[Cut]]:
    """Finer cuts, coarser cuts, and finer cuts at necks."""
    necks = np.where(seams.salience > 0, np.inf, seams.strain)
    plans = (seams.salience, STEPS), (seams.salience, -STEPS), (necks, STEPS[:NECK_STEPS])
    return [list(_ladder(seams, priority, seen, steps)) for priority, steps in plans]


def _ladder(seams: Seams, priority: Floats, base: Cut, steps: Indices) -> Iterator[Cut]:
    """Cuts that open this many seams more than `base`, or fewer. Equal seams open together."""
    falling = np.append(np.sort(priority)[::-1], -np.inf)
    opened = np.clip(base.count - 1 + steps, 0, len(priority))
    for threshold in dict.fromkeys(falling[opened].tolist()):
        groups = seams.cut(priority > threshold)
        if groups.max() + 1 != base.count:
            yield (base := Cut("tightening" if steps[0] > 0 else "seams", groups, base))
