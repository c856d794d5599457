"""The classic diceless table: a fixed number of successes in place of a roll."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from ..core.blocks import Amount, Block, Grid, successes
from ..core.errors import WodmagicError
from ..core.fields import Field, Term, field, present
from ..core.path import Path
from ..core.rule import Rule, register
from ..core.steps import Step
from .classic import Classic, difficulty_field
from .traits import ATTRIBUTES, SKILLS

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

        def lean(term: Term) -> int:
            return (term.key in _ATTRIBUTES) - (term.key in _ABILITIES)

        return (second.value, first.value) if lean(second) > lean(first) else (first.value, second.value)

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
        most = self._most()
        for term in self.traits:
            if not 1 <= term.value <= most:
                raise WodmagicError(f"The table has {term.name or 'ratings'} from 1 to {most}, not {term.value}.")

    def _most(self) -> int:
        return 10 if len(self.traits) == 1 and self.traits[0].key in TEN_DOT else 5

    def term_field(self, spec: Field) -> Field:
        return replace(spec, slider=(1, self._most()), choices=("Attribute", "Ability"))

    def played_by(self, *conditions: Any) -> Rule:
        return replace(self, traits=present(self.traits, conditions[0]))

    def counterpart(self) -> Rule:
        return Classic(pool=self.traits, difficulty=self.difficulty)

    def headline(self, outcome: Any) -> str:
        return successes(outcome)

    def why(self, path: Path) -> str:
        attribute, ability = self.row()
        first = self.traits[0]
        read = f"{first.name} {first.value} is read as " if len(self.traits) == 1 else ""
        return f"{read}Attribute {attribute} + Ability {ability} at difficulty {self.difficulty}: no roll"

    def illustration(self) -> list[Block]:
        attribute, ability = self.row()
        cells = [[Amount(table(attribute, dots, difficulty)) for difficulty in DIFFICULTIES] for dots in DOTS]
        lit = DOTS.index(ability), DIFFICULTIES.index(self.difficulty)
        title = f"Successes with Attribute {attribute}"
        return [Grid(DOTS, DIFFICULTIES, cells, "Ability", "difficulty", title, chances=False, lit=lit)]
