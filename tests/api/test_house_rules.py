from fractions import Fraction

import pytest

from wodmagic import Rule, WodmagicError, encounter, explore, house_rule, odds, option, roll, throw, write_examples
from wodmagic.core.rules.rule import RULES


def blades(least=4):
    @house_rule
    class Blades(Rule):
        pool: int = option(2, 1, 6)
        desperate: bool = False
        outcomes = ("full", "partial", "bad")
        favourable = ("full", "partial")

        def start(self):
            return throw(self.pool, 6, self.judge)

        def judge(self, faces):
            face = faces[0 if self.desperate else -1]
            return "full" if face == 6 else "partial" if face >= least else "bad"

    return Blades


def test_a_house_rule_gets_rolls_odds_an_explorer_and_scenes():
    rule = blades()
    assert roll("blades 2 desperate", dice=[6, 4]).outcome == "partial"
    assert odds("blades 3") == odds(rule(pool=3)) and odds("blades 3").chance == Fraction(7, 8)
    assert set(explore(rule).controls) == {"pool", "desperate"}
    assert encounter("Job: blades 1\nif Job fails: Run: 1 diff 1").forecast().steps["Run"]["skipped"] == Fraction(1, 2)


def test_defining_it_again_replaces_it():
    blades()
    before = odds("blades 1").chance
    blades(least=6)
    assert (before, odds("blades 1").chance) == (Fraction(1, 2), Fraction(1, 6))


def test_a_house_rule_may_loop():
    @house_rule
    class Craps(Rule):
        outcomes = ("win", "lose")
        favourable = ("win",)

        def start(self):
            return throw(2, 6, self.rolled, None)

        def rolled(self, point, faces):
            total = sum(faces)
            if point is None and total in (2, 3, 7, 11, 12):
                return "win" if total in (7, 11) else "lose"
            return "win" if total == point else "lose" if total == 7 else throw(2, 6, self.rolled, point or total)

    assert odds("craps").chance == Fraction(244, 495)


def test_a_rule_that_never_ends_is_refused():
    @house_rule
    class Forever(Rule):
        def start(self, faces=None):
            return throw(1, 2, self.start)

    for ask in odds, roll:
        with pytest.raises(WodmagicError, match="for ever|still going"):
            ask("forever")


@pytest.mark.parametrize(
    "define",
    [
        lambda: house_rule(int),
        lambda: house_rule(type("Mine", (Rule,), {"favourable": ("won",)})),
        lambda: house_rule(type("Mine", (Rule,), {"__annotations__": {"seed": int}, "seed": 1})),
        lambda: option(11, 1, 10),
        lambda: odds(blades()(pool=7)),
    ],
)
def test_mistakes_in_a_definition_are_explained(define):
    with pytest.raises(WodmagicError):
        define()


def highest(name):
    def start(self):
        return throw(self.pool, 7, max)

    return house_rule(type(name, (Rule,), {"__annotations__": {"pool": int}, "pool": 2, "start": start}))


@pytest.mark.parametrize(
    "name", ["Rouse", "Frenzy", "Takes", "Test", "Notation", "Fight", "Hunger", "Game", "If", "Times", "Resonance"]
)
def test_a_house_rule_goes_before_a_built_in_word(name):
    built_in = dict(RULES)
    highest(name)
    rule = highest(name)
    steps = encounter(f"pc Mara: wits 2\n{name} 3\nMara {name} 3").scene.steps
    assert [roll(f"{name} 3").rule, *(step.rule for step in steps)] == [rule(pool=3)] * 3
    assert odds("1d2") == {1: Fraction(1, 2), 2: Fraction(1, 2)}
    assert roll("rouse check", dice=[6]).favourable and roll("2 diff 1", dice=[6, 1]).favourable
    assert built_in.items() < RULES.items() and len(RULES) == len(built_in) + 1


def test_a_line_that_is_both_a_setting_and_a_house_rule_is_refused():
    rule = highest("Trials")
    with pytest.raises(WodmagicError, match="above the cast.*`Next: trials 3`"):
        encounter("pc Mara: wits 2\ntrials 3")
    scene = encounter("trials 5\npc Mara: wits 2\nNext: trials 3").scene
    assert (scene.trials, scene.steps[0].rule) == (5, rule(pool=3))


def test_examples_are_written_without_overwriting(tmp_path):
    written = write_examples(tmp_path / "lessons")
    assert len(written) >= 7
    written[0].write_text("mine")
    written[1].unlink()
    assert write_examples(tmp_path / "lessons") == [written[1]]
    assert written[0].read_text() == "mine"
    with pytest.raises(WodmagicError, match="another folder"):
        write_examples(written[0])


def test_a_house_rules_error_is_its_own_and_it_may_have_a_built_in_rules_name():
    rules = dict(RULES)

    @house_rule
    class Cofd(Rule):
        def start(self):
            return throw(1, 6, lambda faces: 1 // (faces[0] - faces[0]))

    try:
        for ask in roll, odds:
            with pytest.raises(WodmagicError, match=r"house rule raised ZeroDivisionError.*line \d+: `return throw"):
                ask("cofd")
    finally:
        RULES.clear()
        RULES.update(rules)
