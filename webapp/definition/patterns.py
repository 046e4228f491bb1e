"""The patterns that a definition calls for: its sets, its practice and its attention checks."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import starmap

import numpy as np

from grouping.labels import canonical
from grouping.patterns.scatter import scatter
from grouping.points import Points
from grouping.stimulus import Box, Stimulus
from webapp.definition.generating import generate, generate_all, recipes
from webapp.definition.parts import DefinitionError, Problem, repeated
from webapp.definition.stimuli import DEFAULT_FIELD, StimulusSet
from webapp.definition.study import Definition
from webapp.storage.models import Purpose

DEFAULT_BOX: Box = (0, 0, *DEFAULT_FIELD)


@dataclass(frozen=True, eq=False)
class StudyPattern(Stimulus):
    """`box` is the area to show. `expected` holds an attention check's obvious grouping."""

    box: Box = DEFAULT_BOX
    purpose: Purpose = "trial"
    expected: list[int] = field(default_factory=list)


def study_patterns(
    definition: Definition, stored: Mapping[str, list[Points]] | None = None
) -> list[StudyPattern]:
    """`stored` has the dots of sets that were generated before, by the set's name."""
    stored = stored or {}
    missing = [each for each in definition.stimuli if each.name not in stored]
    generated = generate_all([recipe for each in missing for recipe in recipes(each)])
    patterns: list[StudyPattern] = []
    for index, source in enumerate(definition.stimuli):
        try:
            patterns.extend(set_patterns(source, stored.get(source.name, generated)))
        except ValueError as error:
            raise DefinitionError([Problem(("stimuli", index), str(error))]) from None
    for name in repeated(pattern.name for pattern in patterns):
        raise DefinitionError(
            [Problem(("stimuli",), f"two patterns are named {name!r}: rename one")]
        )
    patterns += [_practice(number) for number in range(1, definition.practice_trials + 1)]
    return patterns + [_check(number) for number in range(1, definition.attention.checks + 1)]


def set_patterns(
    source: StimulusSet, generated: Iterable[Points] | None = None
) -> Iterator[StudyPattern]:
    """It generates its dots one by one, unless `generated` supplies them."""
    for name, dots in source.patterns.items():
        points = np.array(dots, np.float64)
        box = (0, 0, *source.field) if source.field else _extent(points)
        yield StudyPattern(name, points, box, factors={"set": source.name})
    wanted, box = recipes(source), (0, 0, *(source.field or DEFAULT_FIELD))
    made = starmap(generate, wanted) if generated is None else generated
    for (_, dot_count, number), points in zip(wanted, made, strict=False):
        yield StudyPattern(
            f"{source.name}-{dot_count}-{number}", points, box, factors={"set": source.name}
        )


def _extent(points: Points) -> Box:
    low, high = points.min(axis=0), points.max(axis=0)
    sides = np.maximum(high - low, (float((high - low).max()) or 2.0) / 2)
    left, top = ((low + high - sides) / 2).tolist()
    return left, top, float(sides[0]), float(sides[1])


def _practice(number: int) -> StudyPattern:
    rng = np.random.default_rng([1993, number])
    points = scatter(8 + number, rng, DEFAULT_FIELD, 5, clustering=0.5, integer=True)
    return StudyPattern(f"practice-{number}", points, purpose="practice")


def _check(number: int) -> StudyPattern:
    """Two or three small rings of dots, far apart."""
    rng = np.random.default_rng([1987, number])
    group_count = 2 + number % 2
    dots, labels = [], []
    for group, direction in enumerate(_around(group_count, rng), start=1):
        for offset in _around(int(rng.integers(3, 6)), rng):
            dots.append(40 + 28 * direction + 4 * offset)
            labels.append(group)
    points = np.round(dots)
    expected = canonical(labels).tolist()
    return StudyPattern(f"check-{number}", points, purpose="check", expected=expected)


def _around(count: int, rng: np.random.Generator) -> Points:
    angles = 2 * np.pi * (np.arange(count) / count + rng.random())
    return np.column_stack([np.cos(angles), np.sin(angles)])
