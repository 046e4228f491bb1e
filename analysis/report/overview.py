"""What the data are, and what a reader must know before any result."""

from analysis.dataset import Dataset
from analysis.leaderboard import answered_patterns
from analysis.report.evidence import Evidence
from analysis.report.formats import span, whole
from analysis.skips import skip_notices
from analysis.tasks import tasks


def facts(dataset: Dataset) -> dict[str, str]:
    answered = answered_patterns(dataset)
    found = {"People": whole(len(dataset.people)), "Patterns": whole(len(answered))}
    if len(answered) < len(dataset.patterns):
        found["Patterns"] += f" of {len(dataset.patterns):,}"
    if answered:
        found["Dots in a pattern"] = span([len(each.points) for each in answered])
    for task in tasks():
        if total := sum(len(each.answers.get(task.name, ())) for each in answered):
            found[task.noun.capitalize()] = whole(total)
    return found


def notices(evidence: Evidence) -> list[str]:
    dataset = evidence.dataset
    simulated = (
        f"These results include simulated participants or previews: {dataset.simulated:,} of"
        f" {len(dataset.people):,}."
        " Leave them out before drawing conclusions about people."
    )
    answered = {
        each.name: evidence.predictions.get(each.name, {}) for each in answered_patterns(dataset)
    }
    return [simulated] * bool(dataset.simulated) + skip_notices(answered)
