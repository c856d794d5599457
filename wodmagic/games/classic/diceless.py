"""The classic diceless table: a fixed number of successes in place of a roll."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from ...core.errors import WodmagicError
from ...core.fields import Term, field, rated
from ...core.rule import Rule, register
from ...core.steps import Step
from ..darkness.traits import ATTRIBUTES, SKILLS
from .rules import Classic, difficulty_field

DOTS = range(1, 6)
DIFFICULTIES = range(2, 11)
FIVE_DOT = ("virtue", "background", "conscience", "conviction", "courage", "instinct", "self-control")
TEN_DOT = ("willpower", "humanity", "rage", "arete", "gnosis")
_ATTRIBUTES = {*ATTRIBUTES, "appearance", "perception"}
_ABILITIES = {*SKILLS, "alertness", "computer", "crafts", "dodge", "empathy", "expression", "law", "security"}


def table(attribute: int, ability: int, difficulty: int) -> int:
    return max(0, ability + attribute // 2 + 1 - max(0, difficulty - 5))


@register
@dataclass(frozen=True)
class Diceless(Rule):
    """The diceless table, from Attribute + Ability, a trait of 1 to 5, or a trait of 1 to 10."""

    names = ("diceless",)
    example = "diceless 3+2 diff 6"
    measures = ("successes",)
    certain = True

    traits: tuple[Term, ...] = field(
        "terms", (), "Attribute + Ability, or one named trait", required=True, choices=FIVE_DOT + TEN_DOT
    )
    difficulty: int = difficulty_field()

    def row(self) -> tuple[int, int]:
        """The Attribute and the Ability to look up."""
        first = self.traits[0]
        if len(self.traits) == 1:
            return (1, first.value) if first.key in FIVE_DOT else ((first.value + 1) // 2,) * 2
        second = self.traits[1]
        return (second.value, first.value) if self.ability_first() else (first.value, second.value)

    def ability_first(self) -> bool:
        leans = [(term.key in _ATTRIBUTES) - (term.key in _ABILITIES) for term in self.traits]
        return leans[-1] > leans[0]

    def start(self) -> Step:
        return table(*self.row(), self.difficulty)

    def check(self) -> None:
        value = self.traits[0].value
        if len(self.traits) > 2 or any(term.sign < 0 for term in self.traits):
            raise WodmagicError("The table takes one Attribute and one Ability, as in `3+2`. Put modifiers in `diff`.")
        if len(self.traits) == 1 and self.traits[0].key not in FIVE_DOT + TEN_DOT:
            raise WodmagicError(
                f"Which scale is that {value} on? Write `virtue {value}` for a trait of 1 to 5, "
                f"`willpower {value}` for one of 1 to 10, or an Attribute + an Ability."
            )
        most = self.highest_rating()
        for term in self.traits:
            if not 1 <= term.value <= most:
                raise WodmagicError(f"The table has {term.name or 'ratings'} from 1 to {most}, not {term.value}.")

    def highest_rating(self) -> int:
        return 10 if len(self.traits) == 1 and self.traits[0].key in TEN_DOT else 5

    def played_by(self, *states: Any) -> Rule:
        return replace(self, traits=rated(self.traits, states[0]))

    def counterpart(self) -> Rule:
        return Classic(pool=self.traits, difficulty=self.difficulty)
