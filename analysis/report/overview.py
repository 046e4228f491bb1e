"""What the data are, and what a reader must know before any result."""

from collections import defaultdict

from analysis.dataset import Dataset
from analysis.leaderboard import TASKS, answered_patterns
from analysis.report.evidence import Evidence
from analysis.report.formats import counted, listed, span, whole

MAX_SKIP_NOTICES = 6


def facts(dataset: Dataset) -> dict[str, str]:
    answered = answered_patterns(dataset)
    totals = [sum(len(task.answers(each)) for each in answered) for task in TASKS]
    found = {"People": whole(len(dataset.people)), "Patterns": whole(len(answered))}
    if len(answered) < len(dataset.patterns):
        found["Patterns"] += f" of {len(dataset.patterns):,}"
    if answered:
        found["Dots in a pattern"] = span([len(each.points) for each in answered])
    names = ("Groupings", "Counts", "Role markings")
    return found | {name: whole(total) for name, total in zip(names, totals, strict=True) if total}


def notices(evidence: Evidence) -> list[str]:
    dataset = evidence.dataset
    simulated = (
        f"These results include simulated participants or previews: {dataset.simulated:,} of"
        f" {len(dataset.people):,}."
        " Leave them out before drawing conclusions about people."
    )
    return [simulated] * bool(dataset.simulated) + _skipped(evidence)


def _skipped(evidence: Evidence) -> list[str]:
    """One notice for each set of models that were skipped on the same patterns."""
    answered = answered_patterns(evidence.dataset)
    reasons: dict[str, dict[str, str]] = defaultdict(dict)
    for pattern in answered:
        for model, found in evidence.predictions.get(pattern.name, {}).items():
            if isinstance(found, str):
                reasons[model][pattern.name] = found
    alike = defaultdict(list)
    for model, by_pattern in reasons.items():
        alike[tuple(by_pattern)].append(model)
    texts = [
        f"{listed(models, 4)} {'was' if len(models) == 1 else 'were'} skipped on"
        f" {len(patterns):,} of {counted(len(answered), 'pattern')}."
        f" For {patterns[0]}: {reasons[models[0]][patterns[0]].rstrip('.')}."
        for patterns, models in alike.items()
    ]
    more = [model for models in list(alike.values())[MAX_SKIP_NOTICES:] for model in models]
    return texts[:MAX_SKIP_NOTICES] + [f"Also skipped at times: {listed(more, 60)}."] * bool(more)
