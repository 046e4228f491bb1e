"""A part of a data set: some people, patterns or presentations."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np

from analysis.dataset import Answers, Dataset, TrialLog
from analysis.wording import listed


def subset(
    dataset: Dataset,
    people: Collection[str] | None = None,
    exclude: Collection[str] = (),
    stimuli: Collection[str] | None = None,
    presentation: int | None = None,
    factors: Mapping[str, Collection[str]] | None = None,
) -> Dataset:
    """`factors` has the levels to keep, of `condition` or of a pattern's factor.

    A name that the data do not have raises ValueError: a slip must not pass for an exclusion.
    """
    factors = dict(factors or {})
    _require("participant", [*(people or ()), *exclude], dataset.people)
    _require("stimulus", stimuli or (), [each.name for each in dataset.patterns])
    kept = np.isin(dataset.people, list(dataset.people if people is None else people))
    excluded = kept & np.isin(dataset.people, list(exclude))
    if (conditions := factors.pop("condition", None)) is not None:
        _require("condition", conditions, dataset.conditions)
        kept &= np.isin(dataset.conditions, list(conditions))
    kept &= ~excluded
    for name, levels in factors.items():
        _require("factor", [name], [factor for each in dataset.patterns for factor in each.factors])
        _require(
            f"level of {name}",
            levels,
            [p.factors[name] for p in dataset.patterns if name in p.factors],
        )
    patterns = [
        replace(
            each,
            answers={
                t: own
                for t, given in each.answers.items()
                if (own := _rows(given, kept, presentation))
            },
        )
        for each in dataset.patterns
        if stimuli is None or each.name in stimuli
        if all(each.factors.get(name) in levels for name, levels in factors.items())
    ]
    if any(each.answers for each in dataset.patterns):
        answered = [given.person for each in patterns for given in each.answers.values()]
        kept &= np.isin(np.arange(len(kept)), np.concatenate([[], *answered]))
    if not (kept.any() and patterns):
        raise ValueError("that leaves no answers")
    renumbered = (kept.cumsum() - 1).astype(np.int32)
    patterns = [
        replace(
            each,
            answers={
                t: replace(own, person=renumbered[own.person]) for t, own in each.answers.items()
            },
        )
        for each in patterns
    ]
    return replace(
        dataset,
        patterns=patterns,
        people=list(compress(dataset.people, kept)),
        conditions=list(compress(dataset.conditions, kept)),
        versions=list(compress(dataset.versions, kept)),
        simulated=min(dataset.simulated, int(kept.sum())),
        excluded=dataset.excluded + int(excluded.sum()),
        log=partial(_presented, dataset, presentation)
        if presentation and dataset.log
        else dataset.log,
    )


def _rows(answers: Answers, people: np.ndarray, presentation: int | None) -> Answers:
    rows = people[answers.person] & (answers.presentation == (presentation or answers.presentation))
    return Answers(answers.values[rows], answers.person[rows], answers.presentation[rows])


def _presented(dataset: Dataset, presentation: int) -> TrialLog:
    assert dataset.log is not None
    log = dataset.log()
    rows = [each == presentation for each in log.trials["presentation"]]
    return replace(
        log, trials={name: list(compress(cells, rows)) for name, cells in log.trials.items()}
    )


def _require(what: str, asked: Collection[str], known: Collection[str]) -> None:
    for name in set(asked).difference(known):
        have = listed(list(dict.fromkeys(known))) or "none"
        raise ValueError(f"there is no {what} {name!r}: the data have {have}")
