"""The order of one participant's trials, fixed when they enter."""

from collections import Counter, defaultdict
from itertools import chain, zip_longest
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from analysis.tasks import NO_TASK
from grouping.patterns.designed import DIRECTIONS
from webapp.definition import Definition
from webapp.definition.procedure import Repeats
from webapp.studies.designs import Design, Item


class Step(msgspec.Struct, array_like=True, omit_defaults=True, frozen=True, gc=False):
    """One trial. The pattern is mirrored left to right first, then turned clockwise.

    `presentation` counts within a task. `exposure_ms` is set where the block has several.
    """

    stimulus_id: int
    dots: int
    presentation: int = 1
    rotation: int = 0
    mirrored: bool = False
    is_check: bool = False
    block: str = ""
    exposure_ms: int | None = None
    scale: float = 1

    def exposure_in(self, settings: Definition) -> int | None:
        return self.exposure_ms or max(settings.exposures, default=None)


encode_plan = msgspec.json.Encoder().encode
decode_plan = msgspec.json.Decoder(list[Step]).decode


def sequence_counts(design: Design, condition: str) -> tuple[int, int]:
    """How many orders of blocks, and of trials, are to be used evenly.

    A person's `sequence`, divided by the first, is their row of trials. The rest is that of blocks.
    """
    blocks = design.definition.blocks_in(condition).values()
    is_balanced = design.definition.block_order == "counterbalanced"
    rows = [latin_row_count(each.pattern_count) for each in blocks if each.order == "latin_square"]
    return latin_row_count(len(blocks)) if is_balanced else 1, max(rows, default=1)


def make_plan(
    design: Design,
    condition: str,
    sequence: int,
    rng: np.random.Generator,
    share: list[Item] | None = None,
) -> list[Step]:
    """An annotator's `share` of the pool stands in for all patterns."""
    blocks = design.definition.blocks_in(condition)
    trial_row, block_row = divmod(sequence, sequence_counts(design, condition)[0])
    order = design.definition.block_order.replace("counterbalanced", "latin_square")
    steps: list[Step] = []
    seen: Counter[tuple[int, str]] = Counter()
    for name in _ordered(list(blocks), order, block_row, rng):
        settings = blocks[name]
        items = share or design.items_of(settings)
        changes = _changes(settings.repeats)
        exposures, picks = (_turns(items, len(each), rng) for each in (settings.exposures, changes))
        for run in range(settings.repeats.presentations):
            for item in _ordered(items, settings.order, trial_row, rng):
                seen[item.id, settings.task] += 1
                step = Step(item.id, item.dots, seen[item.id, settings.task], block=name)
                if exposures:
                    ms = settings.exposures[(exposures[item.id] + run) % len(settings.exposures)]
                    step = replace(step, exposure_ms=ms)
                only = changes[(picks[item.id] + run) % len(changes)] if picks else None
                steps.append(_changed(step, item, settings.repeats, only))
    return _with_checks(design, blocks, steps, rng)


def latin_row_count(size: int) -> int:
    """An odd size needs each row reversed as well, to balance what follows what."""
    return size if size % 2 == 0 or size == 1 else 2 * size


def latin_row(size: int, row: int) -> list[int]:
    """A row of Williams's (1949) balanced Latin square: 0, 1, n-1, 2, n-2, ... shifted."""
    first = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(size)]
    order = [(value + row) % size for value in first]
    return order if row < size else order[::-1]


def _ordered(some: list[Any], order: str, row: int, rng: np.random.Generator) -> list[Any]:
    if order == "fixed":
        return some
    if order == "latin_square":
        return [some[index] for index in latin_row(len(some), row % latin_row_count(len(some)))]
    if order == "random":
        return [some[index] for index in rng.permutation(len(some))]
    runs = zip_longest(*_strata(some, rng))
    return [item for run in runs for item in _ordered(list(filter(None, run)), "random", 0, rng)]


def _strata(items: list[Item], rng: np.random.Generator) -> list[list[Item]]:
    """The patterns of each set, size and combination of factors, shuffled."""
    levels = Counter(level for item in items for level in item.factors.items())
    strata = defaultdict(list)
    for item in _ordered(items, "random", 0, rng):
        shared = [
            level
            for level in item.factors.items()
            if levels[level] > 1 and level[0] not in DIRECTIONS
        ]
        strata[item.set, item.dots, *shared].append(item)
    return list(strata.values())


def _turns(items: list[Item], options: int, rng: np.random.Generator) -> dict[int, int]:
    """By pattern, which of several options it gets first. Like patterns get each equally often."""
    if options < 2:
        return {}
    turn = rng.permutation(options).tolist()
    return {item.id: turn[at % options] for at, item in enumerate(chain(*_strata(items, rng)))}


def _changes(repeats: Repeats) -> list[str]:
    """Those that repeats take turns at."""
    chosen = {"rotate": repeats.rotate, "mirror": repeats.mirror, "scale": repeats.scale < 1}
    return [name for name in chosen if chosen[name] and repeats.one_change]


def _changed(step: Step, item: Item, repeats: Repeats, only: str | None) -> Step:
    if not (repeat := step.presentation - 1):
        return step
    turns = (0, 180, 90, 270) if item.box[2] == item.box[3] else (0, 180)
    turn = turns[1:][(repeat - 1) % (len(turns) - 1)] if only else turns[repeat % len(turns)]
    is_due = {name: name == only if only else repeat % 2 == 1 for name in ("mirror", "scale")}
    return replace(
        step,
        rotation=turn if repeats.rotate and only in (None, "rotate") else 0,
        mirrored=repeats.mirror and is_due["mirror"],
        scale=repeats.scale if is_due["scale"] else 1,
    )


def _with_checks(
    design: Design, blocks: dict[str, Definition], steps: list[Step], rng: np.random.Generator
) -> list[Step]:
    """Spread evenly over the trials that have a task. A check joins the block that it falls in."""
    checks = [item for item in design.items.values() if item.purpose == "check"]
    places = [at for at, step in enumerate(steps) if blocks[step.block].task != NO_TASK.name]
    for index, check in reversed(list(enumerate(checks))):
        place = places[int(len(places) * (index + rng.uniform(0.25, 0.75)) / len(checks))]
        steps.insert(place, Step(check.id, check.dots, is_check=True, block=steps[place].block))
    return steps
