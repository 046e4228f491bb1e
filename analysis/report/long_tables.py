"""Each judgment and each reply with its factors, as mixed-model packages take them."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from analysis.observations import Observations
from analysis.report.evidence import Evidence
from analysis.standings import Standings

# Beyond this, only the leading CODE variants have rows. Planned models always have.
MOST_ROWS = 2_000_000
PART_ROWS = 100_000
Parts = Iterator[pd.DataFrame]


def long_tables(evidence: Evidence) -> dict[str, Callable[[], pd.DataFrame | Parts]]:
    found: dict[str, Callable[[], pd.DataFrame | Parts]] = {}
    for each in evidence.observations:
        if each.task is None:
            found[f"replies_{each.name}"] = partial(_measured, evidence, each)
        else:
            found[f"trials_{each.name}"] = partial(_measured, evidence, each)
            found[each.task.tally] = partial(_scored, evidence, each, evidence.tasks[each.task])
    return found


def _described(evidence: Evidence, observed: Observations) -> pd.DataFrame:
    rows, names = observed.rows, [each.name for each in evidence.dataset.patterns]
    keys = {
        "participant": pd.Categorical.from_codes(
            rows.person.to_numpy(), pd.Index(evidence.dataset.people)
        ),
        "stimulus": pd.Categorical.from_codes(rows.pattern.to_numpy(), pd.Index(names)),
    }
    return pd.DataFrame(keys | observed.factors | {"presentation": rows.presentation.to_numpy()})


def _beside(described: pd.DataFrame, columns: dict[str, Any]) -> pd.DataFrame:
    """A factor that is named as one of the `columns` gives way."""
    first = ["participant", "stimulus", "presentation"]
    factors = described.drop(columns=first).rename(
        columns={name: f"pattern_{name}" for name in columns}
    )
    return pd.DataFrame(dict(described[first].items()) | columns | dict(factors.items()))


def _measured(evidence: Evidence, observed: Observations) -> pd.DataFrame:
    measures = {each.name: values.round(6) for each, values in observed.measures.items()}
    return _beside(_described(evidence, observed), dict(measures))


def _scored(evidence: Evidence, observed: Observations, standings: Standings) -> Parts:
    scored, described = standings.scored, _described(evidence, observed)
    ranked = standings.ranked()
    shown = ranked if len(ranked) * len(described) <= MOST_ROWS else standings.featured
    models = np.array(sorted([*shown, *standings.with_panel]), np.intp)
    step = max(PART_ROWS // max(len(models), 1), 1)
    for start in range(0, len(described), step):
        values = scored.values[start : start + step][:, models]
        row, model = np.nonzero(np.isfinite(values[:, :, 0]))
        scores = dict(
            zip(scored.task.score_names, values[row, model].astype(float).round(6).T, strict=True)
        )
        names = pd.Categorical.from_codes(models[model], pd.Index(scored.models))
        yield _beside(
            described.take(start + row).reset_index(drop=True), {"model": names, **scores}
        )
