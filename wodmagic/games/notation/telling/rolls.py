"""Dice notation in words and pictures."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, TypeVar

from wodmagic.core import limits
from wodmagic.core.rules.dice import Die
from wodmagic.core.rules.formula import Chain, Formula, Handful, evaluated, replace_dice, spelled, walked
from wodmagic.core.rules.path import Path
from wodmagic.core.rules.rule import Rule
from wodmagic.core.telling.blocks import Block, DiceRow, Face, Mark
from wodmagic.core.telling.telling import GUIDES, Telling, tells

from ..rules import Notation, Opposed

R = TypeVar("R", bound=Rule)
_COUNTED = {">=": "{} or more", "<=": "{} or less", "=": "{}"}
_EXPLOSIONS = {"!": "Each further die adds into the one that exploded.", "p": "Each further die counts 1 less."}


def _worked(formula: Formula, values: Iterator[int]) -> Formula:
    return replace_dice(formula, lambda dice: next(values))


def _working(formula: Formula, worked: Formula) -> str:
    parts = dict.fromkeys([spelled(formula), spelled(worked), str(evaluated(worked, lambda dice: 0))])
    working = " = ".join(parts)
    return f"{working}, rounding down" if walked(worked, _divides) else working


def _divides(node: Formula, below: list[bool]) -> bool:
    return any(below) or (isinstance(node, Chain) and "/" in node.signs)


def _mark(dice: Handful, die: Die) -> Mark:
    if dice.counted is None or not die.kept or (dice.explosion and dice.explosion.kind):
        return ""
    worth = dice.worth(die.face)
    if worth == 0:
        return "miss"
    return "success" if worth > 0 else "one"


class DiceTelling(Telling[R]):
    hoped = "success"

    def picture(self, path: Path) -> list[Block]:
        beats = path.at(Handful.worth)
        rows: list[Block] = []
        for beat in beats:
            dice = beat.args[0]
            faces = [Face(path.dice[place], _mark(dice, path.dice[place]), place) for place in beat.places]
            if dice.order:
                faces.sort(key=lambda face: face.die.face, reverse=dice.order == "sd")
            rows.append(DiceRow(faces, spelled(dice) if len(beats) > 1 else ""))
        return rows

    def notes(self, path: Path) -> list[str]:
        """Where a die counts as other than it shows."""
        said = []
        for beat in path.at(Handful.worth):
            dice = beat.args[0]
            thrown = [path.dice[place] for place in beat.places]
            if dice.explosion and dice.explosion.kind and len(thrown) > dice.number:
                said.append(_EXPLOSIONS[dice.explosion.kind])
            least, most = dice.clamp
            if least is not None and any(die.face < least for die in thrown):
                said.append(f"A die below {least} counts as {least}.")
            if most is not None:
                said.append(f"A die above {most} counts as {most}.")
        return list(dict.fromkeys(said))


@tells(Opposed)
class OpposedTelling(DiceTelling[Opposed]):
    tones = {"tie": "mixed"}
    sums = ("success", "no success")

    def why(self, path: Path) -> str:
        values = iter(beat.result for beat in path.at(Handful.worth))
        sides = [_working(side, _worked(side, values)) for side in (self.rule.formula, self.rule.vs)]
        return " against ".join(sides) + (f", a margin of {path.end.margin}" if path.end.margin else "")


@tells(Notation)
class NotationTelling(DiceTelling[Notation]):
    def headline(self, outcome: Any) -> str:
        return super().headline(outcome) if self.rule.judged else f"Total {outcome:,}"

    def why(self, path: Path) -> str:
        rule = self.rule
        values = iter(beat.result for beat in path.at(Handful.worth))
        working = _working(rule.thrown(), _worked(rule.thrown(), values))
        if rule.ceiling is not None:
            return f"{working} against {rule.ceiling} or less"
        return working + (f" against {rule.dc}" if rule.judged else "")

    def hints(self) -> list[str]:
        dice = self.rule.formula
        if isinstance(dice, Handful) and dice == Handful(dice.number, range(1, 11)) and 1 < dice.number <= limits.POOL:
            return [f"This is a sum. For a World of Darkness pool write `{dice.number}` or `{dice.number}d10 diff 3`."]
        if isinstance(dice, Handful) and dice.counted and dice.failed is None and not self.rule.judged:
            faces = re.sub(
                r"^.*?(?:cs)?([<>]?=)(-?\d+)[sad]*$", lambda found: _COUNTED[found[1]].format(found[2]), spelled(dice)
            )
            return [f"This counts the dice that show {faces}. It does not add them up."]
        return []


GUIDES["Any dice"] = (
    ("4d6kh3+2", "a sum of the highest three; `!` explodes, `ro1` rerolls"),
    ("1d20+5 dc 15", "a sum against a number; also `2d6 vs 1d12`, `3d6 at most 10`"),
    ("2d6 = 12 given has a 6", "a question; also `is even`, `has a pair`, `in 24 tries`, `until 7`"),
    ("2d6: 6- miss, 7+ hit", "outcomes that you name"),
    ("5 cards has an ace", "also `10 coins`, `draw 2 from {3 red, 5 blue}`, `3d{hit, blank}`"),
)
