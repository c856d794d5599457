"""Pathfinder's damage a round."""

from __future__ import annotations

from dataclasses import dataclass

from wodmagic.core.errors import WodmagicError
from wodmagic.core.rules.fields import field, flag
from wodmagic.core.rules.formula import Formula, Handful
from wodmagic.core.rules.rule import register
from wodmagic.core.rules.steps import Step
from wodmagic.games.d20.rules.actions import Passed
from wodmagic.games.d20.rules.damage_a_round import Attacks, Saves, plain_sheet, round_of
from wodmagic.games.d20.rules.state import Bearing


@register
@dataclass(frozen=True)
class Strikes(Attacks):
    """The damage of a round of Pathfinder strikes, with the multiple attack penalty."""

    names = ("pf2e damage",)
    game = "pf2e"
    example = "pf2e attack +9 1d8+4 ac 18"

    agile: bool = flag("later strikes take -4 and -8, not -5 and -10")
    deadly: Formula = field("formula", 0, "one more die on a critical hit, such as d8", group="sheet")

    def start(self) -> Step:
        sides = len(self.deadly.faces) if isinstance(self.deadly, Handful) else 0
        return round_of(self.attack(agile=self.agile, deadly=sides), plain_sheet(self.game), Bearing(), self.foe())

    def check(self) -> None:
        die = self.deadly
        if die and not (isinstance(die, Handful) and die == Handful(1, range(1, len(die.faces) + 1))):
            raise WodmagicError("`deadly` takes one die, as in `deadly d8`.")


@register
@dataclass(frozen=True)
class PathfinderSaves(Saves):
    """The damage that gets through a Pathfinder saving throw."""

    names = ("pf2e save damage",)
    game = "pf2e"
    example = "pf2e save +8 dc 21 6d6 basic"
    ability = "reflex"

    basic: bool = flag("none, half, full or double by the degree; otherwise all or nothing")

    def passed(self) -> Passed:
        return "basic" if self.basic else "none"
