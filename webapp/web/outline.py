"""What one participant will go through, in words, for the designer."""

from collections.abc import Iterator

from analysis.tasks import NO_TASK, task_named
from analysis.wording import counted, listed
from webapp.definition import Definition


def outline(study: Definition) -> Iterator[str]:
    """For the first condition."""
    condition, asked = study.condition_names[0], [each.when for each in study.questionnaire]
    yield "Consent."
    if condition:
        yield f"One of {counted(len(study.conditions), 'condition')}, such as “{condition}”."
    if "start" in asked:
        yield f"{counted(asked.count('start'), 'question')}."
    if study.device.calibrate_mm:
        yield "Matching a bank card, to set the size."
    blocks = study.blocks_in(condition)
    for name, block in blocks.items():
        order = "" if study.block_order == "fixed" else f", in {study.block_order} order"
        yield " ".join([*[f"“{name}”{order}:"] * bool(name), *_block(block)])
    if study.attention.checks:
        yield f"Among those trials, {counted(study.attention.checks, 'attention check')}."
    if "end" in asked:
        yield f"{counted(asked.count('end'), 'question')}."
    yield "The closing page, with their code."


def _block(block: Definition) -> Iterator[str]:
    practice = f", {counted(block.practice_trials, 'practice trial')}" * bool(block.practice_trials)
    times = f", {block.repeats.presentations} times each" * (block.repeats.presentations > 1)
    yield f"Instructions{practice} and {counted(block.pattern_count, 'pattern')}{times}."
    if block.exposures:
        shown = listed([str(each) for each in block.exposures], last="or")
        yield f"Each shows for {shown} ms{', then a mask' if block.mask_ms else ''}."
    if block.task != NO_TASK.name:
        yield f"{task_named(block.task).label}."
    yield from (f"“{each.text[:80]}”" for each in block.trial_questions)
