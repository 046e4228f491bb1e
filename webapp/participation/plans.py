"""The order of one participant's trials, fixed when they enter."""

from collections import defaultdict
from itertools import zip_longest

import msgspec
import numpy as np

from webapp.definition import Definition
from webapp.studies.designs import Design, Item


class Step(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """One trial. The pattern is mirrored left to right first, then turned clockwise."""

    stimulus_id: int
    dots: int
    presentation: int = 1
    rotation: int = 0
    mirrored: bool = False
    is_check: bool = False


encode_plan = msgspec.json.Encoder().encode
decode_plan = msgspec.json.Decoder(list[Step]).decode


def items_shown(design: Design, condition: str) -> list[Item]:
    sets = {each.name for each in design.definition.in_condition(condition).stimuli}
    return [item for item in design.items.values() if item.purpose == "trial" and item.set in sets]


def make_plan(
    design: Design, items: list[Item], sequence: int, rng: np.random.Generator
) -> list[Step]:
    definition = design.definition
    steps = [
        _step(item, presentation, definition)
        for presentation in range(1, definition.repeats.presentations + 1)
        for item in _ordered(items, definition.order, sequence, rng)
    ]
    checks = [item for item in design.items.values() if item.purpose == "check"]
    length = len(steps)
    for index, check in reversed(list(enumerate(checks))):
        place = int(length * (index + rng.uniform(0.25, 0.75)) / len(checks))
        steps.insert(place, Step(check.id, check.dots, is_check=True))
    return steps


def latin_row_count(size: int) -> int:
    """An odd size needs each row reversed as well, to balance what follows what."""
    return size if size % 2 == 0 or size == 1 else 2 * size


def latin_row(size: int, row: int) -> list[int]:
    """A row of Williams's (1949) balanced Latin square: 0, 1, n-1, 2, n-2, ... shifted."""
    first = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(size)]
    order = [(value + row) % size for value in first]
    return order if row < size else order[::-1]


def _ordered(items: list[Item], order: str, sequence: int, rng: np.random.Generator) -> list[Item]:
    def shuffled(some: list[Item]) -> list[Item]:
        return [some[index] for index in rng.permutation(len(some))]

    if order == "fixed":
        return items
    if order == "latin_square":
        return [items[index] for index in latin_row(len(items), sequence)]
    if order == "random":
        return shuffled(items)
    strata = defaultdict(list)
    for item in shuffled(items):
        strata[item.set, item.dots].append(item)
    blocks = zip_longest(*strata.values())
    return [item for block in blocks for item in shuffled([each for each in block if each])]


def _step(item: Item, presentation: int, definition: Definition) -> Step:
    repeat = presentation - 1
    turns = (0, 180, 90, 270) if item.box[2] == item.box[3] else (0, 180)
    rotation = turns[repeat % len(turns)] if definition.repeats.rotate else 0
    mirrored = definition.repeats.mirror and repeat % 2 == 1
    return Step(item.id, item.dots, presentation, rotation, mirrored)
