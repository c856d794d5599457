"""Coins, bags, cards and dice with symbols, against listing every draw and against the tables of poker."""

import random
from collections import Counter
from fractions import Fraction
from itertools import permutations, product
from math import comb

import pytest

from tests.notebook.clicks import buttons, click
from wodmagic import Rule, WodmagicError, encounter, explain, explore, house_rule, odds, quiz, roll, table
from wodmagic.core.rules.rule import RULES

BAG = ["red"] * 3 + ["blue"] * 2 + ["green"]
TESTS = {
    "all red": lambda drawn: set(drawn) == {"red"},
    "all red or green": lambda drawn: "blue" not in drawn,
    "has a green": lambda drawn: "green" in drawn,
    "has no blue": lambda drawn: "blue" not in drawn,
    "has 2 reds": lambda drawn: drawn.count("red") >= 2,
    "has exactly one blue": lambda drawn: drawn.count("blue") == 1,
    "has 1 to 2 red": lambda drawn: drawn.count("red") in (1, 2),
    "red is odd": lambda drawn: drawn.count("red") % 2 == 1,
    "red > blue": lambda drawn: drawn.count("red") > drawn.count("blue"),
    "red + green - blue >= 2": lambda drawn: len(drawn) - 2 * drawn.count("blue") >= 2,
    "has more blue than green": lambda drawn: drawn.count("blue") > drawn.count("green"),
    "first is red": lambda drawn: drawn[0] == "red",
    "last is not blue": lambda drawn: drawn[-1] != "blue",
    "second is blue or green": lambda drawn: drawn[1] != "red",
    "first = last": lambda drawn: drawn[0] == drawn[-1],
    "has a pair": lambda drawn: len(set(drawn)) < len(drawn),
    "has 2 pairs": lambda drawn: sum(count > 1 for count in Counter(drawn).values()) >= 2,
    "all different": lambda drawn: len(set(drawn)) == len(drawn),
    "all the same": lambda drawn: len(set(drawn)) == 1,
}


def questions(seed, number):
    rng = random.Random(seed)
    for _ in range(number):
        drawn, put_back = rng.randint(2, 4), rng.random() < 0.4
        first, second, given = rng.sample(list(TESTS), 3)
        joint, known = rng.choice(["and", "or"]), rng.random() < 0.3
        phrase = f"draw {drawn} from {{3 red, 2 blue, green}}{' with replacement' if put_back else ''} "
        phrase += f"({first}) {joint} ({second})" + (f" given {given}" if known else "")
        every = product(BAG, repeat=drawn) if put_back else permutations(BAG, drawn)
        possible = [each for each in every if not known or TESTS[given](each)]

        def fits(each, join=all if joint == "and" else any, parts=(first, second)):
            return join(TESTS[part](each) for part in parts)

        if possible:
            yield phrase, Fraction(sum(map(fits, possible)), len(possible)), fits


def test_odds_are_those_of_listing_every_draw():
    for phrase, chance, _ in questions(1, 150):
        assert odds(phrase).chance == chance, phrase


def test_a_card_judges_what_it_shows_and_nothing_is_drawn_twice():
    for seed, (phrase, _, fits) in enumerate(questions(2, 80)):
        made = roll(phrase, seed=seed)
        drawn = tuple(die.shows for die in made.dice[-int(phrase.split()[1]) :])
        assert made.favourable == fits(drawn), phrase
        assert "replacement" in phrase or not Counter(drawn) - Counter(BAG)
        assert all(name in made._repr_html_() for name in drawn)


def test_a_small_draw_is_derived():
    for phrase, chance, _ in questions(3, 60):
        if phrase.startswith("draw 2") or not any(place in phrase for place in ("first", "second", "last")):
            assert explain(phrase).steps[-1].value == chance, phrase


@pytest.mark.parametrize(
    ("hand", "ways"),
    [
        ("is a pair", 1_098_240),
        ("is two pair", 123_552),
        ("is three of a kind", 54_912),
        ("is a straight", 10_200),
        ("is a flush", 5_108),
        ("is a full house", 3_744),
        ("has four of a kind", 624),
        ("has a straight flush", 40),
        ("has a royal flush", 4),
        ("has a straight", 10_240),
        ("has a flush", 5_148),
        ("has the 2 of hearts", comb(51, 4)),
        ("has no face cards", comb(40, 5)),
        ("has exactly 2 red aces", comb(50, 3)),
        ("has 2 aces or 2 kings", 215_040),
    ],
)
def test_the_hands_of_poker(hand, ways):
    assert explain(f"5 cards {hand}").steps[-1].value == Fraction(ways, comb(52, 5))


def test_larger_hands():
    assert odds("7 cards has a straight flush").chance == Fraction(41_584, comb(52, 7))
    assert odds("13 cards has no aces").chance == Fraction(comb(48, 13), comb(52, 13))


@pytest.mark.parametrize(
    ("faces", "straight"), [((49, 1, 6, 9, 13), True), ((49, 45, 42, 37, 33), True), ((45, 49, 2, 5, 9), False)]
)
def test_an_ace_is_high_or_low_but_no_bridge(faces, straight):
    assert roll("5 cards has a straight", dice=faces).favourable == straight


@pytest.mark.parametrize(
    ("phrase", "chance", "said"),
    [
        ("2 cards same suit", Fraction(12, 51), "of one suit"),
        ("2 cards are the same colour", Fraction(25, 51), "both are red cards or both are black"),
        ("2 cards the same rank", Fraction(3, 51), "ranks are all alike"),
        ("card is neither red nor a king", Fraction(24, 52), "neither a red card nor"),
        ("3 coins has exactly 1 heads", Fraction(3, 8), "is exactly 1 head\n"),
        ("5 cards has a royal flush", Fraction(4, comb(52, 5)), "1 in 649,740"),
    ],
)
def test_everyday_words(phrase, chance, said):
    assert odds(phrase).chance == chance and said in repr(odds(phrase))


def test_dice_with_symbols():
    attack, defence = ["hit", "hit hit", "hit surge", "blank"], ["block", "block block", "blank"]
    throws = [" ".join(each).split() for each in product(attack, attack, defence, defence)]
    wanted = [each.count("hit") > each.count("block") and "surge" in each for each in throws]
    phrase = f"2d{{{', '.join(attack)}}} + 2d{{{', '.join(defence)}}} hit > block and has a surge"
    assert odds(phrase).chance == explain(phrase).steps[-1].value == Fraction(sum(wanted), len(throws))


def test_a_word_counts_all_that_have_it_unless_it_is_a_whole_name():
    tested = "draw 1 from {99 sick positive, 1 sick negative, 495 well positive, 9405 well negative}"
    assert explain(f"{tested} is sick given positive").steps[-1].value == Fraction(99, 594)
    assert odds("draw 1 from {3 red, 2 dark red} is red").chance == Fraction(3, 5)


@pytest.mark.parametrize(
    "typed",
    [
        "Draw two marbles from {3 Red, 5 Blue} both RED",
        "draw 2 from {red: 3, blue: 5,} all red",
        "draw 2 from {3x red and 5 blue} without replacement, all reds",
        "pick 2 from {red, red, red, blue x5} has 2 red",
        "draw 2 from a bag of {3 red, 5 blue} has no blue",
        "draw 2 from {3 A, 5 B} first is A and second is an A",
        "draw 2 from {3 no, 5 yes} has no yes",
        "draw 2 from {3 красный, 5 синий} all красный",
    ],
)
def test_a_bag_as_people_type_it(typed):
    assert odds(typed).chance == Fraction(3, 28)


def test_with_no_question_each_name_is_counted():
    drawn = odds("draw 3 from {4 red, 6 blue}")
    assert dict(drawn) == {red: Fraction(comb(4, red) * comb(6, 3 - red), comb(10, 3)) for red in range(4)}
    assert "1.20 — red on average, 1.80 blue" in repr(drawn)
    assert explain("draw 3 from {4 red, 6 blue} show blue").steps[-1].value == Fraction(9, 5)
    assert "1.25 spades and 0.38 aces" in repr(odds("5 cards"))
    assert "2 red, 1 blue" in repr(roll("draw 3 from {4 red, 6 blue}", dice=[1, 2, 1]))


def test_a_wait_empties_the_bag_unless_each_is_put_back():
    waits = Counter(order.index("green") + 1 for order in permutations(BAG))
    assert dict(odds("draw from {3 red, 2 blue, green} until green")) == {n: Fraction(w, 720) for n, w in waits.items()}
    assert explain("cards until 2 aces").steps[-1].value == odds("cards until 2 aces").mean == Fraction(2 * 53, 5)
    assert explain("card with replacement until an ace").steps[-1].value == 13
    for seed in range(20):
        cards = [die.shows for die in roll("card until the ace of spades", seed=seed).dice]
        assert len(set(cards)) == len(cards) and cards[-1] == "A♠"


def test_simulation_agrees():
    phrase = "draw 7 from {24 land, 36 spell} has 2 to 4 land"
    low, high = odds(phrase).sample(4000, seed=1).chance.interval
    assert low < odds(phrase).chance < high


def test_ranges_sliders_and_scenes():
    chances = table("draw 1..9 from {1..3 red, 5 blue} has a red")
    assert chances[2, 3].chance == Fraction(9, 14) and (9, 3) not in chances
    explorer = explore("draw 2 from {3 red, 5 blue} all red")
    explorer.controls["red"].value = 5
    assert explorer.result.chance == Fraction(2, 9) and explorer.phrase == "draw 2 from {5 red, 5 blue} all red"
    explorer.controls["with_replacement"].value = True
    assert explorer.result.chance == odds(explorer.phrase).chance == Fraction(1, 4)
    scene = encounter("Loot: draw 2 from {red: 3, blue: 5} all red\nif Loot wins: Toss: coin is heads")
    assert scene.forecast().steps["Toss"]["success"] == Fraction(3, 56)


def test_a_quiz_knows_the_slip_of_putting_back():
    lesson = quiz("Two reds: draw 2 from {3 red, 5 blue} all red\nThe mean wait: cards until an ace")
    assert lesson.check(1, "3/28").right
    assert "not put back" in lesson.check(1, "9/64").says and "not put back" in lesson.check(2, "13").says


def test_a_name_stays_text():
    assert "Thief&#x27;s tools" in roll("draw 1 from {Thief's tools}")._repr_html_()


def test_a_house_rule_goes_first():
    @house_rule
    class Coin(Rule):
        def start(self):
            return 7

    try:
        assert roll("coin").outcome == 7
    finally:
        del RULES["coin"]


@pytest.mark.parametrize(
    ("phrase", "said"),
    [
        ("60 cards", "52 cards"),
        ("draw 9 from {3 red, 5 blue} all red", "holds only 8"),
        ("draw 2 from {3 red, 5 blue} all rde", "`red` and `blue`"),
        ("draw 2 from {3 red, 5 blue} = 1", "has at least 2 red"),
        ("draw 2 from {3 red, 5 blue} is red", "all red"),
        ("3 coins until heads", "3 coins until all heads"),
        ("draw 2 from {3 red, 5 blue} third is red", "Too few"),
        ("draw 2 from {3 red, 5 fire} all red fire", "cannot be read"),
        ("draw 2 from {3 red, 5 blue", "between `{` and `}`"),
        ("draw 2 from {}", "empty"),
        ("draw 2 from {3 <b>}", "cannot be a name"),
        ("draw 2 from {2000000 red}", "1,000,000"),
        ("card is an ace in 5 tries", "put back"),
        ("card until 5 aces", "only 4"),
        ("card until two aces in a row", "with replacement"),
        ("3 coins until two heads in a row", "no order"),
        ("20000 coins", "10,000"),
        ("2d{hit, 2 hit}", "one side, or several"),
        ("2d{hit, blank} + 1d6", "added together"),
    ],
)
def test_refusals(phrase, said):
    with pytest.raises(WodmagicError) as refusal:
        odds(phrase)
    assert said in str(refusal.value)


def test_the_sandbox_sets_a_thing_by_its_name():
    sandbox = explore("draw 2 from {3 red, 5 blue} all red dice 2 1")
    assert sandbox.result == "failure"
    click(sandbox._panel, next(act for act, name in buttons(sandbox._panel).items() if name == "red" and "face" in act))
    assert sandbox.phrase.startswith("draw 2 from {3 red, 5 blue} all red dice 1")
