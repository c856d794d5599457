"""Odds from icepool's dice, dyce's, and plain weights."""

import pickle
from collections import Counter
from decimal import Decimal
from fractions import Fraction

import icepool
import numpy as np
import pytest

from wodmagic import WodmagicError, explore, odds


def test_an_icepool_die_gives_ordinary_odds():
    stat = odds(icepool.d6.pool(4).highest(3).sum())
    assert stat == odds("4d6kh3") == pickle.loads(pickle.dumps(stat)) and stat + odds("1d4") == odds("4d6kh3+1d4")
    assert "12.24" in repr(stat) and odds(stat) is stat
    assert stat.sample(5000, seed=1) == stat.sample(5000, seed=1)
    assert stat.sample(5000, seed=1).mean == pytest.approx(12.24, abs=0.15)
    assert odds(icepool.d6 >= 5).chance == Fraction(1, 3) == 2 * odds(icepool.d6 == 1).chance
    assert odds(icepool.vectorize(icepool.d(2), icepool.d(2)))[1, 2] == Fraction(1, 4)
    with pytest.raises(WodmagicError, match=r"\.sum\(\)"):
        odds(icepool.d6.pool(3))


def test_a_dyce_histogram_gives_ordinary_odds():
    dyce = pytest.importorskip("dyce")
    assert odds(2 @ dyce.H(6)) == odds(2 @ dyce.P(6)) == odds("2d6")
    assert explore(lambda sides=6: dyce.H(sides)).result == odds("1d6")


@pytest.mark.parametrize(
    "weights",
    [
        {1: 1, 2: 5, 3: 0},
        Counter([2, 2, 1, 2, 2, 2]),
        {1: Fraction(1, 3), 2: Fraction(5, 3)},
        {1: 1 / 6, 2: 5 / 6},
        {1.0: 0.1, 2.0: 0.5},
        {1: Decimal("0.1"), 2: Decimal("0.5")},
        {1: 1e-30, 2: 5e-30},
        {1: 10**400, 2: 5 * 10**400},
        {np.int64(1): np.uint8(50), np.int64(2): np.uint8(250)},
        {np.float64(1): np.float32(0.1), 2: np.float64(0.5)},
    ],
)
def test_any_weights(weights):
    made = odds(weights)
    assert made == {1: Fraction(1, 6), 2: Fraction(5, 6)} and made.mean == Fraction(11, 6)
    assert set(map(type, made)) == {int} and set(made.sample(100, seed=1)) == {1, 2}


@pytest.mark.parametrize(
    ("weights", "said"),
    [
        ({}, "No outcome"),
        ({1: 0}, "No outcome"),
        ({1: 2, 2: -1}, "weight of 2 is -1"),
        ({1: float("inf")}, "finite"),
        ({1: np.nan}, "finite"),
        ({1: Decimal("NaN")}, "finite"),
        ({float("nan"): 1}, "cannot be an outcome"),
        ({"hit": "2"}, "not str"),
        ({"hit": None}, "must be a number"),
        ({"hit": 1j}, "must be a number"),
    ],
)
def test_bad_weights_are_refused(weights, said):
    with pytest.raises(WodmagicError, match=said):
        odds(weights)


def test_a_functions_explorer_charts_them_as_odds():
    def charted(result):
        return explore(lambda sides=6: result).page_chart({})

    assert charted(icepool.d6)[1:] == charted("1d6")[1:]
    assert charted({"a": icepool.d6, "b": "1d8"}) == charted({"a": "1d6", "b": "1d8"})
    assert charted([icepool.d6, icepool.d8]) == charted({"die 1": "1d6", "die 2": "1d8"})
    assert [type(block).__name__ for block in charted({1: 2, 2: 4})] == ["Curve"]
