from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.consensus import (
    by_frequency,
    co_grouping,
    consensus,
    judgment_agreement,
    pair_shares,
    pattern_agreement,
)
from analysis.dataset import Answers
from analysis.panel import panel_scores
from analysis.scores import ari
from analysis.tasks import COUNT, ROLES
from grouping import canonical


def answers_of(values, person):
    return Answers(np.array(values, np.int32), np.array(person, np.int32), np.ones(len(person)))


@st.composite
def crowds(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    size, people = draw(st.sampled_from([1, 2, 4, 5, 8, 70])), draw(st.integers(2, 40))
    person = np.repeat(np.arange(people) * 3, rng.integers(1, draw(st.integers(2, 4)), people))
    return answers_of(canonical(rng.integers(0, 3, (len(person), size))), person)


def by_definition(answers, row):
    others = answers.values[answers.person != answers.person[row]]
    votes = Counter(map(tuple, others.tolist()))
    fit = dict(zip(votes, ari(list(votes), others).sum(axis=1).round(8), strict=True))
    candidates = sorted(votes, key=lambda g: (-votes[g], -fit[g], g))[: others.shape[1]]
    judged = answers.values[row]
    return [
        tuple(judged) in candidates,
        ari(candidates, judged).max(),
        ari(max(candidates, key=fit.get), judged)[0, 0],
    ]


@given(crowds())
def test_panel_follows_its_definition(answers):
    expected = [by_definition(answers, row) for row in range(len(answers))]
    assert panel_scores(answers) == pytest.approx(np.array(expected))


def test_panel_leaves_the_whole_person_out():
    twice = answers_of([[1, 1, 0], [1, 1, 0], [0, 1, 1]], [0, 0, 1])
    assert panel_scores(twice)[:, 0].tolist() == [0, 0, 0]
    assert np.isnan(panel_scores(answers_of([[1, 1, 0], [1, 1, 0]], [4, 4]))).all()
    assert panel_scores(Answers.none(3)).shape == (0, 3)


def test_panel_of_counts_and_roles_shares_ties():
    counts = COUNT.panel(answers_of([2, 2, 5], [0, 1, 2]))
    assert counts.tolist() == [[0.5, 1.5], [0.5, 1.5], [0, 3]]
    roles = ROLES.panel(answers_of([[0, 1], [0, 1], [0, 2]], [0, 1, 2]))
    assert roles.tolist() == [[0.75], [0.75], [0.5]]


@given(crowds())
def test_agreement_is_the_mean_over_pairs(answers):
    index, same = ari(answers.values, answers.values), answers.person[:, None] == answers.person
    for column, partners in enumerate([~same, same & ~np.eye(len(same), dtype=bool)]):
        expected = np.ma.array(index, mask=~partners).mean(axis=1).filled(np.nan)
        assert judgment_agreement(answers)[:, column] == pytest.approx(
            expected, nan_ok=True, abs=1e-9
        )


@given(crowds())
def test_no_judgment_beats_the_consensus(answers):
    labels = answers.values
    agreed = consensus(labels)
    assert np.array_equal(agreed, canonical(agreed))
    assert ari(agreed, labels).mean() >= ari(labels, labels).mean(axis=1).max() - 1e-8
    pairs = np.triu_indices(labels.shape[1], 1)
    assert pair_shares(labels, *pairs) == pytest.approx(co_grouping(labels)[pairs])


def test_consensus_can_be_a_grouping_that_nobody_gave():
    truth = np.repeat([1, 2, 3], 4)
    slips = np.where(np.eye(12, dtype=bool), 0, truth).astype(np.int32)
    assert consensus(slips).tolist() == truth.tolist()


def test_small_summaries():
    labels = np.array([[1, 1, 0], [0, 0, 0], [1, 1, 0], [1, 1, 1]], np.int32)
    distinct, counts = by_frequency(labels)
    assert (distinct[0].tolist(), counts.tolist()) == ([1, 1, 0], [2, 1, 1])
    assert co_grouping(labels).tolist() == [[1, 0.75, 0.25], [0.75, 1, 0.25], [0.25, 0.25, 1]]
    assert ROLES.consensus(np.array([[0, 3], [1, 3], [1, 2]])).tolist() == [1, 3]
    assert np.isnan(pattern_agreement(Answers.none(3))).all()
    assert consensus(labels[:0]).tolist() == [0, 0, 0]
