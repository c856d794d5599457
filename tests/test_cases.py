"""The right answers in tests/cases, one JSON object a line. Those in `released` are never edited."""

import json
import re
import zlib
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import pytest

import wodmagic
from tests import oracle
from tests.notebook.conftest import terminal  # noqa: F401 (a fixture)
from tests.slow import few

FILES = sorted((Path(__file__).parent / "cases").rglob("*.jsonl"))
CASES = [
    {**json.loads(line), "folder": file.parent.name} for file in FILES for line in file.read_text("utf-8").splitlines()
]
CHECKED = set()


def having(*keys, without=(), forecasts=1):
    """Run a test on the cases that have all these keys. A case's `asks` are cases too, put to its cast.

    Of so many cases that need a forecast, one is quick and the others are slow.
    """
    asks = [{**case, **ask} for case in CASES for ask in case.get("asks", ())]
    cases = [case for case in (*CASES, *asks) if case.keys() >= set(keys) and case.keys().isdisjoint(without)]
    CHECKED.update(keys)
    names = [(case.get("about") or case.get("phrase") or case.get("encounter") or "cells")[:50] for case in cases]
    if not cases:
        return lambda test: None
    quick = [case for case in cases if "encounter" not in case] + [case for case in cases if "encounter" in case][
        ::forecasts
    ]
    return pytest.mark.parametrize("case", few(cases, quick), ids=names)


def test_every_key_of_a_case_is_checked():
    notes = {"folder", "about", "from", "phrase", "encounter", "seed", "dice", "asks"}
    parts_of_a_check = {"is", "cast", "dead", "destroyed", "or_refused", "or_offers"}
    assert {key for case in CASES for key in case} <= CHECKED | notes | parts_of_a_check


def odds_of(case):
    return (result_of({"encounter": case["encounter"]}) if "asks" in case else wodmagic).odds(case["phrase"])


def result_of(case):
    if "phrase" in case:
        return wodmagic.roll(case["phrase"], dice=case.get("dice"), seed=case.get("seed"))
    return wodmagic.encounter(case["encounter"], seed=1)


def attributes(thing, names):
    return {name: [die.face for die in thing.dice] if name == "faces" else getattr(thing, name) for name in names}


def summary_of_play(text, seed):
    play = wodmagic.encounter(text).play(seed=seed)
    thrown = re.findall(r"\d+", " ".join(record["faces"] for record in play.records()))
    return {
        "steps": dict(play.steps),
        "faces": zlib.crc32(str(list(map(int, thrown))).encode()),
        "cast": {name: [each.health, each.willpower, each.hunger, each.dead] for name, each in play.cast.items()},
    }


@having("roll")
def test_chosen_faces_and_seeds(case):
    assert attributes(result_of(case), case["roll"]) == case["roll"]


@having("odds")
def test_exact_odds(case):
    wanted = {int(key) if key.lstrip("-").isdigit() else key: Fraction(p) for key, p in case["odds"].items()}
    assert odds_of(case) == wanted


@having("chance")
def test_chance(case):
    assert abs(odds_of(case).chance - Fraction(case["chance"])) < 1e-11


@having("any_of")
def test_chance_of_some_outcomes(case):
    odds = odds_of(case)
    error = abs(sum(odds.get(outcome, 0) for outcome in case["any_of"]) - Fraction(case["is"]))
    assert error <= (1e-11 if case["folder"] == "released" else odds.tail)  # a release's fractions are cut short


@having("mean")
def test_mean(case):
    assert abs(odds_of(case).mean - Fraction(case["mean"])) < 1e-9


def quick_forecast(scene):
    """Only a fight is too slow to work out as it is by default."""
    return scene.forecast(trials=500 if any(step.fight for step in scene.scene.steps) else None)


def printed(case):
    """Several tests look for several things in it, so the case keeps it."""
    if "printed" not in case:
        result = result_of(case)
        case["printed"] = repr(result if "phrase" in case else quick_forecast(result))
    return case["printed"]


@having("text", without=["cells"], forecasts=8)
def test_what_is_printed(case):
    assert [pattern for pattern in case["text"] if not re.search(pattern, printed(case), re.I)] == []


@having("not_text", without=["cells"], forecasts=8)
def test_what_is_not_printed(case):
    assert [pattern for pattern in case["not_text"] if re.search(pattern, printed(case), re.I)] == []


@having("cells")
def test_what_the_last_cell_prints(case, terminal):  # noqa: F811
    for cell in case["cells"]:
        terminal.run(cell)
        assert terminal.result.success or cell is case["cells"][-1]
    said = f"{terminal.text}\n{terminal.printed}".strip()
    if case.get("or_refused") and not terminal.result.success:
        assert "UsageError" in said
        return
    assert [pattern for pattern in case.get("text", ()) if not re.search(pattern, said, re.I)] == []
    assert [pattern for pattern in (*case.get("not_text", ()), "Traceback") if re.search(pattern, said, re.I)] == []


@having("ignored", forecasts=8)
def test_what_is_not_counted_is_listed_and_printed(case):
    listed = " ".join(result_of(case).ignored).lower()
    assert bool(listed) == bool(case["ignored"])
    assert [word for word in case["ignored"] if word not in listed or word not in printed(case).lower()] == []


def meaning(case, key):
    if "phrase" in case:
        return wodmagic.odds(case[key])
    return wodmagic.encounter(case[key], seed=1).forecast(trials=2000).steps


@having("same_as", "asks")
def test_what_a_cast_is_asked(case):
    assert odds_of(case) == wodmagic.odds(case["same_as"])


@having("same_as", "or_offers")
def test_a_first_try_works_or_is_offered_a_line_that_does(case):
    try:
        meant = [odds_of(case)]
    except wodmagic.WodmagicError as error:
        meant = []
        for phrase in re.findall(r"`(?:%\w+ )?([^`]+)`", str(error)):
            with suppress(wodmagic.WodmagicError):
                meant.append(wodmagic.odds(phrase))
    assert wodmagic.odds(case["same_as"]) in meant


@having("same_as", without=["asks", "or_offers"])
def test_a_spelling_means_the_same_unless_it_may_be_refused(case):
    try:
        meant = meaning(case, "phrase" if "phrase" in case else "encounter")
    except wodmagic.WodmagicError:
        assert case.get("or_refused")
        return
    assert meant == meaning(case, "same_as")


@having("about_as", forecasts=3)
def test_an_ordinary_sheet_wins_as_often_as_one_with_the_special_words(case):
    forecasts = [wodmagic.encounter(case[key], seed=1).forecast(trials=6000) for key in ("encounter", "about_as")]
    ordinary, special = (float(list(each.steps.values())[-1].chance) for each in forecasts)
    assert ordinary == pytest.approx(special, abs=0.05)


@having("rolls")
def test_rolls_that_change_a_cast(case):
    scene = result_of(case)
    for each in case["rolls"]:
        wanted = each.get("roll", {})
        assert attributes(scene.roll(each["phrase"], dice=each.get("dice")), wanted) == wanted
    for name, wanted in case.get("cast", {}).items():
        assert attributes(scene.cast[name], wanted) == wanted


@having("refused")
def test_refusals(case):
    with pytest.raises(wodmagic.WodmagicError) as refusal:
        result_of(case)
    explanation = re.sub(r"(?m)^  .*", "", str(refusal.value)).lower()  # without the echo of what was typed
    assert [pattern for pattern in case["refused"] if not re.search(pattern, explanation)] == []


@having("play")
def test_seeded_plays(case):
    assert summary_of_play(case["encounter"], case["seed"]) == case["play"]


@having("steps", without=["simulated"])
def test_exact_forecasts_and_their_simulations(case):
    scene = result_of(case)
    exact, sampled = scene.forecast(), scene.forecast(trials=20_000)
    assert exact.exact and not sampled.exact
    for wanted, got, estimate in zip(figures(case), figures(case, exact), figures(case, sampled), strict=True):
        assert float(got) == pytest.approx(wanted, abs=1e-9)
        assert oracle.close(estimate, got, 20_000)


def figures(case, forecast=None):
    """The chances that a case states, or a forecast's own for the same things."""
    steps = forecast.steps if forecast else case["steps"]
    chances = [steps[label][outcome] for label, outcomes in case["steps"].items() for outcome in outcomes]
    fates = [(fate, name) for fate in ("dead", "destroyed") for name in case.get(fate, ())]
    return chances + [(getattr(forecast, fate) if forecast else case[fate])[name] for fate, name in fates]


def check_means(case, forecast):
    for measure, means in case.get("means", {}).items():
        for name, mean in means.items():
            odds = getattr(forecast, measure)[name]
            assert float(odds.mean) == pytest.approx(mean, abs=1e-6 if forecast.exact else 0.01 + 0.03 * odds.std)


@having("means", without=["simulated"])
def test_exact_means_and_their_simulations(case):
    exact = result_of(case).forecast()
    assert exact.exact
    for forecast in exact, result_of(case).forecast(trials=40_000):
        check_means(case, forecast)


@having("steps", "simulated", forecasts=4)
def test_simulated_forecasts(case):
    """The cases' own figures come from 50,000 trials of other simulators."""
    forecast = result_of(case).forecast(trials=40_000)
    for wanted, got in zip(figures(case), figures(case, forecast), strict=True):
        assert oracle.close(got, wanted, 22_000)
    check_means(case, forecast)
