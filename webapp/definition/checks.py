"""Making a definition from plain data, with the checks that span its parts."""

from collections.abc import Iterator
from itertools import chain, islice

from pydantic import ValidationError

import grouping
from analysis.tasks import NO_TASK, task_named
from webapp.definition.explaining import explain, unknown
from webapp.definition.limits import TOO_MANY_DOTS, check_size
from webapp.definition.parts import DefinitionError, Problem, repeated
from webapp.definition.procedure import (
    MAX_TRIALS,
)
from webapp.definition.stimuli import (
    FEWEST_PRACTICE_DOTS,
    MAX_PATTERNS,
    MAX_STUDY_DOTS,
)
from webapp.definition.study import Definition
from webapp.definition.texts import TEXTS

MOST_PROBLEMS = 20


def parse_definition(data: object, any_grid: bool = False) -> Definition:
    """Check plain data, or raise `DefinitionError` with the place and remedy of each problem.

    CODE is skipped on patterns outside the grid. Only data that already exist need `any_grid`.
    """
    definition = validated(data)
    found = chain(_cross_checks(definition), () if any_grid else _grid_checks(definition))
    if problems := list(islice(found, MOST_PROBLEMS)):
        raise DefinitionError(problems)
    return definition


def validated(data: object) -> Definition:
    """Like `parse_definition`, without the checks that span the parts."""
    check_size(data)
    try:
        return Definition.model_validate(data)
    except ValidationError as error:
        found = error.errors(include_url=False, include_input=False)[:MOST_PROBLEMS]
        raise DefinitionError([explain(each, Definition) for each in found]) from None


def _cross_checks(study: Definition) -> Iterator[Problem]:
    for key in ("stimuli", "conditions", "blocks", "questionnaire"):
        for name in repeated(part.name for part in getattr(study, key)):
            yield Problem((key,), f"the name {name!r} is used twice: rename one")
    sets = {each.name for each in study.stimuli}
    for key in ("conditions", "blocks"):
        for index, part in enumerate(getattr(study, key)):
            for name in sorted(set(part.stimuli) - sets):
                yield Problem((key, index, "stimuli"), unknown("set", name, sets))
    for key in sorted(study.texts.keys() - TEXTS.keys()):
        yield Problem(("texts", key), unknown("text", key, TEXTS))
    for name in study.models:
        try:
            grouping.chosen([name])
        except ValueError:
            yield Problem(("models",), unknown("model", name, grouping.names()))
    if study.annotation and (study.conditions or study.blocks or study.order == "latin_square"):
        yield Problem(
            ("annotation",), "an annotation project has no conditions, blocks or Latin square"
        )
    if all(set(part.stimuli) <= sets for part in (*study.conditions, *study.blocks)):
        yield from _size_checks(study)


def _grid_checks(study: Definition) -> Iterator[Problem]:
    for each in study.stimuli:
        if study.grid and not each.lies_within(*study.grid):
            message = (
                f"the set {each.name!r} reaches outside this grid: enlarge it, or leave it out"
            )
            yield Problem(("grid",), message)


def _size_checks(study: Definition) -> Iterator[Problem]:
    sizes = [size for each in study.stimuli for size in each.sizes]
    if len(sizes) > MAX_PATTERNS or sum(sizes) > MAX_STUDY_DOTS:
        yield Problem(("stimuli",), TOO_MANY_DOTS)
        return
    yield from _procedure_checks(study)
    if any(study.trial_count(name) > MAX_TRIALS for name in study.condition_names):
        advice = "show fewer patterns, or make it an annotation project"
        yield Problem(("stimuli",), f"one person can do at most {MAX_TRIALS:,} trials: {advice}")


def _procedure_checks(study: Definition) -> Iterator[Problem]:
    places = {each.name: ("blocks", index) for index, each in enumerate(study.blocks)}
    found: dict[Problem, None] = {}
    unused = set(places)
    kinds: dict[str, str] = {}
    for index, condition in enumerate(study.condition_names):
        blocks = study.blocks_in(condition)
        if not blocks:
            place = ("conditions", index) if condition else ("stimuli",)
            found[
                Problem(place, "this leaves no pattern to show, beyond any practice: add a set")
            ] = None
        elif study.attention.checks and all(each.task == NO_TASK.name for each in blocks.values()):
            found[
                Problem(("attention", "checks"), "a check needs a task: set one, or 0 checks")
            ] = None
        unused -= blocks.keys()
        for name, block in blocks.items():
            for key, message in _block_faults(block):
                found[Problem((*places.get(name, ()), key), message)] = None
            for question in block.trial_questions:
                if kinds.setdefault(question.name, question.kind) != question.kind:
                    message = f"another kind of question is named {question.name!r} too: rename one"
                    found[Problem((*places.get(name, ()), "trial_questions"), message)] = None
    yield from found
    for name in sorted(unused):
        yield Problem(places[name], "nobody would be shown a pattern in this block: give it a set")


def _block_faults(block: Definition) -> Iterator[tuple[str, str]]:
    task, questions = task_named(block.task), block.trial_questions
    if task is NO_TASK and not questions:
        yield "task", "with no task, a trial needs a question: add one under trial_questions"
    for name in repeated(each.name for each in questions):
        yield "trial_questions", f"the name {name!r} is used twice: rename one"
    if block.mask_ms and not block.exposures:
        yield "mask_ms", "a mask follows a limited exposure: set exposure_ms, or set this to 0"
    fewest = min(min(each.sizes) for each in block.stimuli)
    if block.practice_trials and not block.practice_sets:
        fewest = min(fewest, FEWEST_PRACTICE_DOTS)
        if any(each.lines for each in questions):
            yield (
                "practice_trials",
                "built-in practice has no directions: add a practice set, or set this to 0",
            )
    if fewest < (needed := max(2 * block.rules.min_groups, task.fewest_dots)):
        key = "min_groups" if block.rules.min_groups else "task"
        yield key, f"this needs {needed} dots, and a pattern or a practice pattern has {fewest}"
    needs = [("trial_questions", name) for each in questions for name in each.factors]
    needs += [("correct", name) for name in filter(None, [block.task_correct])]
    for key, name in needs:
        for each in block.stimuli:
            if name not in each.factor_names:
                yield (
                    key,
                    f"the set {each.name!r} has no factor {name!r}: give it one, or choose another",
                )
