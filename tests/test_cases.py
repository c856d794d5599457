"""The right answers in tests/cases, one JSON object a line."""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest

import wodmagic

FILES = sorted((Path(__file__).parent / "cases").glob("*.jsonl"))
CASES = [json.loads(line) for file in FILES for line in file.read_text("utf-8").splitlines()]


def having(key):
    cases = [case for case in CASES if key in case]
    assert cases
    return pytest.mark.parametrize("case", cases, ids=lambda case: (case.get("phrase") or case["encounter"])[:50])


@having("roll")
def test_chosen_faces(case):
    roll = wodmagic.roll(case["phrase"], dice=case["dice"])
    assert {name: getattr(roll, name) for name in case["roll"]} == case["roll"]


@having("odds")
def test_exact_odds(case):
    wanted = {int(key) if key.isdigit() else key: Fraction(p) for key, p in case["odds"].items()}
    assert wodmagic.odds(case["phrase"]) == wanted


@having("any_of")
def test_chance_of_some_outcomes(case):
    assert sum(map(wodmagic.odds(case["phrase"]).__getitem__, case["any_of"])) == Fraction(case["is"])


@having("mean")
def test_mean(case):
    assert abs(wodmagic.odds(case["phrase"]).mean - Fraction(case["mean"])) < 1e-9


@having("same_as")
def test_other_spellings(case):
    assert wodmagic.odds(case["phrase"]) == wodmagic.odds(case["same_as"])


@having("refused")
def test_refusals(case):
    with pytest.raises(wodmagic.WodmagicError) as refusal:
        wodmagic.roll(case["phrase"], dice=case.get("dice"))
    explanation = str(refusal.value).split("\n")[0].lower()
    assert [pattern for pattern in case["refused"] if not re.search(pattern, explanation)] == []


@having("encounter")
@pytest.mark.parametrize(("trials", "tolerance"), [(None, 1e-9), (20_000, 0.016)])
def test_forecasts(case, trials, tolerance):
    forecast = wodmagic.encounter(case["encounter"], seed=1).forecast(trials=trials)
    assert forecast.exact is (trials is None)
    for label, outcomes in case["steps"].items():
        assert {name: float(forecast.steps[label][name]) for name in outcomes} == pytest.approx(outcomes, abs=tolerance)
    for name, chance in case.get("dead", {}).items():
        assert float(forecast.dead[name]) == pytest.approx(chance, abs=tolerance)
