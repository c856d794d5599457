"""A whole game, defined here and nowhere else: it parses, rolls, has odds and a sheet, fights, and is explored."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import pytest

import wodmagic
from tests import oracle
from wodmagic.core.characters.game import GAMES, Game, declare
from wodmagic.core.characters.sheet import Sheet
from wodmagic.core.rules.dice import Dice, Hand
from wodmagic.core.rules.fields import flag, number
from wodmagic.core.rules.rule import RULES, Rule, register
from wodmagic.core.rules.steps import Throw
from wodmagic.fights.fight import BODY, STANDING, Fight
from wodmagic.fights.moves import Change, Initiative, Look, RollDice, Tell, Thrower, chain
from wodmagic.notebook.commands.cheat_sheet import cheat_sheet
from wodmagic.notebook.commands.completion import encounter_words, phrase_words
from wodmagic.render import text


@dataclass(frozen=True)
class Coins(Rule):
    names = ("coins",)
    outcomes = ("heads_up", "tails_up")
    favourable = ("heads_up",)

    flips: int = number(3, 1, 9, "how many coins", positional=True)
    generous: bool = flag("ties count", aliases=("kind",))

    def start(self):
        return Throw(Hand((Dice(self.flips, 2),)), self.judge)

    def judge(self, faces):
        return "heads_up" if faces.count(2) + self.generous > faces.count(1) else "tails_up"


class Purse(NamedTuple):
    left: int

    standing = property(lambda self: self.left > 0)
    dead = fell = property(lambda self: self.left == 0)

    def rating(self, trait):
        return self.left if trait == "health" else None

    def robbed(self):
        return Purse(max(0, self.left - 1))


@dataclass(frozen=True, eq=False)
class Gambler(Sheet):
    purse: int = number(1, 1, 9, "coins to lose", aliases=("wallet",))
    sly: bool = flag("wins ties")

    def start(self, pc, options):
        return Purse(self.purse)


class Wager(Fight):
    def initiative(self):
        return Initiative((0,) * len(self.members), self.everyone)

    def takes_turn(self, state):
        return state.standing

    @chain
    def turn(self, actor):
        if not (yield Look(actor, STANDING)):
            return False
        target = yield self.by_tactic(self.foes(actor), STANDING)
        outcome = yield RollDice(Coins(2, self.members[actor].sheet.sly).start(), (Thrower(actor, "a toss"),))
        if outcome == "heads_up":
            yield Change(target, BODY, Purse.robbed)
        yield Tell(outcome)
        return True


DUEL = "game toss\npc Al: wallet 1, sly\nnpc Bo: purse 1"


@pytest.fixture(autouse=True)
def toy_game():
    register(Coins)
    declare(Game("toss", "Toss", Gambler, Wager))
    yield
    del RULES["coins"], GAMES["toss"]


def test_it_parses_rolls_and_gives_odds():
    roll = wodmagic.roll("coins 2 kind", dice=[1, 2])
    assert (roll.outcome, roll.chance) == ("heads_up", Fraction(3, 4))
    assert "Heads up" in repr(roll) and "Heads up" in roll._repr_html_()
    assert wodmagic.table("coins 1..2")[2].chance == Fraction(1, 4)
    assert abs(wodmagic.odds("coins").sample(4000, seed=1).chance - 0.5) < 0.04
    with pytest.raises(wodmagic.WodmagicError, match="1 to 9"):
        wodmagic.roll("coins 10")


def test_it_has_an_explorer_help_and_completion():
    explorer = wodmagic.explore("coins")
    explorer.controls["flips"].value = 4
    assert (explorer.controls["flips"].max, explorer.result.chance) == (9, Fraction(5, 16))
    assert "flips N, generous" in text(cheat_sheet())
    assert phrase_words("coins 3 gen", {}) == ["generous"]
    assert encounter_words(DUEL, "game toss\npc Al: pu") == ["purse"]


def test_it_has_a_sheet():
    scene = wodmagic.encounter(DUEL)
    assert scene.cast["Al"].health == 1 and "Al (PC)  Health 1/1" in repr(scene.cast)
    assert scene.what_if(foes=2).text.endswith("npc Bo x2: purse 1")
    with pytest.raises(wodmagic.WodmagicError, match="Line 2: `purse` goes from 1 to 9"):
        wodmagic.encounter("game toss\npc Al: purse 12")


def test_it_fights_played_exact_and_simulated():
    play = wodmagic.encounter(DUEL).play(dice=[1, 1, 2, 1, 1, 2])
    assert [record["phrase"] for record in play.records()] == [
        "Initiative: Al 0, Bo 0",
        "tails up",
        "tails up",
        "heads up",
    ]
    assert play.steps["fight"] == "victory"
    # Al wins a toss 3 times in 4 and Bo once, so a round is Al's with 3/4 and Bo's with 1/16.
    assert wodmagic.encounter(DUEL).forecast().steps["fight"]["victory"] == Fraction(12, 13)
    crowd = wodmagic.encounter("game toss\npc Al x2: purse 3\nnpc Bo x3: purse 2\nfight target random", seed=1)
    exact, sampled = crowd.forecast(), crowd.forecast(trials=20_000)
    assert exact.exact and oracle.close(sampled.steps["fight"].chance, exact.steps["fight"].chance, 20_000)
