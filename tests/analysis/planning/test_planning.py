import numpy as np
import pytest
from statsmodels.stats.power import TTestPower

from analysis.planning.disagreement import dispute, most_disputed
from analysis.planning.power import SAMPLE_SIZES, participants_needed, smallest_samples
from analysis.planning.simulation import Contest
from grouping import Options
from grouping.patterns.scatter import scatter

RNG = np.random.default_rng


def patterns(count):
    return {str(seed): scatter(12, RNG(seed)) for seed in range(count)}


@pytest.mark.parametrize("score", ["exact_match", "best_ari", "single_ari"])
def test_the_chosen_patterns_are_still_disputed_by_other_simulated_people(score):
    contest, pool = Contest(["distance", "ward"], score, Options()), patterns(30)
    chosen = most_disputed(pool, contest, 3, RNG(0))
    again = {name: dispute(name, dots, contest, RNG(1)).disagreement for name, dots in pool.items()}
    assert np.mean([again[each.name] for each in chosen]) > 1.5 * np.mean(list(again.values()))
    assert not any(np.array_equal(*each.examples) for each in chosen)


def test_two_names_for_one_model_are_never_told_apart():
    contest = Contest(["distance", "code-standard-max-normal-same-1"], "exact_match", Options())
    assert most_disputed(patterns(3), contest, 1, RNG(0))[0].disagreement == 0
    (estimate,) = participants_needed(patterns(3).values(), contest, RNG(0))
    assert (estimate.difference, estimate.over_people, estimate.over_patterns) == (0, None, None)


@pytest.mark.parametrize("effect", [0.3, 0.55, 1.1])
def test_the_simulated_sample_size_agrees_with_the_formula(effect):
    leads = RNG(0).standard_normal((5_000, 1))
    needed, over_patterns = smallest_samples(leads - leads.mean() + effect, 0.05, RNG(1))
    formula = TTestPower().solve_power(effect, alpha=0.05, power=0.8)
    assert abs(SAMPLE_SIZES.index(needed) - np.searchsorted(SAMPLE_SIZES, formula)) <= 1
    assert over_patterns is None


def test_more_people_cannot_make_up_for_patterns_that_differ():
    noise = RNG(0).standard_normal((2_000, 6))
    over_people, over_patterns = smallest_samples(noise + np.linspace(-1, 2, 6), 0.05, RNG(1))
    assert over_people <= 10
    assert over_patterns is None
    assert smallest_samples(noise + 0.5, 0.05, RNG(1))[1] <= 12


def test_the_better_model_is_named_first():
    contest = Contest(["distance", "cohesion", "ward"], "exact_match", Options())
    estimates = participants_needed(patterns(8).values(), contest, RNG(0))
    assert [each.ahead for each in estimates[:2]] == ["cohesion", "cohesion"]
    assert estimates[1].over_people <= 15


@pytest.mark.parametrize(
    ("models", "score"),
    [
        (["ward"], "best_ari"),
        (["ward"] * 2, "best_ari"),
        (["ward", "x"], "best_ari"),
        (["ward", "code"], "x"),
    ],
)
def test_an_impossible_contest_is_refused(models, score):
    with pytest.raises(ValueError, match=r"choose|unknown"):
        Contest(models, score, Options())
