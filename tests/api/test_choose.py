"""Best play in house rules, against values that are worked out here without the engines."""

import pickle
import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

import pytest

from wodmagic import (
    Rule,
    WodmagicError,
    choose,
    encounter,
    explain,
    explore,
    house_rule,
    odds,
    option,
    roll,
    table,
    throw,
)


class Pig(Rule):
    def start(self):
        return throw(1, 6, self.add, 0)

    def add(self, total, faces):
        if faces[0] == 1:
            return 0
        total += faces[0]
        return total if total >= 100 else choose(go_on=throw(1, 6, self.add, total), hold=total)


def stop():
    @house_rule
    class Stop(Rule):
        again: int = option(2, 0, 5000)

        def start(self):
            return throw(1, 6, self.look, self.again)

        def look(self, left, faces):
            return choose(faces[0], throw(1, 6, self.look, left - 1)) if left else faces[0]

    return Stop


def rule_of(start, **attributes):
    return house_rule(type("Mine", (Rule,), {"start": start, **attributes}))


def best_of_tries(tries):
    mean = Fraction(7, 2)
    for _ in range(tries - 1):
        mean = sum(max(face, mean) for face in range(1, 7)) / Fraction(6)
    return mean


def words(result):
    return " ".join(repr(result).split())


def test_every_engine_follows_the_same_choices():
    rule = stop()
    exact = odds("stop")
    rolled = Counter()
    for faces in product(range(1, 7), repeat=3):
        used = 1 if faces[0] >= 5 else 2 if faces[1] >= 4 else 3
        rolled[roll("stop", dice=faces[:used]).outcome] += Fraction(1, 216)
    assert exact == rolled and exact.mean == best_of_tries(3) == explain("stop").steps[-1].value == Fraction(14, 3)
    assert exact.sample(20_000, seed=1).mean == pytest.approx(14 / 3, abs=0.04)
    assert [each.mean for each in table("stop 0..4").values()] == [best_of_tries(n) for n in range(1, 6)]
    assert explore(rule).result == exact == encounter("Try: stop").forecast().steps["Try"]
    assert "chose “throw 1d6” (4.25) over “stop at 1” (1)" in words(encounter("Try: stop dice 1,6").play())
    assert "Throw 1 shows 4 “throw 1d6” (4.25) “stop at 4” (4)" in words(explain("stop"))


def test_a_question_does_not_change_the_play():
    stop()
    exact = odds("stop")
    assert odds("stop is 1").chance == exact[1] == explain("stop is 1").steps[-1].value == Fraction(1, 18)
    assert odds("stop is 6 in 2 tries").chance == 1 - (1 - exact[6]) ** 2
    assert odds("stop is 6 given is at least 5").chance == exact[6] / exact.at_least(5)
    assert "chose “stop at 5” (5) over “throw 1d6” (4.25)" in words(roll("stop is 6", dice=[5]))


def test_a_turn_of_pig():
    worth = {total: Fraction(total) for total in range(100, 106)}
    for total in range(99, -1, -1):
        worth[total] = max(total, sum(worth[total + face] for face in range(2, 7)) / Fraction(6))
    assert odds(Pig()).mean == worth[0]
    card = roll(Pig(), dice=[2] * 11)
    assert card.outcome == 22 and "… 3 more choices …" in words(card)  # at 20 they are equal, and the first is taken
    assert words(card).endswith("After 2: chose “hold” (22) over “go on” (21.67).")
    assert words(pickle.loads(pickle.dumps(card))) == words(card)


def test_a_deep_game_needs_no_recursion():
    stop()
    assert odds("stop 400").mean == best_of_tries(401)

    def chain(self):
        step = throw(1, 6, max)
        for _ in range(2000):
            step = choose(step, step, 3)
        return step

    assert odds(rule_of(chain)()).mean == Fraction(7, 2)


class Hand(NamedTuple):
    outcome: str
    total: int


def test_twenty_one_against_a_dealer_who_does_not_choose():
    @house_rule
    class Pontoon(Rule):
        outcomes = ("win", "lose")
        favourable = ("win",)
        measures = ("total",)

        def start(self):
            return throw(2, 6, self.mine, 0)

        def mine(self, total, faces):
            total += sum(faces)
            if total > 21:
                return Hand("lose", total)
            return choose({"hit": throw(1, 6, self.mine, total), "stand": throw(0, 6, self.dealer, total, 0)})

        def dealer(self, mine, total, faces):
            total += sum(faces)
            if total < 17:
                return throw(1, 6, self.dealer, mine, total)
            return Hand("win" if total > 21 or mine > total else "lose", mine)

    @cache
    def standing(mine, total):
        if total >= 17:
            return Fraction(total > 21 or mine > total)
        return sum(standing(mine, total + face) for face in range(1, 7)) / 6

    @cache
    def playing(total):
        return 0 if total > 21 else max(standing(total, 0), sum(playing(total + f) for f in range(1, 7)) / Fraction(6))

    assert odds("pontoon").chance == sum(playing(a + b) for a, b in product(range(1, 7), repeat=2)) / 36
    assert min(odds("pontoon").of("total")) > 16
    assert "best chance of “win”" in words(roll("pontoon", seed=1))


def all_alike(number):
    def look(kept, left, faces):
        hand = tuple(sorted(kept + faces))
        if not left:
            return "alike" if len(set(hand)) == 1 else "miss"
        keeps = (keep for size in range(number + 1) for keep in combinations(hand, size))
        return choose(throw(number - len(keep), 6, look, keep, left - 1) for keep in keeps)

    return rule_of(lambda self: throw(number, 6, look, (), 2), outcomes=("alike", "miss"), favourable=("alike",))()


def test_keeping_some_dice():
    assert odds(all_alike(2)).chance == 1 - Fraction(5, 6) ** 3
    assert "chose “throw 1d6 with 2, 2” (30.6%)" in words(roll(all_alike(3), dice=[2, 5, 2, 2]))


@pytest.mark.slow
def test_the_known_chance_of_five_alike_in_three_throws():
    assert odds(all_alike(5)).chance == Fraction(2_783_176, 6**10)


@pytest.mark.parametrize("seed", range(12))
def test_random_games_against_value_iteration(seed):
    """Each level has throws that may loop among themselves, and a choice of ways down to the level below."""
    generator = random.Random(seed)
    throws, choices = {}, {}
    for level in range(5):
        below = [generator.randint(-5, 9) for _ in range(2)] + [key for key in (*throws, *choices) if key[1] < level]
        choices["choice", level] = generator.choices(below, k=3)
        own = [("throw", level, place) for place in range(3)]
        for key in own:
            throws[key] = [("choice", level), *generator.choices(own * 3 + below, k=3)]

    def step(key):
        if key in choices:
            return choose([step(each) for each in choices[key]])
        return throw(1, 4, lambda faces: step(throws[key][faces[0] - 1])) if key in throws else key

    worth = dict.fromkeys([*throws, *choices], 0.0)
    for _ in range(300):
        worth |= {key: sum(worth.get(each, each) for each in onward) / 4 for key, onward in throws.items()}
        worth |= {key: max(worth.get(each, each) for each in onward) for key, onward in choices.items()}
    assert odds(rule_of(lambda self: step(("throw", 4, 0)))()).mean == pytest.approx(worth["throw", 4, 0])


def low(faces):
    return faces[0]


@pytest.mark.parametrize(
    ("start", "said"),
    [
        (lambda: choose(a=3, b=3), "chose “a” (3) over “b” (3)"),
        (lambda: choose(2, Fraction(5, 2), 2.25), "chose “stop at 5/2” (2.50) over “stop at 2.25” (2.25) and"),
        (lambda: choose(flee=1, fight=choose(2, bow=4)), "“fight: bow” (4) over “fight: stop at 2” (2) and “flee” (1)"),
        (lambda: choose(throw(2, 6, low), throw(2, 6, max)), "“throw 2d6, then max” (4.47) over “throw 2d6, then low”"),
        (lambda: choose(throw(1, 2, lambda _: 1), throw(1, 2, lambda _: 2)), "chose “throw 1d2 (option 2)” (2)"),
        (lambda: choose(range(9)), "“stop at 6” (6), “stop at 5” (5) and 5 more."),
        (lambda: choose(a=1.001, b=1.002), "“b” (1.002) over “a” (1.001)"),
    ],
)
def test_what_a_card_calls_the_options(start, said):
    assert said in words(roll(rule_of(lambda self: start())(), seed=1))


def test_names_stay_text():
    assert "<b>" not in roll(rule_of(lambda self: choose({"<b>": 1, "c": 0}))())._repr_html_().replace("<b>1", "")


def test_a_rule_plays_for_its_own_goal_in_steps_that_it_borrows():
    hopeful = rule_of(lambda self: choose("day", "night"), outcomes=("day", "night"), favourable=("day",))

    class Heir(hopeful):
        favourable = ("night",)

    class Borrower(Rule):
        outcomes, favourable = ("day", "night"), ("night",)

        def start(self):
            return throw(1, 2, lambda _: hopeful().start())

    assert [list(odds(rule())) for rule in (hopeful, Heir, Borrower)] == [["day"], ["night"], ["night"]]


def again(faces):
    return choose(faces[0], throw(1, 6, again))


def spin(faces):
    return throw(1, 2, spin)


def climb(total, faces):
    return choose(total, throw(1, 2, climb, total + faces[0]))


JUDGED = {"outcomes": ("win", "lose"), "favourable": ("win",)}


@pytest.mark.parametrize(
    ("start", "attributes", "said"),
    [
        (lambda self: throw(1, 6, again), {}, "“stop at .” or “throw 1d6” can lead back to itself"),
        (lambda self: choose("win", throw(1, 2, lambda _: self.start())), JUDGED, "lead back to itself"),
        (lambda self: choose(1, self.start()), {}, "leads back to itself"),
        (lambda self: choose(1, throw(1, 2, spin)), {}, "loop for ever"),
        pytest.param(lambda self: throw(1, 2, climb, 0), {}, "must stop", marks=pytest.mark.slow),
        (lambda self: choose("win", "lose"), {"outcomes": ("win", "lose")}, r"favourable = \('win',\)"),
        (lambda self: choose(1, throw(1, 2, lambda _: "bust")), {}, "'bust', which has no value"),
        (lambda self: choose("win", 3), JUDGED, "the number 3"),
        (lambda self: choose(1, float("nan")), {}, "no value"),
        (lambda self: choose(1, throw(1, 2, lambda _: None)), {}, "None"),
        (lambda self: choose(), {}, "nothing to choose"),
        (lambda self: choose([]), {}, "nothing to choose"),
        (lambda self: choose({1, 2}), {}, "a list"),
        (lambda self: choose(1, [2, 3]), {}, "not list"),
        (lambda self: choose(1, self.start), {}, "not method"),
        (lambda self: choose(odds("1d6")), {}, "not Odds"),
        (lambda self: choose(1, throw(1, 2, max, [])), {}, "tuple"),
    ],
)
def test_what_cannot_be_weighed_is_refused(start, attributes, said):
    rule = rule_of(start, **attributes)
    for ask in odds, roll:
        with pytest.raises(WodmagicError, match=said):
            ask(rule())
