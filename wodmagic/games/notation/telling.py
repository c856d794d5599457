"""Dice notation in words and pictures."""

from __future__ import annotations

from typing import Any

from ...core import limits
from ...core.blocks import Block, DiceRow, Face, Mark
from ...core.dice import Die
from ...core.formula import Handful, replace_dice, spelled
from ...core.path import Path
from ...core.telling import GUIDES, Telling, tells
from .rules import Notation


@tells(Notation)
class NotationTelling(Telling[Notation]):
    hoped = "success"

    def headline(self, outcome: Any) -> str:
        return super().headline(outcome) if self.rule.judged else f"Total {outcome:,}"

    def why(self, path: Path) -> str:
        values = iter(beat.result for beat in path.at(Handful.worth))
        worked = spelled(replace_dice(self.rule.thrown(), lambda dice: next(values)))
        total = path.end.total if self.rule.judged else path.end
        parts = dict.fromkeys([spelled(self.rule.thrown()), worked, str(total)])
        rounded = ", rounding down" if "/" in worked else ""
        return " = ".join(parts) + rounded + (f" against {self.rule.dc}" if self.rule.judged else "")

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
        dice = self.rule.formula
        if isinstance(dice, Handful) and dice == Handful(dice.number, range(1, 11)) and 1 < dice.number <= limits.POOL:
            return [f"This is a sum. For a World of Darkness pool write `{dice.number}` or `{dice.number}d10 diff 3`."]
        return []


GUIDES["Any dice"] = (
    ("2d6+3", "a sum"),
    ("1d20+5 dc 15", "a sum against a number"),
    ("4d6kh3", "keep the highest three; `!` explodes, `ro1` rerolls"),
)
