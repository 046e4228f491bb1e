"""Simulated measures from crossed designs, with random intercepts and slopes."""

import numpy as np
import pandas as pd

from analysis.effects import Design


def crossed_design(people, patterns, rng, missing=0.0):
    """`kind` and `size` are of patterns, `group` of people, and `again` of neither."""
    person, pattern, again = (each.ravel() for each in np.mgrid[:people, :patterns, :2])
    rows = pd.DataFrame(
        {
            "person": person,
            "pattern": pattern,
            "kind": pattern % 2,
            "size": pattern // 2 % 4,
            "group": person % 2,
            "again": again,
        }
    )
    return rows[rng.random(len(rows)) >= missing].reset_index(drop=True)


def null_measures(rows, count, rng, slopes=0.3):
    """(rows, count), on which no factor has an effect."""

    def varying(sd, *by):
        cell = rows.groupby(list(by)).ngroup().to_numpy()
        return rng.normal(0, sd, (cell.max() + 1, count))[cell]

    intercepts = (
        varying(0.6, "person") + varying(0.5, "pattern") + varying(0.5, "person", "pattern")
    )
    by_person = sum(varying(slopes, "person", name) for name in ("kind", "size", "again"))
    by_pattern = sum(varying(slopes, "pattern", name) for name in ("group", "again"))
    return intercepts + by_person + by_pattern + rng.normal(0, 0.8, (len(rows), count))


def p_values(rows, values):
    """By term, for each measure."""
    factors = {
        name: pd.Categorical(rows[name].astype(str)) for name in ("kind", "size", "group", "again")
    }
    design = Design(rows.person.to_numpy(), rows.pattern.to_numpy(), factors)
    return {each.term: each.test.p for each in design.effects(values, with_means=False)}
