"""The patterns that a definition calls for: its sets, its practice and its attention checks."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from analysis.files.numbers import is_number
from grouping.labels import canonical
from grouping.patterns.scatter import scatter
from grouping.points import Points
from grouping.stimulus import Box, Stimulus
from webapp.definition.generating import generate, generate_all, recipes
from webapp.definition.looks import Details
from webapp.definition.parts import DefinitionError, Problem, repeated
from webapp.definition.stimuli import DEFAULT_FIELD, FEWEST_PRACTICE_DOTS, StimulusSet
from webapp.definition.study import Definition
from webapp.storage.models import Purpose

NO_DETAILS = Details()
DEFAULT_BOX: Box = (0, 0, *DEFAULT_FIELD)


@dataclass(frozen=True, eq=False)
class StudyPattern(Stimulus):
    """`box` is the area to show. `expected` holds an attention check's obvious grouping."""

    box: Box = DEFAULT_BOX
    purpose: Purpose = "trial"
    expected: list[int] = field(default_factory=list)


def study_patterns(
    definition: Definition, stored: Mapping[str, list[Stimulus]] | None = None
) -> list[StudyPattern]:
    """`stored` has the patterns of sets that were made before, by the set's name."""
    stored = stored or {}
    missing = [each for each in definition.stimuli if each.name not in stored]
    generated = generate_all([recipe for each in missing for recipe in recipes(each)])
    patterns: list[StudyPattern] = []
    for index, source in enumerate(definition.stimuli):
        try:
            fresh = islice(generated, len(source.sizes)) if source.generator else None
            patterns.extend(set_patterns(source, stored.get(source.name, fresh)))
        except ValueError as error:
            raise DefinitionError([Problem(("stimuli", index), str(error))]) from None
    _check_angles(definition, patterns)
    for name in repeated(pattern.name for pattern in patterns):
        raise DefinitionError(
            [Problem(("stimuli",), f"two patterns are named {name!r}: rename one")]
        )
    built_in = max(
        each.practice_trials * (not each.practice_sets) for each in definition.all_blocks()
    )
    patterns += [_practice(number) for number in range(1, built_in + 1)]
    return patterns + [_check(number) for number in range(1, definition.attention.checks + 1)]


def set_patterns(
    source: StimulusSet, made: Iterable[Stimulus] | None = None
) -> Iterator[StudyPattern]:
    """It generates its patterns one by one, unless they are `made` already."""
    field = source.field or (DEFAULT_FIELD if source.generator else None)
    own = map(generate, recipes(source)) if source.generator else _given(source)
    for each in own if made is None else made:
        yield StudyPattern(
            each.name,
            each.points,
            (0, 0, *field) if field else _extent(each.points),
            "practice" if source.practice else "trial",
            attributes=each.attributes,
            background=source.background,
            factors={**source.factors, **each.factors, "set": source.name},
        )


def pattern_names(source: StimulusSet) -> list[str]:
    return [*source.patterns, *(recipe.name for recipe in recipes(source))]


def _given(source: StimulusSet) -> Iterator[Stimulus]:
    for name, dots in source.patterns.items():
        own = source.details.get(name, NO_DETAILS)
        yield Stimulus(
            name, np.array(dots, np.float64), attributes=own.attributes, factors=own.factors
        )


def _check_angles(definition: Definition, patterns: list[StudyPattern]) -> None:
    for pattern in patterns:
        for name in definition.angle_factors:
            if not is_number(pattern.factors.get(name, "0")):
                message = f"{name} is drawn as a line, so give {pattern.name!r} an angle for it"
                raise DefinitionError([Problem(("stimuli",), message)])


def _extent(points: Points) -> Box:
    low, high = points.min(axis=0), points.max(axis=0)
    sides = np.maximum(high - low, (float((high - low).max()) or 2.0) / 2)
    left, top = ((low + high - sides) / 2).tolist()
    return left, top, float(sides[0]), float(sides[1])


def _practice(number: int) -> StudyPattern:
    rng = np.random.default_rng([1993, number])
    points = scatter(
        FEWEST_PRACTICE_DOTS - 1 + number, rng, DEFAULT_FIELD, 5, clustering=0.5, integer=True
    )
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
