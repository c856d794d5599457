"""D&D's damage a round."""

from __future__ import annotations

from dataclasses import dataclass

from wodmagic.core.rules.fields import flag, number
from wodmagic.core.rules.rule import register
from wodmagic.core.rules.steps import Step
from wodmagic.games.d20.rules.actions import Boon, Passed
from wodmagic.games.d20.rules.check import BLESS
from wodmagic.games.d20.rules.damage_a_round import Attacks, Saves, plain_sheet, round_of
from wodmagic.games.d20.rules.state import Bearing


@register
@dataclass(frozen=True)
class DndAttacks(Attacks):
    """The damage of a round of D&D attacks."""

    names = ("dnd damage",)
    game = "dnd5e"
    example = "dnd attack +7 1d8+4 ac 15"

    crit: int = number(20, 2, 20, "the lowest natural that is a critical hit", slider=(17, 20))
    advantage: bool = flag("the higher of two d20s", aliases=("adv",))
    disadvantage: bool = flag("the lower of two d20s", aliases=("dis", "disadv"))
    bless: bool = flag("1d4 more on each attack roll")

    def start(self) -> Step:
        bearing = Bearing(boons=(Boon("Bless", attacks=BLESS),) if self.bless else ())
        attacks = self.attack(advantage=self.advantage, disadvantage=self.disadvantage)
        return round_of(attacks, plain_sheet(self.game, crit=self.crit), bearing, self.foe())


@register
@dataclass(frozen=True)
class DndSaves(Saves):
    """The damage that gets through a D&D saving throw."""

    names = ("dnd save damage",)
    game = "dnd5e"
    example = "dnd save +3 dc 15 8d6 half"
    ability = "dex"

    half: bool = flag("a passed save halves it, instead of avoiding it")

    def passed(self) -> Passed:
        return "half" if self.half else "none"
