"""Generating a study's dots. A large study takes minutes, which a web process cannot spare."""

import io
import os
import pickle
import subprocess
import sys
import threading
import time
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from grouping.patterns.designed import Designed, clusters, dot_lattice, rows
from grouping.patterns.scatter import scatter
from grouping.patterns.structured import structured
from grouping.stimulus import Stimulus
from webapp.definition.looks import as_level
from webapp.definition.stimuli import DEFAULT_FIELD, StimulusSet

ROW_COLOURS = ["#111111", "#d55e00"]
SECONDS_IN_THIS_PROCESS = 0.5
_children = threading.BoundedSemaphore(2)


class Recipe(NamedTuple):
    """`source` has the settings of one combination of the crossed `factors`."""

    source: StimulusSet
    factors: dict[str, str]
    dot_count: int
    number: int

    @property
    def name(self) -> str:
        return "-".join(
            map(str, [self.source.name, *self.factors.values(), self.dot_count, self.number])
        )


def recipes(source: StimulusSet) -> list[Recipe]:
    numbers, cells = range(1, source.count + 1) if source.generator else (), source.cells()
    return [
        Recipe(*cell, dots, number) for number in numbers for cell in cells for dots in source.dots
    ]


def generate(recipe: Recipe) -> Stimulus:
    """Each pattern has its own seed, so adding sizes or raising the count changes no other."""
    source, factors, dot_count, number = recipe
    label = "-".join([source.name, *factors.values()])
    rng = np.random.default_rng([source.seed, zlib.crc32(label.encode()), dot_count, number])
    made = _laid_out(source, dot_count, rng)
    facts = {name: as_level(value) for name, value in made.facts.items()}
    return Stimulus(
        recipe.name, made.points, attributes=_dealt(source, made, rng), factors=factors | facts
    )


def _laid_out(source: StimulusSet, dots: int, rng: np.random.Generator) -> Designed:
    size = source.field or DEFAULT_FIELD
    match source.generator:
        case "random":
            return Designed(
                scatter(dots, rng, size, source.min_distance, source.clustering, source.integer)
            )
        case "clusters":
            weights = source.cluster_sizes or [1] * source.clusters
            return clusters(dots, rng, size, weights, source.spread, source.min_distance)
        case "dot-lattice":
            return dot_lattice(dots, rng, size, source.ratio, source.angle)
        case "rows":
            return rows(dots, size, source.rows, source.group_size, source.ratio, source.similarity)
    made = structured(str(source.generator), dots, rng, size=size)
    return Designed(made.points, made.labels)


def _dealt(source: StimulusSet, made: Designed, rng: np.random.Generator) -> dict[str, list[Any]]:
    is_rows = source.generator == "rows"
    look = source.look.attributes or ({"colour": ROW_COLOURS} if is_rows else {})
    dealt = {}
    for name, values in look.items():
        by_group = made.kinds is not None and (is_rows or source.look_by == "group")
        kinds: Any = made.kinds if by_group else rng.permutation(len(made.points))
        dealt[name] = [values[at] for at in rng.permutation(len(values))[kinds % len(values)]]
    return dealt


def generate_all(wanted: list[Recipe]) -> Iterator[Stimulus]:
    """What is not done quickly goes to a process of low priority, so that trials come first."""
    deadline = time.monotonic() + SECONDS_IN_THIS_PROCESS
    for done, recipe in enumerate(wanted):
        if time.monotonic() > deadline:
            yield from _in_child(wanted[done:])
            return
        yield generate(recipe)


def _in_child(wanted: list[Recipe]) -> Iterator[Stimulus]:
    if not _children.acquire(blocking=False):
        raise ValueError("other large designs are being generated: try again in a few minutes")
    try:
        command = [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        output = io.BytesIO(
            subprocess.check_output(command, input=pickle.dumps(wanted), env=environment)
        )
    finally:
        _children.release()
    for _ in wanted:
        if isinstance(result := pickle.load(output), ValueError):
            raise result
        yield result


def _serve() -> None:
    """Writes each pattern at once, so that it ends as soon as nobody is reading."""
    os.nice(10)
    try:
        for recipe in pickle.load(sys.stdin.buffer):
            pickle.dump(generate(recipe), sys.stdout.buffer)
    except ValueError as error:
        pickle.dump(error, sys.stdout.buffer)
