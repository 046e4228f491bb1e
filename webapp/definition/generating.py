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

import numpy as np

from grouping.patterns.scatter import scatter
from grouping.patterns.structured import structured
from grouping.points import Points
from webapp.definition.stimuli import DEFAULT_FIELD, StimulusSet

Recipe = tuple[StimulusSet, int, int]  # the set, the number of dots, and the pattern's number
SECONDS_IN_THIS_PROCESS = 0.5
_children = threading.BoundedSemaphore(2)


def recipes(source: StimulusSet) -> list[Recipe]:
    numbers = range(1, source.count + 1) if source.generator else ()
    return [(source, dot_count, number) for number in numbers for dot_count in source.dots]


def generate(source: StimulusSet, dot_count: int, number: int) -> Points:
    """Each pattern has its own seed, so adding sizes or raising the count changes no other."""
    rng = np.random.default_rng([source.seed, zlib.crc32(source.name.encode()), dot_count, number])
    size = source.field or DEFAULT_FIELD
    if source.generator == "random":
        return scatter(dot_count, rng, size, source.min_distance, source.clustering, source.integer)
    return structured(str(source.generator), dot_count, rng, size=size).points


def generate_all(wanted: list[Recipe]) -> Iterator[Points]:
    """What is not done quickly goes to a process of low priority, so that trials come first."""
    deadline = time.monotonic() + SECONDS_IN_THIS_PROCESS
    for done, recipe in enumerate(wanted):
        if time.monotonic() > deadline:
            yield from _in_child(wanted[done:])
            return
        yield generate(*recipe)


def _in_child(wanted: list[Recipe]) -> Iterator[Points]:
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
            pickle.dump(generate(*recipe), sys.stdout.buffer)
    except ValueError as error:
        pickle.dump(error, sys.stdout.buffer)
