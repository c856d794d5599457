import random
from fractions import Fraction

import pytest

from tests import oracle
from wodmagic import WodmagicError, odds, roll, table
from wodmagic.core.results.odds import Estimate, Odds
from wodmagic.core.rules.rule import RULES
from wodmagic.engines.budget import CACHES, Cache, Meter
from wodmagic.engines.graph import absorb

EXAMPLES = [rule.example for rule in RULES.values() if not rule.example.startswith("Mara")]
MORE = [
    "7",
    "6 surge 2 willpower clean vs 5 hunger 2 surge 1",
    "extended 3 need 6 setback reset",
    "3d6!kh2",
    "recovery",
]


@pytest.mark.parametrize("phrase", EXAMPLES + MORE)
def test_odds_sum_to_one_and_both_samplers_agree_with_them(phrase):
    exact = odds(phrase)
    assert sum(exact.values()) + exact.tail == 1 and exact.tail < 1e-12
    simulated = exact.sample(20_000, seed=1)
    rolled = [each.outcome for each in roll(f"{phrase} times 600", seed=1)]
    for outcome in {*exact, *simulated, *rolled}:
        assert oracle.close(simulated[outcome], exact[outcome], 20_000)
        assert oracle.close(rolled.count(outcome) / 600, exact[outcome], 600)


def test_an_estimate_is_its_own_type_with_intervals():
    estimate = odds("recovery").sample(5000, seed=2)
    assert isinstance(estimate, Estimate) and not isinstance(estimate, Odds)
    low, high = estimate["dead"].interval
    assert high - low == pytest.approx(0.0256, abs=0.001)
    intervals = [odds("recovery").sample(500, seed=seed)["dead"].interval for seed in range(400)]
    assert oracle.close(sum(low < 1586 / 5143 < high for low, high in intervals) / 400, 0.95, 400)
    assert "estimate from 5,000 trials" in repr(estimate)
    assert estimate == odds("recovery").sample(5000, seed=2)
    assert abs(estimate.of("rounds").mean - odds("recovery").of("rounds").mean) < 0.1


@pytest.mark.parametrize("phrase", ["7", "2d6"])
def test_a_sample_refuses_a_measure_that_nothing_gives(phrase):
    with pytest.raises(WodmagicError, match="no margin without"):
        odds(phrase).sample(10, seed=1).of("margin")


def test_dice_too_large_for_exact_odds_can_still_be_rolled():
    result = roll("5000d1000kh2500 dc 1800000", seed=1)
    assert len(result.dice) == 5000 and result.chance is None and "too large" in repr(result)


@pytest.mark.parametrize("seed", range(25))
def test_loops_agree_with_iterating_them(seed):
    choose = random.Random(seed)
    edges = {node: {choose.randrange(11): choose.randint(1, 9) for _ in range(4)} for node in range(8)}
    edges[7][8] = 1
    for node in range(7):
        edges[node][node + 1] = 5
    totals = {node: sum(weights.values()) for node, weights in edges.items()}
    mass = {0: 1.0}
    for _ in range(3000):
        after = {node: p for node, p in mass.items() if node not in edges}
        for node in mass.keys() & edges.keys():
            for child, weight in edges[node].items():
                after[child] = after.get(child, 0) + mass[node] * weight / totals[node]
        mass = after
    ends, scale = absorb({0: 1}, edges, totals, Meter())
    assert sum(ends.values()) == scale
    assert {end: weight / scale for end, weight in ends.items()} == pytest.approx(
        {end: mass[end] for end in ends}, abs=1e-6
    )


def test_a_gamblers_ruin_is_solved_exactly():
    edges = {node: {node - 1: 1, node + 1: 1} for node in range(1, 50)}
    ends, scale = absorb({7: 1}, edges, dict.fromkeys(edges, 2), Meter())
    assert Fraction(ends[50], scale) == Fraction(7, 50)


def test_a_table_holds_the_odds_of_each_phrase():
    cells = table("2..4 hunger 0..2 vs 1..2")
    assert len(cells) == 18
    assert all(cell == odds("{} hunger {} vs {}".format(*key)) for key, cell in cells.items())


def test_a_full_cache_starts_afresh():
    cache = Cache(10)
    CACHES.remove(cache)
    for key in range(100):
        cache.put(key, key, size=3)
    assert cache.size <= 10 and cache.get(99) == 99 and cache.get(0) is None
