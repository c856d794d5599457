import random
from fractions import Fraction

import pytest

import wodmagic
from wodmagic import WodmagicError, odds, roll, table
from wodmagic.engines.reroll import advice, chance_after


def faces(result):
    return [die.face for die in result.dice]


@pytest.mark.parametrize("seed", [0, 1, 7, 2**40])
def test_a_seed_is_one_draw_of_random_a_die(seed):
    draw = random.Random(seed).random
    assert faces(roll("5 hunger 2", seed=seed)) == [int(draw() * 10) + 1 for _ in range(5)]


@pytest.mark.parametrize(
    ("phrase", "dice"),
    [
        ("7 hunger 2 diff 4 seed 1", [2, 9, 8, 3, 5, 5, 7]),
        ("5 diff 5 willpower best seed 7", [4, 1, 7, 6, 6]),
        ("3 surge 1 vs 2 seed 42", [7, 1, 3, 3, 8, 7, 9, 1]),
        ("4d6!kh3+1d4 seed 2", [6, 6, 1, 1, 6, 5, 5, 2]),
        ("deathsave bless seed 3", [5, 3, 8, 3, 13, 1, 1, 4]),
        ("2d6 times 3 seed 5", [4, 5, 1, 3, 6, 4]),
    ],
)
def test_stored_seeds_keep_their_dice(phrase, dice):
    result = roll(phrase)
    assert [face for each in (result if "times" in phrase else [result]) for face in faces(each)] == dice


def test_each_roll_of_several_repeats_from_its_own_seed():
    rolls = roll("4d6 times 3; 7 diff 3")
    assert len(rolls) == 4
    assert [
        faces(roll(phrase, seed=each.seed)) for phrase, each in zip(["4d6"] * 3 + ["7"], rolls, strict=True)
    ] == list(map(faces, rolls))


def test_global_random_is_left_alone():
    state = random.getstate()
    roll("7 diff 3").reroll([0]), odds("2d6").sample(10), wodmagic.encounter("pc Al: wits 1\nAl wits").play()
    assert random.getstate() == state


def test_given_faces_run_on_through_times():
    assert [each.outcome for each in roll("1d6 times 2; 1d8", dice=[1, 2, 8])] == [1, 2, 8]


def test_where_nothing_judges():
    result = roll("3", dice=[10, 10, 6])
    assert (result.outcome, result.successes, result.favourable, result.chance, result.margin) == (
        5,
        5,
        None,
        None,
        None,
    )
    assert odds("3").chance is None


def test_a_reroll_returns_a_new_roll():
    first = roll("5 hunger 1 diff 4", dice=[2, 10, 3, 6, 1])
    second = first.reroll([0, 3], dice=[10, 2])
    assert (first.outcome, faces(first)) == ("bestial_failure", [2, 10, 3, 6, 1])
    assert (second.outcome, faces(second), second.dice[3].was) == ("critical", [10, 10, 3, 2, 1], (6,))


def test_a_seeded_reroll_goes_on_with_the_same_stream():
    assert faces(roll("3 diff 3", seed=9).reroll([0, 1]))[:2] == faces(roll("5", seed=9))[3:]


def test_a_reroll_keeps_the_rouse_check_and_the_defenders_dice():
    result = roll("1 surge 0 vs 1", dice=[2, 3, 7, 4]).reroll([0, 1], dice=[6, 6])
    assert (result.outcome, faces(result)) == ("win", [6, 6, 7, 4])


def test_a_defender_answers_a_reroll_by_hand():
    result = roll("1 vs 1 willpower failures", dice=[2, 3]).reroll([0], dice=[6, 9])
    assert (result.outcome, faces(result)) == ("failure", [6, 9])


@pytest.mark.parametrize(
    ("phrase", "dice", "places", "words"),
    [
        ("5 diff 3", [1] * 5, [0, 1, 2, 3], "at most 3"),
        ("5 diff 3", [1] * 5, [0, 0], "twice"),
        ("5 diff 3", [1] * 5, [5], "0 to 4"),
        ("5 diff 3", [1] * 5, [-1], "0 to 4"),
        ("5 diff 3", [1] * 5, [], "at least one"),
        ("5 diff 3", [1] * 5, 1, "list"),
        ("2 hunger 1", [1, 1], [1], "Hunger die"),
        ("2 rage 1", [1, 5], [1], "Rage die"),
        ("2 rage 1 ragereroll safe", [1, 2], [1], "Rage die"),
        ("1 desperation 1", [1, 5], [1], "Desperation die"),
        ("1 surge 0", [1, 5, 5], [2], "check"),
        ("1 diff 1 willpower", [1, 2], [0], "already"),
        ("1 vs 1", [1, 2], [0, 1], "both sides"),
        ("rouse", [1], [0], "cannot be rerolled"),
        ("2d6", [1, 1], [0], "cannot be rerolled"),
    ],
)
def test_rerolls_that_the_rules_forbid(phrase, dice, places, words):
    with pytest.raises(WodmagicError, match=words):
        roll(phrase, dice=dice).reroll(places)


def test_a_roll_is_rerolled_once():
    with pytest.raises(WodmagicError, match="already"):
        roll("5 diff 3").reroll([0]).reroll([1])


def test_the_adviser_gives_up_a_success_to_fish_for_tens():
    result = roll("3 diff 4", dice=[7, 10, 2])
    (offer,) = result.referee.offers(result)
    assert advice(offer, "best") == [0, 2]
    assert (chance_after(offer, [0, 2], "best"), chance_after(offer, [2], "best")) == (
        Fraction(19, 100),
        Fraction(1, 10),
    )


@pytest.mark.parametrize(
    "call",
    [
        lambda: roll(7),
        lambda: roll("7", seed="x"),
        lambda: roll("7", seed=-1),
        lambda: roll("7 seed 1", seed=2),
        lambda: roll("1", dice="6"),
        lambda: roll("1", dice=[6.5]),
        lambda: roll("1", dice=6),
        lambda: roll("1", dice=[6, 6]),
        lambda: roll("$pool"),
        lambda: odds("7 diff 3").mean,
        lambda: odds("7").of("margin"),
        lambda: odds("7").of("luck"),
        lambda: odds("7 diff 3")["critcal"],
        lambda: odds("7").sample(0),
        lambda: table("1..3")[9],
    ],
)
def test_bad_arguments_are_explained(call):
    with pytest.raises(WodmagicError):
        call()


def test_odds_are_a_mapping_with_plain_records():
    result = odds("1 diff 1")
    assert (result["messy_critical"], odds("1d4")[9], result.get("nonsense")) == (0, 0, None)
    assert result.records() == [
        {"outcome": "win", "probability": 0.5},
        {"outcome": "total_failure", "probability": 0.5},
    ]
    assert table("1..2 diff 1").records()[0] == {
        "pool": 1,
        "chance": 0.5,
        "win": 0.5,
        "total_failure": 0.5,
        "critical": 0,
    }
    assert odds("2d6").at_least(11) == Fraction(1, 12)
