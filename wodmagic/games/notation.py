"""Ordinary dice notation, summed or set against a DC."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from ..core import limits
from ..core.blocks import Block, DiceRow, Face, Mark
from ..core.dice import Die
from ..core.errors import WodmagicError
from ..core.fields import field, flag, number
from ..core.formula import Formula, Handful, Keep, expected_throws, handfuls, replace_dice, spelled
from ..core.path import Path
from ..core.rule import Rule, register
from ..core.steps import Step, Throw, itself
from .d20 import D20, Result


@register
@dataclass(frozen=True)
class Notation(Rule):
    """Any dice: keep, drop, explode, reroll, count, and arithmetic."""

    names = ("notation",)
    example = "4d6kh3+2"
    outcomes = ("success", "failure")
    favourable = ("success",)
    measures = ("total", "margin")

    formula: Formula = field("formula", 0, "the dice and their arithmetic", positional=True, required=True)
    dc: int | None = number(
        None,
        -limits.TOTAL,
        limits.TOTAL,
        "the total to reach",
        slider=(1, 30),
        aliases=("ac", "vs", "diff", "difficulty"),
    )
    advantage: bool = flag("throw a lone d20 twice and keep the higher", aliases=("adv",), rare=True)
    disadvantage: bool = flag("throw a lone d20 twice and keep the lower", aliases=("dis", "disadv"), rare=True)

    def thrown(self) -> Formula:
        if self.advantage == self.disadvantage:
            return self.formula
        both = replace(D20, number=2, modifiers=(Keep(1, self.advantage),))
        return replace_dice(self.formula, lambda dice: both if dice == D20 else dice)

    def start(self) -> Step:
        return Throw(self.thrown(), itself) if self.dc is None else Throw(self.thrown(), _against, (self.dc,))

    @property
    def judged(self) -> bool:
        return self.dc is not None

    def check(self) -> None:
        twenties = [dice for dice in handfuls(self.formula) if dice.faces == D20.faces]
        if (self.advantage or self.disadvantage) and twenties != [D20]:
            raise WodmagicError(
                "Advantage and disadvantage are for a lone d20. For other dice use `kh` or `kl`: `2d6kh1`."
            )

    def throws(self) -> float:
        return expected_throws(self.thrown())

    def headline(self, outcome: Any) -> str:
        return super().headline(outcome) if self.judged else f"Total {outcome:,}"

    def why(self, path: Path) -> str:
        values = iter(beat.result for beat in path.at(Handful.worth))
        worked = spelled(replace_dice(self.thrown(), lambda dice: next(values)))
        total = path.end.total if self.judged else path.end
        parts = dict.fromkeys([spelled(self.thrown()), worked, str(total)])
        return " = ".join(parts) + (f" against {self.dc}" if self.judged else "")

    def picture(self, path: Path) -> list[Block]:
        def mark(dice: Handful, die: Die) -> Mark:
            return "" if dice.counted is None or not die.kept else "success" if dice.worth(die.face) else "miss"

        beats = path.at(Handful.worth)
        return [
            DiceRow(
                [Face(path.dice[place], mark(beat.args[0], path.dice[place]), place) for place in beat.places],
                spelled(beat.args[0]) if len(beats) > 1 else "",
            )
            for beat in beats
        ]

    def hints(self) -> list[str]:
        dice = self.formula
        if isinstance(dice, Handful) and dice == Handful(dice.number, range(1, 11)) and 1 < dice.number <= limits.POOL:
            return [f"This is a sum. For a World of Darkness pool write `{dice.number}` or `{dice.number}d10 diff 3`."]
        return []


def _against(dc: int, total: int) -> Result:
    return Result("success" if total >= dc else "failure", total, total - dc)
