"""Small simulated data sets."""

import numpy as np

import grouping
from analysis.dataset import Answers, Dataset, Pattern


def answered(values, person):
    person = np.array(person, np.int32)
    presentation = np.arange(len(person)) - np.searchsorted(person, person) + 1
    return Answers(np.array(values, np.int32), person, presentation.astype(np.int32))


def lasso_pattern(name, points, labels, person):
    groupings = answered(grouping.canonical(labels), person)
    return Pattern(name, np.array(points, float), {"lasso": groupings} if len(groupings) else {})


def simulated_study(
    sizes, people, raters=None, repeats=1, noise=0.1, tasks=("lasso",), seed=0, **fields
):
    """People cut Ward's tree near their own habitual level, and slip on a share of the dots."""
    rng, patterns = np.random.default_rng(seed), []
    habits = np.linspace(0.45, 0.9, people)
    for number, size in enumerate(sizes):
        points = rng.uniform(0, 79, (size, 2))
        levels = grouping.predict("ward", points).candidates
        person = np.repeat(np.sort(rng.permutation(people)[:raters]), repeats)
        wanted = np.clip(habits[person] + rng.normal(0, 0.1, len(person)), 0, 1) if noise else 1
        chosen = np.broadcast_to(np.rint(wanted * (len(levels) - 1)).astype(int), len(person))
        slips = rng.random((len(person), size)) < noise
        labels = grouping.canonical(np.where(slips, 0, levels[chosen]))
        given = {
            "lasso": labels,
            "count": labels.max(axis=1),
            "roles": np.where(labels > 0, 1 + slips, 3),
        }
        answers = {
            task: answered(values, person)
            for task, values in given.items()
            if task in tasks and len(person)
        }
        patterns.append(Pattern(f"s{number:04}", points, answers))
    return Dataset(patterns, [f"p{person:04}" for person in range(people)], **fields)


def frame(report, slug):
    return dict(report.tables())[slug]


def words(report, slug):
    section = report.section(slug)
    return " ".join([section.reason, *section.findings.text])
