"""The designer's pictures of each set. They follow every keystroke, so they must stay light."""

import time
from functools import lru_cache
from itertools import islice

from webapp.definition import Definition, DefinitionError, Problem
from webapp.definition.patterns import set_patterns
from webapp.definition.stimuli import StimulusSet
from webapp.participation.display import dot_size, stimulus_svg

PATTERNS_PER_SET, DOTS_PER_SET = 4, 3_000
# Sets past either limit get no picture.
DOTS_IN_ALL, SECONDS_IN_ALL = 30_000, 1
Pictures = list[dict[str, str]]


def previews(definition: Definition) -> list[Pictures]:
    dots, deadline = 0, time.monotonic() + SECONDS_IN_ALL
    shown: list[Pictures] = []
    for index, source in enumerate(definition.stimuli):
        size = dot_size(definition, source.most_dots)
        dots += sum(source.sizes[: _count(source)])
        try:
            if dots > DOTS_IN_ALL or time.monotonic() > deadline:
                shown.append([])
            elif source.generator:
                shown.append(_of_generated(source.model_dump_json(), size))
            else:
                shown.append(_pictures(source, size))
        except ValueError as error:
            raise DefinitionError([Problem(("stimuli", index), str(error))]) from None
    return shown


def _count(source: StimulusSet) -> int:
    return max(
        min(PATTERNS_PER_SET * (2 if source.cross else 1), DOTS_PER_SET // max(source.sizes)), 1
    )


@lru_cache(maxsize=128)
def _of_generated(settings: str, size: float) -> Pictures:
    return _pictures(StimulusSet.model_validate_json(settings), size)


def _pictures(source: StimulusSet, size: float) -> Pictures:
    return [
        {"name": each.name, "svg": stimulus_svg(each, each.box, size)}
        for each in islice(set_patterns(source), _count(source))
    ]
