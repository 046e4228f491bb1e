"""What the data are, and what a reader must know before any result."""

from analysis.leaderboard import answered_patterns
from analysis.predictions import model_names
from analysis.report.evidence import Evidence
from analysis.report.formats import span, whole
from analysis.skips import blind_notices, skip_notices
from analysis.tasks import tasks
from analysis.wording import listed


def facts(evidence: Evidence) -> dict[str, str]:
    dataset, observed = evidence.dataset, evidence.observations
    answered = evidence.shown_patterns
    found = {"People": whole(len(dataset.people)), "Patterns": whole(len(answered))}
    if len(answered) < len(dataset.patterns):
        found["Patterns"] += f" of {len(dataset.patterns):,}"
    if answered:
        found["Dots in a pattern"] = span([len(each.points) for each in answered])
    for task in tasks():
        if total := sum(len(each.answers.get(task.name, ())) for each in answered):
            found[task.noun.capitalize()] = whole(total)
    if replies := sum(len(each.rows) for each in observed if each.task is None):
        found["Replies"] = whole(replies)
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
    varied = (name for each in answered_patterns(dataset) for name in each.varied)
    blind = blind_notices(varied, model_names(evidence.predictions))
    if len(versions := sorted(set(dataset.versions), key=lambda each: (len(each), each))) > 1:
        blind.append(f"These results pool versions {listed(versions, 12)} of the study.")
    return [simulated] * bool(dataset.simulated) + skip_notices(answered) + blind
